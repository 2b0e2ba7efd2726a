/* A skeleton's chains of pixels, as smooth paths between its ends and junctions. */
#include "world/overlay/overlay.h"

#include "field/skeleton.h"

/* Enough passes to lose the stairs of a line at any angle, which move it by under a pixel. */
enum { SMOOTHING_PASSES = 6, PRUNINGS = 2 };

typedef struct {
    int64_t first, count; /* in the tracer's `steps` */
    bool is_knot;         /* a stub inside one junction */
} Chain;

typedef struct {
    Overlay *overlay;
    MarkKind kind;
    Skeleton skeleton;
    uint8_t *walked; /* bit k: the link to neighbour k is in a chain */
    List chains, steps;
} Tracer;

static int degree_of(const Tracer *tracer, int64_t pixel) {
    return __builtin_popcount(skeleton_links(&tracer->skeleton, pixel));
}

/* 0 where the line passes under one of the other kind. */
static int own_mark(const Tracer *tracer, int64_t pixel) {
    const int mark = tracer->overlay->painted[pixel];
    return overlay_kind(tracer->overlay, mark) == tracer->kind ? mark : 0;
}

/* An end, a junction, or where one mark gives way to another. */
static bool is_node(const Tracer *tracer, int64_t pixel) {
    const unsigned links = skeleton_links(&tracer->skeleton, pixel);
    for (int k = 0; k < 8; k++) {
        const int other = links >> k & 1
                              ? own_mark(tracer, frame_neighbour(&tracer->skeleton.frame, pixel, k))
                              : 0;
        if (other && other < own_mark(tracer, pixel))
            return true;
    }
    return __builtin_popcount(links) != 2;
}

static unsigned open_links(const Tracer *tracer, int64_t pixel) {
    return skeleton_links(&tracer->skeleton, pixel) & ~(unsigned)tracer->walked[pixel];
}

static void walk(Tracer *tracer, int64_t pixel) {
    const int64_t first = tracer->steps.count;
    LIST_PUSH(&tracer->steps, int64_t, pixel);
    do {
        const int k = __builtin_ctz(open_links(tracer, pixel));
        tracer->walked[pixel] |= (uint8_t)(1 << k);
        pixel = frame_neighbour(&tracer->skeleton.frame, pixel, k);
        tracer->walked[pixel] |= (uint8_t)(1 << (k ^ 4));
        LIST_PUSH(&tracer->steps, int64_t, pixel);
    } while (!is_node(tracer, pixel) && open_links(tracer, pixel));
    if (tracer->steps.refused_bytes == 0)
        LIST_PUSH(&tracer->chains, Chain, (Chain){first, tracer->steps.count - first, false});
}

static void find_chains(Tracer *tracer) {
    const int64_t *pixels = tracer->skeleton.cells.items, count = tracer->skeleton.cells.count;
    tracer->chains.count = tracer->steps.count = 0;
    for (int64_t i = 0; i < count; i++)
        tracer->walked[pixels[i]] = 0;
    for (int rings = 0; rings < 2; rings++) /* what is left after the nodes is rings */
        for (int64_t i = 0; i < count; i++)
            while (open_links(tracer, pixels[i]) && (rings || is_node(tracer, pixels[i])))
                walk(tracer, pixels[i]);
}

static const int64_t *steps_of(const Tracer *tracer, const Chain *chain) {
    return (const int64_t *)tracer->steps.items + chain->first;
}

/* No longer than the stroke is wide, and so an accident of its outline. */
static bool is_short(const Tracer *tracer, const Chain *chain) {
    const int64_t *steps = steps_of(tracer, chain);
    const uint8_t *on = tracer->skeleton.marks;
    return chain->count <= 2 * max_i64(on[steps[0]], on[steps[chain->count - 1]]) + 1;
}

static void prune_spurs(Tracer *tracer) {
    Chain *chains = tracer->chains.items;
    for (int64_t c = 0; c < tracer->chains.count; c++) {
        const int64_t *steps = steps_of(tracer, &chains[c]), last = chains[c].count - 1;
        const int head = degree_of(tracer, steps[0]), tail = degree_of(tracer, steps[last]);
        if (is_short(tracer, &chains[c]) && min_i64(head, tail) == 1 && max_i64(head, tail) > 2)
            for (int64_t i = head > 1; i <= last - (tail > 1); i++)
                tracer->skeleton.marks[steps[i]] = 0;
    }
}

static Vec3 pixel_centre(const Tracer *tracer, int64_t pixel) {
    const int64_t width = tracer->overlay->pixels.width, row = pixel / width;
    return overlay_place(tracer->overlay, (double)(pixel % width), (double)row);
}

/* Thinning turns a crossing into two forks with a stub between. They meet again half way. */
static void untie_knots(Tracer *tracer, int64_t *steps) {
    Chain *chains = tracer->chains.items;
    for (Chain *knot = chains; knot < chains + tracer->chains.count; knot++) {
        const int64_t a = steps[knot->first], b = steps[knot->first + knot->count - 1];
        knot->is_knot =
            is_short(tracer, knot) && degree_of(tracer, a) > 1 && degree_of(tracer, b) > 1;
        const int64_t middle = steps[knot->first + knot->count / 2];
        for (Chain *chain = chains; knot->is_knot && chain < chains + tracer->chains.count; chain++)
            for (int end = 0; end < 2; end++) {
                int64_t *step = &steps[chain->first + end * (chain->count - 1)];
                *step = *step == a || *step == b ? middle : *step;
            }
    }
}

static void add_path(Tracer *tracer, const Chain *chain) {
    Overlay *overlay = tracer->overlay;
    const int64_t *steps = steps_of(tracer, chain);
    int64_t votes[256] = {0}, depths = 0;
    Path path = {0};
    for (int64_t i = 0; i < chain->count; i++) {
        const int mark = own_mark(tracer, steps[i]);
        votes[mark] += mark > 0;
        path.mark = votes[mark] > votes[path.mark] ? mark : path.mark;
        depths += tracer->skeleton.marks[steps[i]];
        line_continue(&path.line, &overlay->map, pixel_centre(tracer, steps[i]));
    }
    const int64_t depth = depths / chain->count;
    path.stroke_m = (double)(2 * depth - 1) * overlay_pixel_m(overlay);
    line_smooth(&path.line, SMOOTHING_PASSES * depth);
    overlay->paths.refused_bytes += path.line.refused_bytes;
    if (path.mark)
        LIST_PUSH(&overlay->paths, Path, path);
    else
        list_free(&path.line);
}

enum { WIDEST_CROSSING_PX = 24 };

static bool may_cover(MarkKind over, MarkKind kind) {
    return mark_is_line(over) || (kind == MARK_RIVER && mark_is_place(over));
}

/* Whether `kind` is the first thing met on the way out from under what covers it. */
static bool leads_to(const Skeleton *skeleton, const Overlay *overlay, int64_t pixel, int k,
                     MarkKind kind) {
    for (int step = 0; step < WIDEST_CROSSING_PX; step++) {
        pixel = frame_neighbour(&skeleton->frame, pixel, k);
        const MarkKind met = pixel < 0 ? MARK_NONE : overlay_kind(overlay, overlay->painted[pixel]);
        if (met == kind || !may_cover(met, kind))
            return met == kind;
    }
    return false;
}

/* Adds the pixels of one kind, and those where it runs under the other kind of line, or a river
 * runs under a place. */
static void select_strokes(Skeleton *skeleton, const Overlay *overlay, MarkKind kind) {
    for (int64_t i = 0; i < frame_cells(&skeleton->frame); i++) {
        if (!overlay->painted[i] || !may_cover(overlay_kind(overlay, overlay->painted[i]), kind))
            continue;
        bool is_on = overlay_kind(overlay, overlay->painted[i]) == kind;
        for (int k = 0; k < 4 && !is_on; k++)
            is_on = leads_to(skeleton, overlay, i, k, kind) &&
                    leads_to(skeleton, overlay, i, k + 4, kind);
        if (is_on)
            skeleton_add(skeleton, i);
    }
}

enum { MAX_CHAINS = 50000 };

static Status trace(Tracer *tracer) {
    select_strokes(&tracer->skeleton, tracer->overlay, tracer->kind);
    for (int round = 0; round <= PRUNINGS; round++) {
        prune_spurs(tracer);
        TRY(skeleton_thin(&tracer->skeleton));
        find_chains(tracer);
    }
    TRY(list_status(&tracer->skeleton.cells));
    TRY(list_status(&tracer->steps));
    TRY(list_status(&tracer->chains));
    if (tracer->chains.count > MAX_CHAINS)
        return FAIL("the %ss fall into %lld paths, past the limit of %d; paint them with a hard, "
                    "solid brush",
                    MARK_KIND_LABELS[tracer->kind].name, (long long)tracer->chains.count,
                    MAX_CHAINS);
    untie_knots(tracer, tracer->steps.items);
    for (int64_t c = 0; c < tracer->chains.count; c++)
        if (!((const Chain *)tracer->chains.items)[c].is_knot)
            add_path(tracer, (const Chain *)tracer->chains.items + c);
    for (int64_t i = 0; i < tracer->skeleton.cells.count; i++) {
        const int64_t pixel = ((const int64_t *)tracer->skeleton.cells.items)[i];
        if (!degree_of(tracer, pixel) && !tracer->overlay->specks++)
            tracer->overlay->a_speck = pixel;
    }
    return list_status(&tracer->overlay->paths);
}

Status overlay_trace(Overlay *overlay, MarkKind kind) {
    Pool pool = {0};
    Tracer tracer = {.overlay = overlay, .kind = kind, .skeleton.frame = overlay->pixels};
    tracer.skeleton.marks = POOL_ARRAY(&pool, uint8_t, frame_cells(&overlay->pixels));
    tracer.walked = POOL_ARRAY(&pool, uint8_t, frame_cells(&overlay->pixels));
    Status status = pool_status(&pool);
    if (!status.failed)
        status = trace(&tracer);
    list_free(&tracer.skeleton.cells);
    list_free(&tracer.chains);
    list_free(&tracer.steps);
    pool_free(&pool);
    return status;
}
