#include "cli/inputs/valleys.h"

#include "cli/inputs/history.h"
#include "cli/inputs/model.h"

/* A flag that the lock does not tell of is from a later graben, and so no edit. */
const char *valleys_changed_flag(const Grid *kept) {
    const List lines = history_lines(kept, NULL);
    const char *line = lines.count ? word_at(&lines, 0) : "";
    for (const Option *option = model_options_and((const Option[]){{0}}); option->name; option++) {
        Text *words = tool_array(1, sizeof *words);
        options_add_provenance(words, (Option[]){*option, {0}});
        const bool was_given = history_says(line, tool_format("--%s", option->name));
        const bool differs =
            option->value.kind == TAKES_NOTHING
                ? was_given != (words->count > 0)
                : was_given && words->count && !history_says(line, text_string(words) + 1);
        if (differs && strcmp(option->name, "seed") != 0 &&
            strcmp(option->name, "time-step-yr") != 0)
            return option->name;
    }
    return NULL;
}

typedef struct {
    const SolveOptions *model;
    SolvedFrom rates;
    Valleys valleys;
} Trial;

/* A revision works in place, so each gets a copy of the kept ground. */
static Status try_revision(void *context, const float *uplift_mm_yr, float *height_m) {
    const Trial *trial = context;
    const Frame *frame = trial->rates.solved.frame;
    const int64_t cells = frame_cells(frame), bytes = cells * (int64_t)sizeof(float);
    SolvedFrom rates = trial->rates;
    rates.solved.uplift_mm_yr = uplift_mm_yr;
    Valleys valleys = trial->valleys;
    Pool pool = {0};
    const Solved ground = {POOL_ARRAY(&pool, uint8_t, cells), POOL_ARRAY(&pool, uint8_t, cells),
                           POOL_ARRAY(&pool, float, cells), POOL_ARRAY(&pool, float, cells),
                           height_m};
    check(pool_status(&pool));
    memory_set(height_m, 0, bytes);
    if (valleys.frame->width == frame->width && valleys.frame->height == frame->height) {
        memory_copy(ground.land, valleys.ground.land, cells);
        memory_copy(ground.lake, valleys.ground.lake, cells);
        memory_copy(ground.lake_level_m, valleys.ground.lake_level_m, bytes);
        memory_copy(ground.discharge_m3_yr, valleys.ground.discharge_m3_yr, bytes);
        memory_copy(ground.height_m, valleys.ground.height_m, bytes);
        valleys.ground = ground;
    }
    ReworkReport ignored;
    const Status status = revise(trial->model, &rates, &valleys, ground, &ignored);
    pool_free(&pool);
    return status;
}

void valleys_guide_fit(const Lock *lock, const SolveOptions *model, const SolveData *data,
                       Wishes *wishes) {
    check_in(lock->source, lock_check_world(lock, data->frame));
    if (frame_cells(data->frame) != data->frame->world_width * data->frame->world_height)
        die("the input is a window of a world, and valleys are kept in the whole");
    const Grid *kept = lock_need_grid(lock, LOCK_VALLEYS);
    Trial *trial = tool_array(1, sizeof *trial);
    *trial = (Trial){model,
                     {*data, data->uplift_mm_yr},
                     {&kept->frame, .digest = lock_need_grid(lock, LOCK_RATES),
                      .law_differs = valleys_changed_flag(kept)}};
    trial->rates.solved.start_height_m = NULL;
    check_in(lock->source, solved_of(kept, &trial->valleys.ground));
    check_in(lock->source, solved_check(&kept->frame, &trial->valleys.ground, NULL));
    const LockPart *belts = lock_part(lock, LOCK_PASSES);
    wishes->kept_belts =
        belts ? tool_format("%.*s", (int)belts->count, (const char *)belts->bytes) : "";
    wishes->revise = try_revision;
    wishes->context = trial;
}
