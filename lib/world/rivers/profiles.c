/* Long profiles. A stream is followed up from its mouth by the larger branch at each junction, and
 * the smaller ones are streams of their own. */
#include "world/rivers/rivers.h"

#include "flow/steepness.h"

typedef struct {
    int64_t cell;
    double distance_m, chi_m; /* from the outlet */
    int64_t into;             /* the stream that it joins, or 0 */
    uint32_t area;
} ProfilePoint;

typedef struct {
    const Drainage *d;
    double concavity;
    Text *text;
    List mouths; /* of ProfilePoint: each stream's lowest cell, in order of their numbers */
} Profiler;

static ProfilePoint step_up(const Profiler *p, const ProfilePoint *from, int64_t cell) {
    const int k = __builtin_ctz(p->d->receivers[cell]);
    const double breadth = lattice_breadth(&p->d->lattice, cell);
    const double step_m =
        p->d->ground.frame->cell_m * length_of(breadth * neighbour_east(k), neighbour_south(k));
    return (ProfilePoint){cell, from->distance_m + step_m,
                          from->chi_m +
                              chi_step_m(step_m, drainage_area_m2(p->d, cell), p->concavity),
                          from->into, p->d->area[cell]};
}

/* Gives the cells with the area of a channel that drain to `cell`, the largest first. */
static int find_branches(const Profiler *p, const ProfilePoint *at, ProfilePoint *branches) {
    const Drainage *d = p->d;
    const Vec3 centre = drainage_centre(d, at->cell);
    int count = 0;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t other = drainage_cell(d, (int64_t)centre.x + neighbour_east(k),
                                            (int64_t)centre.y + neighbour_south(k));
        if (!drainage_is_free(d, other) || d->receivers[other] != 1 << (k ^ 4) ||
            drainage_area_m2(d, other) < d->options.channel_area_m2)
            continue;
        int place = count++;
        for (; place && branches[place - 1].area < d->area[other]; place--)
            branches[place] = branches[place - 1];
        branches[place] = step_up(p, at, other);
    }
    return count;
}

static void add_row(const Profiler *p, int64_t stream, const ProfilePoint *at) {
    const Drainage *d = p->d;
    const Frame *frame = d->ground.frame;
    const Vec3 place = point_to_file(frame, drainage_centre(d, at->cell));
    const int decimals = frame_decimals(frame, 100);
    text_add(p->text, "%lld,%lld,%d,%.*f,%.*f,%.2f,%.7g,%.3f,%.3f,%.7g,%.7g\n", (long long)stream,
             (long long)at->into, drainage_basin(d, at->cell), decimals, place.x, decimals, place.y,
             at->distance_m, at->chi_m, d->surface[at->cell],
             d->ground.height[drainage_on_map(d, at->cell)], drainage_area_m2(d, at->cell),
             drainage_m3_s(d, at->cell));
}

static void trace(Profiler *p, int64_t stream) {
    ProfilePoint branches[NEIGHBOURS] = {((const ProfilePoint *)p->mouths.items)[stream - 1]};
    for (int count = 1; count;) {
        const ProfilePoint at = branches[0];
        add_row(p, stream, &at);
        count = find_branches(p, &at, branches);
        for (int i = 1; i < count; i++) {
            branches[i].into = stream;
            LIST_PUSH(&p->mouths, ProfilePoint, branches[i]);
        }
    }
}

static int larger_first(const void *a, const void *b) {
    const ProfilePoint *p = a, *q = b;
    return p->area != q->area ? COMPARE(q->area, p->area) : COMPARE(p->cell, q->cell);
}

Status profiles_add_csv(Text *text, const Drainage *d, double concavity) {
    Profiler p = {d, concavity, text, {0}};
    for (int64_t y = 0; y < d->lattice.height; y++)
        for (int64_t x = 0; x < d->lattice.width; x++) {
            const ProfilePoint outlet = {.cell = lattice_at(&d->lattice, x, y)};
            if (drainage_is_free(d, outlet.cell) || !d->area[outlet.cell])
                continue;
            ProfilePoint branches[NEIGHBOURS];
            for (int i = 0, count = find_branches(&p, &outlet, branches); i < count; i++)
                LIST_PUSH(&p.mouths, ProfilePoint, branches[i]);
        }
    list_sort(&p.mouths, sizeof(ProfilePoint), larger_first);
    text_add(text, "stream,into_stream,basin,x,y,distance_m,chi_m,height_m,ground_m,area_m2,"
                   "discharge_m3_s\n");
    for (int64_t stream = 1; stream <= p.mouths.count; stream++)
        trace(&p, stream);
    TRY(list_end(&p.mouths));
    return list_status(text);
}
