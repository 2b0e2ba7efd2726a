#include "support/check.h"

#include <stdlib.h>

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line) {
    const bool holds = value >= low && value <= high;
    if (!holds || getenv("GRABEN_TEST_FIGURES"))
        print_message("# %s:%d: %s is %g; wanted %g to %g\n", file, line, what, value, low, high);
    if (!holds)
        _fail(file, line);
}

void check_succeeds(Status status, const char *file, int line) {
    if (!status.failed)
        return;
    print_message("# %s:%d: %s\n", file, line, status.cause);
    _fail(file, line);
}
