/* dungeon: connected rooms and corridors under each entrance. */
#include "base/records.h"
#include "cli/inputs/volume_pass.h"
#include "cli/output.h"
#include "cli/places.h"
#include "grid/bilinear.h"
#include "tile/volume/dungeon.h"

enum { MOST_ENTRANCES = 10000 };

static int64_t seed = 1, rooms = 18, floors = 2;
static List entrance_texts;
static const char *json_path;

static const Option options[] = {
    {"entrance", OPTION_TEXTS(&entrance_texts, "SPEC"),
     "once for each dungeon: EAST,NORTH[,HEIGHT] NAME, in world metres"},
    {"seed", OPTION_SEED(&seed), "seed of the layouts"},
    {"rooms", OPTION_INTEGER(&rooms, 1, DUNGEON_MAX_ROOMS), "the rooms of each dungeon"},
    {"floors", OPTION_INTEGER(&floors, 1, DUNGEON_MAX_FLOORS),
     "the floors that they are shared among"},
    {"json", OPTION_PATH(&json_path, "FILE"), "also write the room graphs and spawn points here"},
    VOLUME_PASS_OPTIONS,
    {0},
};

static const Tool tool = {"dungeon", "build rooms and corridors in a volume", NULL, TOOL_PASS,
                          options};

static Entrance *read_entrances(void) {
    if (entrance_texts.count > MOST_ENTRANCES)
        die("there can be at most %d entrances", MOST_ENTRANCES);
    Entrance *all = tool_array(entrance_texts.count + 1, sizeof *all);
    for (int64_t i = 0; i < entrance_texts.count; i++) {
        const char *text = word_at(&entrance_texts, i);
        char *name = tool_format("%s", text), *numbers = next_field(&name, ' ');
        Entrance *one = &all[i];
        *one = (Entrance){*name ? name : text, .height_m = NAN, (int)rooms, (int)floors};
        if (!next_real(&numbers, ',', -1e12, 1e12, &one->at.x) ||
            !next_real(&numbers, ',', -1e12, 1e12, &one->at.y) ||
            (*numbers && !parse_real(numbers, &one->height_m)) || !is_printable_line(name) ||
            fabs(one->height_m) > 1e6)
            die("--entrance takes EAST,NORTH[,HEIGHT] NAME, not \"%s\"", text);
    }
    return all;
}

/* False for a dungeon that is far from the window, or that cannot be built. */
static bool plan(const VolumePass *carving, const Entrance *entrances, int64_t index,
                 Dungeon *dungeon) {
    const Entrance *entrance = &entrances[index];
    const Frame *frame = &carving->coarse.frame;
    const bool is_covered = bilinear_covers(frame, entrance->at.x, entrance->at.y);
    if (!is_covered && local_of(frame).is_chart)
        return false;
    if (!is_covered)
        die("the entrance \"%s\" lies outside the ground that is planned from%s", entrance->name,
            volume_pass_world ? "" : "; give --world");
    const Extent near = extent_with(EXTENT_EMPTY, entrance->at.x, entrance->at.y, DUNGEON_REACH_M);
    if (!extents_touch(frame, carving->window, near))
        return false;
    dungeon_plan(&carving->coarse, entrances, entrance_texts.count, index, seed, dungeon);
    if (!extents_touch(frame, carving->window, dungeon_extent(dungeon)))
        return false;
    if (dungeon->room_count < entrance->rooms)
        warn_at(entrance->at.x, entrance->at.y,
                "\"%s\" has %d of its %d rooms: the ground falls away, or another entrance is too "
                "near; move it, or ask for fewer rooms",
                entrance->name, dungeon->room_count, entrance->rooms);
    return dungeon->room_count > 0;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    Entrance *entrances = read_entrances();
    if (json_path &&
        (volume_pass_lists || strcmp(json_path, command->out ? command->out : "-") == 0))
        die("--json needs a file apart from the grid; --list writes the JSON alone");
    for (int64_t i = 0; json_path && i <= command->inputs.count; i++)
        output_refuse_input(json_path, i                   ? word_at(&command->inputs, i - 1)
                                       : volume_pass_world ? volume_pass_world
                                                           : "-");
    const VolumePass *carving = volume_pass_begin(command, 2 * DUNGEON_REACH_M + 20);
    if (carving->pass && entrance_texts.count && carving->pass->frame->cell_m > DUNGEON_MAX_CELL_M)
        die("%s has cells of %g m, and corridors need %g m or less; cut the tile with a smaller "
            "--cell-m",
            carving->pass->source, carving->pass->frame->cell_m, DUNGEON_MAX_CELL_M);
    for (int64_t i = 0; i < entrance_texts.count; i++)
        place_on(&carving->coarse.frame, &entrances[i].at.x, &entrances[i].at.y);
    if (!entrance_texts.count)
        note("there is no --entrance, and so no dungeon");
    static Dungeon dungeon;
    static List cuts;
    static Text text;
    Json json = {.text = &text};
    json_object(&json, NULL);
    json_array(&json, "dungeons");
    List *built = tool_array(1, sizeof *built);
    for (int64_t i = 0; i < entrance_texts.count; i++) {
        if (!plan(carving, entrances, i, &dungeon))
            continue;
        LIST_PUSH(built, const char *, word_at(&entrance_texts, i));
        if (carving->pass)
            dungeon_list_cuts(&dungeon, carving->pass->frame, &cuts);

        dungeon_add_json(&json, &dungeon);
    }
    json_end(json_break(&json, 0));
    json_end(&json);
    text_add(&text, "\n");
    list_free(&entrance_texts);
    entrance_texts = *built; /* a tile's history has only those that reach it */
    if (carving->pass)
        volume_pass_end(carving, &cuts);
    if (json_path || !carving->pass)
        output_text(carving->pass ? json_path : command->out, &text);
    return 0;
}
