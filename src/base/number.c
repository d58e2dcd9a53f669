/* Ordinary magnitudes take exact integer arithmetic, several times faster than strtod and printf,
 * which would otherwise be most of the time spent on a large file. The rest go to the C library. */
#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

enum { MAX_POWER = 22, MAX_TEXT = 400 };

static const double TENS[MAX_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                           1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                           1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static double power_of_two(int32_t exponent) {
    uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static uint64_t power_of_five(int32_t exponent) {
    return (uint64_t)(TENS[exponent] * power_of_two(-exponent));
}

/* The double nearest to digits / 10^decimals. */
static double divide(uint64_t digits, int32_t decimals) {
    if (digits < (UINT64_C(1) << 53) || decimals == 0)
        return (double)digits / TENS[decimals]; /* one rounding (Clinger 1990) */
    /* A quotient of 62 or 63 bits, whose last bit records any remainder, rounds as the true one. */
    uint64_t divisor = power_of_five(decimals);
    int32_t shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    wide dividend = (wide)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (wide)quotient * divisor != dividend;
    return (double)(int64_t)quotient * power_of_two(-shift - decimals);
}

static const char *parse_slowly(const char *text, const char *end, char mark, double *value) {
    char copy[MAX_TEXT];
    size_t length = (size_t)(end - text);
    locale_t plain = length < sizeof copy ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    if (!plain)
        return NULL;
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)(text[i] == mark ? '.' : text[i]);
    copy[length] = '\0';
    *value = strtod_l(copy, NULL, plain);
    freelocale(plain);
    return end;
}

static const char *parse_exponent(const char *at, int32_t *exponent) {
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!wf_is_digit(*digit))
        return at;
    int32_t size = 0;
    for (; wf_is_digit(*digit); digit++)
        size = size < 100000 ? 10 * size + (*digit - '0') : size;
    *exponent = at[1] == '-' ? -size : size;
    return digit;
}

static const char *parse_digits(const char *at, uint64_t *digits, bool *overflow) {
    uint64_t sum = *digits;
    for (; wf_is_digit(*at); at++) {
        *overflow |= sum >= UINT64_C(1000000000000000000);
        sum = 10 * sum + (uint64_t)(*at - '0');
    }
    *digits = sum;
    return at;
}

const char *wf_parse_number(const char *text, char mark, double *value) {
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    bool overflow = false;
    const char *point = parse_digits(first, &digits, &overflow);
    const char *end = *point == mark ? parse_digits(point + 1, &digits, &overflow) : point;
    int64_t decimals = end > point ? end - point - 1 : 0;
    if (point == first && decimals == 0)
        return NULL;
    if (*end == 'e' || *end == 'E') {
        int32_t exponent = 0;
        end = parse_exponent(end, &exponent);
        decimals -= exponent;
    }
    if (overflow || decimals > MAX_POWER || decimals < -MAX_POWER || (decimals < 0 && digits >> 53))
        return parse_slowly(text, end, mark, value);
    double size =
        decimals < 0 ? (double)digits * TENS[-decimals] : divide(digits, (int32_t)decimals);
    *value = *text == '-' ? -size : size;
    return end;
}

/* Writes digits / 10^decimals. */
static wf_digits spell(bool negative, uint64_t digits, int32_t decimals) {
    wf_digits out;
    char backward[2 * sizeof out.text] = {0};
    char *end = backward + sizeof out.text;
    char *at = end;
    negative &= digits != 0;
    for (int32_t place = 0; place < decimals; place++, digits /= 10)
        *--at = (char)('0' + digits % 10);
    if (decimals > 0)
        *--at = '.';
    do
        *--at = (char)('0' + digits % 10);
    while ((digits /= 10) != 0);
    if (negative)
        *--at = '-';
    memcpy(out.text, at, sizeof out.text);
    out.length = (int32_t)(end - at);
    return out;
}

/* The whole number nearest to size * 10^decimals, for a size from 1e-10 to 2^53. */
static uint64_t scale(double size, int32_t decimals) {
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | (UINT64_C(1) << 52);
    int32_t shift = 1075 - (int32_t)(bits >> 52) - decimals;
    wide product = (wide)mantissa * power_of_five(decimals);
    return (uint64_t)(shift > 0 ? ((product >> (shift - 1)) + 1) >> 1 : product << -shift);
}

static wf_digits format_slowly(double value, int32_t significant) {
    wf_digits out = {0};
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale_t before = uselocale(plain);
    for (int32_t tried = significant < 15 ? significant : 15; tried <= significant; tried++) {
        out.length = snprintf(out.text, sizeof out.text, "%.*g", tried, value);
        if (strtod(out.text, NULL) == value)
            break;
    }
    uselocale(before);
    if (plain)
        freelocale(plain);
    return out;
}

wf_digits wf_format_integer(int64_t value) {
    return spell(value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

wf_digits wf_format_number(double value, int32_t significant) {
    double size = fabs(value);
    if (size < 1e18 && value == (double)(int64_t)value)
        return wf_format_integer((int64_t)value);
    if (!(size >= 1e-6 && size < 1e15))
        return format_slowly(value, significant);
    int32_t whole_digits = -5;
    while (whole_digits < 0 ? size * TENS[-whole_digits] >= 1 : size >= TENS[whole_digits])
        whole_digits++;
    int32_t decimals = (significant < 15 ? significant : 15) - whole_digits;
    decimals = decimals < 0 ? 0 : decimals;
    uint64_t digits = scale(size, decimals);
    while (decimals + whole_digits < significant && divide(digits, decimals) != size)
        digits = scale(size, ++decimals);
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    return spell(value < 0, digits, decimals);
}

wf_digits wf_format_fixed(double value, int32_t decimals) {
    double size = fabs(value);
    if (!(size * TENS[decimals] < 1e15))
        return wf_format_number(value, 15);
    return spell(value < 0, size < 1e-10 ? 0 : scale(size, decimals), decimals);
}
