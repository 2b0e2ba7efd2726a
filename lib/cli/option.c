#include "cli/option.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *choice_word(const char *words, int index, int *length) {
    for (; index > 0 && words; index--) {
        words = strchr(words, '|');
        words = words ? words + 1 : NULL;
    }
    *length = words ? (int)strcspn(words, "|") : 0;
    return words;
}

static Status set_choice(const Option *option, const char *text) {
    const char *word;
    for (int index = 0, length; (word = choice_word(option->value.shape, index, &length)); index++)
        if (strncmp(word, text, (size_t)length) == 0 && !text[length]) {
            *(int *)option->value.variable = index;
            return OK;
        }
    return FAIL("--%s takes %s, not \"%.80s\"", option->name, option->value.shape, text);
}

static Status check_range(const Option *option, double number, const char *text) {
    if (number >= option->value.low && number <= option->value.high)
        return OK;
    return FAIL("--%s %.80s is out of range: it takes %s to %s", option->name, text,
                digits_of_double(option->value.low).text,
                digits_of_double(option->value.high).text);
}

static Status set_reals(const Option *option, const char *text) {
    const OptionValue *value = &option->value;
    double *numbers = value->variable;
    char copy[256], *rest = copy;
    bool valid = snprintf(copy, sizeof copy, "%s", text) < (int)sizeof copy;
    for (int i = 0; i < value->count && valid; i++) {
        rest += strspn(rest, " ");
        valid = parse_real(i < value->count - 1 ? next_field(&rest, ',') : rest, &numbers[i]);
        if (valid)
            TRY(check_range(option, numbers[i], text));
    }
    if (valid)
        return OK;
    return FAIL("--%s takes %s, not \"%.80s\"", option->name,
                value->count > 1 ? value->shape : "a number such as 0.5", text);
}

Status option_set(const Option *option, const char *text) {
    void *variable = option->value.variable;
    switch (option->value.kind) {
    case TAKES_NOTHING:
        *(bool *)variable = true;
        return OK;
    case TAKES_INTEGER:
        if (!parse_integer(text, variable))
            return FAIL("--%s takes a whole number, not \"%.80s\"", option->name, text);
        return check_range(option, (double)*(int64_t *)variable, text);
    case TAKES_REALS:
        return set_reals(option, text);
    case TAKES_CHOICE:
        return set_choice(option, text);
    case TAKES_TEXT:
        *(const char **)variable = text;
        return OK;
    default:
        LIST_PUSH((List *)variable, const char *, text);
        return list_status(variable);
    }
}

/* Adds nothing for a value that is unset, or is not single. */
static void add_value(Text *text, const OptionValue *value) {
    const void *variable = value->variable;
    if (value->kind == TAKES_INTEGER && (double)*(const int64_t *)variable >= value->low) {
        text_add(text, "%lld", (long long)*(const int64_t *)variable);
    } else if (value->kind == TAKES_REALS && !isnan(*(const double *)variable)) {
        for (int i = 0; i < value->count; i++)
            text_add(text, i ? ",%s" : "%s", digits_of_double(((const double *)variable)[i]).text);
    } else if (value->kind == TAKES_CHOICE && *(const int *)variable >= 0) {
        int length;
        const char *word = choice_word(value->shape, *(const int *)variable, &length);
        text_add(text, "%.*s", length, word);
    } else if (value->kind == TAKES_TEXT && *(const char *const *)variable) {
        text_add_word(text, *(const char *const *)variable);
    }
}

void options_add_provenance(Text *text, const Option *options) {
    for (const Option *option = options; option->name; option++) {
        if (option->value.unrecorded)
            continue;
        Text value = {0};
        add_value(&value, &option->value);
        if (value.count)
            text_add(text, " --%s %s", option->name, text_string(&value));
        list_free(&value);
        if (option->value.kind == TAKES_NOTHING && *(const bool *)option->value.variable)
            text_add(text, " --%s", option->name);
        const List *words = option->value.variable;
        for (int64_t i = 0; option->value.kind == TAKES_TEXTS && i < words->count; i++) {
            text_add(text, " --%s ", option->name);
            text_add_word(text, word_at(words, i));
        }
    }
}

static void add_description(Text *text, const Option *option) {
    const OptionValue *value = &option->value;
    Text usual = {0};
    add_value(&usual, value);
    const bool ranged = value->count == 1 && value->low < value->high && value->low > -1e30;
    text_add(text, "%s", option->help);
    if (ranged)
        text_add(text, " (%s to %s%s", digits_of_double(value->low).text,
                 digits_of_double(value->high).text, usual.count ? "; " : ")");
    if (usual.count)
        text_add(text, "%sdefault %s)", ranged ? "" : " (", text_string(&usual));
    list_free(&usual);
}

static void print_wrapped(const char *text, int indent) {
    while (*text) {
        int length = (int)strlen(text);
        if (length > 76 - indent)
            for (length = 76 - indent; length > 1 && text[length] != ' ';)
                length--;
        printf("%*s%.*s\n", indent, "", length, text);
        text += length + (text[length] == ' ');
    }
}

void options_print(const Option *options, bool mdoc) {
    for (const Option *option = options; option->name; option++) {
        const char *shape = option->value.shape;
        if (mdoc)
            printf(".It Fl -%s%s%s\n", option->name, *shape ? " Ar " : "", shape);
        else
            printf("  --%s%s%s\n", option->name, *shape ? " " : "", shape);
        Text description = {0};
        add_description(&description, option);
        print_wrapped(text_string(&description), mdoc ? 0 : 6);
        list_free(&description);
    }
}

void options_print_words(const Option *options) {
    for (const Option *option = options; option->name; option++) {
        const OptionValue *value = &option->value;
        printf("--%s\t%s", option->name,
               value->kind == TAKES_NOTHING  ? "none"
               : value->kind == TAKES_CHOICE ? "one-of:"
               : value->unrecorded           ? "path"
                                             : "other");
        for (const char *at = value->shape; value->kind == TAKES_CHOICE && *at; at++)
            putchar(*at == '|' ? ' ' : *at);
        printf("\t%s\n", option->help);
    }
}

static void add_range(Json *json, const char *key, const char *type, double low, double high) {
    json_object(json, key);
    json_string(json, "type", type);
    json_real(json, "min", NULL, low);
    json_real(json, "max", NULL, high);
}

static void add_schema(Json *json, const char *key, const OptionValue *value) {
    if (value->kind == TAKES_REALS && value->count > 1) {
        add_range(json, key, "list", value->count, value->count);
        add_range(json, "item", "number", value->low, value->high);
        json_end(json);
    } else if (value->kind == TAKES_REALS || value->kind == TAKES_INTEGER) {
        add_range(json, key, value->kind == TAKES_REALS ? "number" : "integer", value->low,
                  value->high);
    } else {
        json_object(json, key);
        json_string(json, "type",
                    value->keys                   ? "object"
                    : value->kind == TAKES_CHOICE ? "choice"
                                                  : "boolean");
    }
    if (value->kind == TAKES_CHOICE) {
        json_array(json, "words");
        const char *word;
        for (int index = 0, length; (word = choice_word(value->shape, index, &length)); index++)
            json_raw(json, NULL, "\"%.*s\"", length, word);
        json_end(json);
    }
    if (value->keys) {
        json_object(json, "keys");
        for (const SpecKey *inner = value->keys; inner->name; inner++) {
            add_range(json, inner->name, "number", inner->low, inner->high);
            json_end(json);
        }
        json_end(json);
    }
    json_end(json);
}

void options_add_schemas(Json *json, const Option *options) {
    for (const Option *option = options; option->name; option++)
        if (option->value.keys ||
            (option->value.kind != TAKES_TEXT && option->value.kind != TAKES_TEXTS))
            add_schema(json, option->name, &option->value);
}

bool has_word(const List *words, const char *word) {
    for (int64_t i = 0; i < words->count; i++)
        if (strcmp(word_at(words, i), word) == 0)
            return true;
    return false;
}

int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool has_sorted_word(const List *words, const char *word) {
    return words->count &&
           bsearch(&word, words->items, (size_t)words->count, sizeof word, compare_words);
}
