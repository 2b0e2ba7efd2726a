#include "mosaic/scatter/instances.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/records.h"
#include "mosaic/receipt.h"

#define MAGIC "graben scatter 1"
#define MAX_SIZE_M 1e4
#define FURTHEST_M 1e10

enum { MAX_LINE = 512 };

static const char *const SHAPES[] = {"conifer", "broadleaf", "bush", "rock", "pillar"};

void instances_free(Instances *instances) {
    list_free(&instances->kinds);
    list_free(&instances->items);
    *instances = (Instances){0};
}

bool instance_kind_parse(char *words, InstanceKind *kind) {
    memset(kind, 0, sizeof *kind);
    const char *shape = next_field(&words, ' ');
    int index = 0;
    while (index < COUNT_OF(SHAPES) && strcmp(shape, SHAPES[index]) != 0)
        index++;
    if (index == COUNT_OF(SHAPES) || !parse_color(next_field(&words, ' '), &kind->rgb) ||
        !next_real(&words, ' ', 0, MAX_SIZE_M, &kind->height_m) ||
        !next_real(&words, ' ', 0, MAX_SIZE_M, &kind->radius_m) ||
        !next_real(&words, ' ', 0, MAX_SIZE_M, &kind->blocks_m) || !*words ||
        strlen(words) > INSTANCES_MAX_NAME || !is_printable_line(words))
        return false;
    kind->shape = (KindShape)index;
    memcpy(kind->name, words, strlen(words));
    return true;
}

void instance_kind_add_line(Text *text, const InstanceKind *kind) {
    text_add(text, "kind %s #%06x %s %s %s %s\n", SHAPES[kind->shape], kind->rgb,
             digits_of_double(kind->height_m).text, digits_of_double(kind->radius_m).text,
             digits_of_double(kind->blocks_m).text, kind->name);
}

static bool same_kind(const InstanceKind *a, const InstanceKind *b) {
    return strcmp(a->name, b->name) == 0 && a->shape == b->shape && a->rgb == b->rgb &&
           a->height_m == b->height_m && a->radius_m == b->radius_m && a->blocks_m == b->blocks_m;
}

/* Numbers have up to three decimals, which is read and written far quicker than a general one. */
static bool next_thousandths(const char **at, double *value) {
    const char *c = *at + (**at == '-');
    int64_t whole = 0, digits = 0, unit = 1;
    for (bool after_point = false; *c && *c != ' '; c++)
        if (*c == '.' && !after_point)
            after_point = true;
        else if (*c < '0' || *c > '9' || ++digits > 17)
            return false;
        else {
            whole = whole * 10 + (*c - '0');
            unit *= after_point ? 10 : 1;
        }
    *value = (double)(**at == '-' ? -whole : whole) / (double)unit;
    *at = c + (*c == ' ');
    return digits > 0;
}

static char *put_thousandths(char *at, char separator, double value) {
    *at++ = separator;
    int64_t rest = llround(value * 1000);
    if (rest < 0)
        *at++ = '-';
    char digits[24];
    int count = 0;
    for (rest = rest < 0 ? -rest : rest; rest || count < 4; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count) {
        *at++ = digits[--count];
        if (count == 3)
            *at++ = '.';
    }
    return at;
}

typedef struct {
    int64_t kinds, items;
    bool first_file, ended;
} Reading;

static bool read_instance(const char *line, Reading *reading, Instances *instances) {
    double v[6];
    for (int i = 0; i < COUNT_OF(v); i++)
        if (!next_thousandths(&line, &v[i]) || fabs(v[i]) > FURTHEST_M)
            return false;
    if (*line || v[0] < 0 || v[0] >= (double)reading->kinds || v[0] != floor(v[0]) || v[5] < 0 ||
        v[5] > 1000)
        return false;
    LIST_PUSH(&instances->items, Instance,
              (Instance){v[1], v[2], (float)v[3], (float)v[4], (float)v[5], (int32_t)v[0]});
    reading->items++;
    return true;
}

static bool read_line(char *line, Reading *reading, Instances *instances) {
    if (*line >= '0' && *line <= '9')
        return read_instance(line, reading, instances);
    const char *key = next_field(&line, ' ');
    int64_t count;
    InstanceKind kind;
    if (strcmp(key, "chunk_m") == 0)
        return next_real(&line, ' ', 1, 1e9, &instances->chunk_m);
    if (strcmp(key, "end") == 0)
        return reading->ended =
                   parse_integer(line, &count) && count == reading->items && instances->chunk_m > 0;
    if (strcmp(key, "kind") != 0)
        return strcmp(key, "chunk") == 0;
    if (!instance_kind_parse(line, &kind) || reading->kinds == INSTANCES_MAX_KINDS)
        return false;
    if (reading->first_file)
        LIST_PUSH(&instances->kinds, InstanceKind, kind);
    return reading->kinds < instances->kinds.count &&
           same_kind(&kind, (const InstanceKind *)instances->kinds.items + reading->kinds++);
}

Status instances_read(const char *path, Instances *instances) {
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL("%s: %s", path, strerror(errno));
    Reading reading = {.first_file = !instances->kinds.count};
    char line[MAX_LINE];
    int64_t number = 0;
    bool sound = true;
    while (sound && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\r\n")] = 0;
        sound = ++number == 1 ? strcmp(skip_bom(line), MAGIC) == 0
                              : !*line || (!reading.ended && read_line(line, &reading, instances));
    }
    fclose(file);
    TRY(list_status(&instances->items));
    if (!sound && number == 1)
        return FAIL("%s is not a file that graben scatter wrote", path);
    if (!sound)
        return FAIL("%s: line %lld is damaged, or from other rules; run graben scatter again", path,
                    (long long)number);
    return reading.ended ? OK : FAIL("%s is cut short; run graben scatter again", path);
}

Status instances_read_beside(const char *grid_path, Instances *instances) {
    const char *slash = strrchr(grid_path, '/');
    Text path = {0};
    text_add(&path, "%.*sscatter.txt", slash ? (int)(slash + 1 - grid_path) : 0, grid_path);
    Status status = list_status(&path);
    const bool exists = !status.failed && access(text_string(&path), F_OK) == 0;
    if (exists)
        status = receipt_check(text_string(&path));
    if (exists && !status.failed)
        status = instances_read(text_string(&path), instances);
    list_free(&path);
    return status;
}

static void put_place(const Instance *item, char separator, FILE *file) {
    const double values[] = {item->east_m, item->north_m, item->height_m, item->yaw_deg,
                             item->scale};
    char line[MAX_LINE], *at = line;
    for (int i = 0; i < COUNT_OF(values); i++)
        at = put_thousandths(at, separator, values[i]);
    *at++ = '\n';
    fwrite(line, 1, (size_t)(at - line), file);
}

static long long chunk_of(const Instances *instances, double metres) {
    return (long long)floor(metres / instances->chunk_m);
}

Status instances_write(const Instances *instances, FILE *file) {
    const InstanceKind *kinds = instances->kinds.items;
    const Instance *items = instances->items.items;
    fprintf(file, MAGIC "\nchunk_m %s\n", digits_of_double(instances->chunk_m).text);
    Text lines = {0};
    for (int64_t i = 0; i < instances->kinds.count; i++)
        instance_kind_add_line(&lines, &kinds[i]);
    fputs(text_string(&lines), file);
    TRY(list_end(&lines));
    for (int64_t i = 0; i < instances->items.count; i++) {
        const long long x = chunk_of(instances, items[i].east_m),
                        y = chunk_of(instances, items[i].north_m);
        if (!i || x != chunk_of(instances, items[i - 1].east_m) ||
            y != chunk_of(instances, items[i - 1].north_m))
            fprintf(file, "chunk %lld %lld\n", x, y);
        fprintf(file, "%d", items[i].kind);
        put_place(&items[i], ' ', file);
    }
    fprintf(file, "end %lld\n", (long long)instances->items.count);
    return ferror(file) ? FAIL("%s", strerror(errno)) : OK;
}

Status instances_write_csv(const Instances *instances, FILE *file) {
    const InstanceKind *kinds = instances->kinds.items;
    const Instance *items = instances->items.items;
    fputs("chunk_x,chunk_y,kind,east_m,north_m,height_m,yaw_deg,scale\n", file);
    Text name = {0};
    for (int64_t i = 0; i < instances->items.count; i++) {
        name.count = 0;
        text_add_csv(&name, kinds[items[i].kind].name);
        fprintf(file, "%lld,%lld,%s", chunk_of(instances, items[i].east_m),
                chunk_of(instances, items[i].north_m), text_string(&name));
        put_place(&items[i], ',', file);
    }
    const Status status = ferror(file) ? FAIL("%s", strerror(errno)) : list_status(&name);
    list_free(&name);
    return status;
}
