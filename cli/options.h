/* The command line. */
#ifndef WF_CLI_OPTIONS_H
#define WF_CLI_OPTIONS_H

#include "wayfare.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum {
    SOLVE = 1,
    CHECK = 2,
    GENERATE = 4,
    ASSIGN = 8,
    LEARN = 16,
    EVAL = 32,
    TRAIN = 64,
    PREDICT = 128
} command;

/* An option that names one of several words holds its place in the list, or this. */
enum { NOT_GIVEN = -1 };

enum { MOST_OUTPUTS = 32 };

typedef struct {
    const char *names[MOST_OUTPUTS];
    int count;
} name_list;

enum { MOST_COUNTS = 32 };

typedef struct {
    int64_t values[MOST_COUNTS];
    int count;
} count_list;

typedef struct {
    double length;
    bool clock; /* given as HH:MM */
} time_span;

typedef struct {
    command command; /* 0 where none is given */
    char **operands;
    int operand_count;
    double began; /* on wf_now's clock */

    bool help, version, json, exact, open, clustered, maximize, stream, augment, trace;
    const char *start, *end, *matrix, *durations, *initial, *encoding, *plan_encoding, *format;
    const char *duals, *methods, *model, *reference, *baseline;
    name_list outputs, models;
    count_list sizes, budgets, start_counts;
    double time, target, scale, capacity, speed, threshold, noise, temperature, cooling,
        memory_from, rate;
    time_span max_duration;
    int64_t iterations, threads, stops, vehicles, columns, sparse, flips, count;
    int64_t attempts, starts, beam, expansion;
    uint64_t seed, noise_seed;
    int method, rounding, decimal, labels, repair, family, mutation, search, device;

    /* The first option given that only routes take, and likewise for the others. */
    const char *for_routes, *for_assignments, *for_annealing, *for_policy, *for_generated,
        *for_methods;
} request;

wf_status parse_request(int count, char **arguments, request *out, wf_error *error);

/* Reads one of eval's methods, such as anneal:time=0.1 or policy:greedy:x8, as options of solve,
 * over those shared options in `out` that suit it. Cuts `text` up. */
wf_status parse_method(char *text, request *out, wf_error *error);

/* A count for a field of 32 bits, where the library refuses or cuts down what is too large. */
static inline int32_t narrowed(int64_t count) {
    return count < INT32_MAX ? (int32_t)count : INT32_MAX;
}

/* Whether generate or eval is asked for this kind of problem. */
bool generates(const request *asked, const char *problem);

/* For one command, or with 0 for all. */
void print_help(command wanted);

#endif
