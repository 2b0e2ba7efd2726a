#include "cli/inputs/points.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/system.h"
#include "cli/tool.h"

enum { MAX_COLUMNS = 256 };
#define FARTHEST_M 1e12

static char *trimmed(char *field) {
    field += strspn(field, " \"");
    for (size_t end = strlen(field); end && strchr(" \"", field[end - 1]); end--)
        field[end - 1] = 0;
    return field;
}

static int split(char *line, char separator, char **fields) {
    int count = 0;
    while (*line && count < MAX_COLUMNS) {
        char *field = line += strspn(line, " ");
        for (bool quoted = false; *line && (quoted || *line != separator); line++) {
            quoted ^= *line == '"';
            if (*line == ',' && (separator == ';' || separator == '\t'))
                *line = '.';
        }
        if (*line)
            *line++ = 0;
        fields[count++] = trimmed(field);
    }
    return count;
}

static bool read_point(char **fields, int count, const int columns[3], Vec3 *point) {
    double *values[3] = {&point->x, &point->y, &point->z};
    for (int i = 0; i < 3; i++)
        if (columns[i] >= count || !parse_real(fields[columns[i]], values[i]) ||
            fabs(*values[i]) > FARTHEST_M)
            *values[i] = NAN;
    return !isnan(point->x) && !isnan(point->y);
}

void points_add_flag(List *points, const char *flag, const char *text) {
    char *fields[MAX_COLUMNS];
    Vec3 point;
    const int count = split(tool_format("%s", text), ',', fields);
    if (!read_point(fields, count, (int[]){0, 1, 2}, &point) || count != 3 - !!isnan(point.z))
        die("--%s takes EAST,NORTH in metres, not \"%s\"", flag, text);
    LIST_PUSH(points, Vec3, point);
}

static bool is_heading(const char *field, int axis) {
    static const char *const words[3] = {"east", "north", "up"};
    const size_t length = strspn(field, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return length == 1 ? (*field | 0x20) == 'x' + axis
                       : (axis < 2 || length == 2) &&
                             strncasecmp(field, words[axis], strlen(words[axis])) == 0;
}

/* Headings that name no axis leave the columns in their order. */
static bool read_header(const char *path, char **fields, int count, int columns[3]) {
    int named[3] = {MAX_COLUMNS, MAX_COLUMNS, MAX_COLUMNS};
    double number;
    for (int i = count - 1; i >= 0; i--) {
        if (parse_real(fields[i], &number))
            return false;
        for (int axis = 0; axis < 3; axis++)
            named[axis] = is_heading(fields[i], axis) ? i : named[axis];
    }
    if ((named[0] < count) != (named[1] < count))
        die("%s has no column headed %s", input_name(path),
            named[0] < count ? "north or y" : "east or x");
    if (named[0] < count)
        memcpy(columns, named, sizeof named);
    return true;
}

void points_add_file(List *points, const char *path) {
    char *rest = tool_format("%s", read_text_file(path, POINTS_MAX_BYTES)), *fields[MAX_COLUMNS];
    const char line_end = strchr(rest, '\n') ? '\n' : '\r';
    int columns[3] = {0, 1, 2};
    char separator = 0;
    for (int64_t number = 1; *rest; number++) {
        char *line = next_field(&rest, line_end);
        line[strcspn(line, "\r")] = 0;
        if (!line[strspn(line, " \t,;")] || *line == '#')
            continue;
        if (!separator && strncmp(line, "sep=", 4) == 0)
            continue;
        const bool first = !separator;
        if (first)
            separator = *(strchr(line, ';')    ? ";"
                          : strchr(line, '\t') ? "\t"
                          : strchr(line, ',')  ? ","
                                               : " ");
        const int count = split(line, separator, fields);
        Vec3 point;
        if (first && read_header(path, fields, count, columns))
            continue;
        if (!read_point(fields, count, columns, &point))
            die("%s: line %lld does not give east and north in metres", input_name(path),
                (long long)number);
        LIST_PUSH(points, Vec3, point);
    }
    check(list_status(points));
    if (!points->count)
        die("%s holds no points", input_name(path));
}
