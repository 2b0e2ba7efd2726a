/* job: runs one recipe of a build, and keeps the receipts of the files that it makes. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/file.h"
#include "cli/child.h"
#include "cli/folder.h"
#include "cli/glossary.h"
#include "cli/json.h"
#include "cli/pass.h"
#include "cli/receipts/ledger.h"
#include "cli/receipts/witness.h"
#include "cli/system.h"

enum { MAX_WITNESS_BYTES = 1 << 24 };

static List targets, witnesses, sources;
static const char *history, *outdated, *listing;
static bool captures, is_steady, is_advisory;

static const Option options[] = {
    {"makes", OPTION_PATHS(&targets, "FILE"),
     "a file that the command writes; the first is the job's own, and others may follow"},
    {"capture", OPTION_FLAG(&captures), "that first file is what the command prints"},
    {"steady", OPTION_FLAG(&is_steady),
     "as --capture, but the file keeps its date if it is the same"},
    {"advisory", OPTION_FLAG(&is_advisory), "the command's refusal is only a warning"},
    {"witness", OPTION_PATHS(&witnesses, "FILE"),
     "the witness of a layer of the world that it reads"},
    {"from", OPTION_PATHS(&sources, "FILE"), "a product that what it makes must go with"},
    {"outdates", OPTION_PATH(&outdated, "FILE"),
     "a product that is unfinished once this job starts"},
    {"lists", OPTION_PATH(&listing, "FILE"),
     "then write here the witnesses of that first file, which is a grid"},
    {"history", OPTION_PATH(&history, "GRIDS"), "the value of GRABEN_HISTORY for the command"},
    {0},
};

static const Tool tool = {"job", "run one recipe of a build, and record what it makes",
                          "-- COMMAND...", 0, options};

static const char *describe_ground(void) {
    Text *lines = tool_array(1, sizeof *lines);
    for (int64_t i = 0; i < witnesses.count; i++) {
        const char *witness = read_text_file(word_at(&witnesses, i), MAX_WITNESS_BYTES);
        if (strchr(witness, '='))
            text_add(lines, "layer %.*s %08x\n", (int)strcspn(witness, "="), witness,
                     checksum_of(witness, (int64_t)strlen(witness)));
    }
    for (int64_t i = 0; i < sources.count; i++) {
        const Digits holds = fingerprint_of(word_at(&sources, i));
        if (!holds.text[0])
            die("%s: it is damaged or missing, or there is no memory to read it",
                word_at(&sources, i));
        text_add(lines, "from %s %s\n", word_at(&sources, i), holds.text);
    }
    return text_string(lines);
}

static void set_environment(const char *target) {
    if (setenv(LEDGER_JOB, target, 1) != 0 || setenv(GLOSSARY_VARIABLE, GLOSSARY_FILE, 1) != 0 ||
        setenv(PROBLEMS_VARIABLE, receipt_path(".", target).text, 1) != 0 ||
        (history && setenv(PASS_HISTORY, history, 1) != 0))
        die("cannot set the environment: %s", strerror(errno));
}

typedef struct {
    const char *receipt, *stamp;
} Before;

/* If the failed command left its files alone, they are still what their earlier receipts say. */
static void undo(const Before *before) {
    bool is_untouched = true;
    for (int64_t i = 0; i < targets.count; i++) {
        const char *stamp = file_stamp(word_at(&targets, i));
        is_untouched &= !stamp || (before[i].stamp && strcmp(stamp, before[i].stamp) == 0);
    }
    for (int64_t i = 0; i < targets.count; i++) {
        const char *name = word_at(&targets, i);
        file_remove_temporaries(name);
        if (is_untouched || !file_stamp(name))
            ledger_restore(name, file_stamp(name) ? before[i].receipt : NULL);
    }
}

/* The text of graben info --witness --with-history, for three processes less. */
static void list_witnesses(const char *target) {
    Text *text = tool_array(1, sizeof *text);
    witnesses_add(text, load_grid_unverified(target), &(List){0}, true);
    check(list_status(text));
    ledger_begin(listing);
    check_in(tool_format("cannot write %s", listing),
             file_replace(listing, text->items, text->count, 0));
    ledger_finish(listing, "");
}

int main(int argc, char **argv) {
    Command *command = tool_start(argc, argv, &tool);
    tool_require("makes");
    if (!command->operands.count)
        die("name the command to run, after --");
    if (!ledger_exists())
        die("this is not an output folder; graben make runs this tool in one");
    LIST_PUSH(&command->operands, const char *, NULL);
    const char *target = word_at(&targets, 0), *ground = describe_ground();
    Before *before = tool_array(targets.count, sizeof *before);
    if (outdated)
        ledger_begin(outdated);
    for (int64_t i = 0; i < targets.count; i++) {
        before[i] =
            (Before){ledger_receipt(word_at(&targets, i)), file_stamp(word_at(&targets, i))};
        ledger_begin(word_at(&targets, i));
    }

    Text *printed = captures || is_steady ? tool_array(1, sizeof *printed) : NULL;
    set_environment(target);
    const int status = child_run(command->operands.items, printed);
    unsetenv(PROBLEMS_VARIABLE);
    if (status != 0 && !(is_advisory && status == EXIT_TROUBLE)) {
        undo(before);
        child_heed_signal();
        return status;
    }
    if (printed && !(is_steady && before->receipt && receipt_is_finished(before->receipt) &&
                     file_holds(target, printed->items, printed->count))) {
        const Status written = file_replace(target, printed->items, printed->count, 0);
        if (written.failed)
            die("cannot write %s: %s", target, written.cause);
    }
    for (int64_t i = 1; i < targets.count; i++)
        ledger_finish(word_at(&targets, i), ground);
    const char *said = ledger_receipt(target);
    /* The passes of a pipe warn in no fixed order. */
    const char *problems = sorted_lines(json_lines(said ? said : "", "problem"), "problem ");
    ledger_finish(target, tool_format("%s%s", ground, problems));
    if (listing)
        list_witnesses(target);
    child_heed_signal();
    return 0;
}
