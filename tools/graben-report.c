/* report: one self-contained page with the map of each layer, the plots and the tables. */
#include "cli/inputs/measure.h"
#include "cli/output.h"
#include "measure/report/page.h"

static const char *title = "Terrain report";

static const Option options[] = {
    {"title", OPTION_TEXT(&title, "TEXT"), "the page's heading"},
    {0},
};

static Tool tool = {"report", "a page of maps, plots and tables", NULL, TOOL_READS | TOOL_WRITES,
                    options};

static const Name headlines[] = {
    {"land_km2", "km&#178; of land"},
    {"height_max_m", "m at the highest"},
    {"slope_median_deg", "degrees of median slope"},
    {"relief_median_m", "m of median relief"},
    {"slope_area_exponent", "slope-area exponent"},
    {"hack_exponent", "Hack's exponent"},
};

int main(int argc, char **argv) {
    tool.options = measure_options_and(options);
    const Command *command = tool_start(argc, argv, &tool);
    if (!is_printable_line(title))
        die("--title must be one line of UTF-8 text");
    refuse_replacing_inputs(command);
    Pass *pass = pass_read(command);
    const Findings *findings = measure_pass(pass, pass->frame->cell_m, true);
    const Results *results = &findings->results;
    const Layer *classes = pass_find_classes(pass);
    const PageMaps atlas = {&pass->in, pass_find_mask(pass, "land")};

    Text *html = tool_array(1, sizeof *html);
    page_open(html, title, pass->frame);
    page_add_warnings(html, results);
    check(page_add_relief(html, &atlas));
    page_add_headlines(html, results, headlines, COUNT_OF(headlines));
    page_add_table(html, results_find_table(results, "classes"), classes);
    text_add(html, "<h2>Plots</h2>\n<div class='cards'>\n");
    check(findings_add_plots(html, findings, classes, pass->frame->cell_m));
    text_add(html, "</div>\n<h2>Layers</h2>\n<div class='cards'>\n");
    check(page_add_maps(html, &atlas));
    text_add(html, "</div>\n<h2>Figures</h2>\n");
    page_add_figures(html, results);
    page_close(html, text_string(&pass->in.history));
    output_text(command->out, html);
    return 0;
}
