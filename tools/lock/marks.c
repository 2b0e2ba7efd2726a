#include "lock/capture.h"

void capture_marks(Capture *capture) {
    (void)capture;
}
