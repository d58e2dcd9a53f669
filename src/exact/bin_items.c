/* Demands as whole numbers. The coarsest unit is best: bounds are tighter, and full is exact. */
#include "exact/bins.h"

#include <math.h>

#include "base/sort.h"

#define MOST_UNITS 0x1p57
/* A decimal that was read, or left over from a subtraction, is off by this share of a bin. */
#define DECIMAL_NOISE 1e-15
/* With more units to a bin, that noise would hide whether a number is a decimal at all. */
#define MOST_DECIMAL_UNITS 1e13

static int64_t common_divisor(int64_t a, int64_t b) {
    return a == 1 || b == 0 ? a : common_divisor(b, a % b);
}

static bool count_units(const double *demands, int32_t count, double scale, double noise,
                        int64_t *sizes) {
    for (int32_t i = 0; i < count; i++) {
        sizes[i] = (int64_t)(demands[i] * scale + 0.5);
        if (fabs(demands[i] * scale - (double)sizes[i]) > noise)
            return false;
    }
    return true;
}

/* Returns the capacity in the same units. */
static int64_t choose_units(const double *demands, int32_t count, double limit, int64_t *sizes) {
    double total = 0;
    for (int32_t i = 0; i < count; i++)
        total += demands[i];
    limit = total > 0 ? fmin(limit, 2 * total) : 1;
    double most = fmax(total, limit);
    for (int64_t power = 1; power < INT64_MAX / 10; power *= 10) {
        double scale = (double)power;
        if (limit * scale > MOST_DECIMAL_UNITS || most * scale > MOST_UNITS)
            break;
        if (!count_units(demands, count, scale, DECIMAL_NOISE * limit * scale, sizes))
            continue;
        int64_t unit = 0;
        for (int32_t i = 0; i < count; i++)
            unit = common_divisor(unit, sizes[i]);
        for (int32_t i = 0; i < count && unit > 1; i++)
            sizes[i] /= unit;
        return (int64_t)(limit * scale) / WF_MAX(unit, 1);
    }
    /* Sizes are rounded down, so that no packing is lost. */
    int shift = ilogb(MOST_UNITS) - 1 - ilogb(most);
    for (int32_t i = 0; i < count; i++)
        sizes[i] = (int64_t)ldexp(demands[i], shift);
    return (int64_t)ldexp(limit, shift);
}

bool wf_measure_items(const double *demands, int32_t count, double limit, wf_arena *arena,
                      wf_items *out) {
    *out = (wf_items){.sizes = WF_NEW(arena, int64_t, count),
                      .origins = WF_NEW(arena, int32_t, count),
                      .firsts = WF_NEW(arena, int32_t, count + 1)};
    const wf_block *mark = arena->newest;
    int64_t *sizes = WF_NEW(arena, int64_t, count);
    wf_keyed *order = WF_NEW(arena, wf_keyed, 2 * count);
    if (arena->failed)
        return false;
    out->capacity = choose_units(demands, count, limit, sizes);
    wf_sort_wide(sizes, order, order + count, count);
    for (int32_t item = 0; item < count; item++) {
        int32_t origin = wf_index_of(order[count - 1 - item]);
        if (sizes[origin] == 0)
            break;
        out->origins[item] = origin;
        out->sizes[item] = WF_MIN(sizes[origin], out->capacity);
        out->total += out->sizes[item];
        if (item == 0 || out->sizes[item] != out->sizes[item - 1])
            out->firsts[out->kinds++] = item;
        out->count++;
    }
    out->firsts[out->kinds] = out->count;
    wf_arena_release(arena, mark);
    return true;
}
