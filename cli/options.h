/* The command line. */
#ifndef WF_CLI_OPTIONS_H
#define WF_CLI_OPTIONS_H

#include "wayfare.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum { SOLVE = 1, CHECK = 2, GENERATE = 4, ASSIGN = 8, LEARN = 16, EVAL = 32 } command;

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
    const char *duals, *methods;
    name_list outputs;
    double time, target, scale, capacity, speed, threshold, noise, temperature, cooling;
    time_span max_duration;
    int64_t iterations, threads, stops, vehicles, columns, sparse, flips, count;
    uint64_t seed, noise_seed;
    int method, rounding, decimal, labels, repair, family, mutation;

    /* The first option given that only routes take, and likewise for the others. */
    const char *for_routes, *for_assignments, *for_annealing, *for_generated;
} request;

wf_status parse_request(int count, char **arguments, request *out, wf_error *error);

/* Reads one of eval's methods, such as anneal:time=0.1, as options of solve. Cuts `text` up. */
wf_status parse_method(char *text, request *out, wf_error *error);

/* Whether generate or eval is asked for this kind of problem. */
bool generates(const request *asked, const char *problem);

/* For one command, or with 0 for all. */
void print_help(command wanted);

#endif
