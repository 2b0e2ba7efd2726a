/* sea: where the sea is on imported ground, and which basins stay dry. */
#include "cli/inputs/water_layers.h"
#include "flow/sea.h"

enum { OPEN, ALL, NONE };

static int sea = -1;
static double dry_depth_m = NAN;

static const Option options[] = {
    {"sea", OPTION_CHOICE(&sea, "open|all|none"),
     "which ground at or below 0 m is sea; by default the input's, or else what is open to an "
     "edge"},
    {"dry-basins-m", OPTION_REAL(&dry_depth_m, 0, 1e6),
     "a hollow deeper than this stays dry, and its rivers end on its floor"},
    {0},
};

static const Tool tool = {"sea", "where the sea is, and which basins stay dry", NULL, TOOL_PASS,
                          options};

static int64_t close_basins(Pass *pass, const float *height, const uint8_t *land) {
    const WaterGround given = ground_read(pass);
    uint8_t *lake = pass_make(pass, "lake", LAYER_U8, "1");
    float *level_m = pass_make(pass, "lake_level", LAYER_F32, "m");
    for (int64_t i = 0; i < frame_cells(pass->frame); i++) {
        lake[i] = given.lake ? given.lake[i] : LAKE_NONE;
        level_m[i] = given.lake_level ? given.lake_level[i] : NAN;
    }
    int64_t count;
    check_in(pass->source,
             sea_close_basins(pass->frame, height, land, dry_depth_m, lake, level_m, &count));
    return count;
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    const int64_t cells = frame_cells(pass->frame);
    const float *height = pass_need_f32(pass, "height");
    const uint8_t *given = sea < 0 ? pass_find_mask(pass, "land") : NULL;
    uint8_t *land = pass_make(pass, "land", LAYER_U8, "1");
    if (!given && sea <= OPEN)
        check(sea_find(pass->frame, height, land));
    for (int64_t i = 0; (given || sea > OPEN) && i < cells; i++)
        land[i] = given ? given[i] : sea == NONE || !(height[i] <= 0);
    const SeaShare share = sea_share(pass->frame, height, land);
    const int64_t basins = isnan(dry_depth_m) ? 0 : close_basins(pass, height, land);
    pass_end(pass);
    note("%s%s", share.text,
         isnan(dry_depth_m) ? "" : tool_format("; dry basins: %lld", (long long)basins));
    return 0;
}
