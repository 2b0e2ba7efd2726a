#include "grid/columns.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/seam.h"

typedef enum {
    SOUND,
    CUT_SHORT,
    PADDED,
    TOO_MANY,
    NO_MATERIAL,
    HALF_A_PAIR,
    EMPTY,
    OVERLAPPING,
    TOUCHING,
    OUT_OF_RANGE,
    LEFT_OVER,
    MISPLACED,
} Fault;

static const char *const FAULTS[] = {
    [CUT_SHORT] = "is cut short",
    [PADDED] = "is not in its shortest form",
    [TOO_MANY] = "has more than 64 slabs",
    [NO_MATERIAL] = "has a material that the header does not name",
    [HALF_A_PAIR] = "names the second material of a bedded pair",
    [EMPTY] = "has an empty or inverted interval",
    [OVERLAPPING] = "has intervals that overlap or are out of order",
    [TOUCHING] = "has touching intervals of the same material",
    [OUT_OF_RANGE] = "has a height out of range",
    [LEFT_OVER] = "is followed by stray bytes",
    [MISPLACED] = "starts a strip that lies outside the layer",
};

static int64_t table_bytes(int64_t width, int64_t height, int64_t contacts) {
    return COLUMN_PREAMBLE_BYTES + 4 * (contacts + ceil_div(width, COLUMN_STRIP) * height);
}

Status columns_check_sizes(const Frame *frame, const Layer *layer) {
    const uint32_t *preamble = layer->data;
    if (layer->column_bytes < COLUMN_PREAMBLE_BYTES || preamble[0] != frame->width ||
        preamble[1] != frame->height || preamble[2] % 2 ||
        preamble[2] > (uint32_t)layer->label_count || preamble[3] > COLUMN_MAX_CONTACTS ||
        layer->column_bytes < table_bytes(frame->width, frame->height, preamble[3]))
        return FAIL("layer \"%s\" is malformed: its first four numbers do not fit the header",
                    layer->name);
    return OK;
}

Columns columns_view(const Layer *layer) {
    const uint32_t *preamble = layer->data;
    const int64_t table = table_bytes(preamble[0], preamble[1], preamble[3]);
    return (Columns){.pile = {layer->labels, layer->label_count, (int)preamble[2],
                              (const int32_t *)preamble + 4, preamble[3]},
                     .width = preamble[0],
                     .height = preamble[1],
                     .strips = ceil_div(preamble[0], COLUMN_STRIP),
                     .ends = preamble + 4 + preamble[3],
                     .code = (const uint8_t *)layer->data + table,
                     .code_bytes = layer->column_bytes - table};
}

typedef struct {
    const uint8_t *at, *end;
    Fault fault;
} Reading;

SIMD_INLINE uint64_t read_number(Reading *in) {
    uint64_t value = 0;
    for (int shift = 0; shift < 35 && in->at < in->end; shift += 7) {
        const uint64_t byte = *in->at++;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) {
            in->fault = !byte && shift && !in->fault ? PADDED : in->fault;
            return value;
        }
    }
    in->fault = in->fault ? in->fault : in->at < in->end ? OUT_OF_RANGE : CUT_SHORT;
    return 0;
}

SIMD_INLINE int64_t with_sign(uint64_t code) {
    return (int64_t)(code >> 1) ^ -(int64_t)(code & 1);
}

static Fault read_materials(const Pile *pile, Reading *in, Column *column) {
    if (in->at == in->end)
        return CUT_SHORT;
    const int count = *in->at++;
    if (count > COLUMN_MAX_SLABS)
        return TOO_MANY;
    if (count > in->end - in->at)
        return CUT_SHORT;
    bool differs = count != column->count;
    for (int i = 0; i < count; i++) {
        const uint8_t material = *in->at++;
        if (material >= pile->materials)
            return NO_MATERIAL;
        if (material < pile->bedded && material % 2)
            return HALF_A_PAIR;
        if (i >= column->count) { /* it had no gap and no thickness */
            const int32_t top = i ? column->slabs[i - 1].top : 0;
            column->slabs[i] = (Slab){top, top, material};
        }
        differs |= material != column->slabs[i].material;
        column->slabs[i].material = material;
    }
    column->count = count;
    return differs ? SOUND : PADDED;
}

/* Turns the column before into this one. */
SIMD_INLINE Fault read_column(const Pile *pile, Reading *in, Column *column) {
    const uint64_t head = read_number(in);
    const int64_t fold = column->fold + with_sign(head >> 2);
    if (fold < -COLUMN_MAX_STEPS || fold > COLUMN_MAX_STEPS)
        return OUT_OF_RANGE;
    column->fold = (int32_t)fold;
    if (head & COLUMN_NEW_MATERIALS && !in->fault)
        in->fault = read_materials(pile, in, column);
    int64_t moved = 0, gaps = 0;
    for (Slab *slab = column->slabs; slab < column->slabs + column->count; slab++) {
        const int64_t gap = head & COLUMN_NEW_GAPS ? with_sign(read_number(in)) : 0;
        const int64_t foot = slab->foot + (moved += gap);
        const int64_t top = slab->top + (moved += with_sign(read_number(in)));
        gaps |= gap;
        if (in->fault)
            return in->fault;
        if (top <= foot)
            return EMPTY;
        if (foot < -COLUMN_MAX_STEPS || top > COLUMN_MAX_STEPS)
            return OUT_OF_RANGE;
        if (slab > column->slabs && foot < slab[-1].top)
            return OVERLAPPING;
        if (slab > column->slabs && foot == slab[-1].top && slab->material == slab[-1].material)
            return TOUCHING;
        slab->foot = (int32_t)foot;
        slab->top = (int32_t)top;
    }
    return in->fault ? in->fault : head & COLUMN_NEW_GAPS && !gaps ? PADDED : SOUND;
}

static Reading open_strip(const Columns *columns, int64_t strip, Column *column) {
    const int64_t start = strip ? columns->ends[strip - 1] : 0, end = columns->ends[strip];
    const bool is_last = strip == columns->strips * columns->height - 1;
    column->fold = column->count = 0;
    if (start > end || end > columns->code_bytes || (is_last && end != columns->code_bytes))
        return (Reading){columns->code, columns->code, MISPLACED};
    return (Reading){columns->code + start, columns->code + end, SOUND};
}

/* Gives the first fault of a row, and its column. */
static Fault check_row(const Columns *columns, int64_t y, int64_t *at) {
    Column column;
    for (int64_t left = 0; left < columns->width; left += COLUMN_STRIP) {
        Reading in = open_strip(columns, y * columns->strips + left / COLUMN_STRIP, &column);
        const int64_t end = min_i64(left + COLUMN_STRIP, columns->width);
        for (int64_t x = left; x < end; x++) {
            const Fault fault = read_column(&columns->pile, &in, &column);
            if (fault || (x == end - 1 && in.at != in.end)) {
                *at = x;
                return fault ? fault : LEFT_OVER;
            }
        }
    }
    return SOUND;
}

Status columns_check_rows(const Frame *frame, const Layer *layer, int64_t first_row, int64_t rows) {
    const Columns columns = columns_view(layer);
    const int32_t *contacts = columns.pile.contacts;
    for (int64_t i = 1; i < columns.pile.contact_count; i++)
        if (contacts[i] <= contacts[i - 1])
            return FAIL("layer \"%s\" is malformed: contact %lld of its beds does not rise",
                        layer->name, (long long)i);
    int64_t bad = INT64_MAX, x = 0;
    PARALLEL_FOR_WITH(y, first_row, first_row + rows, rows * columns.width,
                      reduction(min
                                : bad) firstprivate(x))
        if (check_row(&columns, y, &x))
            bad = min_i64(bad, y);
    if (bad == INT64_MAX)
        return OK;
    const Fault fault = check_row(&columns, bad, &x);
    const int64_t column = frame->column + x;
    return FAIL(
        "layer \"%s\" is malformed: the rock at column %lld, row %lld (%.10g m east, %.10g m "
        "north) %s",
        layer->name, (long long)x, (long long)bad,
        frame_wrapped_east_m(frame, column - frame->column), frame_north_m(frame, bad),
        FAULTS[fault]);
}

const Column *columns_at(const Columns *columns, int64_t x, int64_t y, ColumnCursor *cursor) {
    Reading in = {cursor->at, cursor->end, SOUND};
    int64_t at = cursor->x;
    if (cursor->code != columns->code || cursor->y != y || at > x ||
        at / COLUMN_STRIP != x / COLUMN_STRIP) {
        in = open_strip(columns, y * columns->strips + x / COLUMN_STRIP, &cursor->column);
        at = x / COLUMN_STRIP * COLUMN_STRIP - 1;
    }
    for (; at < x; at++)
        if (read_column(&columns->pile, &in, &cursor->column))
            cursor->column.count = 0; /* only in a layer that nobody has checked */
    cursor->code = columns->code;
    cursor->at = in.at;
    cursor->end = in.end;
    cursor->x = x;
    cursor->y = y;
    return &cursor->column;
}

/* How many contacts lie at or below a folded height. */
static int64_t contacts_below(const Pile *pile, int32_t folded) {
    int64_t low = 0;
    for (int64_t high = pile->contact_count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (pile->contacts[middle] <= folded)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint8_t slab_material_at(const Pile *pile, const Column *column, const Slab *slab, int32_t height) {
    return slab->material >= pile->bedded
               ? slab->material
               : (uint8_t)(slab->material + contacts_below(pile, height + column->fold) % 2);
}

void column_intervals(const Pile *pile, const Column *column, List *intervals) {
    for (const Slab *slab = column->slabs; slab < column->slabs + column->count; slab++) {
        const bool is_bedded = slab->material < pile->bedded;
        int64_t bed = is_bedded ? contacts_below(pile, slab->foot + column->fold) : 0;
        for (int32_t foot = slab->foot, top; foot < slab->top; foot = top, bed++) {
            top = is_bedded && bed < pile->contact_count
                      ? (int32_t)min_i64((int64_t)pile->contacts[bed] - column->fold, slab->top)
                      : slab->top;
            LIST_PUSH(intervals, Slab, (Slab){foot, top, (uint8_t)(slab->material + bed % 2)});
        }
    }
}
