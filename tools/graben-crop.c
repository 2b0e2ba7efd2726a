/* crop: a window of a grid, which keeps its place in the world. */
#include "base/numeric.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "field/window.h"
#include "grid/columns.h"
#include "grid/read.h"
#include "grid/seam.h"

static double cells[4] = {NAN}, metres[4] = {NAN};

static const Option options[] = {
    {"window", OPTION_REALS(cells, "COLUMN,ROW,WIDTH,HEIGHT", -1e9, 1e9),
     "in cells, from the input's north-west corner"},
    {"window-m", OPTION_REALS(metres, "WEST,SOUTH,WIDTH,HEIGHT", -1e15, 1e15),
     "in world metres: every cell that it touches"},
    {0},
};

static const Tool tool = {"crop", "cut out a window", NULL, TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE,
                          options};

static void cells_from_metres(const Frame *frame) {
    const double slack = 1e-6; /* of a cell, so that rounding adds no row or column */
    const double west = floor(metres[0] / frame->cell_m + slack),
                 south = floor(metres[1] / frame->cell_m + slack);
    const double east = ceil((metres[0] + metres[2]) / frame->cell_m - slack);
    const double north = ceil((metres[1] + metres[3]) / frame->cell_m - slack);
    cells[0] = west - (double)frame->column;
    cells[1] = (double)(frame->world_height - frame->row) - north;
    cells[2] = east - west;
    cells[3] = north - south;
}

/* Gives the window, and its first column in the input. */
static Frame window_of(const Frame *from, int64_t *left) {
    for (int i = 0; i < 4; i++)
        if (cells[i] != floor(cells[i]) || fabs(cells[i]) > 1e12 || (i > 1 && cells[i] < 1))
            die("a window needs whole numbers of cells, and a width and height of at least 1");
    Frame to = *from;
    *left = frame_wrap_column(from, (int64_t)cells[0]);
    const int64_t top = (int64_t)cells[1];
    to.width = (int64_t)cells[2];
    to.height = (int64_t)cells[3];
    if (*left < 0 || (frame_wraps(from) ? 0 : *left) + to.width > from->width || top < 0 ||
        top + to.height > from->height)
        die("the window of %lld x %lld cells at column %.0f, row %.0f is not inside the grid's "
            "%lld x %lld",
            (long long)to.width, (long long)to.height, cells[0], cells[1], (long long)from->width,
            (long long)from->height);
    to.column = frame_wrap_column(from, from->column + *left);
    to.row = from->row + top;
    return to;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (tool_given("window") == tool_given("window-m"))
        die("give either --window or --window-m");
    output_refuse_terminal(command->out);
    const char *path = only_input(command);
    const Grid *grid = load_grid_unverified(path);
    const Frame *from = &grid->frame;
    if (tool_given("window-m"))
        cells_from_metres(from);
    int64_t left;
    const Frame to = window_of(from, &left);
    const int64_t top = to.row - from->row;
    check_in(input_name(path), grid_verify_rows(grid, top, to.height));

    Pass *pass = pass_create(command, &to, grid);
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        if (layer->type == LAYER_COLUMNS) {
            Layer cut;
            check(columns_cut(layer, left, top, &to, &pass->made.pool, &cut));
            check(grid_put(&pass->made, &cut));
            continue;
        }
        window_cut(from, &to, layer->data, layer_type_bytes(layer->type),
                   pass_make_like(pass, layer));
    }
    return pass_end(pass);
}
