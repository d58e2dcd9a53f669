/* The command line. */
#ifndef WF_CLI_OPTIONS_H
#define WF_CLI_OPTIONS_H

#include "wayfare.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum { SOLVE = 1, CHECK = 2, GENERATE = 4, ASSIGN = 8, LEARN = 16 } command;

/* An option that names one of several words holds its place in the list, or this. */
enum { NOT_GIVEN = -1 };

enum { MOST_OUTPUTS = 32 };

typedef struct {
    const char *names[MOST_OUTPUTS];
    int count;
} name_list;

typedef struct {
    double length;
    bool clock; /* given as HH:MM */
} time_span;

typedef struct {
    command command; /* 0 where none is given */
    char **operands;
    int operand_count;
    double began; /* on wf_now's clock */

    bool help, version, json, exact, open, clustered, maximize, stream;
    const char *start, *end, *matrix, *durations, *initial, *encoding, *plan_encoding, *format;
    const char *duals;
    name_list outputs;
    double time, target, scale, capacity, speed, threshold, noise, temperature, cooling;
    time_span max_duration;
    int64_t iterations, threads, stops, vehicles, columns, sparse, flips;
    uint64_t seed, noise_seed;
    int method, rounding, decimal, labels, repair, family, mutation;

    /* The first option given that only routes take, and likewise for assignments and annealing. */
    const char *for_routes, *for_assignments, *for_annealing;
} request;

wf_status parse_request(int count, char **arguments, request *out, wf_error *error);

/* Whether generate is asked for this kind of problem. */
bool generates(const request *asked, const char *problem);

/* For one command, or with 0 for all. */
void print_help(command wanted);

#endif
