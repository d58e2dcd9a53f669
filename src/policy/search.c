#include "policy/search.h"

#include "base/clock.h"
#include "base/sort.h"
#include "policy/batches.h"
#include "policy/beam.h"

#include <string.h>

/* More rollouts than this push each other's lists out of the cache. */
enum { LARGEST_CREW = 128 };
/* In an active search each crew repeats the encoder's work, and holds its memory. */
enum { MOST_ACTIVE_THREADS = 4 };

/* Further images must leave most of a time limit to the rollouts. */
static bool has_time_for_image(wf_budget *budget) {
    double limit = budget->options->time;
    return !wf_budget_over(budget) && (limit == 0 || wf_now() < budget->began + limit / 5);
}

static void encode_image(void *context, int32_t image, int32_t worker) {
    (void)worker;
    wf_policy_search *search = context;
    wf_workspace *workspace = &search->workspaces[image];
    wf_instances *instances = &search->instances[image];
    instances->points = wf_take_points(workspace, &search->sketch, &image, 1);
    wf_learning learning =
        search->options.search == WF_SEARCH_EAS ? WF_LEARN_TUNABLE : WF_LEARN_NOTHING;
    if (!workspace->host.failed && (image == 0 || has_time_for_image(search->budget)))
        search->encodings[image] =
            search->policy.kind->encode(&search->policy, instances, learning, workspace);
}

static bool encode(wf_policy_search *search) {
    search->images = search->options.augment ? WF_IMAGES : 1;
    search->images = (int32_t)wf_budget_allow(search->budget, search->images);
    for (int32_t image = 0; image < search->images; image++) {
        search->workspaces[image].backend = search->policy.net.backend;
        search->instances[image] = image
                                       ? search->instances[0]
                                       : wf_take_instances(search->workspaces, &search->sketch, 1);
    }
    wf_parallel_for(search->team, search->images, encode_image, search);
    bool failed = false;
    for (int32_t image = search->images - 1; image >= 0; image--) {
        failed |= search->workspaces[image].host.failed;
        if (!search->encodings[image])
            search->images = image;
    }
    return !failed;
}

/* All of them in order, or a random few. */
static bool choose_starts(wf_policy_search *search) {
    int32_t first = wf_first_start(search->instances), count = search->sketch.nodes - first;
    search->starts = WF_NEW(&search->workspaces->host, int32_t, count);
    if (!search->starts)
        return false;
    wf_random random = wf_random_seeded(search->seed);
    wf_random_permutation(&random, search->starts, count);
    for (int32_t i = 0; i < count; i++)
        search->starts[i] = first + (search->options.starts < count ? search->starts[i] : i);
    return true;
}

static bool form_crews(wf_policy_search *search) {
    wf_workspace *workspace = search->workspaces;
    int32_t starts = search->options.starts, threads = wf_team_size(search->team);
    if (search->options.search == WF_SEARCH_ACTIVE)
        threads = WF_MIN(threads, MOST_ACTIVE_THREADS);
    search->crew_count = WF_MIN(threads * (1 + (starts - 1) / (threads * LARGEST_CREW)), starts);
    if (workspace->backend->batch_rollouts)
        search->crew_count = 1;
    search->crews = WF_ZEROED(&workspace->host, wf_crew, search->crew_count);
    for (int32_t i = 0; !workspace->host.failed && i < search->crew_count; i++) {
        wf_crew *crew = &search->crews[i];
        crew->first = starts * i / search->crew_count;
        crew->count = starts * (i + 1) / search->crew_count - crew->first;
        crew->squad = wf_take_squad(workspace, search->instances, crew->count);
        for (int32_t image = 0; image < search->images; image++)
            crew->decoders[image] = search->policy.kind->create_decoder(search->encodings[image],
                                                                        crew->count, workspace);
        if (search->memory_network)
            crew->memory = wf_take_memory(workspace, &crew->squad, search->memory_network);
    }
    search->best.length = INFINITY;
    search->best.nodes = WF_NEW(&workspace->host, int16_t, wf_longest_path(search->instances));
    return !workspace->host.failed;
}

wf_attempt wf_next_attempt(const wf_policy_search *search) {
    return (wf_attempt){.image = (int32_t)(search->budget->iterations % search->images),
                        .temperature = search->options.temperature};
}

typedef struct {
    wf_policy_search *search;
    const wf_attempt *attempt;
} attempt_task;

void wf_order_rollout(const wf_policy_search *search, wf_squad *squad, int32_t index,
                      int64_t attempt, int32_t start) {
    uint64_t stream = wf_hash(wf_hash(search->seed) + (uint64_t)attempt);
    squad->walkers[index] = (wf_walker){.random = wf_random_seeded(stream + (uint64_t)start)};
    wf_squad_start(squad, index, start);
}

static void attempt_crew(void *context, int32_t index, int32_t worker) {
    (void)worker;
    wf_policy_search *search = ((attempt_task *)context)->search;
    const wf_attempt *attempt = ((attempt_task *)context)->attempt;
    wf_crew *crew = &search->crews[index];
    wf_decoder *decoder = crew->decoders[attempt->image];
    crew->squad.rollouts.count = crew->count;
    for (int32_t i = 0; i < crew->count; i++)
        wf_order_rollout(search, &crew->squad, i, search->budget->iterations,
                         search->starts[crew->first + i]);
    if (attempt->latent)
        search->policy.kind->condition(decoder, attempt->latent);
    crew->finished = wf_roll_out(&crew->squad, decoder, attempt->temperature,
                                 attempt->recall ? &crew->memory : NULL, search->budget);
    if (crew->finished && attempt->remember)
        wf_squad_remember(&crew->squad, &crew->memory);
}

int32_t wf_tally_rollouts(wf_policy_search *search, const wf_squad *squad, int32_t first,
                          int32_t count, double *least) {
    int32_t best = -1;
    for (int32_t i = first; i < first + count; i++) {
        double length = squad->walkers[i].length;
        search->rollouts += length < INFINITY;
        *least = WF_MIN(*least, length);
        if (length < search->best.length)
            search->best.length = length, best = i;
    }
    /* Lengths are sums of floats, so the checker has the last word on the target. */
    search->budget->best_cost = search->best.length * search->sketch.unit;
    if (search->budget->best_cost * (1 - 1e-7) <= search->budget->options->target)
        wf_budget_stop(search->budget, WF_STOP_TARGET);
    return best;
}

double wf_gather_rollouts(wf_policy_search *search) {
    double least = INFINITY;
    bool finished = true;
    for (wf_crew *crew = search->crews; crew < search->crews + search->crew_count; crew++) {
        finished &= crew->finished;
        int32_t count = crew->finished ? crew->squad.rollouts.count : 0;
        int32_t best = wf_tally_rollouts(search, &crew->squad, 0, count, &least);
        if (best >= 0)
            search->best.count = wf_squad_read(&crew->squad, best, search->best.nodes);
    }
    return finished ? least : NAN;
}

double wf_mean_length(const wf_policy_search *search) {
    double mean = 0;
    for (wf_crew *crew = search->crews; crew < search->crews + search->crew_count; crew++)
        for (int32_t i = 0; i < crew->count; i++)
            mean += crew->squad.walkers[i].length / search->options.starts;
    return mean;
}

bool wf_make_attempt(wf_policy_search *search, wf_attempt *attempt) {
    if (wf_budget_over(search->budget))
        return false;
    wf_parallel_for(search->team, search->crew_count, attempt_crew,
                    &(attempt_task){search, attempt});
    attempt->best_length = wf_gather_rollouts(search);
    return !isnan(attempt->best_length);
}

static void search_greedily(wf_policy_search *search) {
    for (int32_t image = 0; image < search->images; image++)
        if (wf_make_attempt(search, &(wf_attempt){.image = image}))
            wf_budget_spend(search->budget, 1);
}

/* With a memory, this is MEMENTO (Chalumeau et al. 2025): each attempt reads what the earlier ones
 * wrote. */
static void search_by_sampling(wf_policy_search *search) {
    for (;;) {
        wf_attempt attempt = wf_next_attempt(search);
        attempt.recall = attempt.remember = search->memory_network;
        wf_real budget_left = (wf_real)(1 - wf_budget_used(search->budget));
        for (int32_t i = 0; i < search->crew_count; i++)
            search->crews[i].memory.budget_left = budget_left;
        if (!wf_make_attempt(search, &attempt))
            return;
        wf_budget_spend(search->budget, 1);
    }
}

/* For a search that the clock stopped before its first attempt ended. */
static void roll_out_once(wf_policy_search *search) {
    wf_crew *crew = search->crews;
    crew->squad.rollouts.count = 1;
    crew->squad.walkers[0] = (wf_walker){0};
    wf_squad_start(&crew->squad, 0, search->starts[0]);
    wf_roll_out(&crew->squad, crew->decoders[0], 0, NULL, NULL);
    crew->finished = true;
    search->crew_count = 1;
    wf_gather_rollouts(search);
}

/* Keeps the shortest tour of the last beam, which counts as one attempt. */
static bool search_by_beam(wf_policy_search *search) {
    wf_workspace *workspace = search->workspaces;
    const wf_sketch *sketch = &search->sketch;
    int32_t nodes = sketch->nodes,
            width = search->options.beam ? search->options.beam : WF_USUAL_BEAM;
    wf_instances instance = {1, nodes,
                             .points = wf_take_points(workspace, sketch, &(int32_t){0}, 1)};
    wf_spelled tours;
    search->best = (wf_path){WF_NEW(&workspace->host, int16_t, nodes + 1), nodes + 1, INFINITY};
    if (workspace->host.failed ||
        !wf_search_beam(&tours, search->policy.network, search->policy.net, &instance, width,
                        search->budget, workspace))
        return false;
    for (int32_t i = 0; i < tours.count; i++) {
        const int16_t *tour = tours.nodes + i * nodes;
        double length = 0;
        for (int32_t to = 0, from = nodes - 1; to < nodes; from = to++)
            length += wf_problem_cost(sketch->problem, wf_stop_of(sketch, tour[from]),
                                      wf_stop_of(sketch, tour[to])) /
                      sketch->unit;
        if (i > 0 && length >= search->best.length)
            continue;
        memcpy(search->best.nodes, tour, (size_t)nodes * sizeof *tour);
        search->best.nodes[nodes] = tour[0];
        search->best.length = length;
    }
    search->rollouts = tours.count;
    wf_budget_spend(search->budget, 1);
    return true;
}

bool wf_run_search(wf_policy_search *search) {
    if (search->options.search == WF_SEARCH_BEAM)
        return search_by_beam(search);
    if (!encode(search) || !choose_starts(search) || !form_crews(search))
        return false;
    bool worked = true;
    switch (search->options.search) {
    case WF_SEARCH_GREEDY:
        search_greedily(search);
        break;
    case WF_SEARCH_SGBS:
        worked = wf_search_sgbs(search);
        break;
    case WF_SEARCH_EAS:
        worked = wf_search_eas(search);
        break;
    case WF_SEARCH_ACTIVE:
        worked = wf_search_actively(search);
        break;
    case WF_SEARCH_COMPASS:
    case WF_SEARCH_MEMENTO_COMPASS:
        worked = wf_search_compass(search);
        break;
    default:
        if (search->policy.net.backend->batch_rollouts && !search->memory_network)
            worked = wf_sample_in_batches(search);
        else
            search_by_sampling(search);
    }
    if (worked && search->best.count == 0)
        roll_out_once(search);
    return worked;
}

void wf_policy_search_free(wf_policy_search *search) {
    for (int32_t image = 0; image < WF_IMAGES; image++)
        wf_workspace_free(&search->workspaces[image]);
}
