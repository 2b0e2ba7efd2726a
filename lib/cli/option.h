/* The option table. One row gives a flag's parsing, range check, help, manual entry, key
 * in planet.json and provenance. A table ends with {0}, and a variable's first value is its flag's
 * default. */
#ifndef GRABEN_CLI_OPTION_H
#define GRABEN_CLI_OPTION_H

#include "base/json_write.h"
#include "base/text.h"

typedef enum {
    TAKES_NOTHING, /* bool */
    TAKES_INTEGER, /* int64_t; below its range means unset */
    TAKES_REALS,   /* double[count], given with commas; NaN means unset */
    TAKES_CHOICE,  /* int: an index into the words of `shape`, which | separates; -1 is unset */
    TAKES_TEXT,    /* const char *; NULL means unset */
    TAKES_TEXTS,   /* List of const char *: the flag may be repeated */
} OptionKind;

/* The keys of a value such as "KEY=NUMBER,... NAME". A table of these ends with {0}. The key
 * "color" takes hex, and gives 0xRRGGBB. */
typedef struct {
    const char *name;
    double low, high;
} SpecKey;

typedef struct {
    OptionKind kind;
    void *variable;
    const char *shape; /* how help writes the value */
    double low, high;
    int count;
    bool unrecorded;     /* a path or the like, which provenance leaves out */
    const SpecKey *keys; /* those that the value, or the file that it names, may have; or NULL */
} OptionValue;

typedef struct {
    const char *name;
    OptionValue value;
    const char *help;
} Option;

// clang-format off
#define OPTION_FLAG(variable) {TAKES_NOTHING, variable, "", 0, 0, 0, false, NULL}
#define OPTION_INTEGER(variable, low, high) {TAKES_INTEGER, variable, "N", low, high, 1, false, NULL}
#define OPTION_REAL(variable, low, high) {TAKES_REALS, variable, "X", low, high, 1, false, NULL}
#define OPTION_REALS(array, shape, low, high) \
    {TAKES_REALS, array, shape, low, high, COUNT_OF(array), false, NULL}
#define OPTION_CHOICE(variable, words) {TAKES_CHOICE, variable, words, 0, 0, 1, false, NULL}
#define OPTION_TEXT(variable, shape) {TAKES_TEXT, variable, shape, 0, 0, 1, false, NULL}
#define OPTION_TEXTS(list, shape) {TAKES_TEXTS, list, shape, 0, 0, 1, false, NULL}
#define OPTION_SPECS(list, keys) {TAKES_TEXTS, list, "SPEC", 0, 0, 1, false, keys}
#define OPTION_PATH(variable, shape) {TAKES_TEXT, variable, shape, 0, 0, 1, true, NULL}
#define OPTION_PATHS(list, shape) {TAKES_TEXTS, list, shape, 0, 0, 1, true, NULL}
#define OPTION_KEYED_PATH(variable, keys) {TAKES_TEXT, variable, "FILE", 0, 0, 1, true, keys}
#define OPTION_SEED(variable) OPTION_INTEGER(variable, 0, 9007199254740991.0)
// clang-format on

static inline const char *word_at(const List *words, int64_t index) {
    return ((const char *const *)words->items)[index];
}

/* Whether a List of const char * holds the word; and the order of such a list. */
bool has_word(const List *words, const char *word);
bool has_sorted_word(const List *words, const char *word);
int compare_words(const void *a, const void *b);

/* Sets the variable from `text`, which must outlive it. */
Status option_set(const Option *option, const char *text);

/* Adds " --name value" for each option that is set and recorded. */
void options_add_provenance(Text *text, const Option *options);

/* Prints a table's entries for --help, or in mdoc for the manual. */
void options_print(const Option *options, bool mdoc);

/* Prints "FLAG <tab> VALUE <tab> HELP" for each, which shells complete from. VALUE is none, path,
 * other, or "one-of:" and the choices with spaces between. */
void options_print_words(const Option *options);

/* Adds a member for each option, with its type and range as pipelines/schema.jq has them. */
void options_add_schemas(Json *json, const Option *options);

#endif
