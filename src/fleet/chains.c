#include "fleet/chains.h"

bool wf_chains_create(const wf_routes *routes, int32_t count, wf_arena *arena, wf_chains *out) {
    *out = (wf_chains){count, WF_NEW(arena, int32_t, count), WF_NEW(arena, int32_t, count),
                       WF_NEW(arena, int32_t, count)};
    if (arena->failed)
        return false;
    for (int32_t node = 0; node < count; node++)
        out->route[node] = WF_NO_NODE;
    for (int32_t i = 0, from = WF_OUT, first = 0; i < routes->size; i++) {
        int32_t to = routes->nodes[i];
        first = from == WF_OUT ? to : first;
        wf_chain(out, from, to);
        if (to == WF_BACK)
            wf_name_route(out, first);
        from = to == WF_BACK ? WF_OUT : to;
    }
    return true;
}

void wf_list_chains(const wf_chains *chains, wf_routes *out) {
    out->size = 0;
    for (int32_t first = WF_FIRST_STOP; first < chains->count; first++) {
        if (chains->route[first] != first)
            continue;
        for (int32_t node = first; node != WF_BACK; node = chains->next[node])
            out->nodes[out->size++] = node;
        out->nodes[out->size++] = WF_BACK;
    }
}
