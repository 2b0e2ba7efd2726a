#include "formats/ascii.h"

#include <errno.h>
#include <strings.h>

#include "base/numeric.h"
#include "base/parallel.h"

enum { NCOLS, NROWS, XLLCORNER, YLLCORNER, XLLCENTER, YLLCENTER, CELLSIZE, DX, DY, NODATA, KEYS };
static const char *const key_names[KEYS] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                            "xllcenter", "yllcenter",   "cellsize",  "dx",
                                            "dy",        "nodata_value"};

enum { POINT = 1, COMMA = 2 };

typedef struct {
    const char *next;
    int64_t line;
    int marks;      /* the decimal marks seen so far */
    char word[400]; /* enough for any double that printf's %f writes */
} Scanner;

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0x1a; /* DOS ends a file with 0x1a */
}

static bool scan(Scanner *scanner) {
    for (; is_space(*scanner->next); scanner->next++)
        scanner->line += *scanner->next == '\n';
    size_t length = 0;
    for (; *scanner->next && !is_space(*scanner->next); scanner->next++) {
        if (length < sizeof scanner->word - 1)
            scanner->word[length++] = *scanner->next;
        else
            scanner->word[length - 1] = '?';
    }
    scanner->word[length] = 0;
    return length > 0;
}

static bool read_number(Scanner *scanner, double *value) {
    char *mark = strpbrk(scanner->word, ",.");
    const char seen = mark && mark[1] ? *mark : '.';
    if (mark && mark[1]) {
        *mark = '.';
        scanner->marks |= seen == ',' ? COMMA : POINT;
    }
    if (parse_real(scanner->word, value))
        return true;
    if (seen == ',')
        *mark = seen;
    *value = NAN;
    return strcasecmp(scanner->word + (*scanner->word == '-'), "nan") == 0;
}

static Status not_a_number(const Scanner *scanner) {
    return FAIL("line %lld: \"%.40s\" is not a number%s", (long long)scanner->line, scanner->word,
                strpbrk(scanner->word, ",;")
                    ? "; only spaces separate values, and nothing groups digits"
                    : "");
}

static int key_of(const char *word) {
    int key = 0;
    while (key < KEYS && strcasecmp(word, key_names[key]) != 0)
        key++;
    return key;
}

bool ascii_recognise(const char *text) {
    Scanner scanner = {.next = skip_bom(text)};
    return scan(&scanner) && key_of(scanner.word) < KEYS;
}

static Status read_keys(const char *text, double values[KEYS], AsciiHeader *header) {
    Scanner scanner = {.next = skip_bom(text), .line = 1};
    for (int key = 0; key < KEYS; key++)
        values[key] = NAN;
    for (;;) {
        header->body = scanner.next;
        header->body_line = scanner.line;
        const int key = scan(&scanner) ? key_of(scanner.word) : KEYS;
        if (key == KEYS)
            return !*scanner.word || read_number(&scanner, &(double){0}) ? OK
                                                                         : not_a_number(&scanner);
        if (!isnan(values[key]))
            return FAIL("line %lld: %s is given twice", (long long)scanner.line, key_names[key]);
        scan(&scanner);
        if (!read_number(&scanner, &values[key]))
            return not_a_number(&scanner);
    }
}

Status ascii_read_header(const char *text, AsciiHeader *header) {
    if (!ascii_recognise(text))
        return FAIL("%s an ESRI ASCII grid, which starts with ncols and nrows",
                    *text ? "not" : "empty, not");
    double v[KEYS];
    TRY(read_keys(text, v, header));
    const double dx = isnan(v[DX]) ? v[CELLSIZE] : v[DX], dy = isnan(v[DY]) ? dx : v[DY];
    for (int key = NCOLS; key <= NROWS; key++)
        if (!(v[key] >= 1 && v[key] < 1e15 && v[key] == floor(v[key])))
            return FAIL("its header needs %s, as a whole number above 0", key_names[key]);
    if (!(dx > 0 && dy > 0))
        return FAIL("its header needs a cellsize above 0");
    const double west = isnan(v[XLLCORNER]) ? v[XLLCENTER] - dx / 2 : v[XLLCORNER];
    const double south = isnan(v[YLLCORNER]) ? v[YLLCENTER] - dy / 2 : v[YLLCORNER];
    const double transform[6] = {west, dx, 0, south + v[NROWS] * dy, 0, -dy};
    if (!isfinite(transform[0]) || !isfinite(transform[3]))
        return FAIL("its header needs xllcorner and yllcorner, or xllcenter and yllcenter");
    header->frame = frame_of_world((int64_t)v[NCOLS], (int64_t)v[NROWS], 1, false);
    TRY(frame_check(&header->frame));
    if (frame_cells(&header->frame) > (int64_t)strlen(header->body) / 2)
        return FAIL("cut short: it is too small to hold the %.0f x %.0f values that it claims",
                    v[NCOLS], v[NROWS]);
    header->frame.cell_m = dx;
    header->frame.georeferenced = west != 0 || south != 0; /* else it is just in world metres */
    if (header->frame.georeferenced)
        memcpy(header->frame.geotransform, transform, sizeof transform);
    header->cell_height = dy;
    header->nodata = v[NODATA];
    return OK;
}

Status ascii_read_values(const AsciiHeader *header, float *values) {
    const int64_t cells = frame_cells(&header->frame);
    Scanner scanner = {.next = header->body, .line = header->body_line};
    for (int64_t i = 0; i < cells; i++) {
        double value;
        if (!scan(&scanner))
            return FAIL("cut short: it has %lld of its %lld values", (long long)i,
                        (long long)cells);
        if (!read_number(&scanner, &value))
            return not_a_number(&scanner);
        if (scanner.marks == (POINT | COMMA))
            return FAIL("line %lld: the values hold both points and commas; use one as the decimal "
                        "mark, and nothing to group digits",
                        (long long)scanner.line);
        values[i] = (float)value == (float)header->nodata ? NAN : (float)value;
        if (isinf(values[i]))
            return FAIL("line %lld: %g is too large for a float", (long long)scanner.line, value);
    }
    if (scan(&scanner))
        return FAIL("line %lld: there are more than the %lld values that the header gives",
                    (long long)scanner.line, (long long)cells);
    return OK;
}

static Status write_header(const Frame *frame, double nodata, FILE *file) {
    double t[6];
    frame_geotransform(frame, t);
    if (t[2] != 0 || t[4] != 0 || t[1] <= 0 || t[5] >= 0)
        return FAIL("ESRI ASCII cannot hold a grid that is turned or flipped");
    fprintf(file, "ncols %lld\nnrows %lld\nxllcorner %s\nyllcorner %s\n", (long long)frame->width,
            (long long)frame->height, digits_of_double(t[0]).text,
            digits_of_double(t[3] + (double)frame->height * t[5]).text);
    if (t[1] == -t[5])
        fprintf(file, "cellsize %s\n", digits_of_double(t[1]).text);
    else
        fprintf(file, "dx %s\ndy %s\n", digits_of_double(t[1]).text, digits_of_double(-t[5]).text);
    fprintf(file, "NODATA_value %s\n", digits_of_double(nodata).text);
    return OK;
}

Status ascii_write(const Frame *frame, const float *values, double nodata, FILE *file) {
    enum { ROWS_AT_ONCE = 64 };
    TRY(write_header(frame, nodata, file));
    const Digits missing = digits_of_double(nodata);
    Status status = OK;
    for (int64_t top = 0; top < frame->height && !status.failed; top += ROWS_AT_ONCE) {
        Text rows[ROWS_AT_ONCE] = {0}, all = {0};
        PARALLEL_JOBS(frame_cells(frame))
        for (int64_t y = top; y < min_i64(top + ROWS_AT_ONCE, frame->height); y++)
            for (int64_t x = 0; x < frame->width; x++) {
                const float value = values[y * frame->width + x];
                const Digits digits = isnan(value) ? missing : digits_of_float(value);
                text_add_bytes(&rows[y - top], digits.text, strlen(digits.text));
                text_add_bytes(&rows[y - top], x + 1 < frame->width ? " " : "\n", 1);
            }
        status = list_gather(&all, rows, ROWS_AT_ONCE, 1);
        if (!status.failed && fwrite(all.items, (size_t)all.count, 1, file) != 1)
            status = FAIL("%s", strerror(errno));
        list_free(&all);
    }
    return status;
}
