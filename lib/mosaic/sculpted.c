#include "mosaic/sculpted.h"

#include <string.h>

#define PREFIX "sculpted_"

void sculpted_take(Grid *grid) {
    int kept = 0;
    for (int i = 0; i < grid->layer_count; i++) {
        Layer layer = grid->layers[i];
        int plain = starts_with(layer.name, PREFIX) ? 0 : kept;
        while (plain < kept && strcmp(grid->layers[plain].name, layer.name + strlen(PREFIX)) != 0)
            plain++;
        if (plain < kept)
            memcpy(layer.name, grid->layers[plain].name, sizeof layer.name);
        grid->layers[plain] = layer;
        kept += plain == kept;
    }
    grid->layer_count = kept;
}
