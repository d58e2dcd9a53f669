/* wayfare eval. */
#include "base/arena.h"
#include "base/grow.h"
#include "commands.h"
#include "io/evaluation_files.h"
#include "io/text.h"
#include "progress.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#define USUAL_FOR_TOURS "exact,christofides,double-tree,greedy"
#define USUAL_FOR_ANY "auto,greedy"

typedef struct {
    request asked; /* with the files of each folder in its place, and every model that is named */
    wf_arena arena;
    size_t room; /* of the operands */
    wf_problem **problems;
    wf_model *models[MOST_OUTPUTS];
    int32_t sizes[MOST_COUNTS], starts[MOST_COUNTS];
    wf_entrant *entrants;
    wf_comparison comparison;
    wf_evaluation *evaluation;
} job;

static char *joined(wf_arena *arena, const char *folder, const char *name) {
    size_t size = strlen(folder) + strlen(name) + 2;
    bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
    char *path = WF_NEW(arena, char, size);
    if (path)
        (void)snprintf(path, size, "%s%s%s", folder, needs_slash ? "/" : "", name);
    return path;
}

/* ---- The test set ---- */

static bool add_file(job *self, const char *folder, const char *name) {
    request *asked = &self->asked;
    char *path = joined(&self->arena, folder, name);
    if (!path || !WF_RESERVE(asked->operands, self->room, asked->operand_count + 1))
        return false;
    asked->operands[asked->operand_count++] = path;
    return true;
}

static int is_problem_file(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && entry->d_name[0] != '.' &&
           wf_is_one_of(dot + 1, strlen(dot + 1), "TSP|ATSP|VRP|CSV|TXT|");
}

static wf_status add_operand(job *self, const char *path, wf_error *error) {
    struct stat facts;
    if (strcmp(path, "-") == 0 || stat(path, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return add_file(self, "", path) ? WF_OK : wf_out_of_memory(error);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_problem_file, alphasort);
    bool added = true;
    for (int i = 0; i < count; i++) {
        added = added && add_file(self, path, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    if (count > 0)
        return added ? WF_OK : wf_out_of_memory(error);
    wf_describe(error, count < 0 ? "the folder cannot be read"
                                 : "the folder has no .tsp, .atsp, .vrp, .csv or .txt file");
    return wf_blame(path, WF_ERR_INPUT, error);
}

static wf_status read_test_set(job *self, const request *given, wf_error *error) {
    const request *asked = &self->asked;
    if (given->for_generated)
        return wf_fail(error, WF_ERR_INPUT, "--%s goes with eval tsp or eval cvrp, not with files",
                       given->for_generated);
    for (int i = 0; i < given->operand_count; i++)
        WF_TRY(add_operand(self, given->operands[i], error));
    WF_TRY(check_standard_input(asked, error));
    self->problems = WF_ZEROED(&self->arena, wf_problem *, asked->operand_count);
    if (!self->problems)
        return wf_out_of_memory(error);
    for (int i = 0; i < asked->operand_count; i++)
        WF_TRY(
            load_problem(asked, input_for(asked, asked->operands[i]), &self->problems[i], error));
    self->comparison.set = (wf_test_set){.problems = (const wf_problem *const *)self->problems,
                                         .count = asked->operand_count};
    return WF_OK;
}

static wf_status choose_test_set(job *self, const request *given, wf_error *error) {
    bool cvrp = generates(given, "cvrp");
    if (given->operand_count > 0 && !cvrp && !generates(given, "tsp"))
        return read_test_set(self, given, error);
    if (given->operand_count > 1)
        return wf_fail(error, WF_ERR_INPUT, "eval takes tsp, cvrp or files, and only one of those");
    if (!cvrp && given->capacity > 0)
        return wf_fail(error, WF_ERR_INPUT, "--capacity goes with eval cvrp, or with files");
    for (int i = 0; i < given->sizes.count; i++) {
        WF_TRY(wf_check_size(given->sizes.values[i], false, error));
        self->sizes[i] = (int32_t)given->sizes.values[i];
    }
    self->comparison.sizes = self->sizes;
    self->comparison.size_count = given->sizes.count;
    wf_test_set *set = &self->comparison.set;
    if (given->count > 0)
        set->count = narrowed(given->count);
    set->vehicles = cvrp;
    set->layout = given->clustered ? WF_LAYOUT_CLUSTERED : WF_LAYOUT_UNIFORM;
    set->capacity = given->capacity;
    set->seed = given->seed;
    return WF_OK;
}

/* ---- The methods ---- */

/* Reads each file once, however many methods name it. */
static wf_status find_model(job *self, const char *path, const wf_model **out, wf_error *error) {
    name_list *read = &self->asked.models;
    int place = 0;
    while (place < read->count && strcmp(read->names[place], path) != 0)
        place++;
    if (place == MOST_OUTPUTS)
        return wf_fail(error, WF_ERR_INPUT, "eval takes at most %d models", MOST_OUTPUTS);
    if (place == read->count) {
        WF_TRY(wf_model_read(&(wf_input){.path = path}, &self->models[place], error));
        read->names[read->count++] = path;
    }
    *out = self->models[place];
    return WF_OK;
}

/* A policy without a model of its own enters once with each of `models`. */
static wf_status add_method(job *self, const char *name, request solving, name_list models,
                            wf_error *error) {
    char *words = joined(&self->arena, "", name);
    if (!words)
        return wf_out_of_memory(error);
    solving.threads = 1;
    WF_TRY(parse_method(words, &solving, error));
    if (solving.method != WF_METHOD_POLICY || solving.model || models.count == 0)
        models = (name_list){{solving.model}, 1};
    for (int i = 0; i < models.count; i++) {
        wf_entrant *next = &self->entrants[self->comparison.entrant_count++];
        *next = (wf_entrant){.name = name, .options = options_for(&solving)};
        if (!models.names[i])
            continue;
        WF_TRY(find_model(self, models.names[i], &next->options.policy.model, error));
        if (models.count == 1)
            continue;
        size_t size = strlen(name) + strlen(models.names[i]) + sizeof ":model=";
        char *longer = WF_NEW(&self->arena, char, size);
        if (!longer)
            return wf_out_of_memory(error);
        (void)snprintf(longer, size, "%s:model=%s", name, models.names[i]);
        next->name = longer;
    }
    return WF_OK;
}

/* One that is not among the methods joins them, free of their limit on time. */
static wf_status add_reference(job *self, const request *given, wf_error *error) {
    for (int32_t i = 0; i < self->comparison.entrant_count; i++)
        if (strcmp(self->entrants[i].name, given->reference) == 0)
            return WF_OK;
    request untimed = *given;
    untimed.time = 0;
    return add_method(self, given->reference, untimed, given->models, error);
}

static wf_status choose_methods(job *self, const request *given, wf_error *error) {
    wf_comparison *comparison = &self->comparison;
    const char *usual =
        comparison->set.problems || comparison->set.vehicles ? USUAL_FOR_ANY : USUAL_FOR_TOURS;
    char *list = joined(&self->arena, "", given->methods ? given->methods : usual);
    self->entrants = list ? WF_NEW(&self->arena, wf_entrant,
                                   (strlen(list) + 2) * (size_t)(given->models.count + 1))
                          : NULL;
    if (!self->entrants)
        return wf_out_of_memory(error);
    for (const char *name; (name = strsep(&list, ","));)
        WF_TRY(wf_blame("--methods", add_method(self, name, *given, given->models, error), error));
    if (given->reference)
        WF_TRY(wf_blame("--reference", add_reference(self, given, error), error));
    comparison->entrants = self->entrants;
    comparison->attempts = given->budgets.values;
    comparison->attempt_count = given->budgets.count;
    for (int i = 0; i < given->start_counts.count; i++)
        self->starts[i] = narrowed(given->start_counts.values[i]);
    comparison->starts = self->starts;
    comparison->start_count = given->start_counts.count;
    comparison->trace = given->trace;
    comparison->reference = given->reference;
    comparison->baseline = given->baseline;
    bool policies = false;
    for (int32_t i = 0; i < comparison->entrant_count; i++)
        policies |= self->entrants[i].options.method == WF_METHOD_POLICY;
    if (given->for_policy && !policies)
        return wf_fail(error, WF_ERR_INPUT, "--%s goes with a policy among the --methods",
                       given->for_policy);
    return WF_OK;
}

static wf_status send_evaluation(destination *to, const void *problem, const void *evaluation,
                                 wf_error *error) {
    (void)problem;
    return wf_evaluation_write(evaluation, to->format, &to->output, error);
}

static wf_status evaluate(job *self, const request *given, wf_error *error) {
    destinations to;
    if (given->beam)
        return wf_fail(
            error, WF_ERR_INPUT,
            "--beam goes with eval hull or delaunay; for a policy, write policy:beam:beam=N");
    WF_TRY(choose_test_set(self, given, error));
    WF_TRY(choose_methods(self, given, error));
    WF_TRY(choose_destinations(&self->asked, &to, error));
    WF_TRY(check_each_format(&to, wf_format_holds_evaluation, error));
    progress_line line = begin_counting(narrowed((int64_t)self->comparison.set.count *
                                                 (given->sizes.count ? given->sizes.count : 1)));
    self->comparison.threads = options_for(given).threads;
    self->comparison.on_progress = show_progress;
    self->comparison.user = &line;
    wf_status status = wf_evaluate(&self->comparison, &self->evaluation, error);
    end_progress(&line);
    WF_TRY(status);
    return deliver(&to, send_evaluation, NULL, self->evaluation, error);
}

int run_eval(const request *asked) {
    wf_error error;
    job self = {.asked = *asked, .comparison = wf_comparison_default()};
    self.asked.operands = NULL;
    self.asked.operand_count = self.asked.models.count = 0;
    wf_status status = evaluate(&self, asked, &error);
    for (int i = 0; self.problems && i < self.asked.operand_count; i++)
        wf_problem_free(self.problems[i]);
    for (int i = 0; i < self.asked.models.count; i++)
        wf_model_free(self.models[i]);
    wf_evaluation_free(self.evaluation);
    free(self.asked.operands);
    wf_arena_free(&self.arena);
    return conclude(status, &error);
}
