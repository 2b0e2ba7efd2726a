/* godot: ground as heights and control maps for Terrain3D. lib/export/targets/godot.c describes the
 * format. */
#include "cli/export/exporter.h"

int main(int argc, char **argv) {
    return exporter_run(argc, argv, engine_named("godot"),
                        "ground as heights and control maps for Terrain3D");
}
