#include "base/records.h"

#include <math.h>
#include <string.h>

char *next_line(char **rest) {
    char *line = next_field(rest, '\n');
    if (ends_with(line, "\r"))
        line[strlen(line) - 1] = 0;
    return line;
}

bool next_real(char **rest, char separator, double low, double high, double *value) {
    return parse_real(next_field(rest, separator), value) && *value >= low && *value <= high;
}

bool next_reals(char **rest, char separator, double largest, int count, double *values) {
    for (int i = 0; i < count; i++)
        if (!next_real(rest, separator, -largest, largest, &values[i]))
            return false;
    return true;
}

bool next_integer(char **rest, char separator, int64_t low, int64_t high, int64_t *value) {
    double real;
    if (!next_real(rest, separator, (double)low, fmin((double)high, 0x1p53), &real) ||
        real != floor(real))
        return false;
    *value = (int64_t)real;
    return true;
}
