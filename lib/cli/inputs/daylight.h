/* The flags that place the sun or the moon, for the tools that light the ground. */
#ifndef GRABEN_CLI_INPUTS_DAYLIGHT_H
#define GRABEN_CLI_INPUTS_DAYLIGHT_H

#include "cli/tool.h"
#include "draw/relief/almanac.h"

typedef struct {
    const char *date;
    double hour, latitude_deg, longitude_deg;
    bool moon;
} Moment;

extern Moment daylight_moment;

// clang-format off
#define DAYLIGHT_OPTIONS \
    {"date", OPTION_TEXT(&daylight_moment.date, "YYYY-MM-DD"), \
     "place the light by the calendar; by default the March equinox"}, \
    {"hour", OPTION_REAL(&daylight_moment.hour, 0, 24), \
     "place the light by the clock: UTC, which is local time at longitude 0; by default 15"}, \
    {"latitude-deg", OPTION_REAL(&daylight_moment.latitude_deg, -90, 90), \
     "north of the equator, for --date and --hour; by default 45"}, \
    {"longitude-deg", OPTION_REAL(&daylight_moment.longitude_deg, -180, 180), \
     "east of Greenwich, for --date and --hour; by default 0"}, \
    {"moon", OPTION_FLAG(&daylight_moment.moon), "the moon gives the light, and not the sun"}
// clang-format on

/* Whether any of them was given. It dies if --azimuth or --altitude was too. */
bool daylight_given(void);

/* The body that they name, and a note of where it stands. */
Body daylight_body(void);

#endif
