/* The job slots that a Make above this program shares with the Makes below it. */
#ifndef GRABEN_MAKE_JOBSERVER_H
#define GRABEN_MAKE_JOBSERVER_H

/* A Make names its slots in MAKEFLAGS even to a recipe that it does not hand them to, and a script
 * in between may close them. A Make below would then run one job at a time, or take our own files
 * for the slots. This removes such a claim, and puts a true one in the form that every Make takes,
 * so call it before any file is opened. */
void jobserver_settle(void);

#endif
