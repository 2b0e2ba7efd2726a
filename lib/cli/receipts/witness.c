#include "cli/receipts/witness.h"

#include "base/checksum.h"
#include "cli/tool.h"
#include "grid/read.h"

void witnesses_add(Text *text, const Grid *grid, const List *names, bool with_history) {
    for (int64_t i = 0; i < (names->count ? names->count : grid->layer_count); i++) {
        const Layer *layer = names->count ? grid_find(grid, word_at(names, i)) : &grid->layers[i];
        if (layer)
            grid_add_witness(text, &grid->frame, layer);
        else
            text_add(text, "%s absent\n", word_at(names, i));
    }
    if (with_history)
        text_add(text, "own-history=%08x\n",
                 checksum_of(text_string(&grid->history), grid->history.count));
}
