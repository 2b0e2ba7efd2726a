/* unity: ground as Unity terrains. lib/export/engines/unity.c describes the format. */
#include "cli/export/exporter.h"

int main(int argc, char **argv) {
    return exporter_run(argc, argv, &UNITY, "ground as Unity terrains");
}
