/* Running a program as a part of this one. */
#ifndef GRABEN_CLI_CHILD_H
#define GRABEN_CLI_CHILD_H

#include "base/text.h"

/* Returns its exit status, or 128 and its signal. What it prints joins `output`, if that is given.
 * A signal to end this program ends the other first, and then waits for child_heed_signal. */
int child_run(const char *const *argv, Text *output);

/* Ends this program, if a signal asked for that while a child ran. */
void child_heed_signal(void);

#endif
