#include "measure/report/verdict.h"

#include <string.h>

static const struct {
    int fault;
    const char *clause;
} CLAUSES[] = {{FAULT_NO_LAND, "it has no land"},
               {FAULT_HOLES, "some of its land has no height"},
               {FAULT_HOT, "its legend is too hot"},
               {FAULT_STUCK, "ground is stuck at the slope limit"},
               {FAULT_WALLS, "it has walls"}};

static void append(Verdict *verdict, const char *first, const char *second) {
    const size_t length = strlen(verdict->text);
    snprintf(verdict->text + length, sizeof verdict->text - length, "%s%s", first, second);
}

static Verdict unsound(int faults) {
    Verdict verdict = {"unsound", "This world is not sound: "};
    for (int i = 0; i < COUNT_OF(CLAUSES); i++) {
        if (!(faults & CLAUSES[i].fault))
            continue;
        faults &= ~CLAUSES[i].fault;
        const bool has_one_more = faults && !(faults & (faults - 1));
        append(&verdict, CLAUSES[i].clause, has_one_more ? ", and " : faults ? ", " : ".");
    }
    return verdict;
}

Verdict verdict_of(const Results *results) {
    if (results->faults)
        return unsound(results->faults);
    long long problems = 0;
    for (const char *at = text_string(&results->warnings); *at; at++)
        problems += *at == '\n';
    if (!problems)
        return (Verdict){"sound", "This world is sound: no faults or problems were found."};
    Verdict verdict = {"flawed", ""};
    snprintf(verdict.text, sizeof verdict.text, "This world is sound, but %lld %s a look.",
             problems, problems == 1 ? "problem needs" : "problems need");
    return verdict;
}

int verdict_faults(const char *text) {
    int faults = 0;
    for (int i = 0; i < COUNT_OF(CLAUSES); i++) {
        const char *found = strstr(text, CLAUSES[i].clause);
        if (found && found < text + strcspn(text, "\n"))
            faults |= CLAUSES[i].fault;
    }
    return faults;
}
