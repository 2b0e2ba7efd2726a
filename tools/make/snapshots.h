/* An author's files: read and checked in one go, then copied into state/. Calls die on failure. */
#ifndef GRABEN_MAKE_SNAPSHOTS_H
#define GRABEN_MAKE_SNAPSHOTS_H

#include "base/text.h"

typedef struct {
    const char *world;
    List stand_ins;        /* of const char *: NAME=FILE */
    const char *snapshots; /* another build's state/, to read in place of the world; or NULL */
    int64_t seed;          /* replaces the world's own, unless it is negative */
} Origin;

typedef struct {
    const char *snapshot;    /* its name in state/ */
    const char *name, *path; /* as the author wrote it, and as it is opened */
    const char *real_path;
    const Text *content;
} Source;

typedef struct {
    const char *question, *lines; /* what jq was asked, and its answer */
} Flattened;

typedef struct {
    List files; /* of Source: planet.json, the legend if there is one, and then the rest */
    Flattened planet, legend;
    const char *lock_choices; /* the lines that tell Make of the locks */
    List warnings;            /* of const char * */
} Sources;

/* It writes nothing. `out` may hold jq's answers from the last run. */
const Sources *sources_read(const Origin *origin, const char *out);

/* The one with that snapshot, or NULL. */
const Source *sources_find(const Sources *sources, const char *snapshot);

/* Brings state/ up to date. Returns text that changes whenever the DAG's rules may have. */
const char *sources_save(const Sources *sources);

/* A flag file has the lines from planet.json, then this, then those from the legend. */
#define SOURCES_DIVIDER "\n\n"
#define SOURCES_LEGEND "legend.source"

#endif
