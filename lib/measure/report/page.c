#include "measure/report/page.h"

#include <string.h>

#include "measure/report/style.h"

static void add_element(Text *html, const char *before, const char *words, const char *after) {
    text_add(html, "%s", before);
    text_add_xml(html, words);
    text_add(html, "%s", after);
}

static void add_value(Text *html, Value value, const char *key, const char *after) {
    Digits digits;
    add_element(html, "", value_shown(value, key, &digits), after);
}

void page_open(Text *html, const char *title, const Frame *frame) {
    text_add(html, "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'/>\n"
                   "<meta name='viewport' content='width=device-width,initial-scale=1'/>\n"
                   "<link rel='icon' href='data:,'/>\n");
    add_element(html, "<title>", title, "</title>\n");
    page_add_style(html);
    text_add(html, "</head><body>\n");
    add_element(html, "<header><h1>", title, "</h1><p>");
    add_value(html, REAL((double)frame->width * frame->cell_m / 1000), "", " &#215; ");
    add_value(html, REAL((double)frame->height * frame->cell_m / 1000), "", " km, in ");
    add_value(html, COUNT(frame->width), "", " &#215; ");
    add_value(html, COUNT(frame->height), "", " cells of ");
    add_value(html, REAL(frame->cell_m), "", " m.");
    text_add(
        html, "%s</p></header>\n",
        frame->sphere
            ? " It is a map of a sphere: those sizes hold on the equator, and the figures are true."
        : frame_wraps(frame) ? " The east edge meets the west."
                             : "");
}

void page_close(Text *html, const char *history) {
    add_element(html, "<details><summary>How it was made</summary>\n<pre>", history,
                "</pre></details>\n</body></html>\n");
}

void page_add_figures(Text *html, const Results *results) {
    text_add(html, "<details><summary>All the figures</summary>\n<div class='flow'>\n");
    for (int64_t i = 0; i < results->figures.count; i++) {
        const Figure *figure = results_figure(results, i);
        if (i == 0 || figure->section != figure[-1].section)
            add_element(html, "<figure><h3>", figure->section, "</h3><table><tbody>\n");
        add_element(html, "<tr><td>", figure->name.label, "</td><td>");
        add_value(html, figure->value, figure->name.key, "</td></tr>\n");
        if (i + 1 == results->figures.count || figure->section != figure[1].section)
            text_add(html, "</tbody></table></figure>\n");
    }
    text_add(html, "</div></details>\n");
}

void page_add_table(Text *html, const Table *table, const char *const *heads,
                    const Layer *classes) {
    if (!table_rows(table))
        return;
    add_element(html, "<details><summary>", table->name.label,
                "</summary>\n<figure><table><thead><tr>");
    for (int i = 0; i < table->column_count; i++)
        add_element(html, "<th>", heads[i], "</th>");
    text_add(html, "</tr></thead><tbody>\n");
    for (int64_t row = 0; row < table_rows(table); row++) {
        const Value *values = table_row(table, row);
        text_add(html, "<tr><td>");
        for (int i = 0; classes && values[0].words && i < classes->label_count; i++)
            if (strcmp(classes->labels[i].name, values[0].words) == 0)
                text_add(html, "<i style='background:#%06x'></i>", classes->labels[i].rgb);
        for (int i = 0; i < table->column_count; i++)
            add_value(html, values[i], table->columns[i].key,
                      i + 1 < table->column_count ? "</td><td>" : "</td></tr>\n");
    }
    text_add(html, "</tbody></table></figure></details>\n");
}
