/* unity: ground as Unity terrains. lib/engines/unity.c describes the format. */
#include "cli/exporter.h"

int main(int argc, char **argv) {
    return exporter_run(argc, argv, &UNITY, "ground as Unity terrains");
}
