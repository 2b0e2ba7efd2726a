#include "tile/scatter/scatter.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "grid/bilinear.h"
#include "grid/seam.h"
#include "tile/scatter/spots.h"

enum { LUCK_SPECIES, LUCK_YAW, LUCK_SCALE, LUCK_RANK };

/* A spot, with the spacing that it was thrown for. */
typedef struct {
    Dart spot;
    int32_t column, species; /* the first of that spacing */
} Chance;

typedef struct {
    Site *site;
    const Scatter *scatter;
    const Frame *frame;
    int lead[INSTANCES_MAX_KINDS]; /* for each species, the first of its spacing */
    uint8_t *barred;               /* water, road, a cave's mouth, or no data */
    Chance *chances;
    int64_t *starts; /* of each piece's chances */
    int64_t pieces_across;
    Pool pool;
} Sowing;

static float luck_for(uint32_t luck, uint32_t use) {
    return hash_unit(hash_stream(luck, use));
}

static void bar_ground(Sowing *sowing, SitePiece *pieces) {
    const Frame *frame = sowing->frame;
    const Layer *marks = grid_find(sowing->site->grid, "mark_kind");
    bool paved[256] = {0};
    for (int i = 0; marks && i < marks->label_count; i++)
        paved[i] =
            !strcmp(marks->labels[i].name, "road") || !strcmp(marks->labels[i].name, "bridge");
    const uint8_t *mark = marks && marks->type == LAYER_U8 ? marks->data : NULL;
    const Layer *holes = grid_find(sowing->site->grid, "hole");
    const uint8_t *hole = holes && holes->type == LAYER_U8 ? holes->data : NULL;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        SitePiece *piece = &pieces[omp_get_thread_num()];
        for (piece->x = 0, piece->y = y; piece->x < frame->width; piece->x += SITE_PIECE) {
            piece->count = min_i64(SITE_PIECE, frame->width - piece->x);
            site_read_water(sowing->site, piece);
            for (int64_t i = 0, cell = y * frame->width + piece->x; i < piece->count; i++, cell++)
                sowing->barred[cell] = piece->values[FIELD_WATER][i] > 0 ||
                                       !isfinite(piece->values[FIELD_HEIGHT][i]) ||
                                       (mark && paved[mark[cell]]) || (hole && hole[cell]);
        }
    }
}

/* Whether any sample that the rule would read under its foot is barred. */
static bool is_barred(const Sowing *sowing, const Instance *at, double radius_m) {
    const Frame *frame = sowing->frame;
    const int64_t west = bilinear_column(frame, at->east_m - radius_m).first,
                  east = bilinear_column(frame, at->east_m + radius_m).second;
    const int64_t south = bilinear_row(frame, at->north_m - radius_m).second;
    for (int64_t y = bilinear_row(frame, at->north_m + radius_m).first; y <= south; y++)
        for (int64_t x = west; x <= (east < west ? east + frame->width : east); x++)
            if (sowing->barred[y * frame->width + wrap_i64(x, frame->width)])
                return true;
    return false;
}

float scatter_foot_m(const Frame *frame, const float *height_m, const Instance *at,
                     double radius_m) {
    float lowest = bilinear_sample(frame, height_m, at->east_m, at->north_m);
    for (int corner = 0; corner < 4 && radius_m > 0; corner++)
        lowest =
            min_f(bilinear_sample(frame, height_m, at->east_m + (corner & 1 ? radius_m : -radius_m),
                                  at->north_m + (corner & 2 ? radius_m : -radius_m)),
                  lowest);
    return (float)(floor((double)lowest * 1000) / 1000);
}

static int64_t piece_of(const Sowing *sowing, int64_t cell) {
    return cell / sowing->frame->width * sowing->pieces_across +
           cell % sowing->frame->width / SITE_PIECE;
}

/* Throws the spots of every spacing, and sorts them by the piece that they lie in. */
static Status throw_spots(Sowing *sowing, List *spots) {
    const Scatter *scatter = sowing->scatter;
    int64_t ends[INSTANCES_MAX_KINDS];
    bool wanted[INSTANCES_MAX_KINDS] = {0};
    for (int i = 0; i < scatter->species_count; i++)
        while (scatter->species[sowing->lead[i]].spacing_m != scatter->species[i].spacing_m)
            sowing->lead[i]++;
    for (int i = 0; i < scatter->rule_count; i++)
        wanted[sowing->lead[scatter->rules[i].target]] |= scatter->rules[i].strength > 0;
    for (int i = 0; i < scatter->species_count; i++) {
        const double spacing_m = scatter->species[i].spacing_m;
        const uint32_t seed =
            hash_stream((uint64_t)sowing->site->options.seed, float_bits((float)spacing_m));
        if (wanted[i])
            TRY(spots_find(sowing->frame, spacing_m, seed, spots));
        ends[i] = spots->count;
    }
    const int64_t pieces = sowing->pieces_across * sowing->frame->height;
    int64_t *cells = POOL_ARRAY(&sowing->pool, int64_t, spots->count + 1);
    int64_t *starts = sowing->starts = POOL_ARRAY(&sowing->pool, int64_t, pieces + 2);
    sowing->chances = POOL_ARRAY(&sowing->pool, Chance, spots->count + 1);
    TRY(pool_status(&sowing->pool));
    const Dart *spot = spots->items;
    PARALLEL_CELLS(spots->count)
    for (int64_t i = 0; i < spots->count; i++)
        cells[i] = bilinear_cell(sowing->frame, spot[i].east_m, spot[i].north_m);
    for (int64_t i = 0; i < spots->count; i++)
        starts[piece_of(sowing, cells[i]) + 2]++;
    for (int64_t i = 0; i < pieces; i++)
        starts[i + 2] += starts[i + 1];
    for (int64_t i = 0, species = 0; i < spots->count; i++) {
        while (i == ends[species])
            species++;
        sowing->chances[starts[piece_of(sowing, cells[i]) + 1]++] =
            (Chance){spot[i], (int32_t)(cells[i] % sowing->frame->width), (int32_t)species};
    }
    pool_drop(&sowing->pool, cells);
    return OK;
}

static void sprout(const Sowing *sowing, const Dart *spot, int kind, bool in_core,
                   List *seedlings) {
    const Species *species = &sowing->scatter->species[kind];
    /* The mean of two throws makes middling sizes the commonest. */
    const double size = (luck_for(spot->luck, LUCK_SCALE) + luck_for(~spot->luck, LUCK_SCALE)) / 2;
    const double scale = species->scale[0] + (species->scale[1] - species->scale[0]) * size;
    Instance instance = {.east_m = spot->east_m,
                         .north_m = spot->north_m,
                         .yaw_deg = floorf(3600 * luck_for(spot->luck, LUCK_YAW)) / 10,
                         .scale = (float)(floor(scale * 1000 + 0.5) / 1000),
                         .kind = kind};
    const double blocks_m = species->kind.blocks_m * instance.scale;
    if (is_barred(sowing, &instance, blocks_m))
        return;
    instance.height_m = scatter_foot_m(sowing->frame, sowing->site->height, &instance, blocks_m);
    LIST_PUSH(seedlings, Seedling,
              (Seedling){.instance = instance,
                         .luck = hash_stream(spot->luck, LUCK_RANK),
                         .spacing_m = (float)species->spacing_m,
                         .blocks_m = (float)blocks_m,
                         .in_core = in_core});
}

/* Each spot throws one number, and the rules of its spacing use it up in their order. */
static void sow_piece(const Sowing *sowing, SitePiece *piece, const Chance *chances, int64_t count,
                      float *left, int64_t *admitted, List *seedlings) {
    const Scatter *scatter = sowing->scatter;
    const uint8_t *core = scatter->core ? scatter->core + piece->y * sowing->frame->width : NULL;
    const uint8_t *barred = sowing->barred + piece->y * sowing->frame->width;
    float cover[SITE_PIECE];
    site_read(sowing->site, piece);
    for (int64_t i = 0; i < count; i++)
        left[i] = luck_for(chances[i].spot.luck, LUCK_SPECIES);
    for (int r = 0; r < scatter->rule_count; r++) {
        const int kind = scatter->rules[r].target;
        if (!cover_piece(&scatter->rules[r], piece, cover))
            continue;
        for (int64_t i = 0; i < count; i++) {
            const int64_t x = chances[i].column;
            if (chances[i].species != sowing->lead[kind] || !(cover[x - piece->x] > 0) || barred[x])
                continue;
            admitted[r] += !core || core[x];
            if (left[i] >= 0 && (left[i] -= cover[x - piece->x]) < 0)
                sprout(sowing, &chances[i].spot, kind, !core || core[x], seedlings);
        }
    }
}

static Status sow(Sowing *sowing, SitePiece *pieces, ScatterTally *tally, List *seedlings) {
    const Frame *frame = sowing->frame;
    const int threads = parallel_threads(frame_cells(frame)), rules = sowing->scatter->rule_count;
    const int64_t *starts = sowing->starts;
    float *left =
        POOL_ARRAY(&sowing->pool, float, starts[sowing->pieces_across * frame->height] + 1);
    int64_t *admitted = POOL_ARRAY(&sowing->pool, int64_t, (int64_t)threads * (rules + 16));
    List *rows = POOL_ARRAY(&sowing->pool, List, frame->height);
    TRY(pool_status(&sowing->pool));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const int64_t thread = omp_get_thread_num(), *start = starts + y * sowing->pieces_across;
        SitePiece *piece = &pieces[thread];
        for (piece->x = 0, piece->y = y; piece->x < frame->width; piece->x += SITE_PIECE, start++) {
            piece->count = min_i64(SITE_PIECE, frame->width - piece->x);
            if (start[1] > start[0] &&
                memchr(sowing->barred + y * frame->width + piece->x, 0, (size_t)piece->count))
                sow_piece(sowing, piece, sowing->chances + start[0], start[1] - start[0],
                          left + start[0], admitted + thread * (rules + 16), &rows[y]);
        }
    }
    for (int i = 0; i < threads * rules; i++)
        tally->admitted[i % rules] += admitted[i / rules * (rules + 16) + i % rules];
    return list_gather(seedlings, rows, frame->height, sizeof(Seedling));
}

static void add_landmarks(const Sowing *sowing, ScatterTally *tally, List *seedlings) {
    const Scatter *scatter = sowing->scatter;
    const Frame *frame = sowing->frame;

    for (int64_t i = 0; i < scatter->landmark_count; i++) {
        Instance at = scatter->landmarks[i].instance;
        at.east_m = seam_wrap(at.east_m, frame_turn_m(frame));
        const int64_t cell = bilinear_cell(frame, at.east_m, at.north_m);
        if (!bilinear_covers(frame, at.east_m, at.north_m) ||
            (scatter->core && !scatter->core[cell]))
            continue;
        const double blocks_m = scatter->species[at.kind].kind.blocks_m * at.scale;
        if (sowing->barred[cell] && !tally->wet_landmarks++) {
            tally->wet_east_m = at.east_m;
            tally->wet_north_m = at.north_m;
        }
        at.height_m = scatter_foot_m(sowing->frame, sowing->site->height, &at,
                                     fmin(blocks_m, SCATTER_REACH_M));
        at.height_m = isfinite(at.height_m) ? at.height_m : 0;
        LIST_PUSH(seedlings, Seedling,
                  (Seedling){
                      .instance = at, .luck = (uint32_t)i, .spacing_m = INFINITY, .in_core = true});
    }
}

static Status place(Sowing *sowing, List *spots, List *seedlings, List *items,
                    ScatterTally *tally) {
    const int64_t cells = frame_cells(sowing->frame);
    TRY(throw_spots(sowing, spots));
    list_free(spots);
    TRY(site_prepare(sowing->site));
    SitePiece *pieces = POOL_ARRAY(&sowing->pool, SitePiece, parallel_threads(cells));
    sowing->barred = POOL_ARRAY(&sowing->pool, uint8_t, cells);
    TRY(pool_status(&sowing->pool));
    bar_ground(sowing, pieces);
    TRY(sow(sowing, pieces, tally, seedlings));
    add_landmarks(sowing, tally, seedlings);
    TRY(list_status(seedlings));
    pool_free(&sowing->pool);
    return scatter_thin(sowing->frame, sowing->scatter, seedlings, items, tally);
}

Status scatter_place(Site *site, const Scatter *scatter, Instances *instances,
                     ScatterTally *tally) {
    Sowing sowing = {.site = site, .scatter = scatter, .frame = &site->grid->frame};
    sowing.pieces_across = ceil_div(sowing.frame->width, SITE_PIECE);
    instances->chunk_m = SCATTER_CHUNK_M;
    for (int i = 0; i < scatter->species_count; i++)
        LIST_PUSH(&instances->kinds, InstanceKind, scatter->species[i].kind);
    TRY(list_status(&instances->kinds));
    List spots = {0}, seedlings = {0};
    const Status status = place(&sowing, &spots, &seedlings, &instances->items, tally);
    list_free(&spots);
    list_free(&seedlings);
    pool_free(&sowing.pool);
    return status;
}
