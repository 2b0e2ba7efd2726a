#include "cli/inputs/daylight.h"

#include <math.h>

Moment daylight_moment = {.hour = NAN, .latitude_deg = NAN, .longitude_deg = NAN};

bool daylight_given(void) {
    static const char *const flags[] = {"date", "hour", "latitude-deg", "longitude-deg", "moon"};
    for (int i = 0; i < COUNT_OF(flags); i++) {
        if (tool_given(flags[i]) && (tool_given("azimuth") || tool_given("altitude")))
            die("--%s places the light, so leave out --azimuth and --altitude", flags[i]);
        if (tool_given(flags[i]))
            return true;
    }
    return false;
}

static double or_usual(double value, double usual) {
    return isnan(value) ? usual : value;
}

Body daylight_body(void) {
    const Moment *at = &daylight_moment;
    double days = 0;
    check(almanac_days(at->date ? at->date : "2000-03-20", or_usual(at->hour, 15), &days));
    const Body body = (at->moon ? almanac_moon : almanac_sun)(days, or_usual(at->latitude_deg, 45),
                                                              or_usual(at->longitude_deg, 0));
    note("the %s is at azimuth %.3f and altitude %.3f%s", at->moon ? "moon" : "sun",
         body.azimuth_deg, body.altitude_deg,
         at->moon ? tool_format(", %.1f %% lit", 100 * body.lit_share) : "");
    return body;
}
