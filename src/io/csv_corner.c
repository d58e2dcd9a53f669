/* A square of numbers with an empty diagonal has an empty corner whether or not it has labels.
 * Its border, the first row and column, is therefore compared with the costs inside. */
#include "base/number.h"
#include "io/cell_numbers.h"
#include "io/csv_table.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE = 24 };

typedef struct {
    int32_t count;      /* of the cells in each side, without the corner */
    double *top, *side; /* NAN where there is no number, here and below */
    int32_t sampled;
    double inside[SAMPLE][SAMPLE];
    bool labelled; /* by the look of some cell alone */
} square;

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int32_t count) {
    qsort(values, (size_t)count, sizeof *values, compare_numbers);
    return count ? values[count / 2] : NAN;
}

/* A cell that cannot be read is left for the matrix's reader to report. */
static double value_of(wf_numbers *numbers, wf_cell cell) {
    double value = 0;
    return wf_cell_is_number(cell) && wf_read_number(numbers, cell, 0, &value) == WF_OK ? value
                                                                                        : NAN;
}

/* Text, a leading zero as in 007, or quotes that the costs do without. */
static bool is_written_as_label(wf_cell cell, wf_cell cost) {
    return cell.length &&
           (!wf_cell_is_numeric(cell) || (*cell.text == '0' && wf_is_digit(cell.text[1])) ||
            (cell.quoted && !memchr(cell.text, ',', cell.length) && cost.length && !cost.quoted));
}

static void read_square(const wf_text *text, wf_csv *csv, square *found) {
    wf_numbers numbers = wf_numbers_begin(text, csv, 0, -1);
    wf_csv_next(csv);
    for (int32_t i = 0; i < found->count; i++) {
        found->top[i] = value_of(&numbers, wf_csv_cell(csv, i + 1));
        found->labelled |= is_written_as_label(wf_csv_cell(csv, i + 1), (wf_cell){0});
    }
    for (int32_t i = 0; i < found->count && !found->labelled && wf_csv_next(csv); i++) {
        found->side[i] = value_of(&numbers, csv->cells[0]);
        found->labelled = wf_csv_cell(csv, i + 1).length ||
                          is_written_as_label(csv->cells[0], wf_csv_cell(csv, i ? 1 : 2));
        for (int32_t k = 0; i < found->sampled && k < found->sampled; k++)
            found->inside[i][k] = value_of(&numbers, wf_csv_cell(csv, k + 1));
    }
}

static bool runs_from(const double *values, int32_t count, double first) {
    for (int32_t i = 0; i < count; i++)
        if (values[i] != first + i)
            return false;
    return true;
}

static bool is_whole(double value) {
    return value >= 0 && value == floor(value);
}

/* The share of triangles that cannot close, among those through a stop with this row of costs. */
static double broken_share(const square *found, const double *row) {
    double triangles = 0;
    double broken = 0;
    for (int32_t from = 0; from < found->sampled; from++)
        for (int32_t to = 0; to < from; to++) {
            double cost = found->inside[from][to];
            double gap = fmax(fabs(row[from] - row[to]) - cost, cost - row[from] - row[to]);
            triangles += !isnan(gap);
            broken += gap > 0.1 * cost + 1; /* allows for rounding and detours */
        }
    return broken / fmax(triangles, 1);
}

/* How the top side would sit among the costs, were it a row of them. */
typedef struct {
    double chance;       /* that such a row is whole and mirrored in its column, as ids are */
    double size, spread; /* its median and its range, over the median cost */
    double broken, usually_broken;
    bool ascending;
} likeness;

static likeness compare_with_costs(const square *found) {
    int32_t sampled = found->sampled;
    likeness row = {.broken = broken_share(found, found->top), .ascending = true};
    double costs[SAMPLE * SAMPLE];
    double border[SAMPLE];
    int32_t count = 0;
    double whole = 0;
    double mirrored = 0;
    for (int32_t from = 0; from < sampled; from++) {
        border[from] = found->top[from];
        row.ascending &= from == 0 || border[from - 1] < border[from];
        row.usually_broken += broken_share(found, found->inside[from]) / sampled;
        for (int32_t to = 0; to < sampled; to++) {
            double cost = costs[count] = found->inside[from][to];
            count += !isnan(cost);
            whole += is_whole(cost);
            mirrored += cost == found->inside[to][from];
        }
    }
    double typical = median(costs, count);
    row.chance = pow((whole + 1) / (count + 1) * (mirrored + 1) / (count + 1), sampled);
    row.size = median(border, sampled) / typical;
    row.spread = (border[sampled - 1] - border[0]) / typical;
    return row;
}

/* A short row is ascending, narrow or off the map by chance, so it takes more to tell. */
static bool is_unlike_costs(likeness row, int32_t count) {
    bool out_of_scale = row.size > 5 || row.size < 0.2;
    bool off_the_map = row.broken > 4 * row.usually_broken + 1.0 / count;
    if (count < 5)
        return count > 2 && ((out_of_scale && off_the_map) || row.size > 100);
    return off_the_map || row.spread < 0.1 || (row.ascending && (out_of_scale || row.broken > 0)) ||
           (out_of_scale && row.broken > 0.3);
}

/* A row of distances closes every triangle, and varies about as much as the others. */
static bool is_like_costs(likeness row, int32_t count) {
    return !row.ascending && row.broken == 0 && row.spread > 0.3 &&
           (count >= 8 ? row.spread > 0.8 : row.size < 1.5);
}

/* Whether both sides hold the same different numbers. Sorts them. */
static bool sides_pair_up(square *found) {
    qsort(found->top, (size_t)found->count, sizeof(double), compare_numbers);
    qsort(found->side, (size_t)found->count, sizeof(double), compare_numbers);
    for (int32_t i = 0; i < found->count; i++)
        if (found->top[i] != found->side[i] || (i > 0 && found->top[i] == found->top[i - 1]))
            return false;
    return true;
}

static wf_border judge(square *found) {
    int32_t count = found->count;
    if (found->labelled || runs_from(found->top, count, 0) || runs_from(found->side, count, 0))
        return WF_BORDER_LABELS;
    bool whole = true;
    bool same_order = true;
    for (int32_t i = 0; i < count; i++) {
        whole &= is_whole(found->top[i]) && is_whole(found->side[i]);
        same_order &= found->top[i] == found->side[i];
    }
    if (!whole)
        return WF_BORDER_COSTS;
    likeness row = compare_with_costs(found);
    bool unlike = is_unlike_costs(row, count);
    if (!sides_pair_up(found)) /* costs, unless they are ids with a slip among them */
        return unlike || (count >= 5 && row.ascending) ? WF_BORDER_UNCLEAR : WF_BORDER_COSTS;
    bool consecutive = runs_from(found->top, count, count > 2 ? found->top[0] : 1);
    if (unlike || (consecutive && (row.ascending || count >= 5)) ||
        (count > 2 && (!same_order || row.chance < 0.02)))
        return WF_BORDER_LABELS;
    return is_like_costs(row, count) ? WF_BORDER_COSTS : WF_BORDER_UNCLEAR;
}

wf_status wf_judge_border(const wf_text *text, const wf_table *table, wf_border *border) {
    int32_t count = table->rows;
    double *sides = calloc((size_t)count, 2 * sizeof *sides);
    if (!sides)
        return wf_out_of_memory(text->error);
    square found = {.count = count,
                    .top = sides,
                    .side = sides + count,
                    .sampled = count < SAMPLE ? count : SAMPLE};
    wf_csv csv = {.at = table->label_row, .separator = table->separator, .kept = table->kept};
    read_square(text, &csv, &found);
    *border = judge(&found);
    free(sides);
    return wf_csv_close(&csv, text, WF_OK);
}
