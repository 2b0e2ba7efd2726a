/* libFuzzer's own mutations seldom spell an extreme number or drop a whole line, so a share of them
 * are these. */
#include "base/hash.h"
#include "fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const char *const NUMBERS[] = {
    "0",
    "-1",
    "1",
    "255",
    "256",
    "65536",
    "16777216",
    "1e-6",
    "1e7",
    "1e10",
    "-1e10",
    "1e-320",
    "1e39",
    "1e308",
    "-1e308",
    "0.001",
    "2147483647",
    "2147483646",
    "-2147483648",
    "4294967296",
    "99999999999999999",
    "9223372036854775807",
    "-9223372036854775808",
};

static bool is_of_number(uint8_t c) {
    return (c >= '0' && c <= '9') || c == '.' || c == '-';
}

static bool is_of_line(uint8_t c) {
    return c && c != '\n';
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    const uint64_t choice = hash_stream(seed, 0) % 8;
    const bool drops_line = choice == 0;
    bool (*const belongs)(uint8_t) = drops_line ? is_of_line : is_of_number;
    size_t start = hash_stream(seed, 1) % (size + 1);
    while (start < size && !belongs(data[start]))
        start++;
    if (choice > 3 || start == size)
        return LLVMFuzzerMutate(data, size, room);
    size_t end = start;
    while (end < size && belongs(data[end]))
        end++;
    while (start && belongs(data[start - 1]))
        start--;
    end += drops_line && end < size;
    const char *with = drops_line ? "" : NUMBERS[hash_stream(seed, 2) % COUNT_OF(NUMBERS)];
    const size_t length = strlen(with);
    if (size - (end - start) + length > room)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = with[i];
    return size - (end - start) + length;
}
