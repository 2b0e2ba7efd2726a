/* What the exports to game engines share: their flags, the dry run and the folder. */
#ifndef GRABEN_CLI_EXPORT_EXPORTER_H
#define GRABEN_CLI_EXPORT_EXPORTER_H

#include "export/engines/region.h"

/* The whole of a tool's main. */
int exporter_run(int argc, char **argv, const Engine *engine, const char *summary);

/* The path of a file in `folder` if that is a folder and has it; else NULL. It dies if the file
 * is stale. */
const char *exporter_find(const char *folder, const char *name);

/* Add the splines of a table from graben rivers, and of the roads in a GeoJSON file. */
void exporter_add_rivers(Text *json, const Region *region, const char *path);
void exporter_add_roads(Text *json, const Region *region, const char *path);

#endif
