/* Heights as graben init keeps them in a world's folder. */
#include <string.h>

#include "cli/inputs/projection.h"
#include "formats/packed_grid.h"
#include "import/import.h"

Imported import_packed(const Text *file) {
    const int64_t start = (int64_t)strlen(PACKED_HEIGHTS_SIGNATURE);
    Grid *grid = tool_array(1, sizeof *grid);
    check_in(import_flags.source,
             grid_unpack((const uint8_t *)file->items + start, file->count - start, grid));
    const Layer *layer = need_layer(grid, import_flags.source, "height");
    if (layer->type != LAYER_F32)
        die("%s: its heights are not floats", import_flags.source);
    if (tool_given("format"))
        die("%s holds packed heights, so it takes no --format", import_flags.source);
    Imported raster = import_begin(grid->frame, layer->data);
    import_flags.keep_markers = import_flags.small_cells = true; /* it was imported once before */
    if (grid->frame.sphere && import_flags.projection < 0)
        import_flags.projection = PROJECTION_SPHERE;
    if (!import_flags.crs)
        import_flags.crs = grid->frame.crs;
    return raster;
}
