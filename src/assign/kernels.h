/* The assignment solver's vector loops, compiled once for each instruction set. All give the same
 * results. */
#ifndef WF_ASSIGN_KERNELS_H
#define WF_ASSIGN_KERNELS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    WF_PADDING = 32,      /* widths are multiples of this, so that no loop has a remainder */
    WF_CLASSES = 16,      /* a column's class is its number modulo this */
    WF_SHORTLIST = 16,    /* columns */
    WF_LONGEST_LIST = 64, /* a sparse row with up to this many is its own list */
    WF_TINY = 32,         /* columns, up to which a table has a kernel of its own */
    WF_BATCH = 4          /* rows */
};

static inline int32_t wf_padded(int32_t count) {
    return (count + WF_PADDING - 1) / WF_PADDING * WF_PADDING;
}

/* A row's best columns when it was last read. Spare places cost INFINITY. */
typedef struct {
    double costs[WF_SHORTLIST];
    int32_t columns[WF_SHORTLIST];
} wf_shortlist;

/* The values costs[j] - duals[j]. A dual of -INFINITY hides a column, as it does the padding. */
typedef struct {
    const double *costs, *duals;
    int32_t width;
    /* A quarter as wide: each is the least of four values, so that lists can skip the rest. */
    double *minima;
} wf_values;

/* Rows that are relaxed in one pass. */
typedef struct {
    const double *costs[WF_BATCH];
    double offsets[WF_BATCH];
    int32_t count;
    bool first; /* the distances are not set yet */
} wf_batch;

/* A table for match_tiny, and the arrays for its answer. */
typedef struct {
    int32_t rows, columns;
    bool reduce_columns;        /* begin from each column's least cost, not from 0 */
    const double *const *costs; /* of each row */
    int32_t *column_of, *row_of;
    double *row_duals, *column_duals;
} wf_tiny;

typedef struct {
    double best, second;
    int32_t place; /* of the best */
} wf_two_best;

typedef struct {
    /* Fills the minima and, unless NULL, each class's least value. Returns the least of all, or
     * NAN. */
    double (*sweep)(const wf_values *values, double *classes);

    /* The least of the classes that has at least `rank` others at or below it. */
    double (*class_at_rank)(const double *classes, int32_t rank);

    /* These go by the minima of values that are nowhere higher. They fill `places`, which has
     * room for the width and WF_PADDING more, and return how many they found. The second stops
     * once it has `wanted`, and begins near `start`. */
    int32_t (*list_below)(const wf_values *values, double limit, int32_t *places);
    int32_t (*list_equal)(const wf_values *values, double level, int32_t start, int32_t wanted,
                          int32_t *places);

    /* Lowers each distance to the least over the batch of cost + offset - dual. Fills the minima
     * with those of the distances, and returns the least. */
    double (*relax)(const wf_batch *batch, const double *duals, int32_t width, double *distances,
                    double *minima);

    /* Lists the places of the distances that are at most `level`, by their minima. */
    int32_t (*list_nearest)(const double *distances, const double *minima, int32_t width,
                            double level, int32_t *places);

    /* These take a list of up to WF_LONGEST_LIST costs and their columns, and read on to the next
     * multiple of eight. The second fills `sums` with the values plus `offset`, and returns a bit
     * for each that is below both `limit` and its column's distance. */
    wf_two_best (*two_best)(const double *costs, const int32_t *columns, int32_t count,
                            const double *duals);
    uint64_t (*improvements)(const double *costs, const int32_t *columns, int32_t count,
                             const double *duals, double offset, double limit,
                             const double *distances, double *sums);

    /* Solves a whole table. False where a cost is bad, there is no matching, or a sum overflows. */
    bool (*match_tiny)(wf_tiny *table);
} wf_kernels;

extern const wf_kernels wf_baseline_kernels, wf_avx2_kernels, wf_avx512_kernels;

/* Fills `usable`, the fastest first, and returns how many there are. */
int32_t wf_usable_kernels(const wf_kernels *usable[3]);

#endif
