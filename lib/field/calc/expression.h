/* Arithmetic over layers. graben-calc(1) gives the language. */
#ifndef GRABEN_FIELD_CALC_EXPRESSION_H
#define GRABEN_FIELD_CALC_EXPRESSION_H

#include "field/noise.h"
#include "grid/grid.h"

enum { EXPRESSION_MAX_DEPTH = 64, EXPRESSION_MAX_STEPS = 4096 };

typedef enum {
    OP_NUMBER,
    OP_LAYER,
    OP_NOISE,
    OP_X,
    OP_Y,
    OP_COLUMN,
    OP_ROW,
    OP_LONGITUDE,
    OP_LATITUDE,
    OP_BREADTH,
    OP_NEGATE,
    OP_NOT,
    OP_ABS,
    OP_SQRT,
    OP_EXP,
    OP_LOG,
    OP_LOG10,
    OP_SIN,
    OP_COS,
    OP_ATAN,
    OP_FLOOR,
    OP_CEIL,
    OP_ROUND,
    OP_ISNAN,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_POWER,
    OP_MIN,
    OP_MAX,
    OP_HYPOT,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_IF,
    OP_CLAMP,
} Op;

/* How many values an operation takes from the stack. It puts one back. */
static inline int op_arity(Op op) {
    return (op >= OP_NEGATE) + (op >= OP_ADD) + (op >= OP_IF);
}

typedef struct {
    Op op;
    double number;
    const Layer *layer;
    Noise noise;
} Instruction;

typedef struct {
    Instruction steps[EXPRESSION_MAX_STEPS];
    int count;
} Expression;

/* The result points at the grid's layers, so run it before the grid changes. */
Status expression_parse(const char *text, const Grid *grid, Expression *expression);

void expression_run(const Expression *expression, const Frame *frame, float *result);

#endif
