#include "make/reports.h"

#include <string.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/output.h"
#include "cli/receipts/ledger.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "make/request.h"
#include "measure/report/news.h"
#include "measure/report/verdict.h"

#define STATS "stats.json"
#define PAGE "report.html"
#define MARKS "grids/marks.html"
#define WEB_MAP "web/index.html"

enum { MAX_BYTES = 1 << 28 };

static bool is_made(const char *name) {
    return ledger_owns(name) && receipt_is_finished(ledger_receipt(name));
}

/* "" unless the file is as a build left it. */
static const char *read_made(const char *name) {
    return is_made(name) ? text_string(read_file(name, MAX_BYTES)) : "";
}

/* With GROUND_ONLY, the page does not wait for what is put into it here. */
static bool is_current(const Request *request, const char *name) {
    Request asking = {0};
    for (int64_t i = 0; i < request->variables.count; i++)
        LIST_PUSH(&asking.variables, const char *, word_at(&request->variables, i));
    request_set(&asking, "GROUND_ONLY", "yes");
    const bool answer = dag_is_up_to_date(&asking, (List){.items = &name, .count = 1});
    list_free(&asking.variables);
    return answer;
}

/* Returns false if the file differs, and is stale. */
static bool rewrite(const Request *request, const char *name, const char *old, const Text *text) {
    if (strcmp(text_string(text), old) == 0)
        return true;
    if (!is_current(request, name))
        return false;
    const char *holds = strstr(ledger_receipt(name), "\nholds ");
    ledger_begin(name);
    output_text(name, text);
    ledger_finish(name, holds ? strchr(holds + 1, '\n') + 1 : "");
    return true;
}

static bool may_link(const char *targets, const char *target) {
    return !targets || strstr(tool_format("%s\n", targets), tool_format("+= %s\n", target));
}

/* Receipts say which pictures are graben's. */
static List find_views(void) {
    List *views = tool_array(1, sizeof *views);
    const List names = access("views", R_OK) == 0 ? list_folder("views", "", ".png") : (List){0};
    for (int64_t i = 0; i < names.count; i++) {
        const char *path = tool_format("views/%s", word_at(&names, i));
        const char *receipt = ledger_receipt(path);
        if (receipt && receipt_is_finished(receipt))
            LIST_PUSH(views, const char *, path);
    }
    return *views;
}

static void renew_page(const Request *request, const Results *results, const char *targets) {
    const char *old = read_made(PAGE);
    if (!*old)
        return;
    const bool has_web_map = is_made("state/web.exported") && access(WEB_MAP, R_OK) == 0;
    const PageNews news = {results, read_made(MARKS),
                           may_link(targets, "views") ? find_views() : (List){0},
                           has_web_map && may_link(targets, "web") ? WEB_MAP : NULL};
    Text *html = tool_array(1, sizeof *html);
    page_renew(html, old, &news);
    rewrite(request, PAGE, old, html);
}

/* graben stats writes the verdict and the problems last, knowing only of its own. */
void reports_renew(const Request *request, const Results *standing, const char *targets) {
    const char *old = read_made(STATS), *verdict = strstr(old, "\n  \"" RESULTS_VERDICT "\": {");
    if (!verdict)
        return;
    Results results = *standing;
    results.is_judged = true;
    results.faults = verdict_faults(verdict + 1);
    Text *text = tool_array(1, sizeof *text);
    text_add_bytes(text, old, (size_t)(verdict - old));
    Json json = {.text = text};
    results_add_problems(&json, &results, 2);
    json_finish(&json);
    if (rewrite(request, STATS, old, text))
        renew_page(request, &results, targets);
}
