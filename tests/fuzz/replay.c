/* Runs files through one parser without libFuzzer, and prints the verdict on each. */
#include "fuzz/fuzz.h"

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        Text input = {0};
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file && !text_read(&input, file, 1 << 20).failed);
        fclose(file);
        const char *slash = strrchr(argv[i], '/');
        printf("%s: ", slash ? slash + 1 : argv[i]);
        fflush(stdout);
        const Status status = fuzz_run(input.items, (size_t)input.count);
        for (const char *at = status.failed ? status.cause : "accepted"; *at; at++)
            putchar(*at >= ' ' && *at <= '~' ? *at : '?');
        putchar('\n');
        list_free(&input);
    }
    return 0;
}
