/* How many cores this program may count on, on a machine that has other work. */
#ifndef GRABEN_CLI_CORES_H
#define GRABEN_CLI_CORES_H

/* Holds the threads to the control group's quota, and from now on gives short loops fewer of them
 * while they have to wait for a core. */
void cores_adapt(void);

#endif
