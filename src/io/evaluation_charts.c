/* A comparison of methods as line charts: a pair for each thing that it varies. */
#include "base/arena.h"
#include "base/sort.h"
#include "io/chart.h"
#include "io/evaluation_files.h"

#include <errno.h>

static const wf_axis GAP = {"Mean gap", WF_UNIT_SHARE, true};
static const wf_axis TIME = {"Mean time", WF_UNIT_SECONDS, true};
static const wf_axis ATTEMPT_TIME = {"Mean time of an attempt", WF_UNIT_SECONDS, true};
static const wf_axis ATTEMPTS = {"Attempts", WF_UNIT_COUNT, true};
static const wf_axis PARAMETERS = {"Parameters of the model", WF_UNIT_COUNT, true};

typedef struct {
    wf_arena arena;
    wf_chart *charts;
    int32_t count;
    int32_t room; /* for a chart's lines, and for a line's points */
} sheet;

static wf_chart *add_chart(sheet *self, const char *title, const wf_evaluation *size, wf_axis x,
                           wf_axis y) {
    wf_chart *chart = &self->charts[self->count++];
    *chart = (wf_chart){.x = x, .y = y, .series = WF_ZEROED(&self->arena, wf_series, self->room)};
    if (size && !size->files)
        (void)snprintf(chart->title.text, sizeof chart->title.text, "%s, n = %d", title,
                       size->set.stops);
    else
        (void)snprintf(chart->title.text, sizeof chart->title.text, "%s", title);
    return chart;
}

/* To the line of that name, in the order of x. */
static void add_point(sheet *self, wf_chart *chart, const char *name, int32_t colour, double x,
                      wf_estimate y) {
    if (self->arena.failed || isnan(x) || isnan(y.mean))
        return;
    wf_series *line = (wf_series *)chart->series;
    while (line->name && strcmp(line->name, name) != 0)
        line++;
    if (!line->name) {
        *line = (wf_series){name, colour, WF_NEW(&self->arena, wf_chart_point, self->room), 0};
        chart->series_count++;
    }
    wf_chart_point *points = (wf_chart_point *)line->points;
    if (!points)
        return;
    int32_t place = line->count++;
    for (; place > 0 && points[place - 1].x > x; place--)
        points[place] = points[place - 1];
    points[place] = (wf_chart_point){x, y.mean, y.error};
}

/* An entrant's scores stand together, and the last has the most attempts. */
static bool is_entrants_last(const wf_evaluation *size, int32_t method) {
    return method + 1 == size->method_count ||
           strcmp(size->methods[method].entrant, size->methods[method + 1].entrant) != 0;
}

/* Its gap of 0 would say nothing, and deny the others a logarithmic scale. */
static wf_estimate gap_unless_reference(const wf_evaluation *size, const wf_score *score) {
    bool is_reference = size->reference && strcmp(score->entrant, size->reference) == 0;
    return is_reference ? (wf_estimate){NAN, NAN} : score->gap;
}

static void chart_limits(sheet *self, const wf_evaluation *size) {
    wf_chart *by_attempts = add_chart(self, "Gap against attempts", size, ATTEMPTS, GAP);
    wf_chart *by_time = add_chart(self, "Gap against time", size, TIME, GAP);
    for (int32_t method = 0, entrant = 0; method < size->method_count; method++) {
        const wf_score *score = &size->methods[method];
        wf_estimate gap = gap_unless_reference(size, score);
        add_point(self, by_attempts, score->entrant, entrant, score->attempts.mean, gap);
        add_point(self, by_time, score->entrant, entrant, score->seconds.mean, gap);
        entrant += is_entrants_last(size, method);
    }
}

/* A run's early gains are so large that its later ones need a scale of their own. */
static void chart_traces(sheet *self, const wf_evaluation *size) {
    const wf_axis so_far = {"Attempts so far", WF_UNIT_COUNT, false};
    wf_chart *whole = add_chart(self, "Best gap within a run", size, so_far, GAP);
    wf_chart *late = add_chart(self, "Its last two thirds", size, so_far, GAP);
    for (int32_t method = 0, entrant = 0; method < size->method_count; method++) {
        const wf_score *score = &size->methods[method];
        if (!is_entrants_last(size, method))
            continue;
        for (int32_t i = 0; i < score->trace_count; i++) {
            double attempts = (double)score->trace[i].attempts;
            wf_estimate gap = {score->trace[i].gap.mean, NAN}; /* whiskers would hide the lines */
            add_point(self, whole, score->name, entrant, attempts, gap);
            if (i >= score->trace_count / 3)
                add_point(self, late, score->name, entrant, attempts, gap);
        }
        entrant++;
    }
}

static void chart_sizes(sheet *self, const wf_evaluation *first, bool policies) {
    wf_axis stops = {first->set.vehicles ? "Customers" : "Stops", WF_UNIT_COUNT, true};
    wf_chart *gaps = add_chart(self, "Gap against instance size", NULL, stops, GAP);
    wf_chart *times =
        add_chart(self, "Time against instance size", NULL, stops, policies ? ATTEMPT_TIME : TIME);
    for (const wf_evaluation *size = first; size; size = size->next)
        for (int32_t method = 0, entrant = 0; method < size->method_count; method++) {
            const wf_score *score = &size->methods[method];
            if (!is_entrants_last(size, method))
                continue;
            add_point(self, gaps, score->name, entrant, size->set.stops,
                      gap_unless_reference(size, score));
            add_point(self, times, score->name, entrant++, size->set.stops,
                      policies ? score->attempt_seconds : score->seconds);
        }
}

/* The first entrant with this one's search, on a model of the same size or of another; or -1. */
static int32_t first_alike(const wf_evaluation *size, const wf_score *score, bool same_size) {
    for (int32_t method = 0; score->parameters && method < size->method_count; method++) {
        const wf_score *other = &size->methods[method];
        if (other->parameters && is_entrants_last(size, method) &&
            strcmp(other->search, score->search) == 0 &&
            (other->parameters == score->parameters) == same_size)
            return method;
    }
    return -1;
}

static void chart_models(sheet *self, const wf_evaluation *size) {
    wf_chart *gaps = add_chart(self, "Gap against model size", size, PARAMETERS, GAP);
    wf_chart *times = add_chart(self, "Time against model size", size, PARAMETERS, ATTEMPT_TIME);
    for (int32_t method = 0, entrant = 0; method < size->method_count; method++) {
        const wf_score *score = &size->methods[method];
        if (first_alike(size, score, true) == method) {
            add_point(self, gaps, score->search, entrant, (double)score->parameters, score->gap);
            add_point(self, times, score->search, entrant, (double)score->parameters,
                      score->attempt_seconds);
        }
        entrant += is_entrants_last(size, method);
    }
}

static void add_charts(sheet *self, const wf_evaluation *first) {
    bool limits = false;
    bool models = false;
    bool policies = false;
    bool traces = false;
    for (int32_t method = 0; method < first->method_count; method++) {
        const wf_score *score = &first->methods[method];
        limits |= score->attempt_limit > 0 && !is_entrants_last(first, method);
        models |= first_alike(first, score, false) >= 0;
        policies |= score->search != NULL;
        traces |= score->trace_count > 0;
    }
    for (const wf_evaluation *size = first; traces && size; size = size->next)
        chart_traces(self, size);
    for (const wf_evaluation *size = first; limits && size; size = size->next)
        chart_limits(self, size);
    if (first->next)
        chart_sizes(self, first, policies);
    for (const wf_evaluation *size = first; models && size; size = size->next)
        chart_models(self, size);
}

bool wf_put_evaluation_charts(wf_writer *out, const wf_evaluation *evaluation) {
    int32_t methods = evaluation->method_count;
    int32_t sizes = 0;
    int32_t longest = 0; /* trace */
    bool whole = true;
    for (const wf_evaluation *size = evaluation; size; size = size->next, sizes++)
        for (int32_t method = 0; method < methods; method++) {
            whole &= size->methods[method].solved == size->set.count;
            longest = WF_MAX(longest, size->methods[method].trace_count);
        }
    sheet self = {.room = sizes * methods + longest + 1};
    self.charts = WF_NEW(&self.arena, wf_chart, 6 * sizes + 2);
    if (self.charts)
        add_charts(&self, evaluation);
    char note[2 * sizeof(wf_phrase)];
    (void)snprintf(note, sizeof note, "%s. %s",
                   evaluation->reference ? wf_describe_reference(evaluation).text
                                         : "Gaps are to the best cost found for each instance",
                   !whole ? "Some instances were not solved, and are left out."
                   : longest && self.count == 2 * sizes
                       ? "Each line is the mean of one run on every instance."
                       : "Whiskers span one standard error each way.");
    if (self.arena.failed)
        out->failure = ENOMEM;
    else if (self.count > 0)
        wf_put_charts(out, wf_describe_test_set(evaluation, true).text, note, self.charts,
                      self.count);
    wf_arena_free(&self.arena);
    return self.count > 0;
}
