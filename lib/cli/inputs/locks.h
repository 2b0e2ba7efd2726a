/* Reading locks. Each call dies on failure, and what it gives lasts as long as the program. */
#ifndef GRABEN_CLI_INPUTS_LOCKS_H
#define GRABEN_CLI_INPUTS_LOCKS_H

#include "cli/tool.h"
#include "world/meet/kept.h"

#define LOCK_FOLDER "locks"
#define LOCK_SUFFIX ".lock"

/* The row of an option table for --lock, whose variable is a List. */
#define LOCK_OPTION(list)                                                                          \
    { "lock", OPTION_PATHS(list, "FILE"), "keep what this lock holds; may be repeated" }

/* The names (const char *) of the files of a world's locks, in order. */
List lock_files(const char *world);

const Lock *lock_load(const char *path);

/* One for each path. They must be of the world that `frame` lies in. */
const Lock *locks_load(const List *paths, const Frame *frame);

/* The same, with their ground on the frame's cells. The frame must be a whole world. */
const Kept *locks_open(const List *paths, const Frame *frame);

/* A part that must be there, and must be a grid. */
const Grid *lock_need_grid(const Lock *lock, const char *part);

#endif
