/* A body in a volume, as sample and walk take it and report it. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_WALKER_H
#define GRABEN_CLI_INPUTS_WALKER_H

#include "cli/inputs/points.h"
#include "mosaic/table.h"
#include "mosaic/volume/body.h"
#include "tile/walk/regions.h"

/* The variables of the flags below. */
extern double stances_head_m;
extern List stances_slopes;

// clang-format off
#define STANCE_OPTIONS \
    {"head-m", OPTION_REAL(&stances_head_m, 0, 100), "in a volume: the least room over a floor"}, \
    {"material-slope", OPTION_TEXTS(&stances_slopes, "MATERIAL=DEG"), \
     "in a volume: the steepest that one material can be walked; may be repeated"}
// clang-format on

/* Starts a probe, and fills in a body. The probe has no underground if the ground has no volume. */
void stances_open(Mosaic *ground, double step_m, double slope_deg, Probe *probe, Walker *body);

/* Each adds fields to a table's header or to one of its rows. */
void stances_add_header(const SampleTable *table, Text *text);
void stances_add_fields(const SampleTable *table, Probe *probe, const Stance *stance, Text *text);
void stances_add_column(Probe *probe, Cell cell, Text *text);

/* For walk: surveys the floors and gives `regions` their doors. After regions_finish, the second
 * puts caves.csv and floors.csv in the open bundle. */
void stances_survey(Probe *probe, const Walker *body, Regions *regions);
void stances_put_caves(const Probe *probe, const Regions *regions);

#endif
