#include "world/earthworks/earthworks.h"

#include <float.h>

#include "base/records.h"
#include "formats/picture.h"

#define MAGIC "graben works 1"
#define FURTHEST_M 1e10

void earthworks_add_text(Text *text, const Earthworks *works) {
    text_add(text, MAGIC "\nmap %s %s %d %lld %lld\n", digits_of_double(works->map.width_m).text,
             digits_of_double(works->map.height_m).text, works->map.wrap, (long long)works->columns,
             (long long)works->rows);
    for (int i = 1; i < works->mark_count; i++)
        text_add(text, "mark %s #%06x %s\n", MARK_KIND_LABELS[works->kinds[i]].name,
                 works->labels[i].rgb, works->labels[i].name);
    for (int64_t i = 0; i < works->works.count; i++) {
        const Work *work = (const Work *)works->works.items + i;
        text_add(text, "work %d %.3f %.3f %.3f %.3f %.3f %.3f %.2f %.2f %.5f %.0f\n", work->mark,
                 work->from.x, work->from.y, work->from.z, work->to.x, work->to.y, work->to.z,
                 work->core_m, work->half_m, work->grade, work->banks_m);
    }
    for (int64_t i = 0; i < works->patches.count; i++) {
        const MarkRun *patch = (const MarkRun *)works->patches.items + i;
        text_add(text, "area %d %d %d %d\n", patch->mark, patch->row, patch->column, patch->count);
    }
    text_add(text, "end\n");
}

static bool parse_map(char *words, Earthworks *works) {
    int64_t wrap = 0;
    const bool is_sound = next_real(&words, ' ', DBL_MIN, FURTHEST_M, &works->map.width_m) &&
                          next_real(&words, ' ', DBL_MIN, FURTHEST_M, &works->map.height_m) &&
                          next_integer(&words, ' ', 0, 1, &wrap) &&
                          next_integer(&words, ' ', 1, PICTURE_MAX_SIDE, &works->columns) &&
                          next_integer(&words, ' ', 1, PICTURE_MAX_SIDE, &works->rows);
    works->map.wrap = wrap;
    return is_sound && !*words && works->columns * works->rows <= PICTURE_MAX_PIXELS;
}

static bool parse_mark(char *words, Earthworks *works) {
    const int mark = works->mark_count;
    if (mark > MAX_MARKS)
        return false;
    works->kinds[mark] = (uint8_t)mark_kind_named(next_field(&words, ' '));
    const bool has_color = parse_color(next_field(&words, ' '), &works->labels[mark].rgb);
    works->labels[mark].name = words;
    works->mark_count++;
    return works->kinds[mark] && has_color && *words && is_printable_line(words);
}

static bool parse_work(char *words, Earthworks *works) {
    int64_t mark;
    double n[10];
    if (!next_integer(&words, ' ', 1, works->mark_count - 1, &mark) ||
        !next_reals(&words, ' ', FURTHEST_M, COUNT_OF(n), n) || *words || n[6] < 0 || n[7] < 0 ||
        n[8] <= 0 || n[9] < 1)
        return false;
    LIST_PUSH(&works->works, Work,
              (Work){(int)mark, {n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6], n[7], n[8], n[9], 0});
    return true;
}

static bool parse_area(char *words, Earthworks *works) {
    int64_t mark, row, column, count;
    if (!next_integer(&words, ' ', 1, works->mark_count - 1, &mark) ||
        !next_integer(&words, ' ', 0, works->rows - 1, &row) ||
        !next_integer(&words, ' ', 0, works->columns - 1, &column) ||
        !next_integer(&words, ' ', 1, works->columns - column, &count) || *words)
        return false;
    LIST_PUSH(&works->patches, MarkRun,
              (MarkRun){(int32_t)row, (int32_t)column, (int32_t)count, (int32_t)mark});
    return true;
}

Status earthworks_parse(char *text, Earthworks *works) {
    *works = (Earthworks){.labels = {MARK_KIND_LABELS[MARK_NONE]}, .mark_count = 1};
    if (strcmp(next_line(&text), MAGIC) != 0)
        return FAIL("not a file of works; graben mark --works writes one");
    for (int64_t number = 2; *text; number++) {
        char *words = next_line(&text);
        const char *tag = next_field(&words, ' ');
        if (number > 2 && strcmp(tag, "end") == 0) {
            TRY(list_status(&works->works));
            return list_status(&works->patches);
        }
        const bool is_sound = number == 2 ? strcmp(tag, "map") == 0 && parse_map(words, works)
                              : strcmp(tag, "mark") == 0 ? parse_mark(words, works)
                              : strcmp(tag, "work") == 0
                                  ? parse_work(words, works)
                                  : strcmp(tag, "area") == 0 && parse_area(words, works);
        if (!is_sound)
            return FAIL("line %lld is damaged; run graben mark again", (long long)number);
    }
    return FAIL("the file is cut short; run graben mark again");
}
