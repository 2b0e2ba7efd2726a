/* A lock whose ground is a raster's. */
#include "cli/child.h"
#include "cli/delegate.h"
#include "cli/pass.h"
#include "field/regrid.h"
#include "field/sheet.h"
#include "field/window.h"
#include "flow/area.h"
#include "flow/sea.h"
#include "grid/read.h"
#include "lock/capture.h"

void capture_heightmap(Capture *capture, const char *path, const double window_m[4],
                       double raise_m) {
    (void)capture, (void)window_m, (void)raise_m;
    die("%s: not yet", path);
}
