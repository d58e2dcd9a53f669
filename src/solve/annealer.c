/* The annealer that its caller steps and steers. */
#include "base/status.h"
#include "model/plan.h"
#include "solve/obstacles.h"
#include "solve/options.h"
#include "solve/reduce.h"
#include "tour/annealing.h"
#include "tour/engine.h"

#include <stdlib.h>
#include <string.h>

/* All that depends on the stops. An edit builds a new scene, so a failed one changes nothing. */
typedef struct {
    wf_problem problem; /* without labels; its arrays lie in the arena */
    wf_arena arena;
    wf_reduction reduction;
    wf_ring ring;
    int32_t *nodes; /* room for a tour */
    int32_t *stops;
} scene;

struct wf_annealer {
    scene *scene;
    wf_annealing settings; /* complete, once there are stops to go by */
    wf_random random;
    int64_t generations, moves;
    double accepted;
};

/* ---- Scenes ---- */

static void free_scene(scene *self) {
    if (self)
        wf_arena_free(&self->arena);
    free(self);
}

static void *copy_of(wf_arena *arena, const void *items, size_t count, size_t room, size_t size) {
    void *copy = wf_arena_allocate(arena, room, size);
    if (copy && count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

/* Has room for one more stop, and no tour yet. */
static scene *copy_problem(const wf_problem *from) {
    scene *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    wf_problem *to = &self->problem;
    size_t count = (size_t)from->count;
    size_t fixed = (size_t)from->fixed_count;
    *to = *from;
    to->ids = to->names = (wf_labels){0};
    to->fleet = (wf_fleet){.capacity = INFINITY, .max_duration = INFINITY};
    to->fixed = copy_of(&self->arena, from->fixed, fixed, fixed + 1, sizeof *to->fixed);
    to->matrix = to->coordinates = NULL;
    if (from->metric == WF_METRIC_MATRIX)
        to->matrix = copy_of(&self->arena, from->matrix, count, count, count * sizeof(double));
    else
        to->coordinates = copy_of(&self->arena, from->coordinates, count, count + 1,
                                  (size_t)from->dimensions * sizeof(double));
    self->stops = WF_NEW(&self->arena, int32_t, count + 1);
    self->nodes = WF_NEW(&self->arena, int32_t, 2 * (count + 2));
    if (!self->arena.failed)
        return self;
    free_scene(self);
    return NULL;
}

static wf_initial nodes_of_stops(scene *self, int32_t listed) {
    int32_t count = 0;
    for (int32_t i = 0; i < listed; i++)
        count += wf_nodes_of_stop(&self->reduction, self->stops[i], self->nodes + count);
    if (count > 0 && self->problem.open)
        count += wf_nodes_of_stop(&self->reduction, self->problem.count, self->nodes + count);
    return (wf_initial){self->nodes, count};
}

/* Makes a tour that follows the first `listed` of the scene's `stops`, and fits the others in. */
static wf_status lay_tour(scene *self, int32_t listed, wf_random random, wf_error *error) {
    if (self->problem.count == 0)
        return WF_OK;
    wf_options unlimited = wf_options_default();
    unlimited.iterations = INT64_MAX;
    wf_budget budget;
    wf_budget_begin(&budget, &unlimited);
    const wf_graph *graph = &self->reduction.graph;
    wf_job job = {.graph = graph, .budget = &budget, .arena = &self->arena, .random = random};
    WF_TRY(wf_reduce(&self->problem, &self->arena, &self->reduction, error));
    if (!wf_tour_create(&job.best, graph->count, &self->arena) ||
        !wf_build_tour(&job, nodes_of_stops(self, listed)) || !wf_ring_create(&self->ring, &job))
        return wf_out_of_memory(error);
    return WF_OK;
}

static double cost_of(const scene *self, wf_cost length) {
    const wf_reduction *reduction = &self->reduction;
    if (self->problem.count == 0)
        return 0;
    if (self->problem.matrix && length >= reduction->graph.forbidden)
        return INFINITY;
    return (double)length / reduction->scale + reduction->offset;
}

static void list_stops(const scene *self, bool best, int32_t *stops) {
    if (self->problem.count == 0)
        return;
    wf_ring_list_nodes(&self->ring, best, self->nodes);
    wf_restore_stops(&self->reduction, self->nodes, stops);
}

/* Without a choice of tours, there are no costs to take the settings from. */
static bool has_choice(const wf_annealer *self) {
    return self->scene->problem.count > 0 && wf_ring_can_change(&self->scene->ring);
}

static void complete_settings(wf_annealer *self) {
    if (has_choice(self))
        self->settings =
            wf_complete_annealing(self->settings, &self->scene->ring, self->scene->reduction.scale);
}

/* Takes over `next`, whose `stops` hold the order to keep. */
static wf_status enter(wf_annealer *self, scene *next, int32_t listed, wf_error *error) {
    wf_random random = wf_random_seeded(wf_random_next(&self->random));
    wf_status status = lay_tour(next, listed, random, error);
    free_scene(status == WF_OK ? self->scene : next);
    WF_TRY(status);
    self->scene = next;
    complete_settings(self);
    return WF_OK;
}

/* ---- Creating, stepping and reading ---- */

static wf_status begin(wf_annealer *self, const wf_problem *problem, const wf_options *options,
                       wf_error *error) {
    wf_arena scratch = {0};
    WF_TRY(wf_check_annealing(options->annealing, error));
    wf_status status = wf_check_request(problem, options, &scratch, error);
    if (status == WF_OK && problem->count > 0)
        status = wf_find_obstacle(problem, &scratch, error);
    wf_arena_free(&scratch);
    WF_TRY(status);
    scene *first = copy_problem(problem);
    if (!first)
        return wf_out_of_memory(error);
    int32_t listed = options->initial ? options->initial->stop_count : 0;
    for (int32_t i = 0; i < listed; i++)
        first->stops[i] = options->initial->stops[i];
    self->settings = options->annealing;
    self->random = wf_random_seeded(options->seed);
    return enter(self, first, listed, error);
}

wf_status wf_annealer_create(const wf_problem *problem, const wf_options *options,
                             wf_annealer **out, wf_error *error) {
    if (!out)
        return wf_fail(error, WF_ERR_INPUT, "out must not be NULL");
    *out = NULL;
    if (options)
        WF_TRY(wf_check_options_size(options, error));
    wf_options annealing = options ? *options : wf_options_default();
    annealing.method = WF_METHOD_ANNEAL;
    wf_problem *empty = problem ? NULL : wf_problem_create();
    wf_annealer *self = calloc(1, sizeof *self);
    wf_status status = self && (problem || empty)
                           ? begin(self, problem ? problem : empty, &annealing, error)
                           : wf_out_of_memory(error);
    wf_problem_free(empty);
    if (status == WF_OK)
        *out = self;
    else
        wf_annealer_free(self);
    return status;
}

void wf_annealer_free(wf_annealer *annealer) {
    if (annealer)
        free_scene(annealer->scene);
    free(annealer);
}

void wf_annealer_step(wf_annealer *annealer, int64_t generations) {
    wf_ring *ring = &annealer->scene->ring;
    if (generations <= 0 || !has_choice(annealer))
        return;
    ring->judged = ring->accepted = 0;
    for (int64_t done = 0; done < generations; done++) {
        wf_anneal_generation(ring, &annealer->settings, annealer->scene->reduction.scale);
        annealer->generations++;
        annealer->moves += annealer->settings.flips;
    }
    wf_ring_note_best(ring);
    annealer->accepted = ring->judged ? (double)ring->accepted / (double)ring->judged : 0;
}

wf_annealing wf_annealer_settings(const wf_annealer *annealer) {
    return annealer->settings;
}

wf_status wf_annealer_set(wf_annealer *annealer, wf_annealing settings, wf_error *error) {
    WF_TRY(wf_check_annealing(settings, error));
    annealer->settings = settings;
    complete_settings(annealer);
    return WF_OK;
}

wf_annealer_state wf_annealer_read(const wf_annealer *annealer) {
    const scene *now = annealer->scene;
    return (wf_annealer_state){.stops = now->problem.count,
                               .cost = cost_of(now, now->ring.length),
                               .best_cost = cost_of(now, now->ring.best_length),
                               .accepted = annealer->accepted,
                               .generations = annealer->generations,
                               .moves = annealer->moves};
}

void wf_annealer_tour(const wf_annealer *annealer, bool best, int32_t *stops) {
    list_stops(annealer->scene, best, stops);
}

/* ---- Edits ---- */

/* A copy of the scene, with the current tour in its `stops`. */
static wf_status draft(const wf_annealer *self, scene **out, wf_error *error) {
    *out = copy_problem(&self->scene->problem);
    if (!*out)
        return wf_out_of_memory(error);
    list_stops(self->scene, false, (*out)->stops);
    return WF_OK;
}

static wf_status check_edit(const wf_annealer *self, const int32_t *stop, const double *position,
                            wf_error *error) {
    const wf_problem *problem = &self->scene->problem;
    if (problem->matrix || problem->dimensions != 2)
        return wf_fail(error, WF_ERR_INPUT,
                       "stops can be changed only where two coordinates give the costs");
    if (stop && (*stop < 0 || *stop >= problem->count))
        return wf_fail(error, WF_ERR_INPUT,
                       "there is no stop %d among these %d, which count from 0", *stop,
                       problem->count);
    return position ? wf_check_coordinates(position, 1, problem->latlon, error) : WF_OK;
}

wf_status wf_annealer_shuffle(wf_annealer *annealer, wf_error *error) {
    scene *next = NULL;
    WF_TRY(draft(annealer, &next, error));
    wf_random_permutation(&annealer->random, next->stops, next->problem.count);
    return enter(annealer, next, next->problem.count, error);
}

wf_status wf_annealer_add_stop(wf_annealer *annealer, const double position[2], wf_error *error) {
    int32_t count = annealer->scene->problem.count;
    scene *next = NULL;
    WF_TRY(check_edit(annealer, NULL, position, error));
    WF_TRY(wf_check_size(count + 1, false, error));
    WF_TRY(draft(annealer, &next, error));
    memcpy(wf_position(&next->problem, next->problem.count++), position, 2 * sizeof *position);
    return enter(annealer, next, count, error);
}

wf_status wf_annealer_move_stop(wf_annealer *annealer, int32_t stop, const double position[2],
                                wf_error *error) {
    scene *next = NULL;
    WF_TRY(check_edit(annealer, &stop, position, error));
    WF_TRY(draft(annealer, &next, error));
    memcpy(wf_position(&next->problem, stop), position, 2 * sizeof *position);
    return enter(annealer, next, next->problem.count, error);
}

static int32_t renumber(int32_t stop, int32_t removed) {
    return stop == removed ? WF_NO_STOP : stop - (stop > removed);
}

static void remove_from_problem(wf_problem *problem, int32_t stop) {
    problem->count--;
    memmove(wf_position(problem, stop), wf_position(problem, stop + 1),
            (size_t)(problem->count - stop) * 2 * sizeof(double));
    problem->start = renumber(problem->start, stop);
    problem->end = renumber(problem->end, stop);
    int32_t kept = 0;
    for (int32_t i = 0; i < problem->fixed_count; i++) {
        wf_leg leg = problem->fixed[i];
        if (leg.from != stop && leg.to != stop)
            problem->fixed[kept++] = (wf_leg){renumber(leg.from, stop), renumber(leg.to, stop)};
    }
    problem->fixed_count = kept;
}

wf_status wf_annealer_remove_stop(wf_annealer *annealer, int32_t stop, wf_error *error) {
    scene *next = NULL;
    WF_TRY(check_edit(annealer, &stop, NULL, error));
    WF_TRY(draft(annealer, &next, error));
    int32_t kept = 0;
    for (int32_t i = 0; i < next->problem.count; i++)
        if (next->stops[i] != stop)
            next->stops[kept++] = renumber(next->stops[i], stop);
    remove_from_problem(&next->problem, stop);
    return enter(annealer, next, kept, error);
}
