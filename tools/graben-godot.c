/* godot: ground as heights and control maps for Terrain3D. lib/engines/godot.c describes the
 * format. */
#include "cli/exporter.h"

int main(int argc, char **argv) {
    return exporter_run(argc, argv, &GODOT, "ground as heights and control maps for Terrain3D");
}
