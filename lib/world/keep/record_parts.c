/* A record as the parts of a lock: lines of text, and the points of its roads in columns. */
#include <zlib.h>

#include "base/records.h"
#include "formats/deflate.h"
#include "world/keep/record.h"

#define MAGIC "graben marks 1"
#define MOST_EXACT (((int64_t)1 << 53) - 1)
#define MOST_HEIGHT_M 1e7
#define WIDEST_PAD_M 5000.0
#define LONGEST_LEG_CELLS 1024

enum { MOST_NUMBER_BYTES = 10, MOST_INFLATION = 1032, MOST_POINTS = 1 << 24 };

/* A column holds its numbers' differences, taken this many times. */
enum { EAST, NORTH, LEVEL, ORDER, BANKS, GROUND, WETNESS, COLUMNS };
static const int DIFFERENCES[COLUMNS] = {2, 2, 2, 2, 1, 2, 0};

static void numbers_of_point(const RecordPoint *point, int64_t numbers[COLUMNS]) {
    const Vec3 at = point->leg.from;
    numbers[EAST] = code_of_coordinate(at.x, at.x);
    numbers[NORTH] = code_of_coordinate(at.y, at.y);
    numbers[LEVEL] = (int64_t)nearbyint(at.z * 1000);
    numbers[ORDER] = point->leg.order;
    numbers[BANKS] = (int64_t)point->leg.banks_m;
    numbers[GROUND] = point->subgrade.height_dm;
    numbers[WETNESS] = point->subgrade.wetness;
}

/* Folded, 0, -1, 1, -2, and then seven bits to a byte. */
static void add_number(Text *bytes, uint64_t number) {
    for (uint64_t rest = number << 1 ^ (0 - (number >> 63));; rest >>= 7) {
        text_add_bytes(bytes, &(uint8_t){(uint8_t)(rest > 127 ? rest | 128 : rest)}, 1);
        if (rest <= 127)
            return;
    }
}

static bool next_number(const uint8_t **rest, const uint8_t *end, uint64_t *number) {
    uint64_t folded = 0;
    for (int i = 0; i < MOST_NUMBER_BYTES && *rest < end; i++) {
        folded |= (uint64_t)(**rest & 127) << 7 * i;
        *number = folded >> 1 ^ (0 - (folded & 1));
        if (*(*rest)++ <= 127)
            return true;
    }
    return false;
}

static Status add_points(const List *points, Text *packed) {
    Text bytes = {0};
    for (int column = 0; column < COLUMNS; column++) {
        uint64_t before[2] = {0};
        for (int64_t i = 0; i < points->count; i++) {
            int64_t numbers[COLUMNS];
            numbers_of_point((const RecordPoint *)points->items + i, numbers);
            uint64_t number = (uint64_t)numbers[column];
            for (int k = 0; k < DIFFERENCES[column]; k++) {
                number -= before[k];
                before[k] += number;
            }
            add_number(&bytes, number);
        }
    }
    deflate_stream((const uint8_t *)text_string(&bytes), bytes.count, packed);
    TRY(list_end(&bytes));
    return list_status(packed);
}

Status record_encode(const Record *record, Text *text, Text *points) {
    text_add(text, MAGIC "\nbuilt %lld %lld %s\n", (long long)record->seed, (long long)record->rank,
             digits_of_double(record->cell_m).text);
    for (const RecordMark *mark = record->marks + 1; mark < record->marks + record->mark_count;
         mark++)
        text_add(text, "mark %s #%06x %u %s\n", MARK_KIND_LABELS[mark->kind].name, mark->rgb,
                 mark->recipe, mark->name);
    for (int64_t i = 0; i < record->places.count; i++) {
        const RecordPlace *place = (const RecordPlace *)record->places.items + i;
        const Blob *blob = &place->blob;
        text_add(
            text,
            "place %d %d %lld %lld %lld %d %.6f %.6f %.3f %.2f %.2f %.2f %.2f %.2f %.0f %.1f %s\n",
            blob->mark, blob->is_generated, (long long)blob->number, (long long)place->pad.order,
            (long long)place->subgrade.height_dm, (int)place->subgrade.wetness, blob->centre.x,
            blob->centre.y, blob->centre.z, blob->west, blob->south, blob->east, blob->north,
            blob->pad_radius_m, place->pad.banks_m, blob->area_m2, blob->name);
    }
    for (int64_t i = 0; i < record->roads.count; i++) {
        const RecordRoad *road = (const RecordRoad *)record->roads.items + i;
        text_add(text, "road %d %d %d %d %lld %.2f %.5f %.2f %.2f\n", road->mark,
                 road->is_generated, road->is_cut[0], road->is_cut[1], (long long)road->count,
                 road->width_m, road->grade, road->length_m, road->steepest_deg);
    }
    for (int64_t i = 0; i < record->bridges.count; i++) {
        const Bridge *bridge = (const Bridge *)record->bridges.items + i;
        text_add(text, "bridge %.2f %.2f %.3f %.2f %.2f %.3f %.2f\n", bridge->from.x,
                 bridge->from.y, bridge->from.z, bridge->to.x, bridge->to.y, bridge->to.z,
                 bridge->length_m);
    }
    TRY(list_status(text));
    return add_points(&record->points, points);
}

/* A road may run on past the seam, and a little past an edge. */
static bool is_on_map(const Lock *lock, Vec3 at) {
    const MapSize map = map_size(&lock->frame);
    return fabs(at.x) <= 8 * map.width_m && fabs(at.y) <= 2 * map.height_m &&
           fabs(at.z) <= MOST_HEIGHT_M;
}

static bool next_whole(char **words, int64_t most, int64_t *value) {
    return next_integer(words, ' ', 0, most, value);
}

static bool parse_mark(char *words, Record *record) {
    if (record->mark_count > MAX_MARKS)
        return false;
    RecordMark *mark = &record->marks[record->mark_count++];
    int64_t recipe = 0;
    mark->kind = mark_kind_named(next_field(&words, ' '));
    const bool is_sound =
        parse_color(next_field(&words, ' '), &mark->rgb) && next_whole(&words, UINT32_MAX, &recipe);
    mark->recipe = (uint32_t)recipe;
    mark->name = words;
    return is_sound && mark->kind && mark->kind != MARK_BRIDGE && *words &&
           is_printable_line(words);
}

static bool parse_place(char *words, const Lock *lock, Record *record) {
    int64_t mark, is_generated, number, order, height_dm, wetness;
    double n[9], area_m2;
    if (!next_whole(&words, record->mark_count - 1, &mark) ||
        !next_whole(&words, 1, &is_generated) || !next_whole(&words, INT32_MAX, &number) ||
        !next_whole(&words, INT32_MAX, &order) ||
        !next_integer(&words, ' ', INT32_MIN, INT32_MAX, &height_dm) ||
        !next_whole(&words, IN_STILL_WATER, &wetness) ||
        !next_reals(&words, ' ', 1e10, COUNT_OF(n), n) ||
        !next_real(&words, ' ', 0, 1e20, &area_m2))
        return false;
    const Vec3 centre = {n[0], n[1], n[2]};
    RecordPlace place = {{(int)mark, is_generated, number, centre, area_m2, n[3], n[4], n[5], n[6],
                          .pad_radius_m = n[7]},
                         {centre, centre, n[8], .order = order},
                         {height_dm, (Wetness)wetness}};
    snprintf(place.blob.name, BLOB_NAME_BYTES, "%s", words);
    LIST_PUSH(&record->places, RecordPlace, place);
    const MarkKind kind = record->marks[mark].kind;
    return mark_is_place(kind) && (!is_generated || kind == MARK_SETTLEMENT) &&
           is_on_map(lock, centre) && n[7] >= 0 && n[7] <= WIDEST_PAD_M && n[8] >= (n[7] > 0) &&
           strlen(words) < BLOB_NAME_BYTES && is_printable_line(words);
}

static bool parse_road(char *words, Record *record, int64_t *points) {
    int64_t mark, flags[3];
    RecordRoad road = {.first = *points};
    if (!next_whole(&words, record->mark_count - 1, &mark) ||
        record->marks[mark].kind != MARK_ROAD || !next_whole(&words, 1, &flags[0]) ||
        !next_whole(&words, 1, &flags[1]) || !next_whole(&words, 1, &flags[2]) ||
        !next_integer(&words, ' ', 2, MOST_POINTS - *points, &road.count) ||
        !next_real(&words, ' ', 0.1, 1000, &road.width_m) ||
        !next_real(&words, ' ', 1e-3, 10, &road.grade) ||
        !next_real(&words, ' ', 0, 1e12, &road.length_m) ||
        !next_real(&words, ' ', 0, 90, &road.steepest_deg))
        return false;
    road.mark = (int)mark;
    road.is_generated = flags[0];
    road.is_cut[0] = flags[1];
    road.is_cut[1] = flags[2];
    *points += road.count;
    LIST_PUSH(&record->roads, RecordRoad, road);
    return !*words;
}

static bool parse_bridge(char *words, const Lock *lock, Record *record) {
    double n[7];
    if (!next_reals(&words, ' ', 1e10, COUNT_OF(n), n))
        return false;
    const Bridge bridge = {0, {n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]};
    LIST_PUSH(&record->bridges, Bridge, bridge);
    return !*words && is_on_map(lock, bridge.from) && is_on_map(lock, bridge.to) && n[6] >= 0;
}

static Status parse_text(char *text, const Lock *lock, Record *record, int64_t *points) {
    if (strcmp(next_line(&text), MAGIC) != 0)
        return FAIL("its part \"" LOCK_MARKS "\" does not start \"" MAGIC "\"");
    record->mark_count = 1;
    for (int64_t number = 2; *text || number == 2; number++) {
        char *words = next_line(&text);
        const char *tag = next_field(&words, ' ');
        const bool is_sound =
            number == 2
                ? strcmp(tag, "built") == 0 && next_whole(&words, MOST_EXACT, &record->seed) &&
                      next_whole(&words, INT32_MAX, &record->rank) &&
                      next_real(&words, ' ', FRAME_MIN_CELL_M, FRAME_MAX_CELL_M, &record->cell_m)
            : strcmp(tag, "mark") == 0  ? parse_mark(words, record)
            : strcmp(tag, "place") == 0 ? parse_place(words, lock, record)
            : strcmp(tag, "road") == 0
                ? parse_road(words, record, points)
                : strcmp(tag, "bridge") == 0 && parse_bridge(words, lock, record);
        if (!is_sound)
            return FAIL("line %lld of its part \"" LOCK_MARKS "\" is unsound", (long long)number);
    }
    TRY(list_status(&record->places));
    TRY(list_status(&record->roads));
    return list_status(&record->bridges);
}

static bool read_columns(const uint8_t *rest, const uint8_t *end, int64_t count, int64_t *numbers) {
    for (int column = 0; column < COLUMNS; column++) {
        uint64_t before[2] = {0}, number = 0;
        for (int64_t i = 0; i < count; i++) {
            if (!next_number(&rest, end, &number))
                return false;
            for (int k = DIFFERENCES[column] - 1; k >= 0; k--)
                number = before[k] += number;
            numbers[i * COLUMNS + column] = (int64_t)number;
        }
    }
    return rest == end;
}

static bool add_point(const Lock *lock, const int64_t *n, Record *record) {
    const Vec3 at = {coordinate_of_code(n[EAST]), coordinate_of_code(n[NORTH]),
                     (double)n[LEVEL] / 1000};
    if (!is_on_map(lock, at) || n[ORDER] < 1 || n[ORDER] > INT32_MAX || n[BANKS] < 1 ||
        n[BANKS] > INT32_MAX || n[GROUND] < INT32_MIN || n[GROUND] > INT32_MAX || n[WETNESS] < 0 ||
        n[WETNESS] > IN_STILL_WATER)
        return false;
    LIST_PUSH(&record->points, RecordPoint,
              (RecordPoint){{at, at, (double)n[BANKS], .order = n[ORDER]},
                            {n[GROUND], (Wetness)n[WETNESS]}});
    return true;
}

static Status read_points(const Lock *lock, int64_t count, Pool *pool, Record *record) {
    const LockPart *part = lock_part(lock, LOCK_MARKS_POINTS);
    if (!part || count * COLUMNS > MOST_INFLATION * part->count)
        return FAIL("its part \"" LOCK_MARKS_POINTS "\" is missing or cut short");
    uLongf length = (uLongf)(count * COLUMNS * MOST_NUMBER_BYTES);
    uint8_t *bytes = POOL_ARRAY(pool, uint8_t, (int64_t)length);
    int64_t *numbers = POOL_ARRAY(pool, int64_t, count * COLUMNS);
    TRY(pool_status(pool));
    bool is_sound = uncompress(bytes, &length, part->bytes, (uLong)part->count) == Z_OK &&
                    read_columns(bytes, bytes + length, count, numbers);
    for (int64_t i = 0; i < count && is_sound; i++)
        is_sound = add_point(lock, numbers + i * COLUMNS, record);
    TRY(list_status(&record->points));
    const MapSize map = map_size(&lock->frame);
    const RecordRoad *roads = record->roads.items;
    for (int64_t r = 0; r < record->roads.count && is_sound; r++)
        for (int64_t i = 0; i + 1 < roads[r].count; i++) {
            RecordPoint *point = record_points(record, &roads[r]) + i;
            point->leg.to = point[1].leg.from;
            is_sound &= map_leg_m(&map, point->leg.from, point->leg.to) <=
                        LONGEST_LEG_CELLS * fmax(lock->frame.cell_m, 1);
        }
    return is_sound ? OK : FAIL("its part \"" LOCK_MARKS_POINTS "\" is unsound");
}

static bool has_layer(const Grid *grid, const char *name, LayerType type) {
    return grid_find(grid, name) && grid_find(grid, name)->type == type;
}

Status record_decode(const Lock *lock, Record *record) {
    const LockPart *part = lock_part(lock, LOCK_MARKS);
    char *text = pool_text(&record->pool, (const char *)part->bytes, (size_t)part->count);
    TRY(pool_status(&record->pool));
    int64_t points = 0;
    TRY(parse_text(text, lock, record, &points));
    Pool pool = {0};
    const Status status = points ? read_points(lock, points, &pool, record) : OK;
    pool_free(&pool);
    if (status.failed || record->mark_count == 1)
        return status;
    const Grid *pixels = &record->pixels;
    TRY(lock_grid(lock, LOCK_MARKS_PIXELS, &record->pixels));
    return has_layer(pixels, "areas", LAYER_U8) &&
                   (lock->is_valleys ? has_layer(pixels, "step", LAYER_U16)
                                     : has_layer(pixels, "painted", LAYER_U8))
               ? OK
               : FAIL("its part \"" LOCK_MARKS_PIXELS "\" lacks a layer");
}
