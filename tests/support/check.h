/* cmocka, with assertions that print the figures they compared. */
#ifndef GRABEN_TESTS_CHECK_H
#define GRABEN_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/status.h"

/* A NaN fails all of these. */
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_at_most(value, high) assert_between(value, -INFINITY, high)
#define assert_at_least(value, low) assert_between(value, low, INFINITY)
#define assert_within(value, expected, share)                                                      \
    check_between((double)(value) / (expected), 1 - (share), 1 + (share),                          \
                  #value " over " #expected, __FILE__, __LINE__)

#define assert_succeeds(status) check_succeeds(status, __FILE__, __LINE__)

/* With GRABEN_TEST_FIGURES set, prints each figure, to show how much margin a tolerance has. */
void check_between(double value, double low, double high, const char *what, const char *file,
                   int line);
void check_succeeds(Status status, const char *file, int line);

#endif
