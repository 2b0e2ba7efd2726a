#include "fuzz/fuzz.h"

#include <unistd.h>

static const struct {
    const char *name;
    Fuzzed *function;
} parsers[] = {
    {"grid", fuzz_grid},        {"volume", fuzz_volume},       {"tiles", fuzz_tiles},
    {"ascii", fuzz_ascii},      {"calc", fuzz_calc},           {"patch", fuzz_patch},
    {"flags", fuzz_flags},      {"ledger", fuzz_ledger},       {"rivers", fuzz_rivers},
    {"works", fuzz_earthworks}, {"instances", fuzz_instances}, {"npy", fuzz_npy},
};

void fuzz_broken(const char *file, int line, const char *promise) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, promise);
    abort();
}

const char *fuzz_save(const char *name, const void *bytes, size_t size) {
    unlink(name); /* cutting a file short instead makes some file systems sync it */
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return name;
}

Status fuzz_run(const uint8_t *data, size_t size) {
    const char *name = getenv("GRABEN_FUZZ");
    int i = 0;
    while (name && i < COUNT_OF(parsers) && strcmp(name, parsers[i].name) != 0)
        i++;
    if (!name || i == COUNT_OF(parsers)) {
        fputs("GRABEN_FUZZ must name a folder of tests/fuzz/inputs\n", stderr);
        exit(2);
    }
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    memcpy(text, data, size);
    const Status status = parsers[i].function(text, size);
    REQUIRE(!status.failed || *status.cause);
    free(text);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(data, size);
    return 0;
}
