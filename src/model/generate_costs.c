/* Seeded assignment problems. As with points, a seed gives the same costs everywhere. */
#include "base/random.h"
#include "base/sort.h"
#include "base/status.h"
#include "model/costs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { STEPS = 1000000, MOST_PAIRS = 100000000, LARGEST_INTEGER = 100 };

/* What a random number is drawn for. */
typedef enum { CELL, ROW_POINT, COLUMN_POINT } purpose;

static double draw(uint64_t seed, purpose use, int32_t first, int32_t second) {
    wf_random random = {wf_hash(seed + use) ^ wf_hash(wf_key((uint32_t)first, second))};
    return wf_random_unit(&random);
}

/* From 0 to 1: the seed's own number, moved part of the way to that of the noise. */
static double draw_noisy(const wf_cost_recipe *recipe, purpose use, int32_t first, int32_t second) {
    uint64_t seed = wf_hash(recipe->seed);
    double own = draw(seed, use, first, second);
    if (recipe->noise == 0)
        return own;
    uint64_t other = wf_hash(seed ^ wf_hash(recipe->noise_seed + UINT32_MAX));
    return own + recipe->noise * (draw(other, use, first, second) - own);
}

static double distance(const wf_cost_recipe *recipe, int32_t row, int32_t column) {
    double square = 0;
    for (int32_t axis = 0; axis < 2; axis++) {
        double gap = draw_noisy(recipe, ROW_POINT, row, axis) -
                     draw_noisy(recipe, COLUMN_POINT, column, axis);
        square += gap * gap;
    }
    return sqrt(square);
}

static double cost_of(const wf_cost_recipe *recipe, int32_t row, int32_t column) {
    double cost = recipe->family == WF_COSTS_EUCLIDEAN ? distance(recipe, row, column)
                                                       : draw_noisy(recipe, CELL, row, column);
    if (recipe->family == WF_COSTS_INTEGERS)
        return fmin(1 + floor(LARGEST_INTEGER * cost), LARGEST_INTEGER);
    if (recipe->family == WF_COSTS_PRODUCT) {
        double product = (row + 1.0) * (column + 1.0);
        if (recipe->noise == 0)
            return product;
        cost = product * (1 + cost - draw(wf_hash(recipe->seed), CELL, row, column));
    }
    return floor(cost * STEPS) / STEPS;
}

static wf_status generate_matrix(const wf_cost_recipe *recipe, wf_costs **out, wf_error *error) {
    double *values = malloc(((size_t)recipe->rows * (size_t)recipe->columns + 1) * sizeof *values);
    if (!values)
        return wf_out_of_memory(error);
    double *next = values;
    for (int32_t row = 0; row < recipe->rows; row++)
        for (int32_t column = 0; column < recipe->columns; column++)
            *next++ = cost_of(recipe, row, column);
    return wf_costs_adopt(values, recipe->rows, recipe->columns, out, error);
}

/* Each row gets its pair of a hidden full matching, if it has one, and then columns at random. */
static void draw_pairs(const wf_cost_recipe *recipe, int32_t *hidden, int32_t *last_row,
                       wf_pair *pairs) {
    wf_random random = wf_random_seeded(recipe->seed);
    wf_random_permutation(&random, hidden, WF_MAX(recipe->rows, recipe->columns));
    memset(last_row, WF_UNMATCHED, (size_t)recipe->columns * sizeof *last_row);
    for (int32_t row = 0; row < recipe->rows; row++) {
        int32_t column = hidden[row];
        for (int32_t i = 0; i < recipe->pairs_per_row; i++) {
            while (column >= recipe->columns || last_row[column] == row)
                column = wf_random_below(&random, recipe->columns);
            last_row[column] = row;
            *pairs++ = (wf_pair){row, column, cost_of(recipe, row, column)};
        }
    }
}

static wf_status generate_list(const wf_cost_recipe *recipe, int64_t count, wf_costs **out,
                               wf_error *error) {
    size_t longer = (size_t)WF_MAX(recipe->rows, recipe->columns);
    int32_t *scratch = calloc(2 * longer, sizeof *scratch);
    wf_pair *pairs = calloc((size_t)count + 1, sizeof *pairs);
    if (scratch && pairs)
        draw_pairs(recipe, scratch, scratch + longer, pairs);
    wf_status status = scratch && pairs ? wf_costs_from_pairs(pairs, count, recipe->rows,
                                                              recipe->columns, out, error)
                                        : wf_out_of_memory(error);
    free(scratch);
    free(pairs);
    return status;
}

wf_status wf_generate_assignment(const wf_cost_recipe *recipe, wf_costs **out, wf_error *error) {
    *out = NULL;
    WF_TRY(wf_check_sides(recipe->rows, recipe->columns, error));
    if ((unsigned)recipe->family > WF_COSTS_PRODUCT)
        return wf_fail(error, WF_ERR_INPUT, "%d is not a family of costs", (int)recipe->family);
    if (!(recipe->noise >= 0 && recipe->noise <= 1))
        return wf_fail(error, WF_ERR_INPUT, "the noise must be from 0 to 1");
    int32_t per_row = recipe->pairs_per_row;
    if (per_row < 0 || per_row > recipe->columns)
        return wf_fail(error, WF_ERR_INPUT, "a row cannot have %d pairs; there are %d columns",
                       per_row, recipe->columns);
    int64_t count = (int64_t)recipe->rows * (per_row ? per_row : recipe->columns);
    if (count > MOST_PAIRS)
        return wf_fail(error, WF_ERR_INPUT,
                       "%" PRId64 " pairs are beyond the limit of %d; give each row fewer, with "
                       "--sparse",
                       count, MOST_PAIRS);
    return per_row ? generate_list(recipe, count, out, error) : generate_matrix(recipe, out, error);
}
