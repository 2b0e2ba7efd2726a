#include "cli/dag.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "cli/json.h"
#include "cli/state.h"
#include "cli/system.h"
#include "cli/tool.h"

enum { MAX_GOAL_DEPTH = 8 };

bool has_word(const List *words, const char *word) {
    for (int64_t i = 0; i < words->count; i++)
        if (strcmp(word_at(words, i), word) == 0)
            return true;
    return false;
}

static void add_words(List *to, const List *words) {
    for (int64_t i = 0; i < words->count; i++)
        LIST_PUSH(to, const char *, word_at(words, i));
}

/* `start` has spaces between its words. */
static const char *const *command_line(const char *start, const Request *request) {
    List *line = tool_array(1, sizeof *line);
    for (char *rest = tool_format("%s --no-print-directory -f state/world.mk", start); *rest;)
        LIST_PUSH(line, const char *, next_field(&rest, ' '));
    add_words(line, &request->flags);
    add_words(line, &request->variables);
    add_words(line, &request->goals);
    LIST_PUSH(line, const char *, NULL);
    check(list_status(line));
    return line->items;
}

static volatile sig_atomic_t child, caught;

static void pass_on(int number) {
    caught = number;
    if (child > 0)
        kill(child, number);
}

int dag_run(const Request *request, void (*tidy)(void)) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    const char *const *argv = command_line("make", request);
    const pid_t forked = fork();
    if (forked == 0) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
        execvp(argv[0], (char *const *)argv);
    }
    if (forked <= 0)
        die("cannot run make: %s; is GNU Make installed?", strerror(errno));
    child = forked;
    void (*before[COUNT_OF(endings)])(int);
    for (int i = 0; i < COUNT_OF(endings); i++)
        if ((before[i] = signal(endings[i], pass_on)) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    int status = 0;
    while (waitpid(forked, &status, 0) < 0)
        if (errno != EINTR)
            die("cannot wait for make: %s", strerror(errno));
    child = 0;
    for (int i = 0; i < COUNT_OF(endings); i++)
        signal(endings[i], before[i]);
    if (tidy)
        tidy();
    if (caught)
        raise(caught);
    if (!WIFEXITED(status))
        die("make was ended: %s", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

static const char *ask(const char *flags, const Request *request) {
    const Request plain = {.variables = request->variables, .goals = request->goals};
    const char *start = tool_format("env LC_ALL=C MAKEFLAGS= make -n %s", flags);
    Text *said = tool_array(1, sizeof *said);
    const int status = run_filter(command_line(start, &plain), "", said);
    const char *text = text_string(said), *error = strstr(text, "*** ");
    if (status != 0) {
        error = error ? error + strlen("*** ") : text;
        die("make: %.*s", (int)strcspn(error, "\n"), error);
    }
    return text;
}

const char *dag_rehearse(const Request *request) {
    return ask("--trace", request);
}

typedef struct {
    const char *name, *needs;
    bool is_phony;
} Target;

/* In Make's data base a target is a line "NAME: PREREQUISITES", and comments on it follow. */
static List list_targets(void) {
    Request *request = tool_array(1, sizeof *request);
    LIST_PUSH(&request->goals, const char *, "always");
    const char *files = strstr(ask("-p", request), "\n# Files\n");
    if (!files)
        die("make -p lists no files; graben needs GNU Make 4.2 or later");
    List *targets = tool_array(1, sizeof *targets);
    for (char *rest = tool_format("%s", files); *rest;) {
        char *line = next_field(&rest, '\n');
        if (targets->count && starts_with(line, "#  Phony target"))
            ((Target *)targets->items)[targets->count - 1].is_phony = true;
        else if (!strchr("#\t", *line) && line[strcspn(line, ": ")] == ':' && !strchr(line, '=')) {
            const char *name = next_field(&line, ':');
            LIST_PUSH(targets, Target, (Target){name, line, false});
        }
    }
    check(list_status(targets));
    return *targets;
}

static void add_files_of(const List *targets, const char *goal, const char *name, int depth,
                         Text *answer) {
    const Target *target = targets->items, *end = target + targets->count;
    while (target < end && strcmp(target->name, name) != 0)
        target++;
    if (target < end && !target->is_phony)
        text_add(answer, "file %s=%s\n", goal, name);
    else if (target < end && depth < MAX_GOAL_DEPTH)
        for (char *rest = tool_format("%s", target->needs); *rest;)
            add_files_of(targets, goal, next_field(&rest, ' '), depth + 1, answer);
}

static const char *describe_targets(void) {
    const List targets = list_targets();
    List *tops = tool_array(1, sizeof *tops);
    Text *answer = tool_array(1, sizeof *answer);
    for (int64_t i = 0; i < targets.count; i++) {
        const Target *target = (const Target *)targets.items + i;
        const char *top = tool_format("%.*s", (int)strcspn(target->name, "/"), target->name);
        if (target->is_phony) {
            text_add(answer, "goal %s\n", target->name);
            add_files_of(&targets, target->name, target->name, 0, answer);
        } else if (*top && *top != '.' && !has_word(tops, top)) {
            LIST_PUSH(tops, const char *, top);
            text_add(answer, "top %s\n", top);
        }
    }
    check(list_status(answer));
    return text_string(answer);
}

static void split_lines(const char *lines, List *words) {
    for (char *rest = tool_format("%s", lines); *rest;)
        LIST_PUSH(words, const char *, next_field(&rest, '\n'));
    check(list_status(words));
}

const Products *dag_products(const char *rules) {
    const char *answer = state_recall(".", "products", rules);
    if (!answer)
        state_remember("products", rules, answer = describe_targets());
    Products *products = tool_array(1, sizeof *products);
    split_lines(json_lines(answer, "top"), &products->tops);
    split_lines(json_lines(answer, "goal"), &products->goals);
    return products;
}
