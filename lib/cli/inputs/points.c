#include "cli/inputs/points.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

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
        for (bool quoted = false; *line && (quoted || *line != separator); line++)
            quoted ^= *line == '"';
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

typedef struct {
    const char *name;
    int64_t line;
    char separator;
    int columns[3];
    int headings;        /* how many the header has; 0 for none */
    const char *comment; /* the last before the first row */
    const char *doubt;   /* a number whose mark may group its digits */
    bool has_decimals;   /* another number shows that it does not */
} PointTable;

/* In lower case with a space before and after each word: " pos x " for pos_x and PosX. */
static const char *words_of(const char *heading) {
    char *words = tool_array(2 * (int64_t)strlen(heading) + 3, 1), *to = words;
    *to++ = ' ';
    for (const unsigned char *at = (const unsigned char *)heading; *at; at++) {
        if (isalpha(*at))
            *to++ = (char)tolower(*at);
        if (to[-1] != ' ' && (!isalpha(at[1]) || (islower(*at) && isupper(at[1]))))
            *to++ = ' ';
    }
    return words;
}

/* 3 for a heading that starts with the axis's name, 2 for one that holds it, 1 for its initial. */
static int naming(const char *heading, int axis) {
    static const char *const names[3][5] = {{" x ", " east", " xcoord", " xpos", " posx "},
                                            {" y ", " north", " ycoord", " ypos", " posy "},
                                            {" z ", " up ", " zcoord", " zpos", " posz "}};
    const char *words = words_of(heading);
    if (starts_with(words, names[axis][0]) || starts_with(words, names[axis][1]))
        return 3;
    for (int i = 0; i < COUNT_OF(*names); i++)
        if (strstr(words, names[axis][i]))
            return 2;
    return axis < 2 && strstr(words, axis ? " n " : " e ");
}

/* The column that names an axis best, or MAX_COLUMNS. */
static int find_column(const PointTable *table, char **fields, int count, int axis) {
    int best = MAX_COLUMNS, rival = MAX_COLUMNS, most = 0;
    for (int i = 0; i < count; i++) {
        const int score = naming(fields[i], axis);
        rival = score > most ? MAX_COLUMNS : score && score == most ? i : rival;
        best = score > most ? i : best;
        most = score > most ? score : most;
    }
    if (rival < count && axis < 2)
        die("%s: both \"%.40s\" and \"%.40s\" could be %s; rename one", table->name, fields[best],
            fields[rival], axis ? "north" : "east");
    return rival < count ? MAX_COLUMNS : best;
}

static bool has_number(char **fields, int count) {
    double number;
    for (int i = 0; i < count; i++)
        if (parse_real(fields[i], &number) ||
            parse_real(next_field(&(char *){tool_format("%s", fields[i])}, ','), &number))
            return true;
    return false;
}

static bool names_other_places(char **fields, int count) {
    static const char *const starts[] = {" lat", " lon", " lng", " row", " col"};
    for (int i = 0; i < count * COUNT_OF(starts); i++)
        if (strstr(words_of(fields[i % count]), starts[i / count]))
            return true;
    return false;
}

/* Two headings that name no axis leave the columns in their order. */
static void read_header(PointTable *table, char **fields, int count) {
    int named[3];
    for (int axis = 0; axis < 3; axis++)
        named[axis] = find_column(table, fields, count, axis);
    table->headings = count;
    if (named[0] < count && named[1] < count && named[0] != named[1])
        memcpy(table->columns, named, sizeof named);
    else if (named[0] < count || named[1] < count || count != 2 ||
             names_other_places(fields, count))
        die("%s has no column headed %s, to hold world metres", table->name,
            named[0] < count ? "north or y" : "east or x");
}

/* NumPy writes its header as a comment. */
static void read_commented_header(PointTable *table, int count) {
    char *fields[MAX_COLUMNS];
    if (!table->comment ||
        split(tool_format("%s", table->comment + 1), table->separator, fields) != count)
        return;
    bool has_axis[2] = {false, false};
    for (int i = 0; i < 2 * count; i++)
        has_axis[i % 2] |= naming(fields[i / 2], i % 2) > 0;
    if (has_axis[0] && has_axis[1])
        read_header(table, fields, count);
}

static char separator_of(const char *line) {
    bool seen[3] = {false}, quoted = false;
    for (; *line; line++) {
        quoted ^= *line == '"';
        for (int i = 0; i < 3; i++)
            seen[i] |= !quoted && *line == ";\t,"[i];
    }
    return *(seen[0] ? ";" : seen[1] ? "\t" : seen[2] ? "," : " ");
}

/* "#3,10,20" may be the point named #3, and "#N/A,20" is a spreadsheet's error. */
static void check_comment(const PointTable *table, const char *line) {
    static const char *const errors[] = {"#N/A",   "#VALUE!", "#REF!", "#DIV/0!",
                                         "#NAME?", "#NUM!",   "#NULL!"};
    bool is_error = false;
    for (int i = 0; i < COUNT_OF(errors); i++)
        is_error |= starts_with(line, errors[i]);
    char *fields[MAX_COLUMNS];
    const int count = split(tool_format("%s", line), table->separator, fields);
    const int *columns = table->columns;
    const bool could_be_name = line[1] != ' ' && columns[0] && columns[1] && columns[0] < count &&
                               has_number(fields + columns[0], 1);
    if (is_error || could_be_name)
        die("%s: line %lld starts with \"%.20s\", which %s; a comment starts with # and a space",
            table->name, (long long)table->line, fields[0],
            is_error ? "is no number" : "may be a name, to be put in quotes");
}

/* Where semicolons or tabs separate, a comma is a decimal mark. But "2,500" between tabs, and
 * "2.500" between semicolons, may have grouped digits. */
static void settle_mark(PointTable *table, char *field) {
    const char *digits = field + (*field == '-'), doubtful = table->separator == ';' ? '.' : ',';
    char *mark = strchr(field, doubtful);
    if (mark && mark - digits <= 3 && mark > digits && *digits != '0' && strlen(mark) == 4)
        table->doubt = table->doubt ? table->doubt : tool_format("%s", field);
    else if (mark)
        table->has_decimals = true;
    if ((mark = strchr(field, ',')))
        *mark = '.';
}

static void add_row(PointTable *table, char **fields, int count, List *points) {
    for (int i = 0; i < 3 && strchr(";\t", table->separator); i++)
        if (table->columns[i] < count)
            settle_mark(table, fields[table->columns[i]]);
    Vec3 point;
    if (!read_point(fields, count, table->columns, &point))
        die("%s: line %lld does not give east and north in metres", table->name,
            (long long)table->line);
    while (!*fields[count - 1])
        count--;
    if (table->headings && count > table->headings && table->separator != ' ')
        die("%s: line %lld has %d columns, and the header has %d", table->name,
            (long long)table->line, count, table->headings);
    LIST_PUSH(points, Vec3, point);
}

void points_add_file(List *points, const char *path) {
    char *rest = tool_format("%s", read_text_file(path, POINTS_MAX_BYTES)), *fields[MAX_COLUMNS];
    const char line_end = strchr(rest, '\n') ? '\n' : '\r';
    PointTable table = {input_name(path), .columns = {0, 1, 2}};
    while (*rest) {
        char *line = next_field(&rest, line_end);
        line[strcspn(line, "\r")] = 0;
        table.line++;
        const bool is_first = !table.separator;
        if (!line[strspn(line, " \t,;\"")] || (is_first && starts_with(line, "sep=")))
            continue;
        if (*line == '#') {
            check_comment(&table, table.comment = line);
            continue;
        }
        table.separator = (char)(is_first ? separator_of(line) : table.separator);
        const int count = split(line, table.separator, fields);
        if (is_first && !has_number(fields, count)) {
            read_header(&table, fields, count);
            continue;
        }
        if (is_first)
            read_commented_header(&table, count);
        add_row(&table, fields, count, points);
    }
    check(list_status(points));
    if (table.doubt && !table.has_decimals)
        die("%s: the mark in %s may be a decimal mark, or may group digits; write the numbers with "
            "no groups, or with another count of decimals",
            table.name, table.doubt);
    if (!points->count)
        die("%s holds no points", table.name);
}
