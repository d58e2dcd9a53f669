/* Bin packing, against exhaustive search and planted packings. */
#include "exact/bins.h"
#include "trials.h"
#include "unlimited.h"

enum { MOST_ITEMS = 6000, EFFORT = 100000000 };

typedef struct {
    trial base;
    double demands[MOST_ITEMS], capacity;
    int32_t bin_of[MOST_ITEMS];
    int32_t count, bins;
} load;

static load *begin_load(int32_t seed, double capacity) {
    load *self = test_calloc(1, sizeof *self);
    self->base = begin_trial(seed, 1);
    self->capacity = capacity;
    return self;
}

static void end_load(load *self) {
    end_trial(&self->base);
    test_free(self);
}

static void verify_packing(const load *self) {
    double loads[MOST_ITEMS] = {0};
    for (int32_t i = 0; i < self->count; i++) {
        assert_in_range(self->bin_of[i], 0, self->bins - 1);
        loads[self->bin_of[i]] += self->demands[i];
        assert_true(loads[self->bin_of[i]] <= self->capacity * (1 + 1e-12));
    }
}

static wf_packing pack(load *self, int64_t effort) {
    means with;
    begin_means(&with);
    wf_packing outcome =
        wf_pack(self->demands, self->count, self->capacity, self->bins, self->bin_of, effort,
                &self->base.random, &with.budget, &with.arena);
    assert_null(with.arena.newest);
    if (outcome == WF_PACKED)
        verify_packing(self);
    return outcome;
}

static void draw_hint(load *self) {
    for (int32_t i = 0; i < self->count; i++)
        self->bin_of[i] = below(&self->base, self->bins + 2) - 1;
}

/* For each set of items, the fewest bins and then the least load in the last of them. */
static int32_t fewest_by_subsets(const load *self) {
    struct {
        int32_t bins;
        double last;
    } best[1 << 12] = {{1, 0}};
    for (int32_t set = 1; set < 1 << self->count; set++) {
        best[set].bins = INT32_MAX;
        for (int32_t i = 0; i < self->count; i++) {
            if (!(set >> i & 1))
                continue;
            double last = best[set ^ 1 << i].last + self->demands[i];
            bool spills = last > self->capacity * (1 + 1e-12);
            int32_t bins = best[set ^ 1 << i].bins + spills;
            last = spills ? self->demands[i] : last;
            if (bins < best[set].bins || (bins == best[set].bins && last < best[set].last)) {
                best[set].bins = bins;
                best[set].last = last;
            }
        }
    }
    return best[(1 << self->count) - 1].bins;
}

static load *small_load(int32_t seed) {
    static const double UNITS[] = {1, 0.1, 1e-200, 1e90, 1.0 / 3};
    static const int32_t SIZES[] = {6, 12, 30, 100, 1000000};
    double unit = UNITS[seed % COUNT(UNITS)];
    int32_t units = SIZES[seed / COUNT(UNITS) % COUNT(SIZES)];
    load *self = begin_load(seed, units * unit);
    int32_t least = units * below(&self->base, 4) / 10;
    int32_t spread = 1 + units * (1 + below(&self->base, 7)) / 10;
    self->count = 12 - below(&self->base, 1 + seed % 12);
    for (int32_t i = 0; i < self->count; i++)
        self->demands[i] = (least + below(&self->base, spread)) * unit;
    return self;
}

/* Each method is also run alone, since the first to succeed hides the others. */
static void run_each_method(load *self, bool packable) {
    wf_packing (*const methods[])(wf_bins *) = {wf_pack_by_completion, wf_pack_by_cover,
                                                wf_pack_by_exchanges};
    means with;
    begin_means(&with);
    wf_items items;
    assert_true(wf_measure_items(self->demands, self->count, wf_load_limit(self->capacity),
                                 &with.arena, &items));
    int64_t slack = self->bins * items.capacity - items.total;
    for (int32_t i = 0; i < COUNT(methods) && items.count > 0 && slack >= 0; i++) {
        int32_t bin_of[12];
        memset(bin_of, -1, sizeof bin_of);
        wf_bins job = {&items,
                       self->bins,
                       slack,
                       bin_of,
                       {.budget = &with.budget, .limit = 20000},
                       &self->base.random,
                       &with.arena};
        wf_packing outcome = methods[i](&job);
        if (i == 0 || outcome != WF_PACKING_UNKNOWN)
            assert_int_equal(outcome, packable ? WF_PACKED : WF_UNPACKABLE);
        memset(self->bin_of, 0, sizeof bin_of);
        for (int32_t item = 0; item < items.count; item++)
            self->bin_of[items.origins[item]] = bin_of[item];
        if (outcome == WF_PACKED)
            verify_packing(self);
    }
    wf_arena_free(&with.arena);
}

static void a_dozen_items_match_trying_every_packing(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 1500; seed++) {
        load *self = small_load(seed);
        int32_t fewest = fewest_by_subsets(self);
        wf_arena arena = {0};
        assert_in_range(wf_fewest_bins(self->demands, self->count, self->capacity, &arena),
                        fewest > 1 ? fewest - 1 : 1, fewest);
        for (self->bins = fewest - 1; self->bins <= fewest; self->bins++) {
            draw_hint(self);
            assert_int_equal(pack(self, EFFORT), self->bins == fewest ? WF_PACKED : WF_UNPACKABLE);
            run_each_method(self, self->bins == fewest);
        }
        self->bins = MOST_ITEMS;
        draw_hint(self);
        assert_int_equal(pack(self, EFFORT), WF_PACKED);
        end_load(self);
    }
}

/* Cuts every bin into pieces, at random or, if `even`, within a quarter of the mean size. */
static load *cut_bins(int32_t seed, int32_t bins, int32_t pieces, int32_t units, bool even) {
    double unit = seed % 2 ? 0.01 : 1;
    load *self = begin_load(seed, units * unit);
    for (self->bins = 0; self->bins < bins; self->bins++)
        for (int32_t left = units, piece = pieces; piece > 0; piece--) {
            double share = even ? (0.75 + 0.5 * fraction(&self->base)) / piece
                                : 1 - pow(fraction(&self->base), 1.0 / fmax(1, piece - 1));
            int32_t taken = piece == 1 ? left : (int32_t)(share * left);
            self->demands[self->count++] = taken * unit;
            left -= taken;
        }
    return self;
}

static void bins_cut_into_pieces_are_put_together_again(void **state) {
    (void)state;
    static const int32_t CASES[][3] = {/* bins, pieces, units */
                                       {3, 4, 30},        {10, 3, 100},      {40, 3, 1000},
                                       {167, 3, 1000},    {2000, 3, 1000},   {1000, 5, 1000},
                                       {30, 4, 1000},     {300, 3, 10000},   {300, 20, 10000},
                                       {20, 10, 1000000}, {100, 3, 1000000}, {3000, 2, 999999999},
                                       {10, 5, 999999999}};
    for (int32_t seed = 0; seed < 4 * COUNT(CASES); seed++) {
        const int32_t *shape_of = CASES[seed / 4];
        load *self = cut_bins(seed, shape_of[0], shape_of[1], shape_of[2], seed & 2);
        draw_hint(self);
        if (pack(self, EFFORT) != WF_PACKED)
            fail_msg("seed %d: %d bins are not packed", seed, self->bins);
        end_load(self);
    }
}

/* The hint is a packing but for one item in the wrong bin and one in none. */
static void a_good_hint_is_mostly_kept(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 20; seed++) {
        load *self = cut_bins(seed, 50, 10, 200, seed & 2);
        for (int32_t i = 0; i < self->count; i++)
            self->bin_of[i] = i == 17 ? 30 : i == 333 ? -1 : i / 10;
        assert_int_equal(pack(self, EFFORT), WF_PACKED);
        int32_t moved = 0;
        for (int32_t i = 0; i < self->count; i++)
            moved += self->bin_of[i] != i / 10;
        assert_in_range(moved, 0, 30);
        end_load(self);
    }
}

/* Even sizes leave a unit of an odd bin free, and the one odd size can mend only one bin. Yet the
 * sizes add up to one unit less than the four bins hold. */
static void a_proof_needs_effort_and_leaves_the_hint(void **state) {
    (void)state;
    load *self = cut_bins(0, 4, 6, 50, true);
    for (int32_t i = 0; i < self->count; i++)
        self->demands[i] = 2 * self->demands[i] + (i == 0 ? 3 : 0);
    self->capacity = 101;
    draw_hint(self);
    int32_t hint[24];
    memcpy(hint, self->bin_of, sizeof hint);
    assert_int_equal(pack(self, 10), WF_PACKING_UNKNOWN);
    assert_int_equal(pack(self, EFFORT), WF_UNPACKABLE);
    assert_memory_equal(hint, self->bin_of, sizeof hint);
    end_load(self);
}

static void the_bound_sees_more_than_the_total(void **state) {
    (void)state;
    static const struct {
        double demands[7], capacity;
        int32_t fewest;
    } CASES[] = {
        {{34, 34, 34, 34, 34, 34, 35}, 100, 4}, /* two to a bin */
        {{70, 70, 70, 31, 32, 0, 0}, 100, 4},   /* nothing joins a 70 */
        {{2, 2, 2, 2, 2, 4, 4}, 9, 3},          /* a ninth unit is no use */
        {{1.1, 2.2, 3.3, 0, 0, 0, 0}, 3.3, 2},  {{0, 0, 0, 0, 0, 0, 0}, 1, 1},
        {{1, 2, 3, 4, 5, 6, 7}, INFINITY, 1},   {{1, 2, 3, 4, 5, 6, 7}, 6.9, INT32_MAX},
    };
    wf_arena arena = {0};
    for (int32_t i = 0; i < COUNT(CASES); i++)
        assert_int_equal(wf_fewest_bins(CASES[i].demands, 7, CASES[i].capacity, &arena),
                         CASES[i].fewest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dozen_items_match_trying_every_packing),
        cmocka_unit_test(bins_cut_into_pieces_are_put_together_again),
        cmocka_unit_test(a_good_hint_is_mostly_kept),
        cmocka_unit_test(a_proof_needs_effort_and_leaves_the_hint),
        cmocka_unit_test(the_bound_sees_more_than_the_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
