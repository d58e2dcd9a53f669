/* Learning duals by the L1 loss (Dinitz, Im, Lavastida, Moseley and Vassilvitskii 2021): the median
 * of each row's, and each column's, duals over the past instances.
 *
 * Where every row and column must be matched, adding a number to the rows' duals and taking it from
 * the columns' changes nothing, so a solver's choice of that shift is noise. Each such instance is
 * first shifted to lie closest to the others, on the labels that it shares with them. */
#include "base/arena.h"
#include "base/grow.h"
#include "base/sort.h"
#include "base/status.h"
#include "model/duals.h"
#include "model/label_index.h"

#include <math.h>

/* Of fitting the shifts to the medians and the medians to the shifts. Each lowers the loss. */
enum { ROUNDS = 3 };

typedef struct {
    double dual;
    int32_t instance, place;
    size_t earlier; /* the sample before this one at its place, plus 1; or 0 */
} sample;

/* A place is a label, or where there are none a position. */
typedef struct {
    int32_t places;
    wf_labels labels;
    wf_label_index index;
    size_t *latest; /* the last sample at each place, plus 1; or 0 */
    sample *samples;
    size_t sample_count, latest_room, sample_room;
} history;

typedef struct {
    size_t first[2], end[2]; /* its samples on each wf_side */
    bool anchored;           /* its duals cannot shift */
} instance;

struct wf_learner {
    history sides[2];
    instance *instances;
    size_t instance_room;
    int32_t count;
    bool maximize;
};

wf_status wf_learner_create(wf_learner **out, wf_error *error) {
    wf_learner *learner = *out = calloc(1, sizeof *learner);
    if (!learner)
        return wf_out_of_memory(error);
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++)
        learner->sides[side].index.labels = &learner->sides[side].labels;
    return WF_OK;
}

void wf_learner_free(wf_learner *learner) {
    if (!learner)
        return;
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        wf_labels_free(&learner->sides[side].labels);
        wf_label_index_free(&learner->sides[side].index);
        free(learner->sides[side].latest);
        free(learner->sides[side].samples);
    }
    free(learner->instances);
    free(learner);
}

static wf_status check_side(const history *past, const wf_costs *costs, wf_side side,
                            wf_error *error) {
    const char *noun = wf_side_word(side);
    bool labelled = costs->labels[side].count > 0;
    int32_t count = wf_costs_size(costs, side);
    if (labelled != (past->labels.count > 0))
        return wf_fail(error, WF_ERR_INPUT,
                       "this instance has %s%s labels, but the earlier ones have %s; label all of "
                       "them or none",
                       labelled ? "" : "no ", noun, labelled ? "none" : "them");
    if (!labelled && count != past->places)
        return wf_fail(error, WF_ERR_INPUT,
                       "this instance has %d %s%s, but the earlier ones have %d; instances of "
                       "different sizes need %s labels",
                       count, noun, count == 1 ? "" : "s", past->places, noun);
    return WF_OK;
}

static wf_status check_like_earlier(const wf_learner *learner, const wf_costs *costs, bool maximize,
                                    wf_error *error) {
    static const char *const AIMS[] = {"minimised", "maximised"};
    if (maximize != learner->maximize)
        return wf_fail(error, WF_ERR_INPUT,
                       "this instance was %s, but the earlier ones were %s; learn from each kind "
                       "apart",
                       AIMS[maximize], AIMS[learner->maximize]);
    WF_TRY(check_side(&learner->sides[WF_ROWS], costs, WF_ROWS, error));
    return check_side(&learner->sides[WF_COLUMNS], costs, WF_COLUMNS, error);
}

/* Makes room for `count` samples, and a place for each. False without memory. */
static bool make_places(history *past, const wf_labels *labels, int32_t count) {
    if (past->places > INT32_MAX - count ||
        !WF_RESERVE(past->samples, past->sample_room, past->sample_count + count) ||
        !WF_RESERVE(past->latest, past->latest_room, past->places + count) ||
        !wf_label_index_update(&past->index))
        return false;
    for (int32_t i = 0; i < labels->count; i++) {
        const char *label = wf_label(labels, i);
        if (wf_label_index_find(&past->index, label) != WF_NO_LABEL)
            continue;
        if (!wf_labels_add(&past->labels, label, strlen(label)))
            return false;
        past->latest[past->places++] = 0;
    }
    while (past->places < count)
        past->latest[past->places++] = 0;
    return wf_label_index_update(&past->index);
}

static void record(history *past, const wf_labels *labels, const double *duals, int32_t count,
                   int32_t number) {
    for (int32_t i = 0; i < count; i++) {
        if (!isfinite(duals[i]))
            continue;
        int32_t place = labels->count ? wf_label_index_find(&past->index, wf_label(labels, i)) : i;
        past->samples[past->sample_count++] =
            (sample){duals[i], number, place, past->latest[place]};
        past->latest[place] = past->sample_count;
    }
}

wf_status wf_learner_add(wf_learner *learner, const wf_costs *costs, const wf_matching *matching,
                         wf_error *error) {
    WF_TRY(wf_require_duals(costs, matching, error));
    if (matching->rows == 0 || matching->columns == 0)
        return WF_OK;
    if (learner->count > 0)
        WF_TRY(check_like_earlier(learner, costs, matching->objective.maximize, error));
    if (!WF_RESERVE(learner->instances, learner->instance_room, learner->count + 1) ||
        !make_places(&learner->sides[WF_ROWS], &costs->labels[WF_ROWS], matching->rows) ||
        !make_places(&learner->sides[WF_COLUMNS], &costs->labels[WF_COLUMNS], matching->columns))
        return wf_out_of_memory(error);
    instance *added = &learner->instances[learner->count];
    added->anchored = matching->rows != matching->columns || !isnan(matching->objective.threshold);
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        history *past = &learner->sides[side];
        added->first[side] = past->sample_count;
        record(past, &costs->labels[side],
               side == WF_ROWS ? matching->row_duals : matching->column_duals,
               wf_costs_size(costs, side), learner->count);
        added->end[side] = past->sample_count;
    }
    learner->maximize = matching->objective.maximize;
    learner->count++;
    return WF_OK;
}

typedef struct {
    const wf_learner *learner;
    wf_dual_side *estimates; /* of each wf_side */
    double *shifts;          /* of each instance */
    double *values;          /* whose median is wanted */
    size_t value_count;
} fit;

static void collect(fit *self, double value) {
    if (isfinite(value))
        self->values[self->value_count++] = value;
}

static int compare_values(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* The lower of two middles, so that whole duals stay whole. */
static double take_median(fit *self, double otherwise) {
    size_t count = self->value_count;
    self->value_count = 0;
    qsort(self->values, count, sizeof *self->values, compare_values);
    return count ? self->values[(count - 1) / 2] : otherwise;
}

static double sign_of(wf_side side) {
    return side == WF_ROWS ? 1 : -1;
}

static double shifted(const fit *self, wf_side side, const sample *seen) {
    return seen->dual + sign_of(side) * self->shifts[seen->instance];
}

/* Brings an instance closest to the estimates, and supplies those that are missing. */
static void fit_shift(fit *self, int32_t number) {
    const instance *own = &self->learner->instances[number];
    for (wf_side side = WF_ROWS; !own->anchored && side <= WF_COLUMNS; side++)
        for (size_t i = own->first[side]; i < own->end[side]; i++) {
            const sample *seen = &self->learner->sides[side].samples[i];
            collect(self, sign_of(side) * (self->estimates[side].values[seen->place] - seen->dual));
        }
    self->shifts[number] = take_median(self, 0);
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++)
        for (size_t i = own->first[side]; i < own->end[side]; i++) {
            const sample *seen = &self->learner->sides[side].samples[i];
            if (isnan(self->estimates[side].values[seen->place]))
                self->estimates[side].values[seen->place] = shifted(self, side, seen);
        }
}

static void fit_medians(fit *self, wf_side side) {
    const history *past = &self->learner->sides[side];
    for (int32_t place = 0; place < past->places; place++) {
        for (size_t i = past->latest[place]; i > 0; i = past->samples[i - 1].earlier)
            collect(self, shifted(self, side, &past->samples[i - 1]));
        self->estimates[side].values[place] = take_median(self, NAN);
    }
}

/* The estimates begin unknown. Anchored instances go first, for the others to shift to. */
static void fit_all(fit *self) {
    for (int32_t round = 0; round < ROUNDS; round++) {
        for (int32_t anchored = 1; anchored >= 0; anchored--)
            for (int32_t number = 0; number < self->learner->count; number++)
                if (self->learner->instances[number].anchored == anchored)
                    fit_shift(self, number);
        fit_medians(self, WF_ROWS);
        fit_medians(self, WF_COLUMNS);
    }
}

wf_status wf_learner_duals(const wf_learner *learner, wf_duals **out, wf_error *error) {
    *out = NULL;
    if (learner->count == 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "there is nothing to learn from; give an instance with rows and columns");
    const history *sides = learner->sides;
    size_t places = (size_t)sides[WF_ROWS].places + (size_t)sides[WF_COLUMNS].places;
    wf_arena arena = {0};
    fit self = {.learner = learner,
                .shifts = WF_ZEROED(&arena, double, learner->count),
                .values = WF_NEW(&arena, double, places + learner->count)};
    wf_duals *duals = calloc(1, sizeof *duals);
    bool ready = duals && !arena.failed;
    for (wf_side side = WF_ROWS; ready && side <= WF_COLUMNS; side++)
        ready =
            wf_dual_side_fill(&duals->sides[side], NULL, sides[side].places, &sides[side].labels);
    if (ready) {
        self.estimates = duals->sides;
        fit_all(&self);
        duals->maximize = learner->maximize;
        duals->instances = learner->count;
        *out = duals;
    } else {
        wf_duals_free(duals);
    }
    wf_arena_free(&arena);
    return ready ? WF_OK : wf_out_of_memory(error);
}
