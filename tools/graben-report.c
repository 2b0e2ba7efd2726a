/* report: one self-contained page that says whether a world is good, and shows why. */
#include "cli/inputs/measure.h"
#include "cli/inputs/waters.h"
#include "cli/jq.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/system.h"
#include "measure/report/news.h"
#include "measure/report/page.h"
#include "measure/report/sheet.h"
#include "mosaic/receipt.h"

enum { MAX_OVERLAY_BYTES = 1 << 28 };

static const char *title = "Terrain report", *rivers, *overlay;
static bool marks_only;

static const Option options[] = {
    {"title", OPTION_TEXT(&title, "TEXT"), "the page's heading"},
    {"rivers", OPTION_PATH(&rivers, "TABLE"), "the rivers and lakes to draw, from graben rivers"},
    {"overlay", OPTION_PATH(&overlay, "JSON"), "the towns and roads to draw, from graben mark"},
    {"marks-only", OPTION_FLAG(&marks_only),
     "write only the overlay's part of the page, which graben make puts into it"},
    {0},
};

static Tool tool = {"report", "a page that says whether a world is good", NULL,
                    TOOL_READS | TOOL_WRITES, options};

/* The terminal's labels are too curt for a page. */
static const char *const CLASS_HEADS[] = {"class",
                                          "cells",
                                          "share of the land",
                                          "mean height (m)",
                                          "highest (m)",
                                          "typical slope (degrees)",
                                          "steepest tenth is over (degrees)",
                                          "valley to ridge (m)",
                                          "river slope goes as basin to the power",
                                          "km of channel in a square km"};

static Vec2 next_point(char **words) {
    const double east_m = need_real(words, '\t', overlay);
    return (Vec2){east_m, need_real(words, '\t', overlay)};
}

static const char *draw_marks(const Frame *frame) {
    check(receipt_check(overlay));
    const char *json = read_text_file(overlay, MAX_OVERLAY_BYTES);
    MapMarks *marks = tool_array(1, sizeof *marks);
    for (char *rest = jq_lines((Jq){.program = "sheet.jq"}, json, overlay); *rest;) {
        char *words = next_field(&rest, '\n');
        if (strcmp(next_field(&words, '\t'), "place") == 0) {
            const Vec2 at = next_point(&words);
            LIST_PUSH(&marks->places, NamedPlace, (NamedPlace){at, words});
            continue;
        }
        List road = {0};
        while (*words)
            LIST_PUSH(&road, Vec2, next_point(&words));
        LIST_PUSH(&marks->roads, List, road);
    }
    Text *html = tool_array(1, sizeof *html);
    check(sheet_add_marks(html, frame, marks));
    return text_string(html);
}

static const char *draw_map(const PageMaps *atlas) {
    const Frame *frame = &atlas->grid->frame;
    Text *html = tool_array(1, sizeof *html);
    check(page_add_relief(html, atlas));
    if (rivers) {
        check(receipt_check(rivers));
        const Waters waters = waters_load(rivers, extent_of_frame(frame));
        sheet_add_waters(html, frame, &waters);
    }
    sheet_add_scale(html, frame);
    return text_string(html);
}

static void add_detail(Text *html, const Measured *measured, const PageMaps *atlas) {
    const Results *results = &measured->findings.results;
    const Layer *classes = measured->terrain.classes;
    text_add(html, "<h2>The detail</h2>\n");
    page_add_table(html, results_find_table(results, "classes"), CLASS_HEADS, classes);
    text_add(html, "<details><summary>Plots</summary>\n<div class='cards'>\n");
    check(findings_add_plots(html, &measured->findings, classes, atlas->grid->frame.cell_m));
    text_add(html, "</div></details>\n<details><summary>A map of each layer</summary>\n"
                   "<div class='cards'>\n");
    check(page_add_maps(html, atlas));
    text_add(html, "</div></details>\n");
    page_add_figures(html, results);
}

static void add_page(Text *html, Pass *pass) {
    const Measured *measured = measure_pass(pass, pass->frame->cell_m, true);
    const PageMaps atlas = {&pass->in, measured->terrain.land};
    Text *page = tool_array(1, sizeof *page);
    page_open(page, title, pass->frame);
    page_add_overview(page, pass->frame, draw_map(&atlas), &measured->remarks);
    judge_add_comparison(page, &measured->evidence, &measured->findings);
    add_detail(page, measured, &atlas);
    page_close(page, text_string(&pass->in.history));
    const PageNews news = {&measured->findings.results,
                           .marks = overlay ? draw_marks(pass->frame) : ""};
    page_renew(html, text_string(page), &news);
}

int main(int argc, char **argv) {
    tool.options = measure_options_and(options);
    const Command *command = tool_start(argc, argv, &tool);
    if (!is_printable_line(title))
        die("--title must be one line of UTF-8 text");
    if (marks_only && !overlay)
        die("--marks-only needs --overlay");
    refuse_replacing_inputs(command);
    for (int i = 0; i < 2; i++)
        if (i ? overlay : rivers)
            output_refuse_input(command->out, i ? overlay : rivers);
    Pass *pass = pass_read(command);
    Text *html = tool_array(1, sizeof *html);
    if (marks_only)
        text_add(html, "%s", draw_marks(pass->frame));
    else
        add_page(html, pass);
    output_text(command->out, html);
    return 0;
}
