/* The front door to a learned policy: its options, their defaults, and the plan that it finds. */
#include "solve/learned.h"

#include "base/sort.h"
#include "base/status.h"
#include "nn/device.h"
#include "policy/beam.h"
#include "policy/default_model.h"
#include "policy/model.h"
#include "policy/search.h"
#include "solve/fleet_obstacles.h"

/* A search without limits makes about this many visits to a node's row: well under a second. */
#define OPEN_ENDED_WORK 4e8
/* A recurrent network's step takes about this many times as long. */
#define RECURRENT_WORK 4
#define MOST_MEMORY_BYTES 4e9
enum {
    PUBLISHED_ATTEMPTS = 1600,
    MOST_DEFAULT_STARTS = 200,
    MOST_AUGMENTED_STOPS = 250,
    MOST_EXPANSION = 64
};

static bool has_memory(wf_search_kind search) {
    return search == WF_SEARCH_MEMENTO || search == WF_SEARCH_MEMENTO_COMPASS;
}

static bool has_latents(wf_search_kind search) {
    return search == WF_SEARCH_COMPASS || search == WF_SEARCH_MEMENTO_COMPASS;
}

static const char *fault_in(const wf_options *options) {
    const wf_policy_options *policy = &options->policy;
    bool widths = policy->beam || policy->expansion;
    if (options->method != WF_METHOD_POLICY && policy->device != WF_DEVICE_CPU)
        return "only the policy method runs on a device other than the cpu";
    if (options->method != WF_METHOD_POLICY)
        return policy->model || policy->search || policy->attempts || policy->temperature != 0 ||
                       policy->starts || policy->augment || widths || policy->memory_from != 0 ||
                       policy->rate != 0
                   ? "model, search, attempts, starts and augment go with the policy method only"
                   : NULL;
    if (!wf_search_name(policy->search))
        return "search is not one that this version has";
    if (policy->attempts < 0 || policy->starts < 0)
        return "attempts and starts must not be negative";
    if (policy->temperature != 0 && !(policy->temperature >= 0.001 && policy->temperature <= 1000))
        return "a policy's temperature must be from 0.001 to 1000";
    if (policy->temperature != 0 && policy->search != WF_SEARCH_AUTO && !wf_samples(policy->search))
        return "temperature goes with the searches that sample, which greedy, sgbs and beam do not";
    if (policy->beam && policy->search != WF_SEARCH_SGBS && policy->search != WF_SEARCH_BEAM)
        return "beam goes with the sgbs and beam searches only";
    if (policy->expansion && policy->search != WF_SEARCH_SGBS)
        return "expansion goes with the sgbs search only";
    if (policy->search == WF_SEARCH_BEAM && (policy->starts || policy->augment))
        return "the beam search has one start, and reads the stops as they are";
    if (policy->rate != 0 && policy->search != WF_SEARCH_EAS && policy->search != WF_SEARCH_ACTIVE)
        return "rate goes with the eas and active searches only";
    if (!(policy->rate >= 0 && policy->rate <= 1))
        return "rate must be above 0, and at most 1";
    if ((unsigned)policy->beam > WF_WIDEST_BEAM || (unsigned)policy->expansion > MOST_EXPANSION)
        return "beam must be from 1 to 1024, and expansion from 1 to 64";
    if (policy->memory_from != 0 && policy->search != WF_SEARCH_MEMENTO_COMPASS)
        return "memory_from goes with the memento+compass search only";
    if (!(policy->memory_from >= 0 && policy->memory_from <= 1))
        return "memory_from must be a share of the limits, above 0 and up to 1";
    return options->initial ? "a policy builds its plans from nothing, and takes no initial one"
                            : NULL;
}

wf_status wf_check_policy_options(const wf_options *options, wf_error *error) {
    const char *fault = fault_in(options);
    if (fault)
        return wf_fail(error, WF_ERR_INPUT, "%s", fault);
    return wf_prepare_device(options->policy.device, error);
}

static int32_t count_starts(const wf_problem *problem, const wf_policy_options *policy) {
    int32_t all = WF_MAX(problem->count - (problem->fleet.demands != NULL), 1);
    int32_t usual = policy->search == WF_SEARCH_GREEDY ? all : MOST_DEFAULT_STARTS;
    return WF_MIN(all, policy->starts ? policy->starts : usual);
}

/* At equal time SGBS measures best, on all the images unless the problem is large. No default model
 * is a speller. */
static void choose_search(wf_policy_options *policy, int32_t stops, bool open_ended) {
    if (policy->model && wf_is_speller(policy->model->settings.shape) && !policy->starts &&
        !policy->augment) {
        policy->search = WF_SEARCH_BEAM;
        return;
    }
    policy->search = open_ended ? WF_SEARCH_GREEDY : WF_SEARCH_SGBS;
    policy->augment |= !open_ended && stops <= MOST_AUGMENTED_STOPS;
}

wf_options wf_settle_policy_limits(const wf_problem *problem, const wf_options *given) {
    wf_options options = *given;
    wf_policy_options *policy = &options.policy;
    if (policy->attempts && (!options.iterations || policy->attempts < options.iterations))
        options.iterations = policy->attempts;
    bool open_ended = options.time == 0 && options.iterations == 0;
    if (policy->search == WF_SEARCH_AUTO && policy->temperature == 0)
        choose_search(policy, problem->count, open_ended);
    policy->starts = count_starts(problem, policy);
    /* A beam that is given says how much work there is. */
    if (open_ended && policy->search != WF_SEARCH_GREEDY && !policy->beam) {
        double work = (double)policy->starts * problem->count * (problem->count + 100);
        if (policy->model && policy->model->settings.shape.recurrent != WF_NOT_RECURRENT)
            work *= RECURRENT_WORK;
        options.iterations =
            (int64_t)fmin(fmax(OPEN_ENDED_WORK / work, WF_IMAGES), PUBLISHED_ATTEMPTS);
    }
    return options;
}

static wf_status check_model(const wf_model *model, const wf_problem *problem,
                             const wf_policy_options *policy, wf_error *error) {
    const wf_model_settings *settings = &model->settings;
    const char *variant = WF_VARIANT_NAMES[wf_variant_number(settings->shape)];
    if (settings->shape.task != WF_TASK_ROUTES)
        return wf_fail(error, WF_ERR_INPUT, "the model is trained for %s; use it with predict",
                       wf_task_name(settings->shape.task));
    WF_TRY(wf_check_stops(settings->shape, problem->count, error));
    if (policy->search == WF_SEARCH_BEAM ? !wf_is_speller(settings->shape)
                                         : !wf_is_policy(settings->shape))
        return wf_fail(error, WF_ERR_INPUT,
                       policy->search == WF_SEARCH_BEAM
                           ? "the beam search is not for the %s variant; sgbs is its like"
                           : "the %s variant takes only the beam search, with one start",
                       variant);
    if (settings->shape.vehicles != (problem->fleet.demands != NULL))
        return wf_fail(error, WF_ERR_INPUT, "the model is trained for %s",
                       settings->shape.vehicles
                           ? "vehicle routes (cvrp), and this problem has no demands"
                           : "tours (tsp), and this problem has demands");
    bool lacks_memory = has_memory(policy->search) && !settings->memento;
    if (lacks_memory || (has_latents(policy->search) && settings->compass == WF_COMPASS_NONE))
        return wf_fail(
            error, WF_ERR_INPUT,
            "the model has no %s part; train one with that loss, or choose another search",
            lacks_memory ? "memento" : "compass");
    double rings = (double)policy->starts * problem->count;
    if (has_memory(policy->search) &&
        rings * sizeof(wf_real[WF_FIELDS][WF_RING]) > MOST_MEMORY_BYTES)
        return wf_fail(error, WF_ERR_INPUT,
                       "the memory of %d starts on %d stops would pass 4 GB; use fewer starts",
                       policy->starts, problem->count);
    return WF_OK;
}

/* Fails for want of the device's memory. */
static bool place_model(wf_policy_search *search, const wf_model *model,
                        const wf_backend *backend) {
    search->workspaces->backend = backend;
    search->policy.net = wf_take_net(search->workspaces, model);
    search->weight_count = model->layout.size;
    if (has_memory(search->options.search))
        search->memory_network = wf_memory_network_in(model, search->policy.net.weights);
    return search->policy.net.weights;
}

static wf_status search_with(wf_request *request, const wf_problem *problem, const wf_model *model,
                             wf_error *error) {
    wf_policy_options policy = request->options->policy;
    if (policy.search == WF_SEARCH_AUTO)
        policy.search = model->settings.memento ? WF_SEARCH_MEMENTO : WF_SEARCH_SAMPLE;
    WF_TRY(check_model(model, problem, &policy, error));
    if (policy.temperature == 0)
        policy.temperature = wf_model_temperature(model, policy.search, problem->count);
    if (policy.memory_from == 0)
        policy.memory_from = 0.5;
    wf_backend backend;
    WF_TRY(wf_open_device(policy.device, WF_ROUND_TO_TF32, &backend, error));
    wf_policy_search search = {.policy = wf_model_policy(model, has_latents(policy.search), NULL),
                               .options = policy,
                               .sketch = wf_sketch_of(problem, &request->arena),
                               .seed = request->options->seed,
                               .budget = &request->budget,
                               .team = request->team};
    bool found = problem->count > 1 && search.sketch.points &&
                 place_model(&search, model, &backend) && wf_run_search(&search);
    wf_status status = wf_check_device(&backend, error);
    if (problem->count == 1)
        request->plan = wf_plan_of_path(&search.sketch, &(int16_t){0}, 1);
    else if (found && status == WF_OK)
        request->plan = wf_plan_of_path(&search.sketch, search.best.nodes, search.best.count);
    request->rollouts = search.rollouts;
    wf_policy_search_free(&search);
    return request->plan || status != WF_OK ? status : wf_out_of_memory(error);
}

wf_status wf_solve_by_policy(wf_request *request, const wf_problem *problem, wf_error *error) {
    WF_TRY(wf_check_sketchable(problem, error));
    if (problem->fleet.demands)
        WF_TRY(wf_find_fleet_obstacle(problem, &request->budget, &request->arena, error));
    const wf_model *given = request->options->policy.model;
    wf_model *shipped = NULL;
    if (!given)
        WF_TRY(wf_model_shipped(wf_default_model(problem->fleet.demands, problem->count), &shipped,
                                error));
    wf_status status = search_with(request, problem, given ? given : shipped, error);
    wf_model_free(shipped);
    return status;
}
