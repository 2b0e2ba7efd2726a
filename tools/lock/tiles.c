#include "lock/capture.h"

void capture_tiles(Capture *capture) {
    (void)capture;
}
