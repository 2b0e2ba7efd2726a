/* jolt: ground as Jolt Physics height fields. lib/export/targets/jolt.c describes the format. */
#include "cli/export/exporter.h"

int main(int argc, char **argv) {
    return exporter_run(argc, argv, engine_named("jolt"), "ground as Jolt Physics height fields");
}
