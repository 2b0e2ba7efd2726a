#include "measure/report/page.h"

#include <string.h>

static const char STYLE[] =
    ":root{color-scheme:light dark;--page:#f5f3ee;--card:#fff;--ink:#22282e;--soft:#66707a;"
    "--rule:#e2dfd7;--blank:#e8edf1}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#15181c;--card:#1f242a;--ink:#e6e8ea;"
    "--soft:#9aa4ae;--rule:#343b43;--blank:#2a323b}}\n"
    "body{margin:0 auto;max-width:1280px;padding:28px;background:var(--page);color:var(--ink);"
    "font:15px/1.45 system-ui,sans-serif;font-variant-numeric:tabular-nums}\n"
    "h1{margin:0;font-size:32px;overflow-wrap:anywhere}h2{margin:36px 0 12px;font-size:21px}"
    "h3{margin:0 0 8px;font-size:15px}\n"
    "header p,figcaption,small,thead{color:var(--soft)}header p{margin:2px 0 18px}"
    "figcaption,small{font-size:13px;font-weight:400}\n"
    ".cards,.headlines{display:grid;gap:14px;"
    "grid-template-columns:repeat(auto-fill,minmax(min(340px,100%),1fr))}\n"
    ".headlines{margin-top:14px;grid-template-columns:repeat(auto-fit,minmax(140px,1fr))}"
    ".headlines b{display:block;font-size:25px}\n"
    ".flow{columns:340px;gap:14px}.flow figure{margin-bottom:14px;break-inside:avoid}\n"
    "figure,pre{margin:0;padding:14px;background:var(--card);border:1px solid var(--rule);"
    "border-radius:8px;overflow-x:auto}\n"
    "pre{font-size:12px;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    "img{display:block;width:100%;max-height:880px;object-fit:contain;border-radius:4px;"
    "background:var(--blank)}\n"
    ".warning{margin:0 0 14px;padding:10px 14px;border-left:4px solid #d1495b;"
    "background:#d1495b22}\n"
    "table{width:100%;border-collapse:collapse}th{font-weight:400}"
    "td,th{padding:4px 8px;text-align:right}\n"
    "td:first-child,th:first-child{text-align:left}tbody tr{border-top:1px solid var(--rule)}\n"
    "i{display:inline-block;width:11px;height:11px;margin-right:5px;border-radius:3px;"
    "box-shadow:0 0 0 1px #8888}\n"
    ".key{display:flex;flex-wrap:wrap;gap:2px 12px;margin-top:8px}"
    ".ends{display:flex;justify-content:space-between}\n"
    ".ramp{height:10px;margin:10px 0 3px;border-radius:3px;box-shadow:0 0 0 1px var(--rule)}\n"
    "svg text{font-size:13px;fill:var(--soft)}.rule{stroke:var(--rule)}"
    ".area{fill-opacity:.3;stroke-width:1.5;stroke-linejoin:round}\n"
    ".fit{fill:none;stroke-width:1.5;stroke-dasharray:6 4}circle{stroke:var(--ink);"
    "stroke-width:.6}\n";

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
                   "<meta name='viewport' content='width=device-width,initial-scale=1'/>\n");
    add_element(html, "<title>", title, "</title>\n");
    text_add(html, "<style>\n%s</style></head><body>\n", STYLE);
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
    add_element(html, "<h2>How it was made</h2>\n<pre>", history, "</pre>\n</body></html>\n");
}

void page_add_warnings(Text *html, const Results *results) {
    Text copy = {0};
    text_add(&copy, "%s", text_string(&results->warnings));
    html->refused_bytes += copy.refused_bytes;
    for (char *rest = copy.items; rest && *rest;)
        add_element(html, "<p class='warning'>", next_field(&rest, '\n'), "</p>\n");
    list_free(&copy);
}

void page_add_headlines(Text *html, const Results *results, const Name *names, int count) {
    text_add(html, "<div class='headlines'>\n");
    for (const Name *name = names; name < names + count; name++) {
        text_add(html, "<figure><b>");
        add_value(html, results_find(results, name->key)->value, name->key, "</b>");
        text_add(html, "<small>%s</small></figure>\n", name->label);
    }
    text_add(html, "</div>\n");
}

void page_add_figures(Text *html, const Results *results) {
    text_add(html, "<div class='flow'>\n");
    for (int64_t i = 0; i < results->figures.count; i++) {
        const Figure *figure = results_figure(results, i);
        if (i == 0 || figure->section != figure[-1].section)
            add_element(html, "<figure><h3>", figure->section, "</h3><table><tbody>\n");
        add_element(html, "<tr><td>", figure->name.label, "</td><td>");
        add_value(html, figure->value, figure->name.key, "</td></tr>\n");
        if (i + 1 == results->figures.count || figure->section != figure[1].section)
            text_add(html, "</tbody></table></figure>\n");
    }
    text_add(html, "</div>\n");
}

void page_add_table(Text *html, const Table *table, const Layer *classes) {
    if (!table_rows(table))
        return;
    add_element(html, "<h2>", table->name.label, "</h2>\n<figure><table><thead><tr>");
    for (int i = 0; i < table->column_count; i++)
        add_element(html, "<th>", table->columns[i].label, "</th>");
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
    text_add(html, "</tbody></table></figure>\n");
}
