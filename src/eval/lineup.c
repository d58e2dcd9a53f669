#include "eval/lineup.h"

#include "io/text.h"
#include "model/problem.h"
#include "nn/device.h"

#include <string.h>

enum { MOST_LIMITS = 32 };

static bool is_named(const wf_entrant *entrant, const char *name) {
    return name && strcmp(entrant->name, name) == 0;
}

static bool takes_limits(const wf_comparison *asked, const wf_entrant *entrant) {
    const wf_options *options = &entrant->options;
    return asked->attempt_count > 0 && options->method == WF_METHOD_POLICY &&
           options->policy.search != WF_SEARCH_GREEDY && !options->policy.attempts &&
           !options->iterations && !is_named(entrant, asked->reference);
}

static bool takes_starts(const wf_comparison *asked, const wf_entrant *entrant) {
    return asked->start_count > 0 && entrant->options.method == WF_METHOD_POLICY &&
           !entrant->options.policy.starts && !is_named(entrant, asked->reference);
}

/* The default model, if one serves the whole set. */
static const wf_model *common_model(wf_lineup *lineup, const wf_test_set *set,
                                    const wf_options *options) {
    if (!set->problems)
        return wf_cached_model(&lineup->shipped, set->vehicles, set->stops + set->vehicles);
    const wf_model *model = wf_model_for(&lineup->shipped, options, set->problems[0]);
    for (int32_t i = 1; i < set->count; i++)
        if (wf_model_for(&lineup->shipped, options, set->problems[i]) != model)
            return NULL;
    return model;
}

static const char *with_setting(wf_lineup *lineup, const char *name, const char *setting,
                                int64_t value) {
    size_t size = strlen(name) + strlen(setting) + sizeof ":=9223372036854775807";
    char *longer = WF_NEW(&lineup->arena, char, size);
    if (longer)
        (void)snprintf(longer, size, "%s:%s=%lld", name, setting, (long long)value);
    return longer ? longer : name;
}

static void add_family(wf_lineup *lineup, const wf_comparison *asked, wf_runner runner) {
    bool limited = takes_limits(asked, runner.entrant);
    runner.name = runner.family;
    for (int32_t i = 0; i < (limited ? asked->attempt_count : 1); i++) {
        if (limited)
            runner.options.policy.attempts = asked->attempts[i];
        if (limited && asked->attempt_count > 1)
            runner.name = with_setting(lineup, runner.family, "attempts", asked->attempts[i]);
        lineup->runners[lineup->count++] = runner;
    }
}

static wf_status add_runners(wf_lineup *lineup, const wf_comparison *asked,
                             const wf_entrant *entrant, wf_error *error) {
    const wf_model *model = entrant->options.policy.model;
    WF_TRY(wf_prepare_device(entrant->options.policy.device, error));
    if (entrant->options.method == WF_METHOD_POLICY && !model)
        model = common_model(lineup, &asked->set, &entrant->options);
    wf_runner runner = {.entrant = entrant,
                        .family = entrant->name,
                        .options = entrant->options,
                        .parameters = model ? wf_model_describe(model).parameters : 0};
    bool varied = takes_starts(asked, entrant);
    for (int32_t i = 0; i < (varied ? asked->start_count : 1); i++) {
        if (varied)
            runner.options.policy.starts = asked->starts[i];
        if (varied && asked->start_count > 1)
            runner.family = with_setting(lineup, entrant->name, "starts", asked->starts[i]);
        add_family(lineup, asked, runner);
    }
    return lineup->arena.failed ? wf_out_of_memory(error) : WF_OK;
}

/* The named entrant's runner with the same starts and attempts, or else with the most. */
static int32_t find_runner(const wf_lineup *lineup, const char *name, wf_policy_options like) {
    int32_t found = WF_NO_RUNNER, likeness = 0;
    for (int32_t i = 0; i < lineup->count; i++) {
        const wf_policy_options *policy = &lineup->runners[i].options.policy;
        int32_t shared = (policy->starts == like.starts) + (policy->attempts == like.attempts);
        if (is_named(lineup->runners[i].entrant, name) && shared >= likeness)
            found = i, likeness = shared;
    }
    return found;
}

static wf_status check_name(const wf_lineup *lineup, const char *role, const char *name,
                            wf_error *error) {
    if (!name || find_runner(lineup, name, (wf_policy_options){0}) != WF_NO_RUNNER)
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT,
                   "the %s '%s' is not among the methods; give a whole name, such as '%s'", role,
                   wf_label_excerpt(name).text,
                   wf_label_excerpt(lineup->runners->entrant->name).text);
}

static bool has_valid_limits(const wf_comparison *asked) {
    bool valid = asked->attempt_count == 0 || (asked->attempts && asked->attempt_count > 0 &&
                                               asked->attempt_count <= MOST_LIMITS);
    for (int32_t i = 0; valid && i < asked->attempt_count; i++)
        valid = asked->attempts[i] > (i ? asked->attempts[i - 1] : 0);
    return valid;
}

static bool has_valid_starts(const wf_comparison *asked) {
    bool valid = asked->start_count == 0 ||
                 (asked->starts && asked->start_count > 0 && asked->start_count <= MOST_LIMITS);
    for (int32_t i = 0; valid && i < asked->start_count; i++)
        valid = asked->starts[i] > (i ? asked->starts[i - 1] : 0);
    return valid;
}

wf_status wf_line_up(wf_lineup *lineup, const wf_comparison *asked, wf_error *error) {
    *lineup = (wf_lineup){0};
    if (!has_valid_limits(asked))
        return wf_fail(error, WF_ERR_INPUT,
                       "attempts must be up to %d limits that rise, as in 10,100,1000",
                       MOST_LIMITS);
    if (!has_valid_starts(asked))
        return wf_fail(error, WF_ERR_INPUT, "starts must be up to %d numbers that rise, as in 5,20",
                       MOST_LIMITS);
    size_t each = (size_t)(asked->attempt_count + 1) * (size_t)(asked->start_count + 1);
    lineup->runners = WF_NEW(&lineup->arena, wf_runner, (size_t)asked->entrant_count * each);
    if (!lineup->runners)
        return wf_out_of_memory(error);
    for (int32_t i = 0; i < asked->entrant_count; i++)
        WF_TRY(wf_blame(asked->entrants[i].name,
                        add_runners(lineup, asked, &asked->entrants[i], error), error));
    WF_TRY(check_name(lineup, "reference", asked->reference, error));
    WF_TRY(check_name(lineup, "baseline", asked->baseline, error));
    lineup->reference = find_runner(lineup, asked->reference, (wf_policy_options){0});
    for (wf_runner *next = lineup->runners; next < lineup->runners + lineup->count; next++)
        next->baseline = find_runner(lineup, asked->baseline, next->options.policy);
    return WF_OK;
}

void wf_lineup_free(wf_lineup *lineup) {
    wf_model_cache_free(&lineup->shipped);
    wf_arena_free(&lineup->arena);
}
