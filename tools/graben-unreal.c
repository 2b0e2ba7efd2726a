/* unreal: ground as Unreal Engine landscapes. lib/export/engines/unreal.c describes the format. */
#include "cli/export/exporter.h"

int main(int argc, char **argv) {
    return exporter_run(argc, argv, &UNREAL, "ground as Unreal Engine landscapes");
}
