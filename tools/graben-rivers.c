/* rivers: reaches and lakes as lines and polygons, with layers of depth and basins. */
#include "cli/inputs/locks.h"
#include "cli/inputs/renew.h"
#include "cli/inputs/water_layers.h"
#include "cli/output.h"
#include "flow/sea.h"
#include "flow/steepness.h"
#include "grid/read.h"
#include "mosaic/water/table.h"
#include "world/rivers/kept.h"
#include "world/rivers/rivers.h"
#include "world/rivers/salt.h"

static WaterOptions model = {.channel_area_m2 = NAN,
                             .lake_area_m2 = NAN,
                             .tolerance_m = NAN,
                             .rain_m_yr = 1,
                             .width_m = 8,
                             .depth_m = 0.6,
                             .meander = 1,
                             .seed = 1};
static const char *rivers_path, *lakes_path, *table_path, *profiles_path, *painted_path;
static double concavity = USUAL_CONCAVITY;
static List lock_paths;

static const Option options[] = {
    {"rivers", OPTION_PATH(&rivers_path, "FILE"), "write the reaches as GeoJSON"},
    {"lakes", OPTION_PATH(&lakes_path, "FILE"), "write the lakes as GeoJSON"},
    {"table", OPTION_PATH(&table_path, "FILE"), "write both as a table for other tools"},
    {"profiles", OPTION_PATH(&profiles_path, "FILE"), "write the long profiles as CSV"},
    {"concavity", OPTION_REAL(&concavity, 0, 2), "the reference concavity of the profiles' chi"},
    {"channel-area-m2", OPTION_REAL(&model.channel_area_m2, 0, 1e18),
     "a river starts at this drainage area; by default 0.5 km2, or 250 cells if that is more, but "
     "on a planet 10,000 km2, or 30 cells"},
    {"lake-area-m2", OPTION_REAL(&model.lake_area_m2, 0, 1e18),
     "a hollow this large is a lake; by default 0.05 km2, or 50 cells if that is more"},
    {"tolerance-m", OPTION_REAL(&model.tolerance_m, 0.01, 1e6),
     "how far a reach may lie off the ground; by default a quarter of a cell, from 2 to 10 m"},
    {"rain-m-yr", OPTION_REAL(&model.rain_m_yr, 1e-6, 100),
     "the runoff, if there is no rain layer"},
    {"width-m", OPTION_REAL(&model.width_m, 0.01, 1000), "the width of a river of 1 m3/s"},
    {"depth-m", OPTION_REAL(&model.depth_m, 0.001, 100), "the depth of a river of 1 m3/s"},
    {"meander", OPTION_REAL(&model.meander, 0, 1.5), "multiplies the swing of lowland bends"},
    {"open-edges", OPTION_FLAG(&model.open_edges),
     "make every edge cell an outlet, even on a map with a sea"},
    {"seed", OPTION_SEED(&model.seed), "chooses the bends"},
    {"painted", OPTION_PATH(&painted_path, "GRID"),
     "only the lakes of this grid are the author's; other given lakes may dry up"},
    LOCK_OPTION(&lock_paths),
    {0},
};

static const Tool tool = {"rivers", "rivers and lakes as data", NULL, TOOL_PASS, options};

static void check_paths(const Command *command) {
    const char *const paths[] = {command->out ? command->out : "-", rivers_path, lakes_path,
                                 table_path, profiles_path};
    for (int i = 1; i < COUNT_OF(paths); i++) {
        if (!paths[i])
            continue;
        Command side = *command;
        side.out = paths[i];
        refuse_replacing_inputs(&side);
        for (int j = 0; j < i; j++)
            if (paths[j] && strcmp(paths[i], paths[j]) == 0)
                die("two outputs would both go to %s; give each a file of its own", paths[i]);
    }
    output_refuse_terminal(command->out);
}

/* Each step reads few of the layers, and the rest need not stay in memory. */
static void step(Pass *pass, Status status) {
    check_in(pass->source, status);
    for (int i = 0; i < pass->in.layer_count; i++)
        pass_release(pass, pass->in.layers[i].name);
}

static void save(const char *path, Status made, Text *text) {
    check(made);
    output_text(path, text);
    list_free(text);
}

static void report_dry(const Waters *waters) {
    double dry_m = 0, most_m3_s = 0;
    int64_t counts[LAKE_KINDS] = {0};
    for (int64_t i = 0; i < waters->reaches.count; i++) {
        const Reach *reach = waters_reach(waters, i);
        dry_m += reach_is_dry(reach) ? reach->length_m : 0;
        most_m3_s = fmax(most_m3_s, reach->discharge_m3_s);
    }
    for (int64_t i = 0; i < waters->lakes.count; i++)
        counts[waters_lake(waters, i)->kind]++;
    note("the largest river carries %.6g m3/s; dry beds: %.5g km; salt lakes: %lld; pans: %lld",
         most_m3_s, dry_m / 1000, (long long)counts[LAKE_KIND_SALT],
         (long long)counts[LAKE_KIND_PAN]);
}

static void report(const Drainage *d, const Waters *waters) {
    const Frame *frame = d->ground.frame;
    double length_m = 0;
    int order = 0;
    for (int64_t i = 0; i < waters->reaches.count; i++) {
        length_m += waters_reach(waters, i)->length_m;
        order = (int)max_i64(order, waters_reach(waters, i)->order);
    }
    note("reaches: %lld above %.4g km2, %.5g km in all, up to order %d; lakes: %lld; basins: %lld",
         (long long)waters->reaches.count, model.channel_area_m2 / 1e6, length_m / 1000, order,
         (long long)(waters->lakes.count - d->pans.count), (long long)d->basin_count);
    if (ground_has_balance(&d->ground))
        report_dry(waters);
    if (d->raised_cell) {
        const Vec3 lake = drainage_centre(d, d->raised_cell), at = point_to_world(frame, lake);
        warn_at(at.x, at.y,
                "the lake at %s has no way out at its lake_level, so it was filled until it "
                "spills; raise its level, or draw a river out of it",
                place_of(frame, lake).text);
    }
    if (d->level_arms)
        note("left out %lld steps of deltas' arms that do not fall, or that cross",
             (long long)d->level_arms);
    Vec3 place = {0};
    const int64_t dry = drawn_cells_left_dry(d, &place);
    if (dry)
        warn_at(point_to_world(frame, place).x, point_to_world(frame, place).y,
                "the water leaves a drawn river at %s (drawn cells left dry: %lld); draw it away "
                "from lakes and other lines there",
                place_of(frame, place).text, (long long)dry);
}

/* A sea that had to be found is written down, so that all that follows has the same one. */
static WaterGround read_ground(Pass *pass) {
    WaterGround ground = ground_read(pass);
    if (!ground.land && sea_is_in_doubt(pass->frame, ground.height)) {
        uint8_t *land = pass_make(pass, "land", LAYER_U8, "1");
        check(sea_find(pass->frame, ground.height, land));
        ground.land = land;
    }
    return ground;
}

static void load_locks(KeptWaters *kept) {
    const Lock *culprit;
    const Status status = kept_load(kept, &culprit);
    check_in(culprit->source, status);
}

static const uint8_t *painted_lakes(const Pass *pass) {
    const Grid *grid = load_grid_unverified(painted_path);
    Text *differences = tool_array(1, sizeof *differences);
    if (frame_differences(&grid->frame, pass->frame, ", ", differences))
        die("%s covers other ground than %s: %s", painted_path, pass->source,
            text_string(differences));
    const Layer *lake = grid_find(grid, "lake");
    if (!lake)
        return tool_array(frame_cells(pass->frame), 1);
    if (lake->type != LAYER_U8)
        die("%s: layer \"lake\" is of type %s, and must be u8", painted_path,
            layer_type_name(lake->type));
    Grid *one = tool_array(1, sizeof *one);
    one->frame = grid->frame;
    check(grid_put(one, lake));
    check_in(painted_path, grid_verify_rows(one, 0, one->frame.height));
    return lake->data;
}

static void change_lakes(Pass *pass, const Drying *drying, WaterGround *ground) {
    uint8_t *lake;
    float *level_m;
    renew_begin_lakes(pass, &lake, &level_m);
    salt_change_lakes(drying, lake, level_m);
    ground->lake = lake;
    ground->lake_level = level_m;
}

/* Finds the drainage, and again for as long as lakes dry up. */
static void drain(Pass *pass, WaterGround ground, KeptWaters *kept) {
    WaterOptions routing = model;
    routing.open_edges |= pass->frame->georeferenced || !grid_find(&pass->in, "land");
    Drying drying = {.painted = painted_path ? painted_lakes(pass) : NULL};
    if (ground_has_balance(&ground) && ground.lake && ground.lake_level)
        change_lakes(pass, &drying, &ground);
    for (;;) {
        step(pass, OK);
        step(pass, drainage_load(kept->d, &ground, &routing));
        step(pass, drainage_link(kept->d));
        if (kept->count)
            load_locks(kept);
        step(pass, drainage_find_ponds(kept->d));
        step(pass, drainage_take_rain(kept->d));
        step(pass, drainage_gather(kept->d));
        step(pass, salt_dry_lakes(kept->d, &drying));
        if (!drying.changes.count)
            break;
        change_lakes(pass, &drying, &ground);
        drainage_free(kept->d);
        list_free(&kept->steps);
    }
    list_free(&drying.changes);
}

static void refuse_changed_lakes(const KeptWaters *kept) {
    const Frame *frame = kept->d->ground.frame;
    Finding flooded = {0}, drained = {0};
    kept_compare_lakes(kept, &flooded, &drained);
    if (flooded.count)
        die("%s: a lake would flood it at %s, to a level of %.2f m where the ground or its water "
            "is "
            "at %.2f m, since the water no longer has its way out; lower the ground downstream, or "
            "remove the lock",
            flooded.lock->source, place_of(frame, flooded.at).text, flooded.is, flooded.was);
    if (drained.count)
        die("%s: its lake at %s would drain from %.2f m to %.2f m, since the shore beyond the lock "
            "is now lower; raise that, or lock the whole lake",
            drained.lock->source, place_of(frame, drained.at).text, drained.was, drained.is);
}

#define RELOCK "take back the change upstream, or remove the lock, bake, and lock again"

/* Rivers that are as the locks have them are left alone, so that locking changes nothing. */
static void keep_rivers(const KeptWaters *kept, Channels *channels, Waters *waters) {
    const Frame *frame = kept->d->ground.frame;
    Finding differing = {0}, moved = {0}, strays = {0}, changed = {0};
    check(kept_find_moved(kept, waters, true, &differing));
    if (differing.count) {
        check(kept_graft(kept, channels));
        check(reaches_trace(kept->d, channels, waters));
        check(kept_find_moved(kept, waters, false, &moved));
    }
    kept_compare_flows(kept, channels, &strays, &changed);
    Vec3 at = point_to_world(frame, strays.at);
    if (strays.count)
        warn_at(at.x, at.y,
                "%s: a river of %.3g m3/s now enters it at %s, where it has none (new rivers: "
                "%lld); " RELOCK,
                strays.lock->source, strays.is, place_of(frame, strays.at).text,
                (long long)strays.count);
    at = point_to_world(frame, changed.at);
    if (changed.count)
        warn_at(at.x, at.y,
                "%s: its river at %s keeps the bed of %.3g m3/s, and now carries %.3g; " RELOCK,
                changed.lock->source, place_of(frame, changed.at).text, changed.was, changed.is);
    at = point_to_world(frame, moved.at);
    if (moved.count)
        warn_at(at.x, at.y,
                "%s: its river at %s had to move, so as not to climb or cross another (vertices "
                "moved: %lld); " RELOCK,
                moved.lock->source, place_of(frame, moved.at).text, (long long)moved.count);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    check_paths(command);
    Pass *pass = pass_read(command);
    const WaterGround ground = read_ground(pass);
    if (ground.rain_m_yr && tool_given("rain-m-yr"))
        die("%s has a rain layer, so --rain-m-yr would do nothing; drop one of them", pass->source);
    water_options_settle(&model, pass->frame->cell_m);
    static Drainage drainage;
    static Waters waters;
    static KeptWaters kept;
    kept = (KeptWaters){&drainage, locks_load(&lock_paths, pass->frame), .count = lock_paths.count};
    Channels channels;
    Text text = {0};
    drain(pass, ground, &kept);
    refuse_changed_lakes(&kept);
    step(pass, kept_choose_channels(&kept));
    step(pass, channels_find(&drainage, &channels));
    step(pass, channels_smooth(&drainage, &channels));
    step(pass, reaches_trace(&drainage, &channels, &waters));
    if (kept.count)
        keep_rivers(&kept, &channels, &waters);
    step(pass, lakes_trace(&drainage, &channels, &waters));
    step(pass, kept_paste_shores(&kept, &waters));
    if (profiles_path)
        save(profiles_path, profiles_add_csv(&text, &drainage, concavity), &text);
    if (ground_has_balance(&ground))
        channels_paint_discharge(&drainage, &channels,
                                 pass_make(pass, "discharge", LAYER_F32, "m3/yr"));
    if (salt_is_anywhere(&drainage))
        salt_paint(&drainage, pass_make(pass, "salt", LAYER_F32, "1"));
    drainage_finish(&drainage, pass_make(pass, "basin", LAYER_F32, "1"));
    if (rivers_path)
        save(rivers_path, reaches_add_geojson(&text, pass->frame, &waters, model.tolerance_m),
             &text);
    if (lakes_path)
        save(lakes_path, lakes_add_geojson(&text, pass->frame, &waters), &text);
    if (table_path)
        save(table_path, water_table_encode(&waters, &text), &text);
    uint8_t *cover = pass_make(pass, "water_cover", LAYER_U8, "1/255");
    water_paint(&drainage, &waters, pass_make(pass, "water", LAYER_F32, "m"), cover);
    pass_end(pass);
    report(&drainage, &waters);
    return 0;
}
