#include "lock/capture.h"

void capture_rivers(Capture *capture) {
    (void)capture;
}
