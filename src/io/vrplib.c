/* What VRPLIB adds to TSPLIB: a depot, vehicles, loads and times. */
#include "io/tsplib_reader.h"

#define DEPOTS "several depots"
#define PICKUPS "pickups and backhauls"
#define OPTIONAL "optional stops and prizes"
#define MIXED "vehicles that differ"

typedef wf_tsplib_reader reader;

enum { LOADS = 1, WINDOWS = 2, OPEN = 4, ONE_VEHICLE = 8 };

typedef struct wf_problem_type {
    const char *name;
    unsigned traits;
} problem_type;

static const problem_type TYPES[] = {
    {"TSP", 0},
    {"ATSP", 0},
    {"VRP", 0},
    {"DVRP", 0},
    {"CVRP", LOADS},
    {"ACVRP", LOADS},
    {"DCVRP", LOADS},
    {"ADCVRP", LOADS},
    {"OVRP", OPEN},
    {"COVRP", LOADS | OPEN},
    {"VRPTW", WINDOWS},
    {"CVRPTW", LOADS | WINDOWS},
    {"OVRPTW", WINDOWS | OPEN},
    {"TSPTW", WINDOWS | ONE_VEHICLE},
    {"ATSPTW", WINDOWS | ONE_VEHICLE},
};

static const struct {
    const char *name;
    wf_part part;
} KEYWORDS[] = {
    {"DEPOT_SECTION", WF_PART_DEPOT},
    {"CAPACITY", WF_PART_CAPACITY},
    {"VEHICLES", WF_PART_VEHICLES},
    {"NUM_VEHICLES", WF_PART_VEHICLES},
    {"MAX_VEHICLES", WF_PART_VEHICLES},
    {"DISTANCE", WF_PART_DURATION},
    {"MAX_DURATION", WF_PART_DURATION},
    {"VEHICLES_MAX_DURATION", WF_PART_DURATION},
    {"SERVICE_TIME", WF_PART_SERVICE_TIME},
    {"DEMAND_SECTION", WF_PART_DEMANDS},
    {"SERVICE_TIME_SECTION", WF_PART_SERVICE_TIMES},
    {"TIME_WINDOW_SECTION", WF_PART_WINDOWS},
    {"TIME_WINDOWS_SECTION", WF_PART_WINDOWS},
};

/* Types and keywords that stand for what Wayfare does not model. */
static const struct {
    const char *names, *meaning;
} UNMODELLED[] = {
    {"MDVRP|MDCVRP|MDVRPTW|VEHICLES_DEPOT_SECTION|", DEPOTS},
    {"VRPB|VRPBTW|VRPSPD|VRPSPDTW|VRPMPD|VRPMPDTW|PDPTW|PDTSP|1-PDTSP|BACKHAUL_SECTION|"
     "LINEHAUL_SECTION|PICKUP_SECTION|PICKUP_AND_DELIVERY_SECTION|",
     PICKUPS},
    {"PCVRPTW|PCTSP|OP|TOP|PRIZE_SECTION|MUTUALLY_EXCLUSIVE_GROUP_SECTION|", OPTIONAL},
    {"HFVRP|HVRP|SDVRPTW|CAPACITY_SECTION|VEHICLES_FIXED_COST_SECTION|"
     "VEHICLES_UNIT_DISTANCE_COST_SECTION|VEHICLES_ALLOWED_CLIENTS_SECTION|"
     "VEHICLES_MAX_DURATION_SECTION|VEHICLES_MAX_DISTANCE_SECTION|",
     MIXED},
    {"RELEASE_TIME_SECTION|", "release times"},
    {"MTVRPTW|MTVRPTWR|VEHICLES_RELOAD_DEPOT_SECTION|VEHICLES_MAX_RELOADS|", "reloading"},
    {"VEHICLES_MAX_DISTANCE|", "a limit on distance apart from duration"},
    {"VEHICLES_FIXED_COST|", "a cost for each vehicle"},
    {"SOP|", "precedence between stops"},
};

static wf_status refuse_unmodelled(const reader *in, const char *prefix) {
    size_t length = 0;
    while (!wf_ends_word(in->at[length]) && in->at[length] != ':')
        length++;
    for (size_t i = 0; i < WF_COUNT(UNMODELLED); i++)
        if (wf_is_one_of(in->at, length, UNMODELLED[i].names))
            return wf_refuse(in->text, in->at, "%s%s is not supported; Wayfare does not model %s",
                             prefix, wf_excerpt_of(in->at, length).text, UNMODELLED[i].meaning);
    return WF_OK;
}

wf_status wf_read_problem_type(reader *in) {
    for (size_t i = 0; i < WF_COUNT(TYPES); i++)
        if (wf_skip_words(in->at, TYPES[i].name)) {
            in->kind = &TYPES[i];
            return wf_pass_line(in);
        }
    if (wf_skip_words(in->at, "TOUR"))
        return wf_refuse(in->text, in->at, "this is a tour, not a problem; give the .tsp file");
    WF_TRY(refuse_unmodelled(in, "TYPE "));
    return wf_refuse(in->text, in->at,
                     "TYPE %s is not supported; Wayfare solves TSP, ATSP, TSPTW, CVRP, ACVRP, "
                     "DCVRP, OVRP and VRPTW",
                     wf_word_at(in->at).text);
}

wf_status wf_note_fleet_keyword(reader *in, bool *known) {
    for (size_t i = 0; i < WF_COUNT(KEYWORDS); i++)
        if (wf_take_keyword(in, KEYWORDS[i].name)) {
            *known = true;
            return wf_put_off(in, KEYWORDS[i].part);
        }
    return refuse_unmodelled(in, "");
}

static wf_status read_depot(reader *in) {
    if (!wf_resume(in, WF_PART_DEPOT) || !wf_has_entry(in))
        return WF_OK;
    const char *first = in->at;
    double number = 0;
    WF_TRY(wf_take_number(in, &number));
    if (wf_has_entry(in))
        return wf_refuse(in->text, in->at,
                         "DEPOT_SECTION must hold one node number; Wayfare does not model " DEPOTS);
    in->at = first;
    return wf_take_node(in, &in->problem->start);
}

/* Leaves `value` as it is where the file has no such keyword. */
static wf_status read_value(reader *in, wf_part part, const char *name, double *value) {
    if (!wf_resume(in, part))
        return WF_OK;
    WF_TRY(wf_take_amount(in, name, value));
    WF_TRY(wf_end_line(in));
    if (wf_has_entry(in))
        return wf_refuse(in->text, in->at, "%s takes one number; Wayfare does not model " MIXED,
                         in->keyword);
    in->at = in->parts[part].at;
    return WF_OK;
}

static wf_status read_limits(reader *in) {
    wf_fleet *fleet = &in->problem->fleet;
    double vehicles = fleet->vehicles;
    WF_TRY(read_value(in, WF_PART_CAPACITY, "capacity", &fleet->capacity));
    if (fleet->capacity == 0)
        return wf_refuse(in->text, in->at, "CAPACITY must be above 0");
    WF_TRY(read_value(in, WF_PART_VEHICLES, "number of vehicles", &vehicles));
    if (vehicles != floor(vehicles) || (vehicles == 0 && in->parts[WF_PART_VEHICLES].at))
        return wf_refuse(in->text, in->at,
                         "%s must be a whole number from 1; leave it out for as many as needed",
                         in->keyword);
    fleet->vehicles = (int32_t)fmin(vehicles, INT32_MAX);
    WF_TRY(read_value(in, WF_PART_DURATION, "limit", &fleet->max_duration));
    if (fleet->max_duration == 0) /* as the older collections write "no limit" */
        fleet->max_duration = INFINITY;
    return WF_OK;
}

/* Reads a line for each node into `*values`, and for windows into the latest times too. */
static wf_status read_section(reader *in, wf_part part, const char *name, double **values) {
    wf_problem *problem = in->problem;
    bool windows = part == WF_PART_WINDOWS;
    if (!wf_resume(in, part))
        return WF_OK;
    *values = wf_filled((size_t)problem->count, NAN);
    if (!*values || (windows && !(problem->fleet.latest = wf_filled((size_t)problem->count, 0))))
        return wf_out_of_memory(in->text->error);
    while (wf_has_entry(in)) {
        int32_t stop = 0;
        WF_TRY(wf_take_node(in, &stop));
        if (!isnan((*values)[stop]))
            return wf_refuse(in->text, in->at, "%s appears twice in %s",
                             wf_name_stop(problem, stop).text, in->keyword);
        WF_TRY(windows ? wf_take_window(in, stop) : wf_take_amount(in, name, *values + stop));
        WF_TRY(wf_end_line(in));
    }
    if (!windows && isnan((*values)[wf_depot(problem)]))
        (*values)[wf_depot(problem)] = 0;
    for (int32_t stop = 0; stop < problem->count; stop++)
        if (isnan((*values)[stop]))
            return wf_refuse(in->text, in->at,
                             "%s ends without a line for %s; DIMENSION promises %d nodes",
                             in->keyword, wf_name_stop(problem, stop).text, problem->count);
    return WF_OK;
}

static wf_status read_service(reader *in) {
    wf_problem *problem = in->problem;
    double each = 0;
    WF_TRY(read_value(in, WF_PART_SERVICE_TIME, "service time", &each));
    if (each == 0)
        return read_section(in, WF_PART_SERVICE_TIMES, "service time", &problem->fleet.service);
    if (in->parts[WF_PART_SERVICE_TIMES].at)
        return wf_refuse(in->text, in->at,
                         "SERVICE_TIME and SERVICE_TIME_SECTION are both given; keep one");
    problem->fleet.service = wf_filled((size_t)problem->count, each);
    if (!problem->fleet.service)
        return wf_out_of_memory(in->text->error);
    problem->fleet.service[wf_depot(problem)] = 0;
    return WF_OK;
}

wf_status wf_read_fleet(reader *in) {
    wf_fleet *fleet = &in->problem->fleet;
    unsigned traits = in->kind ? in->kind->traits : 0;
    bool lacks_loads = (traits & LOADS) && !in->parts[WF_PART_DEMANDS].at;
    if (lacks_loads || ((traits & WINDOWS) && !in->parts[WF_PART_WINDOWS].at))
        return wf_refuse(in->text, in->text->end, "the file ends without the %s that TYPE %s needs",
                         lacks_loads ? "DEMAND_SECTION" : "TIME_WINDOW_SECTION", in->kind->name);
    in->problem->open = traits & OPEN;
    fleet->vehicles = traits & ONE_VEHICLE ? 1 : 0;
    WF_TRY(read_depot(in));
    WF_TRY(read_limits(in));
    WF_TRY(read_section(in, WF_PART_DEMANDS, "demand", &fleet->demands));
    WF_TRY(read_section(in, WF_PART_WINDOWS, NULL, &fleet->earliest));
    return read_service(in);
}
