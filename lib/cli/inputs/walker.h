/* A body in a volume, as sample and walk take it and report it. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_WALKER_H
#define GRABEN_CLI_INPUTS_WALKER_H

#include "cli/inputs/points.h"
#include "mosaic/table.h"
#include "mosaic/volume/body.h"
#include "tile/walk/regions.h"

/* The variables of the flags below. */
extern double walker_head_m;
extern List walker_slopes;

// clang-format off
#define WALKER_OPTIONS \
    {"head-m", OPTION_REAL(&walker_head_m, 0, 100), "in a volume: the least room over a floor"}, \
    {"material-slope", OPTION_TEXTS(&walker_slopes, "MATERIAL=DEG"), \
     "in a volume: the steepest that one material can be walked; may be repeated"}
// clang-format on

/* Starts a probe, and fills in a body. The probe has no underground if the ground has no volume. */
void walker_open(Mosaic *ground, double step_m, double slope_deg, Probe *probe, Walker *body);

/* Each adds fields to a table's header or to one of its rows. */
void walker_add_header(const SampleTable *table, Text *text);
void walker_add_fields(const SampleTable *table, Probe *probe, const Stance *stance, Text *text);
void walker_add_column(Probe *probe, Cell cell, Text *text);

/* For walk: surveys the floors and gives `regions` their doors. After regions_finish, the second
 * gives the texts of caves.csv and floors.csv. */
void walker_survey(Probe *probe, const Walker *body, Regions *regions);
void walker_add_caves(const Probe *probe, const Regions *regions, Text *caves, Text *rows);

#endif
