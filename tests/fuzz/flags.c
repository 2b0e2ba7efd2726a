/* Files of flags, through a tool that has an option of each kind. */
#include <setjmp.h>
#include <stdarg.h>

#include "cli/system.h"
#include "cli/tool.h"
#include "fuzz/fuzz.h"

#ifdef GRABEN_SANITIZE
#include <sanitizer/lsan_interface.h>
#else
#define __lsan_disable()
#define __lsan_enable()
#endif

static bool wrap;
static int64_t seed;
static double cell_m = 1, window[4];
static int format;
static const char *layer;
static List soluble;

static const Option options[] = {
    {"wrap", OPTION_FLAG(&wrap), ""},
    {"seed", OPTION_SEED(&seed), ""},
    {"cell-m", OPTION_REAL(&cell_m, 0.5, 100), ""},
    {"window-m", OPTION_REALS(window, "W,S,W,H", -1e9, 1e9), ""},
    {"format", OPTION_CHOICE(&format, "f32|png|asc"), ""},
    {"layer", OPTION_TEXT(&layer, "NAME"), ""},
    {"soluble", OPTION_TEXTS(&soluble, "NAME"), ""},
    {0},
};

static const Tool tool = {"fuzz", "", "[WORD...]", TOOL_PASS, options};

static jmp_buf refused;
static Status refusal;

/* The linker sends every call of die here. */
_Noreturn void __wrap_die(const char *text, ...) {
    va_list arguments;
    va_start(arguments, text);
    vsnprintf(refusal.cause, sizeof refusal.cause, text, arguments);
    va_end(arguments);
    longjmp(refused, 1);
}

static Status parse(const Text *file) {
    if (setjmp(refused))
        return status_as_failure(refusal);
    char *text = (char *)as_utf8(file);
    if (!text)
        return FAIL("not text");
    /* An @ could name any file on the machine. */
    for (char *at = text; (at = strchr(at, '@'));)
        *at = '_';
    tool_parse_text(text, "flags");
    return OK;
}

/* What a grid's history records must be flags that give the same history. */
static void parse_provenance(void) {
    Text once = {0}, twice = {0};
    options_add_provenance(&once, options);
    soluble.count = 0;
    const bool is_plain = !strstr(text_string(&once), " --layer --") &&
                          !strstr(text_string(&once), " --soluble --") &&
                          !strstr(text_string(&once), "'--");
    if (is_plain) {
        REQUIRE(!parse(&once).failed);
        options_add_provenance(&twice, options);
        REQUIRE(strcmp(text_string(&once), text_string(&twice)) == 0);
    }
    list_free(&once);
    list_free(&twice);
}

Status fuzz_flags(char *text, size_t size) {
    static Command *command;
    if (!command)
        command = tool_start(1, (char *[]){"fuzz", NULL}, &tool);
    wrap = false;
    seed = format = 0;
    cell_m = 1;
    memset(window, 0, sizeof window);
    layer = NULL;
    __lsan_disable(); /* a tool that dies frees nothing */
    const Status status = parse(&(Text){.items = text, .count = size});
    __lsan_enable();
    if (!status.failed) {
        REQUIRE(seed >= 0 && cell_m >= 0.5 && cell_m <= 100 && format >= 0 && format < 3);
        parse_provenance();
    }
    soluble.count = command->operands.count = command->inputs.count = command->takes.count = 0;
    pool_free(&command->pool);
    return status;
}
