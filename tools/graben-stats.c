/* stats: the heights, slopes, relief and rivers of a bake or a DEM, or of two side by side. */
#include "cli/inputs/measure.h"
#include "cli/output.h"
#include "cli/system.h"

static bool json;
static const char *csv_folder, *against;

static const Option options[] = {
    {"json", OPTION_FLAG(&json), "write JSON, with the histograms"},
    {"csv", OPTION_PATH(&csv_folder, "DIR"), "also write each table as DIR/NAME.csv"},
    {"against", OPTION_PATH(&against, "GRID"), "measure this grid too, and compare the two"},
    {0},
};

static Tool tool = {"stats", "measure a bake or a DEM", "[GRID [OTHER]]",
                    TOOL_READS | TOOL_WRITES | TOOL_OWN_GRIDS, options};

/* The first grid is all that --in and --take name, or else the first operand. */
static void settle_operands(Command *command) {
    int64_t next = 0;
    if (!command->inputs.count && !command->takes.count && command->operands.count)
        LIST_PUSH(&command->inputs, const char *, word_at(&command->operands, next++));
    if (!against && next < command->operands.count)
        against = word_at(&command->operands, next++);
    if (next < command->operands.count)
        die("compares at most two grids, so %s is one too many; name grids that hold layers of the "
            "same ground with --in",
            word_at(&command->operands, next));
    refuse_replacing_inputs(command);
}

static void write_csv(const Results *results, const char *prefix) {
    for (int i = -1; i < results->table_count; i++) {
        Text *text = tool_array(1, sizeof *text);
        if (i < 0)
            results_add_figures_csv(text, results);
        else
            table_add_csv(text, &results->tables[i]);
        output_text(tool_format("%s/%s%s.csv", csv_folder, prefix,
                                i < 0 ? "figures" : results->tables[i].name.key),
                    text);
    }
}

int main(int argc, char **argv) {
    tool.options = measure_options_and(options);
    Command *command = tool_start(argc, argv, &tool);
    settle_operands(command);
    Pass *pass = pass_read(command), *other = against ? pass_read_other(command, against) : NULL;
    /* Two grids are measured with the same lengths, which must suit the coarser. */
    const double cell_m = fmax(pass->frame->cell_m, other ? other->frame->cell_m : 0);
    Findings *ours = &measure_pass(pass, cell_m, true)->findings;
    const Findings *theirs = other ? &measure_pass(other, cell_m, false)->findings : NULL;
    if (theirs)
        findings_compare(ours, theirs);
    if (csv_folder) {
        make_folders(csv_folder);
        write_csv(&ours->results, "");
    }
    if (csv_folder && theirs)
        write_csv(&theirs->results, "against_");
    output_results(command, &ours->results, theirs ? &theirs->results : NULL, json);
    echo_warnings(command, &ours->results, json);
    if (other && other->frame->cell_m != pass->frame->cell_m)
        note("the cells differ in size, and larger cells make gentler slopes; graben resample "
             "evens them");
    return 0;
}
