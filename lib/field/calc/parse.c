/* Text to a program for a stack machine, by precedence climbing. */
#include "field/calc/expression.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/numeric.h"

enum { CHOICE_LEVEL = 0, UNARY_LEVEL = 7 };

/* Longer symbols come before those that they start with. */
static const struct {
    const char *symbol;
    Op op;
    int level;
} operators[] = {
    {"||", OP_OR, 1},      {"&&", OP_AND, 2},        {"==", OP_EQUAL, 3},
    {"!=", OP_UNEQUAL, 3}, {"<=", OP_LESS_EQUAL, 4}, {">=", OP_GREATER_EQUAL, 4},
    {"<", OP_LESS, 4},     {">", OP_GREATER, 4},     {"+", OP_ADD, 5},
    {"-", OP_SUBTRACT, 5}, {"**", OP_POWER, 8},      {"*", OP_MULTIPLY, 6},
    {"/", OP_DIVIDE, 6},   {"%", OP_REMAINDER, 6},   {"^", OP_POWER, 8},
};

static const struct {
    const char *name;
    Op op;
} words[] = {
    {"x", OP_X},
    {"y", OP_Y},
    {"column", OP_COLUMN},
    {"row", OP_ROW},
    {"abs", OP_ABS},
    {"sqrt", OP_SQRT},
    {"exp", OP_EXP},
    {"log", OP_LOG},
    {"log10", OP_LOG10},
    {"sin", OP_SIN},
    {"cos", OP_COS},
    {"atan", OP_ATAN},
    {"floor", OP_FLOOR},
    {"ceil", OP_CEIL},
    {"round", OP_ROUND},
    {"isnan", OP_ISNAN},
    {"pow", OP_POWER},
    {"min", OP_MIN},
    {"max", OP_MAX},
    {"hypot", OP_HYPOT},
    {"if", OP_IF},
    {"clamp", OP_CLAMP},
    {"noise", OP_NOISE},
    {"breadth", OP_BREADTH},
    {"latitude", OP_LATITUDE},
    {"longitude", OP_LONGITUDE},
};

typedef struct {
    const char *text, *at;
    const Grid *grid;
    Expression *expression;
    int depth, stack;
} Parser;

static Status parse_level(Parser *p, int level);

static Status expected(const Parser *p, const char *what) {
    if (!*p->at)
        return FAIL("expected %s at the end", what);
    return FAIL("expected %s at character %d, \"%.20s\"", what, (int)(p->at - p->text) + 1, p->at);
}

static bool sees(Parser *p, const char *symbol) {
    p->at += strspn(p->at, " \t\r\n");
    return strncmp(p->at, symbol, strlen(symbol)) == 0;
}

static bool accept(Parser *p, const char *symbol) {
    const bool found = sees(p, symbol);
    p->at += found ? strlen(symbol) : 0;
    return found;
}

static Status emit(Parser *p, Instruction step) {
    p->stack += 1 - op_arity(step.op);
    if (p->stack > EXPRESSION_MAX_DEPTH)
        return FAIL("nested more than %d deep", EXPRESSION_MAX_DEPTH);
    if (p->expression->count == EXPRESSION_MAX_STEPS)
        return FAIL("longer than the limit of %d terms", EXPRESSION_MAX_STEPS);
    p->expression->steps[p->expression->count++] = step;
    return OK;
}

static bool read_number(Parser *p, double *number) {
    char *end;
    if (sees(p, "") && (!*p->at || !strchr("0123456789.", *p->at)))
        return false;
    *number = strtod(p->at, &end);
    const bool found = end != p->at;
    p->at = end;
    return found;
}

static Status parse_noise(Parser *p) {
    double wavelength_m, seed;
    if (!accept(p, "(") || !read_number(p, &wavelength_m) || !accept(p, ",") ||
        !read_number(p, &seed) || !accept(p, ")") || !(wavelength_m > 0 && wavelength_m < 1e15) ||
        seed != floor(seed) || seed > 9e15)
        return FAIL("noise takes two plain numbers: a wavelength in metres and a whole seed");
    const Frame *frame = &p->grid->frame;
    return emit(p, (Instruction){.op = OP_NOISE,
                                 .noise = noise_make(frame, wavelength_m / frame->cell_m,
                                                     hash_stream((uint64_t)seed, 0))});
}

static Status parse_call(Parser *p, const char *name, Op op) {
    if (op == OP_NOISE)
        return parse_noise(p);
    if ((op == OP_LONGITUDE || op == OP_LATITUDE) && !p->grid->frame.sphere)
        return FAIL("only a sphere has a %s; x and y are world metres", name);
    for (int i = 0; i < op_arity(op); i++) {
        if (!accept(p, i ? "," : "("))
            return FAIL("%s takes %d argument%s in brackets", name, op_arity(op),
                        op_arity(op) > 1 ? "s" : "");
        TRY(parse_level(p, CHOICE_LEVEL));
    }
    if (op_arity(op) && !accept(p, ")"))
        return expected(p, "\")\"");
    return emit(p, (Instruction){.op = op});
}

static Status unknown_name(const Parser *p, const char *name) {
    const char *nearest = words[0].name;
    for (int i = 0; i < COUNT_OF(words) + p->grid->layer_count; i++) {
        const char *other =
            i < COUNT_OF(words) ? words[i].name : p->grid->layers[i - COUNT_OF(words)].name;
        nearest = edit_distance(name, other) <= edit_distance(name, nearest) ? other : nearest;
    }
    return FAIL("there is no layer or function \"%s\"; the nearest is \"%s\"", name, nearest);
}

static Status parse_name(Parser *p) {
    const size_t length = strspn(p->at, LAYER_NAME_LETTERS);
    if (!length)
        return expected(p, "a value");
    char name[GRID_MAX_NAME + 2];
    snprintf(name, sizeof name, "%.*s", (int)min_i64((int64_t)length, GRID_MAX_NAME + 1), p->at);
    p->at += length;
    const Layer *layer = grid_find(p->grid, name);
    if (layer && !sees(p, "("))
        return emit(p, (Instruction){.op = OP_LAYER, .layer = layer});
    const struct {
        const char *name;
        double value;
    } constants[] = {{"pi", PI}, {"nan", NAN}, {"cell_m", p->grid->frame.cell_m}};
    for (int i = 0; i < COUNT_OF(constants); i++)
        if (strcmp(name, constants[i].name) == 0)
            return emit(p, (Instruction){.op = OP_NUMBER, .number = constants[i].value});
    for (int i = 0; i < COUNT_OF(words); i++)
        if (strcmp(name, words[i].name) == 0)
            return parse_call(p, name, words[i].op);
    return unknown_name(p, name);
}

static Status parse_value(Parser *p) {
    double number;
    if (read_number(p, &number))
        return emit(p, (Instruction){.op = OP_NUMBER, .number = number});
    if (accept(p, "(")) {
        TRY(parse_level(p, CHOICE_LEVEL));
        return accept(p, ")") ? OK : expected(p, "\")\"");
    }
    const char sign = *p->at;
    if (!accept(p, "-") && !accept(p, "!") && !accept(p, "+"))
        return parse_name(p);
    TRY(parse_level(p, UNARY_LEVEL));
    return sign == '+' ? OK : emit(p, (Instruction){.op = sign == '-' ? OP_NEGATE : OP_NOT});
}

static Status parse_choice(Parser *p) {
    TRY(parse_level(p, CHOICE_LEVEL));
    if (!accept(p, ":"))
        return expected(p, "\":\"");
    TRY(parse_level(p, CHOICE_LEVEL));
    return emit(p, (Instruction){.op = OP_IF});
}

/* A value, and every following operator that binds at least as tightly as `level`. */
static Status parse_level(Parser *p, int level) {
    if (++p->depth > EXPRESSION_MAX_DEPTH)
        return FAIL("nested more than %d deep", EXPRESSION_MAX_DEPTH);
    TRY(parse_value(p));
    for (;;) {
        int i = 0;
        while (i < COUNT_OF(operators) && !sees(p, operators[i].symbol))
            i++;
        if (i == COUNT_OF(operators) || operators[i].level < level)
            break;
        accept(p, operators[i].symbol);
        TRY(parse_level(p, operators[i].level + (operators[i].op != OP_POWER)));
        TRY(emit(p, (Instruction){.op = operators[i].op}));
    }
    if (level == CHOICE_LEVEL && accept(p, "?"))
        TRY(parse_choice(p));
    p->depth--;
    return OK;
}

Status expression_parse(const char *text, const Grid *grid, Expression *expression) {
    Parser parser = {.text = text, .at = text, .grid = grid, .expression = expression};
    expression->count = 0;
    TRY(parse_level(&parser, CHOICE_LEVEL));
    return *parser.at ? expected(&parser, "an operator") : OK;
}
