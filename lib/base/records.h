/* Reading lines of fields, as jq prints them and as the text formats hold them. Like next_field,
 * each call cuts what it reads off the front of `*rest`. It returns false for a field that is
 * missing, malformed or out of range. */
#ifndef GRABEN_BASE_RECORDS_H
#define GRABEN_BASE_RECORDS_H

#include "base/text.h"

/* Without its end, which Git or an editor on Windows may have made CR LF. */
char *next_line(char **rest);

bool next_real(char **rest, char separator, double low, double high, double *value);
bool next_reals(char **rest, char separator, double largest, int count, double *values);

/* A whole number, which jq may have written as 1e+17 or 3.0. */
bool next_integer(char **rest, char separator, int64_t low, int64_t high, int64_t *value);

#endif
