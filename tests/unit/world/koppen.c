/* The rules for a year's class, biome and ice, against places whose classes are well known. */
#include "support/check.h"
#include "world/climate/biome.h"

/* Round figures: the warmest and coldest months, and the mm that fall in each half-year. */
static const struct {
    const char *code, *biome;
    float summer_c, winter_c, summer_mm, winter_mm;
} PLACES[] = {
    {"Af", "rainforest", 28, 26, 1050, 1250},          /* Singapore */
    {"Am", "seasonal_forest", 29, 20, 1150, 450},      /* Miami */
    {"Aw", "savanna", 30, 24, 900, 120},               /* Bamako */
    {"BWh", "desert", 28, 14, 3, 22},                  /* Cairo */
    {"BWk", "cold_desert", 26, -5, 45, 20},            /* Kashgar */
    {"BSh", "shrubland", 34, 24, 520, 20},             /* Niamey */
    {"BSk", "steppe", 23, -1, 280, 100},               /* Denver */
    {"Csa", "temperate_forest", 23, 11, 180, 560},     /* Lisbon */
    {"Cwa", "temperate_forest", 30, 16, 980, 130},     /* Patna */
    {"Cfa", "temperate_forest", 27, 6, 630, 650},      /* Atlanta */
    {"Cfb", "temperate_forest", 18, 5, 290, 320},      /* London */
    {"Cfb", "temperate_rainforest", 15, 2, 900, 1350}, /* Bergen */
    {"Cfc", "temperate_forest", 11, 0.5F, 350, 500},   /* Reykjavik */
    {"Dwa", "temperate_forest", 23, -18, 460, 70},     /* Harbin */
    {"Dfb", "temperate_forest", 19, -8, 410, 290},     /* Moscow */
    {"Dfc", "taiga", 16, -13, 340, 260},               /* Arkhangelsk */
    {"Dfd", "taiga", 19, -39, 165, 75},                /* Yakutsk */
    {"ET", "tundra", 8, -27, 270, 140},                /* Iqaluit */
    {"EF", "ice", -32, -68, 10, 12},                   /* Vostok */
};

static void known_places_get_their_classes(void **state) {
    for (int k = 0; k < COUNT_OF(PLACES); k++) {
        const Seasons year = {(PLACES[k].summer_c + PLACES[k].winter_c) / 2, PLACES[k].summer_c,
                              PLACES[k].winter_c, PLACES[k].summer_mm / 500,
                              PLACES[k].winter_mm / 500};
        const int32_t koppen = koppen_of(true, year);
        const float wetness = seasons_rain_m_yr(year) / seasons_evaporation_m_yr(year);
        assert_string_equal(KOPPEN_LABELS[koppen].name, PLACES[k].code);
        assert_string_equal(BIOME_LABELS[biome_of(koppen, wetness, 0)].name, PLACES[k].biome);
        assert_int_equal(koppen_of(false, year), KOPPEN_SEA);
    }
}

static void ice_and_evaporation_match_a_year_taken_day_by_day(void **state) {
    for (int mean_c = -30; mean_c <= 30; mean_c += 3) {
        const Seasons year = {(float)mean_c, (float)mean_c + 17, (float)mean_c - 17, 1, 1};
        double months = 0, evaporation = 0;
        for (int day = 0; day < 360; day++) {
            const float celsius = (float)(mean_c + 17 * cos_deg(day));
            months += (celsius < SEA_FREEZES_C) / 30.0;
            evaporation += evaporation_m_yr(celsius) / 360;
        }
        assert_between(seasons_frozen_months(year), months - 0.6, months + 0.6);
        assert_between(seasons_evaporation_m_yr(year), evaporation - 0.02, evaporation + 0.02);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_places_get_their_classes),
        cmocka_unit_test(ice_and_evaporation_match_a_year_taken_day_by_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
