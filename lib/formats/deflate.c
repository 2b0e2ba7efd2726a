#include "formats/deflate.h"

#include <stdlib.h>

#include "base/numeric.h"

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    LONGEST_CODE = 14, /* so that four codes and a part of a byte fit one word */
    LONGEST_MATCH = 258,
    SHORTEST_RUN = 8, /* a shorter one costs less as literals */
    BLOCK_BYTES = 1 << 16,
    HEADER_BYTES = 256,
};

typedef struct {
    uint8_t *next;
    uint64_t word;
    unsigned count;
} Bits;

typedef struct {
    int32_t start, length; /* bytes that equal the one before them */
} Run;

typedef struct {
    uint16_t code[SYMBOLS];
    uint8_t length[SYMBOLS];
} Codes;

static inline void put(Bits *bits, uint64_t value, unsigned count) {
    bits->word |= value << bits->count;
    bits->count += count;
}

static inline void flush(Bits *bits) {
    memcpy(bits->next, &bits->word, sizeof bits->word);
    bits->next += bits->count / 8;
    bits->word >>= bits->count & 56;
    bits->count %= 8;
}

static inline uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* It looks at every fourth byte, and so may miss a run that is barely long enough. The last run is
 * empty, and marks the end. */
static void find_runs(const uint8_t *bytes, int32_t count, Run *run) {
    for (int32_t at = 1, done = 1; at + SHORTEST_RUN <= count; at += 4) {
        if (word_at(bytes + at) != word_at(bytes + at - 1))
            continue;
        int32_t start = at, end = at + SHORTEST_RUN;
        while (start > done && bytes[start - 2] == bytes[at])
            start--;
        while (end + 8 <= count && word_at(bytes + end) == word_at(bytes + at))
            end += 8;
        while (end < count && bytes[end] == bytes[at])
            end++;
        const int32_t rest = (end - start) % LONGEST_MATCH;
        *run++ = (Run){start, end - start - (rest < 3 ? rest : 0)};
        done = end + 1;
        at = done - 4;
    }
    *run = (Run){count, 0};
}

/* RFC 1951, 3.2.5. */
static inline int match_symbol(int32_t length, unsigned *extra_bits) {
    const unsigned above = (unsigned)length - 3;
    *extra_bits = length == LONGEST_MATCH || above < 8 ? 0 : 29 - (unsigned)__builtin_clz(above);
    return length == LONGEST_MATCH ? 285 : (int)(257 + 4 * *extra_bits + (above >> *extra_bits));
}

static void count_symbols(const uint8_t *bytes, const Run *run, uint32_t counts[SYMBOLS]) {
    uint32_t lanes[4][256] = {{0}}; /* or each count of a common byte would wait for the last */
    for (int32_t at = 0;; at += run++->length) {
        for (; at + 4 <= run->start; at += 4)
            for (int lane = 0; lane < 4; lane++)
                lanes[lane][bytes[at + lane]]++;
        for (; at < run->start; at++)
            lanes[0][bytes[at]]++;
        if (!run->length)
            break;
        counts[285] += (uint32_t)run->length / LONGEST_MATCH;
        if (run->length % LONGEST_MATCH)
            counts[match_symbol(run->length % LONGEST_MATCH, &(unsigned){0})]++;
    }
    for (int i = 0; i < 256; i++)
        counts[i] = lanes[0][i] + lanes[1][i] + lanes[2][i] + lanes[3][i];
    counts[END_OF_BLOCK] = 1;
    counts[0] += !counts[0]; /* a complete code needs two symbols */
}

static int compare_keys(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Huffman's tree by two queues. Rare symbols count for at least `least`, which makes it shallower.
 * A key is a count above a symbol's 9 bits. Gives the greatest length. */
static int find_lengths(const uint32_t *keys, int used, uint32_t least, uint8_t *lengths) {
    uint32_t weight[2 * SYMBOLS] = {0};
    int parent[2 * SYMBOLS], depth[2 * SYMBOLS] = {0}, deepest = 0;
    for (int i = 0; i < used; i++)
        weight[i] = keys[i] >> 9 > least ? keys[i] >> 9 : least;
    for (int made = used, leaf = 0, node = used; made < 2 * used - 1; made++)
        for (int child = 0; child < 2; child++) {
            const bool is_leaf = leaf < used && (node == made || weight[leaf] <= weight[node]);
            const int taken = is_leaf ? leaf++ : node++;
            parent[taken] = made;
            weight[made] += weight[taken];
        }
    for (int i = 2 * used - 3; i >= 0; i--) {
        depth[i] = depth[parent[i]] + 1;
        deepest = depth[i] > deepest ? depth[i] : deepest;
        if (i < used)
            lengths[keys[i] & 511] = (uint8_t)depth[i];
    }
    return deepest;
}

static unsigned reversed(unsigned code, int length) {
    unsigned result = 0;
    for (int i = 0; i < length; i++)
        result = result << 1 | (code >> i & 1);
    return result;
}

static void make_codes(const uint32_t counts[SYMBOLS], Codes *codes) {
    uint32_t keys[SYMBOLS];
    int used = 0;
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++)
        if (counts[symbol])
            keys[used++] = counts[symbol] << 9 | symbol;
    qsort(keys, (size_t)used, sizeof *keys, compare_keys);
    for (uint32_t least = 1; find_lengths(keys, used, least, codes->length) > LONGEST_CODE;)
        least *= 2;
    unsigned next[LONGEST_CODE + 2] = {0};
    for (int i = 0; i < used; i++)
        next[codes->length[keys[i] & 511] + 1] += 2;
    for (int length = 2; length <= LONGEST_CODE; length++)
        next[length] += 2 * next[length - 1];
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        if (counts[symbol])
            codes->code[symbol] =
                (uint16_t)reversed(next[codes->length[symbol]]++, codes->length[symbol]);
}

/* The lengths 0 to 14, and "11 or more zeros", take four bits each. The one distance is 1. */
static void put_header(Bits *bits, const Codes *codes) {
    static const uint8_t order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1};
    put(bits, 2 << 1, 3);
    put(bits, SYMBOLS - 257, 10);
    put(bits, sizeof order - 4, 4);
    for (int i = 0; i < COUNT_OF(order); i++) {
        put(bits, order[i] == 16 || order[i] == 17 ? 0 : 4, 3);
        flush(bits);
    }
    for (int symbol = 0; symbol < SYMBOLS; flush(bits)) {
        int zeros = 0;
        while (zeros < 138 && symbol + zeros < SYMBOLS && !codes->length[symbol + zeros])
            zeros++;
        if (zeros >= 11)
            put(bits, 15 | (unsigned)(zeros - 11) << 4, 11);
        else
            put(bits, reversed(codes->length[symbol], 4), 4);
        symbol += zeros >= 11 ? zeros : 1;
    }
    put(bits, reversed(1, 4), 4);
    flush(bits);
}

SIMD_KERNEL(put_symbols, (Bits * stream, const uint8_t *bytes, const Run *run, const Codes *codes),
            (stream, bytes, run, codes)) {
    Bits bits = *stream;
    for (int32_t at = 0;; at += run++->length) {
        const int32_t end = run->start;
        for (; at + 4 <= end; at += 4, flush(&bits))
            for (int i = 0; i < 4; i++)
                put(&bits, codes->code[bytes[at + i]], codes->length[bytes[at + i]]);
        for (; at < end; at++)
            put(&bits, codes->code[bytes[at]], codes->length[bytes[at]]);
        flush(&bits);
        if (!run->length)
            break;
        for (int32_t left = run->length; left > 0; left -= LONGEST_MATCH, flush(&bits)) {
            const int32_t length = left < LONGEST_MATCH ? left : LONGEST_MATCH;
            unsigned extra_bits;
            const int symbol = match_symbol(length, &extra_bits);
            put(&bits, codes->code[symbol], codes->length[symbol]);
            put(&bits, (unsigned)(length - 3) & ((1U << extra_bits) - 1), extra_bits + 1);
        }
    }
    put(&bits, codes->code[END_OF_BLOCK], codes->length[END_OF_BLOCK]);
    flush(&bits);
    *stream = bits;
}

void deflate_piece(const uint8_t *bytes, int64_t count, bool final, Text *out) {
    Bits bits = {0};
    for (int64_t done = 0; done == 0 || done < count; done += BLOCK_BYTES) {
        const int32_t length = (int32_t)min_i64(BLOCK_BYTES, count - done);
        if (!list_reserve(out, 2 * (int64_t)length + HEADER_BYTES, 1))
            return;
        Run runs[BLOCK_BYTES / SHORTEST_RUN + 1];
        uint32_t counts[SYMBOLS] = {0};
        Codes codes = {{0}, {0}};
        find_runs(bytes + done, length, runs);
        count_symbols(bytes + done, runs, counts);
        make_codes(counts, &codes);
        bits.next = (uint8_t *)out->items + out->count;
        put_header(&bits, &codes);
        put_symbols(&bits, bytes + done, runs, &codes);
        out->count = bits.next - (uint8_t *)out->items;
    }
    /* An empty stored block brings the stream to a whole byte. */
    put(&bits, final, 3);
    text_add_bytes(out, &bits.word, (bits.count + 7) / 8);
    text_add_bytes(out, "\0\0\xff\xff", 4);
}

enum { ADLER_BASE = 65521, ADLER_LANES = 64, ADLER_STEPS = 4096 };

/* Each lane sums its own bytes, and the sums of those sums. Neither overflows in ADLER_STEPS. */
SIMD_KERNEL(add_lanes, (const uint8_t *bytes, int64_t steps, uint64_t sums[2]),
            (bytes, steps, sums)) {
    uint32_t plain[ADLER_LANES] = {0}, running[ADLER_LANES] = {0};
    for (int64_t step = 0; step < steps; step++) {
        SIMD_LOOP
        for (int lane = 0; lane < ADLER_LANES; lane++) {
            running[lane] += plain[lane];
            plain[lane] += bytes[step * ADLER_LANES + lane];
        }
    }
    sums[1] += sums[0] * (uint64_t)steps * ADLER_LANES;
    for (unsigned lane = 0; lane < ADLER_LANES; lane++) {
        sums[0] += plain[lane];
        sums[1] +=
            (uint64_t)running[lane] * ADLER_LANES + (uint64_t)plain[lane] * (ADLER_LANES - lane);
    }
    sums[0] %= ADLER_BASE;
    sums[1] %= ADLER_BASE;
}

uint32_t deflate_adler(const uint8_t *bytes, int64_t count) {
    uint64_t sums[2] = {1, 0};
    int64_t done = 0;
    for (int64_t steps; (steps = min_i64((count - done) / ADLER_LANES, ADLER_STEPS));
         done += steps * ADLER_LANES)
        add_lanes(bytes + done, steps, sums);
    for (; done < count; done++)
        sums[1] += sums[0] += bytes[done];
    return (uint32_t)(sums[1] % ADLER_BASE << 16 | sums[0] % ADLER_BASE);
}

void deflate_stream(const uint8_t *bytes, int64_t count, Text *out) {
    text_add_bytes(out, "\x78\x01", 2);
    deflate_piece(bytes, count, true, out);
    text_add_bytes(out, &(uint32_t){__builtin_bswap32(deflate_adler(bytes, count))}, 4);
}
