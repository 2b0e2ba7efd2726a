/* Hillslope creep as diffusion in two dimensions, where routing it down the network will not do. */
#ifndef GRABEN_WORLD_SOLVER_CREEP_H
#define GRABEN_WORLD_SOLVER_CREEP_H

#include "world/solver/level.h"

/* Starts as {0}. Its arrays come from the level's pool. */
typedef struct {
    float *conductance, *solution, *spare, *source;
    float *sink;    /* steady; in a transient run, NULL or the areas of a chart's cells */
    float *removed; /* transient: the rate at which water took ground away in the last step */
} Creep;

/* How many cells from a divide water overtakes creep, in the level's typical rock. */
double creep_hillslope_cells(const Level *level);

/* Past this length, creep that is routed down the network overshoots from side to side. */
#define CREEP_LONG_HILLSLOPE_CELLS 10

/* Sets the level's `creep_flow` from a potential that the rivers absorb. */
Status creep_find_flow(Level *level, Creep *creep, double hillslope_cells);

/* Takes one implicit step of Roering's law, and leaves in `solution` the rate at which creep
 * raises each cell. It allows for uplift, and for water going on as it did in the last step. */
Status creep_find_rates(Level *level, Creep *creep, float years);

/* Makes walls of the outlets that stand above the ground beside them, which would otherwise creep
 * into it for ever. The caller puts their heights back. */
Status creep_shut_outlets(Level *level, Creep *creep);

/* A step is solved only nearly. This scales its rates so that they move ground but make none,
 * and returns what they take to the outlets, in metres over one cell. */
double creep_balance(const Level *level, const Creep *creep, float years);

#endif
