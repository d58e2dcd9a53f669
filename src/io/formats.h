/* The writers, one for each format, and what they share. */
#ifndef WF_IO_FORMATS_H
#define WF_IO_FORMATS_H

#include "io/writer.h"
#include "model/problem.h"
#include "model/schedule.h"

/* Of stored plans, matchings and duals. Readers refuse a higher one. */
enum { WF_FORMAT_VERSION = 1 };

/* Refuses a file from a later Wayfare. */
wf_status wf_check_version(double version, wf_error *error);

/* All that a spreadsheet keeps, and few enough that 1.1 + 2.2 reads 3.3. */
enum { WF_SUM_DIGITS = 15 };

/* The subject of each writer of plans: one that has passed the checker. */
typedef struct {
    const wf_problem *problem;
    const wf_plan *plan;
    double cost;
} wf_result;

/* The stop at `position`. A plan jumps about its problem's arrays, so for a writer that walks it
 * in order this also fetches what is stored of the stops a little way ahead. */
static inline int32_t wf_stop_at(const wf_result *result, int32_t position) {
    enum { NEAR = 8, FAR = 16 };
    const wf_problem *problem = result->problem;
    const int32_t *stops = result->plan->stops + position;
    if (position + FAR >= result->plan->stop_count)
        return *stops;
    if (problem->coordinates)
        __builtin_prefetch(wf_position(problem, stops[FAR]));
    if (problem->sheet.text) {
        __builtin_prefetch(&problem->sheet.rows[stops[FAR]]);
        __builtin_prefetch(problem->sheet.text + problem->sheet.rows[stops[NEAR]]);
    }
    const wf_labels *lists[] = {&problem->ids, &problem->names};
    for (int32_t i = 0; i < 2; i++)
        if (lists[i]->count) {
            __builtin_prefetch(&lists[i]->starts[stops[FAR]]);
            __builtin_prefetch(wf_label(lists[i], stops[NEAR]));
        }
    return *stops;
}

wf_write_fn wf_write_report, wf_write_json_line, wf_write_json, wf_write_csv, wf_write_geojson,
    wf_write_svg, wf_write_tour, wf_write_sol;

typedef struct {
    char text[96];
} wf_phrase;

/* "Loop through 30 stops", or "4 routes to 29 stops". */
wf_phrase wf_describe_shape(const wf_result *result);

/* "48213.5 m (48.2 km)". */
wf_phrase wf_describe_cost(const wf_result *result);

/* "08:05", or "485.25". */
wf_digits wf_describe_time(const wf_problem *problem, double time);

/* Decimals enough to tell this plan's legs apart, and no more than they have. */
int32_t wf_leg_decimals(const wf_result *result);

/* "Great-circle metres, not road distances". */
const char *wf_describe_metric(const wf_problem *problem);

const char *wf_rounding_name(wf_rounding rounding);

/* What people call a stop: its name, else its id. */
const char *wf_stop_title(const wf_problem *problem, int32_t stop, wf_id_buffer *buffer);

/* An input's name without its folder; empty for NULL. */
const char *wf_source_name(const char *source);

/* False for the middle of a long list, and says so in place of the first line left out. */
bool wf_is_listed(wf_writer *out, int32_t width, int32_t index, int32_t count, const char *things);

/* Whether ids would still find their stops after rows were added to the file or removed. */
static inline bool wf_has_lasting_ids(const wf_problem *problem) {
    return problem->numbered || (wf_has_labels(problem) && !problem->ids_repeat);
}

static inline bool wf_is_on_globe(const wf_problem *problem) {
    return problem->latlon || problem->metric == WF_METRIC_GEO;
}

/* A stop's place on a map: x and y, or longitude (-180 to 180) and latitude in degrees. */
void wf_map_position(const wf_problem *problem, int32_t stop, double place[2]);

#endif
