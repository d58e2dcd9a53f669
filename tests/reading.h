/* What the tests of the model, the readers and the writers share. */
#ifndef WF_TESTS_READING_H
#define WF_TESTS_READING_H

#include "wayfare.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(table) ((int32_t)(sizeof(table) / sizeof *(table)))

static inline wf_input input_of(const char *text) {
    return (wf_input){.data = text, .length = strlen(text)};
}

static inline wf_problem *must_read(const char *text) {
    wf_input input = input_of(text);
    wf_problem *problem = NULL;
    wf_error error;
    if (wf_problem_read(&input, &problem, &error) != WF_OK)
        fail_msg("%s\nin:\n%s", error.message, text);
    return problem;
}

static inline void assert_says(const wf_error *error, const char *words) {
    if (!strstr(error->message, words))
        fail_msg("expected \"%s\" in: %s", words, error->message);
}

typedef struct {
    const char *text, *words;
} refusal;

static inline void assert_refusals(const refusal *cases, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        wf_input input = input_of(cases[i].text);
        wf_problem *problem = NULL;
        wf_error error;
        if (wf_problem_read(&input, &problem, &error) != WF_ERR_INPUT)
            fail_msg("not refused:\n%s", cases[i].text);
        assert_null(problem);
        assert_says(&error, cases[i].words);
    }
}

/* cmocka's own comparison is in single precision. */
static inline void assert_near(double found, double expected, double tolerance) {
    if (found != expected && !(fabs(found - expected) <= tolerance))
        fail_msg("%.17g is not %.17g", found, expected);
}

static inline void assert_id(const wf_problem *problem, int32_t stop, const char *id) {
    wf_id_buffer buffer;
    assert_string_equal(wf_problem_id(problem, stop, &buffer), id);
}

enum { LONGEST_PLAN = 32 };

/* A digit for each stop and a space between routes: "012 034". */
static inline wf_plan *plan_of(const char *digits) {
    int32_t stops[LONGEST_PLAN];
    int32_t sizes[LONGEST_PLAN] = {0};
    int32_t route = 0;
    for (int32_t count = 0; *digits; digits++) {
        route += *digits == ' ';
        sizes[route] += *digits != ' ';
        if (*digits != ' ')
            stops[count++] = *digits - '0';
    }
    wf_plan *plan = NULL;
    assert_int_equal(wf_plan_from_routes(stops, sizes, route + 1, &plan, NULL), WF_OK);
    return plan;
}

static inline void assert_reads_as(const wf_problem *problem, const char *text, wf_match match,
                                   const char *digits) {
    wf_input input = input_of(text);
    wf_plan *plan = NULL;
    wf_error error;
    if (wf_plan_read(problem, &input, match, &plan, &error) != WF_OK)
        fail_msg("%s\nin:\n%s", error.message, text);
    char found[LONGEST_PLAN + 1] = "";
    for (int32_t route = 0, length = 0; route < wf_plan_route_count(plan); route++) {
        int32_t count = 0;
        const int32_t *stops = wf_plan_route(plan, route, &count);
        for (int32_t i = route ? -1 : 0; i < count && length < LONGEST_PLAN; i++)
            found[length++] = (char)(i < 0 ? ' ' : '0' + stops[i]);
    }
    wf_plan_free(plan);
    if (strcmp(found, digits) != 0)
        fail_msg("read %s, not %s, from:\n%s", found, digits, text);
}

#endif
