#include "policy/default_model.h"

#include "model/problem.h"

#include <stdatomic.h>

/* From here on, the models that were tuned on 500 stops do better than those for 100. */
enum { FEWEST_LARGE_STOPS = 300 };

const char *wf_default_model(bool vehicles, int32_t stops) {
    static const char *const NAMES[2][2] = {{"tsp", "tsp500"}, {"cvrp", "cvrp500"}};
    return NAMES[vehicles][stops >= FEWEST_LARGE_STOPS];
}

/* Threads that come at once may each read it, and the first to finish wins. */
const wf_model *wf_cached_model(wf_model_cache *cache, bool vehicles, int32_t stops) {
    wf_model *_Atomic *place = &cache->models[vehicles][stops >= FEWEST_LARGE_STOPS];
    wf_model *kept = *place, *read = NULL;
    if (!kept && wf_model_shipped(wf_default_model(vehicles, stops), &read, NULL) == WF_OK &&
        !atomic_compare_exchange_strong(place, &kept, read))
        wf_model_free(read);
    return *place;
}

const wf_model *wf_model_for(wf_model_cache *cache, const wf_options *options,
                             const wf_problem *problem) {
    if (options->method != WF_METHOD_POLICY || options->policy.model)
        return options->policy.model;
    return wf_cached_model(cache, problem->fleet.demands, problem->count);
}

void wf_model_cache_free(wf_model_cache *cache) {
    for (int i = 0; i < 4; i++)
        wf_model_free(cache->models[i / 2][i % 2]);
}
