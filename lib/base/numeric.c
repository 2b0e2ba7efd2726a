#include "base/numeric.h"

#define LN2 0.69314718055994530942

double portable_exp(double x) {
    if (!(fabs(x) < 750))
        return x < 0 ? 0 : x * INFINITY;
    const double twos = floor(x / LN2 + 0.5), rest = x - twos * LN2;
    double sum = 1;
    for (int term = 14; term > 0; term--)
        sum = 1 + sum * rest / term;
    return ldexp(sum, (int)twos);
}

/* s + sign s^3/3 + s^5/5 + ...: atanh for a sign of 1 and atan for -1, for |s| < 0.2. */
static double odd_series(double s, double sign) {
    double sum = 0;
    for (int power = 23; power > 0; power -= 2)
        sum = 1.0 / power + sum * sign * s * s;
    return s * sum;
}

double portable_log(double x) {
    if (!(x > 0) || isinf(x))
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int twos;
    double mantissa = frexp(x, &twos);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        twos--;
    }
    return twos * LN2 + 2 * odd_series((mantissa - 1) / (mantissa + 1), 1);
}

double portable_pow(double x, double y) {
    if (y != floor(y))
        return portable_exp(y * portable_log(x));
    if (fabs(y) > 1024)
        return copysign(portable_exp(y * portable_log(fabs(x))), y == 2 * floor(y / 2) ? 1 : x);
    double product = isnan(x) ? x : 1; /* whole powers are exact, and allow a negative base */
    for (int power = (int)fabs(y); power; power /= 2) {
        if (power % 2)
            product *= x;
        x *= x;
    }
    return y < 0 ? 1 / product : product;
}

double portable_sin(double radians) {
    const double half_turns = floor(radians / PI + 0.5), rest = radians - half_turns * PI;
    double sum = 1;
    for (int term = 22; term > 0; term -= 2)
        sum = 1 - sum * rest * rest / (term * (term + 1));
    return half_turns == 2 * floor(half_turns / 2) ? rest * sum : -rest * sum;
}

double portable_cos(double radians) {
    return portable_sin(PI / 2 - fabs(radians));
}

double portable_atan(double x) {
    double tangent = fabs(x) > 1 ? 1 / fabs(x) : fabs(x);
    for (int halving = 0; halving < 2; halving++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    const double angle = 4 * odd_series(tangent, -1);
    return copysign(fabs(x) > 1 ? PI / 2 - angle : angle, x);
}

double sin_deg(double degrees) {
    return portable_sin(fmod(degrees, 360) * PI / 180);
}

double cos_deg(double degrees) {
    return portable_cos(fmod(degrees, 360) * PI / 180);
}

double angle_deg(double y, double x) {
    if (fabs(y) > fabs(x))
        return (y > 0 ? 90 : -90) - portable_atan(x / y) * 180 / PI;
    return x == 0 ? 0 : portable_atan(y / x) * 180 / PI + (x > 0 ? 0 : y < 0 ? -180 : 180);
}

double tan_deg(double degrees) {
    return sin_deg(degrees) / cos_deg(degrees);
}

double atan_deg(double slope) {
    return portable_atan(slope) * 180 / PI;
}
