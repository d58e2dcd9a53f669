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

/* The digits among the eight bytes at `at`, up to the first that is none, as one number. */
static inline uint64_t parse_eight(const char *at, int32_t *count) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    word ^= '0' * each;
    uint64_t others = ((word + (0x80 - 10) * each) | word) & 0x80 * each;
    *count = others ? __builtin_ctzll(others) / 8 : 8;
    word = word << (32 - 4 * *count) << (32 - 4 * *count);
    /* Neighbours join into pairs, then fours, then all eight. */
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Takes eight bytes at a time as far as they are known to be there, which is up to `limit`. */
static inline const char *parse_digits(const char *at, const char *limit, uint64_t *digits,
                                       bool *overflow) {
    static const uint32_t SHIFTS[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    uint64_t sum = *digits;
    int32_t count = 8;
    while (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && count == 8 && limit - at >= 8) {
        uint64_t more = parse_eight(at, &count);
        *overflow |= __builtin_mul_overflow(sum, SHIFTS[count], &sum);
        *overflow |= __builtin_add_overflow(sum, more, &sum);
        at += count == 8 ? 8 : count;
    }
    for (; count == 8 && wf_is_digit(*at); at++) {
        *overflow |= sum >= UINT64_C(1000000000000000000);
        sum = 10 * sum + (uint64_t)(*at - '0');
    }
    *digits = sum;
    return at;
}

static inline __attribute__((always_inline)) const char *parse(const char *text, const char *limit,
                                                               char mark, double *value) {
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    bool overflow = false;
    const char *point = parse_digits(first, limit, &digits, &overflow);
    const char *end = *point == mark ? parse_digits(point + 1, limit, &digits, &overflow) : point;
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

const char *wf_parse_number(const char *text, char mark, double *value) {
    return parse(text, text, mark, value);
}

int32_t wf_parse_numbers(const char **at, const char *limit, char mark, char separator,
                         double *values, int32_t count) {
    const char *next = *at;
    int32_t read = 0;
    for (; read < count; read++) {
        const char *end = next;
        while (*end == ' ')
            end++;
        end = parse(end, limit, mark, &values[read]);
        if (!end || *end != separator || isinf(values[read]))
            break;
        next = end + 1;
    }
    *at = next;
    return read;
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
