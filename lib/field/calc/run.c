/* The stack machine. Each step works on a block of cells, in double precision. */
#include "field/calc/expression.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/sphere.h"

enum { BLOCK = 128 };

static void load_samples(const Instruction *step, const Frame *frame, int64_t x, int64_t y,
                         int count, double *out) {
    float values[BLOCK] = {0};
    if (step->op == OP_LAYER)
        layer_read(step->layer, y * frame->width + x, count, values);
    else
        noise_add_row(&step->noise, (double)(frame->column + x) + 0.5,
                      (double)(frame->row + y) + 0.5, 1, count, 1, values);
    for (int i = 0; i < count; i++)
        out[i] = values[i];
}

static double value_of_row(const Instruction *step, const Frame *frame, int64_t y) {
    switch (step->op) {
    case OP_ROW:
        return (double)(frame->row + y);
    case OP_Y:
        return frame_north_m(frame, y);
    case OP_LATITUDE:
        return sphere_latitude_deg(frame, (double)y);
    case OP_BREADTH:
        return frame_row_breadth(frame, (double)y);
    default:
        return step->number;
    }
}

static void load(const Instruction *step, const Frame *frame, int64_t x, int64_t y, int count,
                 double *out) {
    if (step->op == OP_LAYER || step->op == OP_NOISE) {
        load_samples(step, frame, x, y, count, out);
    } else if (step->op == OP_X || step->op == OP_COLUMN) {
        for (int i = 0; i < count; i++)
            out[i] = step->op == OP_X ? frame_wrapped_east_m(frame, x + i)
                                      : (double)frame_wrap_column(frame, frame->column + x + i);
    } else if (step->op == OP_LONGITUDE) {
        for (int i = 0; i < count; i++)
            out[i] = seam_wrap(sphere_longitude_deg(frame, (double)(x + i)) + 180, 360) - 180;
    } else {
        const double value = value_of_row(step, frame, y);
        for (int i = 0; i < count; i++)
            out[i] = value;
    }
}

/* Exact at powers of ten, so that floor(log10(1000)) is 3. */
static double decimal_log(double x) {
    const double near = portable_log(x) / 2.30258509299404568402, whole = floor(near + 0.5);
    return fabs(near - whole) < 1e-12 && portable_pow(10, whole) == x ? whole : near;
}

/* No data in gives no data out, for comparisons too. */
SIMD_INLINE double unless_nan(double a, double b, double value) {
    return __builtin_isunordered(a, b) ? NAN : value;
}

#define EACH(op, value)                                                                            \
    case op:                                                                                       \
        for (int i = 0; i < count; i++)                                                            \
            a[i] = value;                                                                          \
        break

/* The arguments are `a` and the blocks after it. The result replaces `a`. */
SIMD_KERNEL(apply, (Op op, double *a, int count), (op, a, count)) {
    const double *b = a + BLOCK, *c = b + BLOCK;
    switch (op) {
        EACH(OP_NEGATE, -a[i]);
        EACH(OP_NOT, unless_nan(a[i], 0, a[i] == 0));
        EACH(OP_ABS, fabs(a[i]));
        EACH(OP_SQRT, sqrt(a[i]));
        EACH(OP_EXP, portable_exp(a[i]));
        EACH(OP_LOG, portable_log(a[i]));
        EACH(OP_LOG10, decimal_log(a[i]));
        EACH(OP_SIN, portable_sin(a[i]));
        EACH(OP_COS, portable_cos(a[i]));
        EACH(OP_ATAN, portable_atan(a[i]));
        EACH(OP_FLOOR, floor(a[i]));
        EACH(OP_CEIL, ceil(a[i]));
        EACH(OP_ROUND, round(a[i]));
        EACH(OP_ISNAN, isnan(a[i]) != 0);
        EACH(OP_ADD, a[i] + b[i]);
        EACH(OP_SUBTRACT, a[i] - b[i]);
        EACH(OP_MULTIPLY, a[i] * b[i]);
        EACH(OP_DIVIDE, a[i] / b[i]);
        EACH(OP_REMAINDER, a[i] - b[i] * floor(a[i] / b[i]));
        EACH(OP_POWER, portable_pow(a[i], b[i]));
        EACH(OP_MIN, unless_nan(a[i], b[i], a[i] < b[i] ? a[i] : b[i]));
        EACH(OP_MAX, unless_nan(a[i], b[i], a[i] > b[i] ? a[i] : b[i]));
        EACH(OP_HYPOT, sqrt(a[i] * a[i] + b[i] * b[i]));
        EACH(OP_LESS, unless_nan(a[i], b[i], a[i] < b[i]));
        EACH(OP_LESS_EQUAL, unless_nan(a[i], b[i], a[i] <= b[i]));
        EACH(OP_GREATER, unless_nan(a[i], b[i], a[i] > b[i]));
        EACH(OP_GREATER_EQUAL, unless_nan(a[i], b[i], a[i] >= b[i]));
        EACH(OP_EQUAL, unless_nan(a[i], b[i], a[i] == b[i]));
        EACH(OP_UNEQUAL, unless_nan(a[i], b[i], a[i] != b[i]));
        EACH(OP_AND, a[i] == 0 || b[i] == 0 ? 0 : unless_nan(a[i], b[i], 1));
        EACH(OP_OR, fabs(a[i]) > 0 || fabs(b[i]) > 0 ? 1 : unless_nan(a[i], b[i], 0));
        EACH(OP_IF, unless_nan(a[i], 0, a[i] != 0 ? b[i] : c[i]));
        EACH(OP_CLAMP, unless_nan(b[i], c[i], a[i] < b[i] ? b[i] : a[i] > c[i] ? c[i] : a[i]));
    default:
        break;
    }
}

static void run_row(const Expression *expression, const Frame *frame, int64_t y, float *result) {
    double stack[(EXPRESSION_MAX_DEPTH + 2) * BLOCK];
    memset(stack, 0, BLOCK * sizeof *stack);
    for (int64_t x = 0; x < frame->width; x += BLOCK) {
        const int count = (int)min_i64(BLOCK, frame->width - x);
        int64_t depth = 0;
        for (const Instruction *step = expression->steps;
             step < expression->steps + expression->count; step++) {
            depth -= op_arity(step->op);
            if (op_arity(step->op))
                apply(step->op, stack + depth++ * BLOCK, count);
            else
                load(step, frame, x, y, count, stack + depth++ * BLOCK);
        }
        for (int i = 0; i < count; i++) /* processors differ in the sign that they give a NaN */
            result[y * frame->width + x + i] = isnan(stack[i]) ? NAN : (float)stack[i];
    }
}

void expression_run(const Expression *expression, const Frame *frame, float *result) {
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        run_row(expression, frame, y, result);
}
