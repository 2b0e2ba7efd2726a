#include "draw/relief/almanac.h"

#include "base/memory.h"
#include "base/numeric.h"
#include "base/vector.h"

#define EARTH_RADIUS_KM 6378.14
#define SUN_DISTANCE_KM 1.496e8

/* Years start in March here, which puts the leap day last. */
static int day_number(int year, int month, int day) {
    year -= month < 3;
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 +
           day;
}

Status almanac_days(const char *date, double hour, double *days) {
    static const char shape[] = "0000-00-00";
    int parts[3] = {0};
    bool sound = strlen(date) == strlen(shape);
    for (int i = 0, part = 0; sound && shape[i]; i++) {
        sound = shape[i] == '-' ? date[i] == '-' : date[i] >= '0' && date[i] <= '9';
        if (shape[i] == '-')
            part++;
        else
            parts[part] = 10 * parts[part] + date[i] - '0';
    }
    const int year = parts[0], month = parts[1], day = day_number(year, month, parts[2]);
    if (!sound || year < 1 || month < 1 || month > 12 || parts[2] < 1 ||
        day >= day_number(year + month / 12, month % 12 + 1, 1))
        return FAIL("\"%.40s\" is not a date: write a day of the calendar as YYYY-MM-DD", date);
    *days = day - day_number(2000, 1, 1) + (hour - 12) / 24;
    return OK;
}

typedef struct {
    double longitude_deg, latitude_deg, distance_km;
} Ecliptic;

static Body seen_from(Ecliptic body, double days, double latitude_deg, double longitude_deg) {
    const double tilt = 23.439291 - 3.563e-7 * days;
    const double x = cos_deg(body.latitude_deg) * cos_deg(body.longitude_deg);
    const double along = cos_deg(body.latitude_deg) * sin_deg(body.longitude_deg);
    const double y = along * cos_deg(tilt) - sin_deg(body.latitude_deg) * sin_deg(tilt);
    const double pole = along * sin_deg(tilt) + sin_deg(body.latitude_deg) * cos_deg(tilt);
    const double sidereal = 280.46061837 + 360.98564736629 * days + longitude_deg;
    const double meridian = x * cos_deg(sidereal) + y * sin_deg(sidereal);
    const double east = y * cos_deg(sidereal) - x * sin_deg(sidereal);
    const double north = pole * cos_deg(latitude_deg) - meridian * sin_deg(latitude_deg);
    const double up = pole * sin_deg(latitude_deg) + meridian * cos_deg(latitude_deg) -
                      EARTH_RADIUS_KM / body.distance_km;
    return (Body){fmod(angle_deg(east, north) + 360, 360), angle_deg(up, length_of(east, north)),
                  1};
}

static double sun_anomaly(double days) {
    return 357.52911 + 0.98560028 * days;
}

static Ecliptic sun_place(double days) {
    const double anomaly = sun_anomaly(days), aberration = 0.00569;
    return (Ecliptic){280.46646 + 0.98564736 * days + 1.914602 * sin_deg(anomaly) +
                          0.019993 * sin_deg(2 * anomaly) - aberration,
                      0, SUN_DISTANCE_KM};
}

Body almanac_sun(double days, double latitude_deg, double longitude_deg) {
    return seen_from(sun_place(days), days, latitude_deg, longitude_deg);
}

/* Multiples of the elongation, the sun's and the moon's anomalies and the distance from the node,
 * and what their sum adds to the longitude, the latitude and the distance. */
static const struct {
    int of[4];
    Ecliptic adds;
} MOON_TERMS[] = {
    {{0, 0, 1, 0}, {6.288774, 0, -20905}}, {{2, 0, -1, 0}, {1.274027, 0, -3699}},
    {{2, 0, 0, 0}, {0.658314, 0, -2956}},  {{0, 0, 2, 0}, {0.213618, 0, -570}},
    {{0, 1, 0, 0}, {-0.185116, 0, 0}},     {{0, 0, 0, 2}, {-0.114332, 0, 0}},
    {{2, 0, -2, 0}, {0.058793, 0, 246}},   {{2, -1, -1, 0}, {0.057066, 0, -152}},
    {{2, 0, 1, 0}, {0.053322, 0, -171}},   {{2, -1, 0, 0}, {0.045758, 0, -205}},
    {{0, 1, -1, 0}, {-0.040923, 0, -130}}, {{1, 0, 0, 0}, {-0.034720, 0, 109}},
    {{0, 1, 1, 0}, {-0.030383, 0, 105}},   {{0, 0, 0, 1}, {0, 5.128122, 0}},
    {{0, 0, 1, 1}, {0, 0.280602, 0}},      {{0, 0, 1, -1}, {0, 0.277693, 0}},
    {{2, 0, 0, -1}, {0, 0.173237, 0}},     {{2, 0, -1, 1}, {0, 0.055413, 0}},
    {{2, 0, -1, -1}, {0, 0.046271, 0}},    {{2, 0, 0, 1}, {0, 0.032573, 0}},
};

Body almanac_moon(double days, double latitude_deg, double longitude_deg) {
    const double angles[4] = {297.8501921 + 12.19074912 * days, sun_anomaly(days),
                              134.9633964 + 13.06499295 * days, 93.2720950 + 13.22935024 * days};
    Ecliptic place = {218.3164477 + 13.17639648 * days, 0, 385001};
    for (int term = 0; term < COUNT_OF(MOON_TERMS); term++) {
        double angle = 0;
        for (int i = 0; i < 4; i++)
            angle += MOON_TERMS[term].of[i] * angles[i];
        place.longitude_deg += MOON_TERMS[term].adds.longitude_deg * sin_deg(angle);
        place.latitude_deg += MOON_TERMS[term].adds.latitude_deg * sin_deg(angle);
        place.distance_km += MOON_TERMS[term].adds.distance_km * cos_deg(angle);
    }
    Body moon = seen_from(place, days, latitude_deg, longitude_deg);
    const double apart = place.longitude_deg - sun_place(days).longitude_deg;
    moon.lit_share = (1 - cos_deg(place.latitude_deg) * cos_deg(apart)) / 2;
    return moon;
}
