/* No one method packs everything, so they take turns, with more steps in each round. */
#include "exact/packing.h"

#include "base/sort.h"
#include "exact/bins.h"
#include "model/fleet.h"

enum { FIRST_STEPS = 20000, FIRST_STEPS_PER_ITEM = 400, GROWTH = 4 };

static const struct {
    wf_packing (*run)(wf_bins *job);
    int32_t eighths; /* of a round's steps */
} TURNS[] = {{wf_pack_by_exchanges, 3},
             {wf_pack_by_cover, 2},
             {wf_pack_by_exchanges, 2}, /* from what the cover leaves */
             {wf_pack_by_completion, 1}};

enum { TURN_COUNT = sizeof TURNS / sizeof *TURNS };

/* The least bins, as for wf_fewest_bins; `items` are set where those are from 1 to `count`. */
static int32_t measure_and_bound(const double *demands, int32_t count, double capacity,
                                 wf_arena *scratch, wf_items *items) {
    double limit = wf_load_limit(capacity);
    for (int32_t i = 0; i < count; i++)
        if (demands[i] > limit)
            return INT32_MAX;
    if (count == 0 || !wf_measure_items(demands, count, limit, scratch, items))
        return 0;
    return items->count > 0 ? wf_bound_bins(items) : 1;
}

int32_t wf_fewest_bins(const double *demands, int32_t count, double capacity, wf_arena *scratch) {
    const wf_block *mark = scratch->newest;
    wf_items items;
    int32_t fewest = measure_and_bound(demands, count, capacity, scratch, &items);
    wf_arena_release(scratch, mark);
    return fewest;
}

static wf_packing take_turns(wf_bins *job, const int32_t *hint, int64_t effort) {
    wf_budget *budget = job->steps.budget;
    size_t bytes = (size_t)job->items->count * sizeof *hint;
    int64_t round = FIRST_STEPS + FIRST_STEPS_PER_ITEM * (int64_t)job->items->count;
    for (;; round *= GROWTH) {
        round = effort / 2 < round ? effort : round;
        memcpy(job->bin_of, hint, bytes);
        for (int32_t turn = 0; turn < TURN_COUNT; turn++) {
            job->steps = (wf_steps){.budget = budget, .limit = round / 8 * TURNS[turn].eighths};
            const wf_block *mark = job->arena->newest;
            wf_packing outcome = TURNS[turn].run(job);
            wf_arena_release(job->arena, mark);
            effort -= job->steps.taken;
            if (outcome != WF_PACKING_UNKNOWN || effort <= 0 || job->arena->failed ||
                wf_budget_over(budget))
                return outcome;
        }
        if (effort < round)
            return WF_PACKING_UNKNOWN;
    }
}

/* Numbers each bin after one that its items were meant for, the larger items having first say. */
static void renumber(const wf_bins *job, const int32_t *hint, int32_t *numbers, int32_t *taken) {
    memset(numbers, -1, (size_t)job->bins * sizeof *numbers);
    memset(taken, 0, (size_t)job->bins * sizeof *taken);
    for (int32_t pass = 0, spare = 0; pass < 3; pass++)
        for (int32_t item = 0; item < job->items->count; item++) {
            int32_t bin = job->bin_of[item];
            while (spare < job->bins - 1 && taken[spare])
                spare++;
            int32_t number = pass == 2 ? spare : pass == 1 || hint[item] == bin ? hint[item] : -1;
            if (numbers[bin] < 0 && number >= 0 && !taken[number]) {
                numbers[bin] = number;
                taken[number] = true;
            }
        }
    for (int32_t item = 0; item < job->items->count; item++)
        job->bin_of[item] = numbers[job->bin_of[item]];
}

/* Items of one size may trade places, so as many as can go back to the bins they were meant for. */
static void send_home(const wf_bins *job, const int32_t *hint, int32_t *places, int32_t *homes) {
    const wf_items *items = job->items;
    memset(places, 0, (size_t)job->bins * sizeof *places);
    for (int32_t kind = 0; kind < items->kinds; kind++) {
        int32_t first = items->firsts[kind];
        int32_t end = items->firsts[kind + 1];
        for (int32_t item = first; item < end; item++)
            places[job->bin_of[item]]++;
        for (int32_t item = first; item < end; item++) {
            homes[item] = hint[item] >= 0 && places[hint[item]] > 0 ? hint[item] : -1;
            if (homes[item] >= 0)
                places[homes[item]]--;
        }
        for (int32_t item = first, other = first; item < end; item++) {
            if (homes[item] >= 0)
                continue;
            while (places[job->bin_of[other]] == 0)
                other++;
            homes[item] = job->bin_of[other];
            places[homes[item]]--;
        }
    }
}

static int32_t bin_or(int32_t bin, int32_t bins, int32_t otherwise) {
    return bin >= 0 && bin < bins ? bin : otherwise;
}

static wf_packing pack(wf_bins *job, int32_t *bin_of, int32_t count, int64_t effort) {
    const wf_items *items = job->items;
    int32_t *hint = WF_NEW(job->arena, int32_t, items->count);
    int32_t *homes = WF_NEW(job->arena, int32_t, items->count);
    int32_t *spare = WF_NEW(job->arena, int32_t, 2 * (size_t)job->bins);
    job->bin_of = WF_NEW(job->arena, int32_t, items->count);
    if (job->arena->failed)
        return WF_PACKING_UNKNOWN;
    for (int32_t item = 0; item < items->count; item++)
        hint[item] = bin_or(bin_of[items->origins[item]], job->bins, -1);
    wf_packing outcome = items->count > 0 ? take_turns(job, hint, effort) : WF_PACKED;
    if (outcome != WF_PACKED)
        return outcome;
    renumber(job, hint, spare, spare + job->bins);
    send_home(job, hint, spare, homes);
    for (int32_t i = 0; i < count; i++)
        bin_of[i] = bin_or(bin_of[i], job->bins, 0);
    for (int32_t item = 0; item < items->count; item++)
        bin_of[items->origins[item]] = homes[item];
    return WF_PACKED;
}

wf_packing wf_pack(const double *demands, int32_t count, double capacity, int32_t bins,
                   int32_t *bin_of, int64_t effort, wf_random *random, wf_budget *budget,
                   wf_arena *scratch) {
    const wf_block *mark = scratch->newest;
    wf_items items;
    int32_t fewest = measure_and_bound(demands, count, capacity, scratch, &items);
    wf_packing outcome = count == 0                             ? WF_PACKED
                         : fewest > bins || fewest == INT32_MAX ? WF_UNPACKABLE
                                                                : WF_PACKING_UNKNOWN;
    if (outcome == WF_PACKING_UNKNOWN && fewest > 0) {
        /* First fit leaves at most one bin half empty, so more than these are never needed. */
        bins = (int32_t)WF_MIN(bins, 2 * (items.total / WF_MAX(items.capacity, 1) + 1));
        wf_bins job = {.items = &items,
                       .bins = bins,
                       .slack = bins * items.capacity - items.total,
                       .steps = {.budget = budget},
                       .random = random,
                       .arena = scratch};
        outcome = pack(&job, bin_of, count, effort);
    }
    wf_arena_release(scratch, mark);
    return outcome;
}
