/* A file of rules for splat or scatter, bound to the ground that a pass has read. */
#ifndef GRABEN_CLI_INPUTS_RULEBOOK_H
#define GRABEN_CLI_INPUTS_RULEBOOK_H

#include "cli/pass.h"
#include "tile/materials/cover.h"

/* What need_real and its like call the lines of a rulebook. */
#define RULES "the rules"

typedef struct {
    const char *path;
    const char *flattened; /* for json_lines; fields are separated by tabs */
    Site site;
    CoverRule *rules;
    int rule_count;
} Rulebook;

/* The variables of the flags below. */
extern const char *rulebook_path;
extern bool rulebook_print;
extern SiteOptions rulebook_site;

// clang-format off
#define RULEBOOK_OPTIONS \
    {"rules", OPTION_PATH(&rulebook_path, "FILE"), "the rules, in JSON, in place of the usual ones"}, \
    {"print-rules", OPTION_FLAG(&rulebook_print), "write the usual rules, to start a file from"}, \
    {"seed", OPTION_SEED(&rulebook_site.seed), "seed of all that is random"}, \
    {"latitude-deg", OPTION_REALS(rulebook_site.latitude_deg, "SOUTH,NORTH", -90, 90), \
     "of the world's edges, which says which slopes are sunward"}, \
    {"reach", OPTION_INTEGER(&rulebook_site.reach, SITE_MAX_BLUR, 4096), \
     "how many samples away water_distance looks; tiles need as wide an apron"}
// clang-format on

/* Checks the tool's rules with TOOL.jq; the usual ones are TOOL.json. It exits on --print-rules. */
Rulebook *rulebook_read(const Command *command);

/* Looks up each layer and label that the rules name, and notes the rules in the pass's history. */
void rulebook_bind(Rulebook *book, Pass *pass);

#endif
