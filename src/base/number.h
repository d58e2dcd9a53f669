/* Numbers to and from text, with a decimal point whatever the process's locale. */
#ifndef WF_BASE_NUMBER_H
#define WF_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

static inline bool wf_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Reads a decimal such as -12.5e3, correctly rounded, whose decimal mark is `mark`. Returns the
 * first byte after it, or NULL where `text` does not begin with one. */
const char *wf_parse_number(const char *text, char mark, double *value);

/* Reads up to `count` finite numbers, each with `separator` after it, and moves `*at` past them.
 * Returns how many there were. The text goes on at least to `limit`, which makes this faster. */
int32_t wf_parse_numbers(const char **at, const char *limit, char mark, char separator,
                         double *values, int32_t count);

typedef struct {
    char text[32];
    int32_t length;
} wf_digits;

enum { WF_EXACT = 17 };

wf_digits wf_format_integer(int64_t value);

/* At most `significant` digits, but whole numbers in full. WF_EXACT reads back the same. */
wf_digits wf_format_number(double value, int32_t significant);

/* Exactly `decimals` (0 to 9) places, where the number is of a size for that. */
wf_digits wf_format_fixed(double value, int32_t decimals);

#endif
