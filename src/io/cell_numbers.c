#include "io/cell_numbers.h"

#include "base/number.h"
#include "model/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 400 };
#define DEGREE_SIGN '\2'
#define UNITS                                                                                      \
    "$|€|£|¥|M|KM|CM|MM|MI|MILES|FT|IN|S|SEC|MIN|MINS|H|EUR|USD|GBP|CHF|\2|"                   \
    "MINUTES|HRS|KG|G|T|LB|LBS|L|PCS|"

/* A cell in ASCII, split into its parts. */
typedef struct {
    char text[LONGEST];
    const char *digits, *digits_end; /* with their marks */
    const char *exponent_end;
    char unit[8];
    bool negative;
} figure;

/* The ASCII twin of the character at `*at`, which is passed; other bytes stay as they are. */
static char plain_character(const char **at) {
    static const struct {
        const char *wide;
        char plain;
    } TWINS[] = {{"\u2212", '-'},  {"\u2013", '-'},         {"\u2011", '-'},
                 {"\u00a0", ' '},  {"\u202f", ' '},         {"\u2009", ' '},
                 {"\u2019", '\''}, {"\u2032", '\''},        {"\u2033", '"'},
                 {"\u201d", '"'},  {"\u00b0", DEGREE_SIGN}, {"\u00ba", DEGREE_SIGN}};
    const unsigned char *byte = (const unsigned char *)*at;
    if (byte[0] == 0xef && byte[1] == 0xbc) { /* full-width digits and punctuation */
        *at += 3;
        return (char)(byte[2] - 0x60);
    }
    for (size_t i = 0; byte[0] >= 0x80 && i < WF_COUNT(TWINS); i++)
        if (strncmp(*at, TWINS[i].wide, strlen(TWINS[i].wide)) == 0) {
            *at += strlen(TWINS[i].wide);
            return TWINS[i].plain;
        }
    return *(*at)++;
}

/* Also drops what makes a spreadsheet keep a number as text: '12 and ="12". */
static bool copy_plainly(wf_cell cell, char *text) {
    const char *at = cell.text;
    const char *end = at + cell.length;
    if (cell.length == 0 || cell.length >= LONGEST)
        return false;
    if (*at == '=' && at[1] == '"') {
        at += 1 + strspn(at + 1, "\"");
        while (end > at && end[-1] == '"')
            end--;
    }
    for (at += *at == '\''; at < end;)
        *text++ = plain_character(&at);
    *text = '\0';
    return true;
}

static bool take_unit(figure *number, const char **at) {
    *at = wf_skip_blanks(*at);
    size_t length = strcspn(*at, "0123456789.,+-() ");
    if (length == 0)
        return true;
    if (*number->unit || !wf_is_one_of(*at, length, UNITS))
        return false;
    memcpy(number->unit, *at, length);
    number->unit[length] = '\0';
    *at = wf_skip_blanks(*at + length);
    return true;
}

static const char *skip_exponent(const char *at) {
    if (wf_upper(*at) != 'E')
        return at;
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    return wf_is_digit(*digits) ? digits + strspn(digits, "0123456789") : at;
}

static bool split(wf_cell cell, figure *number) {
    *number = (figure){0};
    if (!copy_plainly(cell, number->text))
        return false;
    const char *at = number->text;
    if (!wf_is_letter(*at) && !take_unit(number, &at))
        return false;
    char sign = (char)(*at == '-' || *at == '+' || *at == '(' ? *at++ : '\0');
    if (!wf_is_letter(*at) && !take_unit(number, &at))
        return false;
    number->digits = at;
    at += strspn(at, "0123456789.,' ");
    while (at > number->digits && at[-1] == ' ')
        at--;
    number->digits_end = at;
    number->exponent_end = at = skip_exponent(at);
    bool trailing_minus = !sign && *at == '-';
    at += trailing_minus;
    number->negative = sign == '-' || sign == '(' || trailing_minus;
    return number->digits_end > number->digits && take_unit(number, &at) &&
           strcmp(at, sign == '(' ? ")" : "") == 0;
}

/* Every other mark must part thousands: 1,234,567, or 12,34,567 as in India. */
static bool evaluate(const figure *number, char mark, double *value) {
    char plain[LONGEST];
    size_t length = 0;
    int32_t run = 0;
    char grouper = '\0';
    const char *at = number->digits;
    for (; at < number->digits_end && *at != mark; at++) {
        if (wf_is_digit(*at)) {
            plain[length++] = *at;
            run++;
            continue;
        }
        if (run > 3 || (grouper ? run < 2 || *at != grouper : run < 1 || *plain == '0'))
            return false;
        grouper = *at;
        run = 0;
    }
    memcpy(plain + length, at, (size_t)(number->exponent_end - at));
    length += (size_t)(number->exponent_end - at);
    plain[length] = '\0';
    if ((grouper && run != 3) || wf_parse_number(plain, mark, value) != plain + length)
        return false;
    *value = number->negative ? -*value : *value;
    return true;
}

typedef enum { NO_NUMBER, NEEDS_POINT, NEEDS_COMMA, UNMARKED, AMBIGUOUS } evidence;

static evidence weigh(const figure *number, double *value) {
    double other = 0;
    bool point = evaluate(number, '.', value);
    bool comma = evaluate(number, ',', &other);
    if (point && comma)
        return *value == other ? UNMARKED : AMBIGUOUS;
    if (point || comma)
        return point ? NEEDS_POINT : NEEDS_COMMA;
    return NO_NUMBER;
}

/* Looks for a cell that only one decimal mark explains, and failing that for whole numbers. */
static wf_status survey(wf_numbers *numbers, ptrdiff_t bytes, bool *small_wholes,
                        bool *large_wholes) {
    wf_csv csv = {.at = numbers->first_row, .separator = numbers->separator, .kept = numbers->kept};
    const int32_t *columns = numbers->columns;
    while (numbers->mark == WF_UNKNOWN_MARK && csv.at - numbers->first_row < bytes &&
           wf_csv_next(&csv))
        for (int32_t column = 0; column < csv.used && numbers->mark == WF_UNKNOWN_MARK; column++) {
            figure number;
            double value = 0;
            bool wanted = columns[1] < 0 ? column >= columns[0]
                                         : column == columns[0] || column == columns[1];
            bool witness = column == numbers->witnesses[0] || column == numbers->witnesses[1];
            evidence found = (wanted || witness) && split(csv.cells[column], &number)
                                 ? weigh(&number, &value)
                                 : NO_NUMBER;
            if (found == NEEDS_POINT || found == NEEDS_COMMA)
                numbers->mark = found == NEEDS_POINT ? '.' : ',';
            else if (found == UNMARKED && value != 0 && wanted)
                *(fabs(value) < 1000 ? small_wholes : large_wholes) = true;
        }
    return wf_csv_close(&csv, numbers->text, WF_OK);
}

/* Settles a cell such as 1,234 by the other cells, else by the custom that the separator implies.
 */
static wf_status settle(wf_numbers *numbers, wf_cell cell, const figure *number) {
    bool small_wholes = false;
    bool large_wholes = false;
    char seen = *strpbrk(number->digits, ".,");
    char customary = numbers->separator == ';' ? ',' : '.';
    /* The customary mark needs no search to the end: a cell that contradicts it is refused. */
    WF_TRY(
        survey(numbers, seen == customary ? 1 << 18 : PTRDIFF_MAX, &small_wholes, &large_wholes));
    if (numbers->mark != WF_UNKNOWN_MARK)
        return WF_OK;
    if (seen == customary || large_wholes || (seen == '.' && !small_wholes))
        numbers->mark = seen;
    else if (numbers->separator == ',' && small_wholes)
        numbers->mark = '.';
    else
        return wf_refuse(numbers->text, cell.text,
                         "'%s' could hold decimals or thousands; say which mark is the decimal "
                         "one with --decimal point or --decimal comma",
                         wf_cell_excerpt(cell).text);
    return WF_OK;
}

static wf_status refuse_units(const wf_numbers *numbers, wf_cell cell) {
    return wf_refuse(numbers->text, cell.text,
                     "'%s' is not in the unit of '%s' on line %d; give every number in one unit",
                     wf_cell_excerpt(cell).text, wf_cell_excerpt(numbers->labeled).text,
                     wf_line_number(numbers->text, numbers->labeled.text));
}

static wf_status read_figure(wf_numbers *numbers, wf_cell cell, double *value, bool *has_unit) {
    figure number;
    evidence found = split(cell, &number) ? weigh(&number, value) : NO_NUMBER;
    if (found == NO_NUMBER)
        return wf_refuse(numbers->text, cell.text, "'%s' is not a number; correct the cell",
                         wf_cell_excerpt(cell).text);
    if (numbers->mark == WF_UNKNOWN_MARK && found == AMBIGUOUS)
        WF_TRY(settle(numbers, cell, &number));
    else if (numbers->mark == WF_UNKNOWN_MARK && found != UNMARKED)
        numbers->mark = found == NEEDS_POINT ? '.' : ',';
    if (found != UNMARKED && !evaluate(&number, numbers->mark, value))
        return wf_refuse(numbers->text, cell.text,
                         "'%s' does not fit this file's decimal %s; write all numbers one way",
                         wf_cell_excerpt(cell).text, numbers->mark == '.' ? "point" : "comma");
    *has_unit = *number.unit != '\0';
    if (*has_unit && !*numbers->unit) {
        memcpy(numbers->unit, number.unit, sizeof number.unit);
        numbers->labeled = cell;
    }
    return *has_unit && strcmp(numbers->unit, number.unit) != 0 ? refuse_units(numbers, cell)
                                                                : WF_OK;
}

wf_numbers wf_numbers_begin(const wf_text *text, const wf_csv *csv, int32_t first_column,
                            int32_t second_column) {
    return (wf_numbers){.text = text,
                        .first_row = csv->at,
                        .separator = csv->separator,
                        .kept = csv->kept,
                        .columns = {first_column, second_column},
                        .witnesses = {-1, -1},
                        .limit = WF_MAX_MAGNITUDE,
                        .mark = (char)(text->decimal_mark ? text->decimal_mark : WF_UNKNOWN_MARK)};
}

wf_status wf_read_number(wf_numbers *numbers, wf_cell cell, int32_t axis, double *value) {
    bool has_unit = false;
    if (wf_parse_number(cell.text, numbers->mark, value) != cell.text + cell.length)
        WF_TRY(read_figure(numbers, cell, value, &has_unit));
    if (fabs(*value) > numbers->limit)
        return wf_refuse(numbers->text, cell.text, "%s is beyond the limit of %s",
                         wf_cell_excerpt(cell).text, wf_format_number(numbers->limit, 2).text);
    if (has_unit)
        numbers->has_units[axis] = true;
    else if (!numbers->bare[axis].length && *value != 0)
        numbers->bare[axis] = cell;
    return WF_OK;
}

wf_status wf_numbers_end(const wf_numbers *numbers) {
    for (int32_t axis = 0; axis < 2; axis++)
        if (numbers->has_units[axis] && numbers->bare[axis].length)
            return refuse_units(numbers, numbers->bare[axis]);
    return WF_OK;
}

/* Degrees, then perhaps minutes and seconds. Returns what follows, or NULL. */
static const char *parse_angle(const char *at, double *angle) {
    static const char SIGNS[] = {DEGREE_SIGN, '\'', '"'};
    static const double IN_A_DEGREE[] = {1, 60, 3600};
    *angle = 0;
    for (int32_t part = 0; part < 3; part++) {
        double size = 0;
        const char *end = *at == '-' || *at == '+' ? NULL : wf_parse_number(at, '.', &size);
        if (!end)
            return part ? at : NULL;
        at = wf_skip_blanks(end);
        if (*at != SIGNS[part] && part == 0) {
            *angle = size;
            return at;
        }
        if (part > 0 && (size >= 60 || (*at != SIGNS[part] && *at != '\'')))
            return NULL;
        *angle += size / IN_A_DEGREE[part];
        at = wf_skip_blanks(at + strspn(at, "\2'\""));
    }
    return at;
}

static bool parse_degrees(const char *at, const char *hemispheres, double *value) {
    char side = '\0';
    if (*at == '(' || *at == '-' || *at == '+' || (*at && strchr(hemispheres, wf_upper(*at))))
        side = wf_upper(*at++);
    at = parse_angle(wf_skip_blanks(at), value);
    if (at && !side && (*at == '-' || (*at && strchr(hemispheres, wf_upper(*at)))))
        side = wf_upper(*at++);
    *value = side == '(' || side == '-' || side == hemispheres[1] ? -*value : *value;
    return at &&
           (side == '(' ? strcmp(at, ")") == 0 : !*at || wf_is_one_of(at, strlen(at), "DEG|"));
}

/* No angle has thousands, so either mark is a decimal one. */
wf_status wf_read_degrees(wf_numbers *numbers, wf_cell cell, const char *hemispheres,
                          double *value) {
    if (wf_parse_number(cell.text, numbers->mark, value) == cell.text + cell.length)
        return WF_OK;
    char text[LONGEST];
    bool copied = copy_plainly(cell, text);
    char *mark = copied ? strpbrk(text, ".,") : NULL;
    if (mark) {
        numbers->mark = *mark;
        *mark = '.';
    }
    if (copied && parse_degrees(text, hemispheres, value))
        return WF_OK;
    return wf_refuse(numbers->text, cell.text, "'%s' is not a %s; write degrees, such as -52.1949",
                     wf_cell_excerpt(cell).text, *hemispheres == 'N' ? "latitude" : "longitude");
}

/* Two digits below 60, after the mark that `at` is on; NULL where there are none. */
static const char *parse_sixtieths(const char *at, double *value) {
    const char *end =
        wf_is_digit(at[1]) && wf_is_digit(at[2]) ? wf_parse_number(at + 1, '.', value) : NULL;
    return end && *value < 60 && !wf_is_digit(at[3]) ? end : NULL;
}

bool wf_cell_is_clock(wf_cell cell, double *minutes) {
    enum { MOST_DIGITS = 4 };
    char text[LONGEST];
    size_t digits = copy_plainly(cell, text) ? strspn(text, "0123456789") : 0;
    if (digits < 1 || digits > MOST_DIGITS)
        return false;
    double parts[3] = {(double)strtol(text, NULL, 10), 0, 0};
    const char *at = text + digits;
    bool parted = *at == ':' || (wf_upper(*at) == 'H' && wf_is_digit(at[1]));
    if (parted)
        at = parse_sixtieths(at, &parts[1]);
    if (parted && at && *at == ':')
        at = parse_sixtieths(at, &parts[2]);
    if (!at)
        return false;
    at = wf_skip_blanks(at);
    bool morning = wf_is_one_of(at, strlen(at), "AM|A.M.|A. M.|");
    bool afternoon = wf_is_one_of(at, strlen(at), "PM|P.M.|P. M.|");
    if (morning || afternoon ? parts[0] > 12 : !parted || !wf_is_one_of(at, strlen(at), "|H|UHR|"))
        return false;
    double hours = morning || afternoon ? fmod(parts[0], 12) + 12 * afternoon : parts[0];
    *minutes = 60 * hours + parts[1] + parts[2] / 60;
    return true;
}

bool wf_cell_is_number(wf_cell cell) {
    figure number;
    double value = 0;
    return wf_parse_number(cell.text, '.', &value) == cell.text + cell.length ||
           (split(cell, &number) && weigh(&number, &value) != NO_NUMBER);
}

bool wf_cell_has_decimals(wf_cell cell) {
    for (uint32_t i = 0; i < cell.length; i++)
        if (strchr(".,eE", cell.text[i]))
            return true;
    return false;
}

bool wf_cell_is_infinite(wf_cell cell) {
    return wf_cell_is(cell, "INF|+INF|INFINITY|+INFINITY|∞|");
}

bool wf_cell_is_numeric(wf_cell cell) {
    double minutes = 0;
    return wf_cell_is_number(cell) || wf_cell_is_infinite(cell) ||
           (memchr(cell.text, ':', cell.length) && wf_cell_is_clock(cell, &minutes)) ||
           wf_cell_is(cell, "NAN|NA|N/A|NULL|NONE|-|-INF|#N/A|#VALUE!|#REF!|#DIV/0!|#NUM!|");
}
