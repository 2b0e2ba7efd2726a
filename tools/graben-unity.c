/* unity: ground as Unity terrains. lib/export/targets/unity.c describes the format. */
#include "cli/export/exporter.h"

int main(int argc, char **argv) {
    return exporter_run(argc, argv, engine_named("unity"), "ground as Unity terrains");
}
