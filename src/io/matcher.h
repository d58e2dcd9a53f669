/* Turning what a stored plan says about each stop into the problem's stops. */
#ifndef WF_IO_MATCHER_H
#define WF_IO_MATCHER_H

#include "io/index.h"
#include "io/text.h"

/* Whatever the plan gives of one stop. */
typedef struct {
    const char *id; /* or NULL */
    int64_t row;    /* its place in the input, from 1; or 0 */
    bool placed;
    double position[2]; /* as in the problem: latitude first */
    const char *at;     /* in the plan's text, or NULL */
} wf_mention;

typedef struct {
    const wf_problem *problem;
    const wf_text *text;
    wf_match match;
    wf_index indexes[WF_BY_POSITION + 1]; /* built when first needed */
    bool *used;
    int32_t *stops;
    int32_t count;
    size_t room;

    int32_t depot;        /* WF_NO_STOP for a single tour, which has no `route_sizes` */
    int32_t *route_sizes; /* each route in `stops` begins with the depot */
    int32_t route_count;
    size_t routes_room;
    bool route_ended;     /* the next stop begins another */
    bool route_announced; /* the plan has said so, and named no stop since */
    bool expects_depot;   /* and not another stop in the same place */
    bool depot_cut;       /* a route was ended by a visit to the depot */
    int64_t announcements, depot_mentions;

    int64_t mentions;
} wf_matcher;

wf_status wf_match_stop(wf_matcher *matcher, const wf_mention *mention);

/* For formats that number the stops: `number` counts from `first`. */
wf_status wf_match_number(wf_matcher *matcher, int64_t number, int32_t first, const char *at);

/* Whether some stop has this id or name. */
wf_status wf_matcher_knows(wf_matcher *matcher, const char *id, bool *known);

/* Notes that a route begins, in a form that keeps them apart. So does each visit to the depot. */
wf_status wf_match_new_route(wf_matcher *matcher);

/* Adds a route that holds only the depot. */
wf_status wf_begin_route(wf_matcher *matcher);

/* Reads a whole number that stands by itself, and moves past it. */
wf_status wf_read_stop_number(const wf_matcher *matcher, const char **at, int64_t *number);

/* Whether the numbers from `at` on, taking one in `stride`, count the stops from 0 or from 1. */
int32_t wf_first_number(const wf_matcher *matcher, const char *at, int32_t stride);

/* The readers, one for each form. */
wf_status wf_read_tour(wf_matcher *matcher, const char *section);
wf_status wf_read_sol(wf_matcher *matcher);
wf_status wf_read_json_plan(wf_matcher *matcher);
wf_status wf_read_id_list(wf_matcher *matcher);

/* Sets `is_list` only where the text is whole numbers, and the stops have no other ids. */
wf_status wf_read_number_list(wf_matcher *matcher, bool *is_list);

/* Sets `found` only where the text has a heading row. */
wf_status wf_read_csv_plan(wf_matcher *matcher, bool *found);

#endif
