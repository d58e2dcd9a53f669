#include "train/ranks.h"

#include "base/status.h"

#include <stdlib.h>

typedef struct {
    int64_t status;
    union {
        double figure;
        uint64_t bits;
    };
} ballot;

wf_status wf_join(wf_ranks *ranks, const wf_communicator *world, wf_error *error) {
    *ranks = (wf_ranks){.world.size = 1};
    if (!world)
        return WF_OK;
    if (world->rank < 0 || world->rank >= world->size || !world->share || !world->sum)
        return wf_fail(error, WF_ERR_INPUT,
                       "a communicator needs a rank below its size, and both calls");
    if (world->size > WF_MOST_RANKS)
        return wf_fail(error, WF_ERR_INPUT, "a run can have at most %d ranks", WF_MOST_RANKS);
    ranks->world = *world;
    return WF_OK;
}

static void exchange(const wf_communicator *world, void *items, size_t size,
                     const wf_parts *parts) {
    if (world->size > 1)
        world->share(items, size, parts->at, world->user);
}

static void send_from(const wf_communicator *world, int32_t sender, void *bytes, size_t length) {
    wf_parts parts;
    for (int32_t rank = 0; rank <= world->size; rank++)
        parts.at[rank] = rank > sender ? length : 0;
    exchange(world, bytes, 1, &parts);
}

void wf_split_evenly(const wf_ranks *ranks, size_t count, wf_parts *parts) {
    for (int32_t rank = 0; rank <= ranks->world.size; rank++)
        parts->at[rank] = count * (size_t)rank / (size_t)ranks->world.size;
}

/* Collects every rank's ballot. Where any has failed, all fail as the lowest of those did. */
static wf_status vote(wf_ranks *ranks, ballot own, ballot *all, wf_error *error) {
    const wf_communicator *world = &ranks->world;
    wf_parts parts;
    wf_split_evenly(ranks, (size_t)world->size, &parts);
    all[world->rank] = own;
    exchange(world, all, sizeof own, &parts);
    for (int32_t rank = 0; rank < world->size; rank++) {
        if (all[rank].status == WF_OK)
            continue;
        ranks->parted = true;
        wf_error cause = rank == world->rank && error ? *error : (wf_error){"it failed"};
        send_from(world, rank, &cause, sizeof cause);
        wf_status status = (wf_status)all[rank].status;
        return rank ? wf_fail(error, status, "rank %d: %s", rank, cause.message)
                    : wf_fail(error, status, "%s", cause.message);
    }
    return WF_OK;
}

static wf_status agree(wf_ranks *ranks, wf_status status, wf_error *error) {
    ballot all[WF_MOST_RANKS];
    return vote(ranks, (ballot){.status = status}, all, error);
}

wf_status wf_leave(wf_ranks *ranks, wf_status status, wf_error *error) {
    return ranks->parted ? status : agree(ranks, status, error);
}

wf_status wf_add_up(wf_ranks *ranks, double *figure, wf_error *error) {
    ballot all[WF_MOST_RANKS];
    WF_TRY(vote(ranks, (ballot){.figure = *figure}, all, error));
    *figure = 0;
    for (int32_t rank = 0; rank < ranks->world.size; rank++)
        *figure += all[rank].figure;
    return WF_OK;
}

wf_status wf_any(wf_ranks *ranks, bool *flag, wf_error *error) {
    double count = *flag;
    WF_TRY(wf_add_up(ranks, &count, error));
    *flag = count > 0;
    return WF_OK;
}

static wf_status take_firsts(wf_ranks *ranks, uint64_t *bits, wf_error *error) {
    ballot all[WF_MOST_RANKS];
    all[0].bits = *bits;
    WF_TRY(vote(ranks, (ballot){.bits = *bits}, all, error));
    *bits = all[0].bits;
    return WF_OK;
}

wf_status wf_check_same(wf_ranks *ranks, uint64_t print, const char *what, wf_error *error) {
    uint64_t firsts = print;
    WF_TRY(take_firsts(ranks, &firsts, error));
    return print == firsts ? WF_OK
                           : wf_fail(error, WF_ERR_INPUT, "its %s differ from rank 0's", what);
}

wf_status wf_share(wf_ranks *ranks, void *items, size_t size, const wf_parts *parts,
                   wf_error *error) {
    WF_TRY(agree(ranks, WF_OK, error));
    exchange(&ranks->world, items, size, parts);
    return WF_OK;
}

wf_status wf_sum_parts(wf_ranks *ranks, float *values, const wf_parts *parts, wf_error *error) {
    WF_TRY(agree(ranks, WF_OK, error));
    if (ranks->world.size > 1)
        ranks->world.sum(values, parts->at, ranks->world.user);
    return WF_OK;
}

wf_status wf_broadcast(wf_ranks *ranks, char **bytes, size_t *length, wf_error *error) {
    uint64_t room = *bytes ? *length + 1 : 0;
    WF_TRY(take_firsts(ranks, &room, error));
    if (room == 0)
        return WF_OK;
    *length = room - 1;
    if (!wf_is_first(ranks) && !(*bytes = calloc(room, 1)))
        return wf_out_of_memory(error);
    WF_TRY(agree(ranks, WF_OK, error));
    send_from(&ranks->world, 0, *bytes, *length);
    return WF_OK;
}
