/* unreal: ground as Unreal Engine landscapes. lib/export/targets/unreal.c describes the format. */
#include "cli/export/exporter.h"

int main(int argc, char **argv) {
    return exporter_run(argc, argv, engine_named("unreal"), "ground as Unreal Engine landscapes");
}
