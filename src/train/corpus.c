#include "train/corpus.h"

#include "base/clock.h"
#include "base/sort.h"
#include "io/text.h"
#include "model/plan.h"
#include "train/files.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>

#define KIND "labels"
#define SECONDS_BETWEEN_SAVES 30
#define MOST_LABEL_BYTES 1e9
enum { LABELS_PER_THREAD = 8 };

static int is_instance(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && dot && wf_is_one_of(dot + 1, strlen(dot + 1), "TSP|VRP|CSV|");
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static wf_status check_teachable(const wf_problem *problem, bool vehicles, wf_error *error) {
    WF_TRY(wf_check_sketchable(problem, error));
    if (vehicles != (problem->fleet.demands != NULL))
        return wf_fail(error, WF_ERR_INPUT, "it has %sdemands, and the run's problem is %s",
                       vehicles ? "no " : "", vehicles ? "cvrp" : "tsp");
    if (vehicles && isinf(problem->fleet.capacity))
        return wf_fail(error, WF_ERR_INPUT,
                       "it has demands but no capacity; set capacity in the configuration");
    WF_TRY(wf_check_fleet(problem, error));
    for (int32_t stop = 0; stop < problem->count; stop++)
        if (wf_demand(&problem->fleet, stop) > wf_load_limit(problem->fleet.capacity))
            return wf_fail(error, WF_ERR_INPUT, "the demand of %s is above the capacity",
                           wf_name_stop(problem, stop).text);
    return problem->count >= 4 ? WF_OK
                               : wf_fail(error, WF_ERR_INPUT, "it has too few stops to learn from");
}

static wf_status shelve(wf_shelf *shelf, const char *path, bool vehicles, double capacity,
                        wf_error *error) {
    WF_TRY(wf_problem_read(&(wf_input){.path = path}, &shelf->problems[shelf->count], error));
    wf_problem *problem = shelf->problems[shelf->count++];
    if (capacity > 0)
        WF_TRY(wf_blame(path, wf_problem_set_capacity(problem, capacity, error), error));
    return wf_blame(path, check_teachable(problem, vehicles, error), error);
}

wf_status wf_shelf_read(wf_shelf *shelf, const char *folder, bool vehicles, double capacity,
                        wf_error *error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_instance, by_name);
    if (count < 0)
        return wf_blame(folder, wf_fail(error, WF_ERR_INPUT, "cannot list it: %s", strerror(errno)),
                        error);
    *shelf = (wf_shelf){calloc((size_t)count + 1, sizeof(wf_problem *)), 0};
    wf_status status = shelf->problems ? WF_OK : wf_out_of_memory(error);
    for (int i = 0; i < count; i++) {
        if (status == WF_OK)
            status = shelve(shelf, wf_path_in(folder, entries[i]->d_name).text, vehicles, capacity,
                            error);
        free(entries[i]);
    }
    free(entries);
    if (status == WF_OK && count < 2)
        return wf_blame(folder,
                        wf_fail(error, WF_ERR_INPUT,
                                "it needs at least two .tsp, .vrp or .csv files, one to hold out"),
                        error);
    return status;
}

void wf_shelf_free(wf_shelf *shelf) {
    for (int32_t i = 0; i < shelf->count; i++)
        wf_problem_free(shelf->problems[i]);
    free(shelf->problems);
}

const wf_problem *wf_corpus_problem(const wf_corpus *corpus, int64_t number, wf_problem **made) {
    *made = NULL;
    if (corpus->shelf.count)
        return corpus->shelf.problems[number];
    uint64_t family = wf_hash(2 * (uint64_t)corpus->stops + corpus->held_out);
    uint64_t seed = wf_hash(family + (uint64_t)number);
    (void)(corpus->vehicles
               ? wf_generate_cvrp(corpus->stops, WF_LAYOUT_UNIFORM, 0, seed, made, NULL)
               : wf_generate_tsp(corpus->stops, WF_LAYOUT_UNIFORM, seed, made, NULL));
    return *made;
}

int32_t wf_label_size(const int16_t *label) {
    int32_t size = 0;
    while (label[size] >= 0)
        size++;
    return size;
}

uint64_t wf_shelf_fingerprint(const wf_shelf *shelf) {
    uint64_t print = 0;
    for (int32_t i = 0; i < shelf->count; i++) {
        const wf_problem *problem = shelf->problems[i];
        for (int32_t stop = 0; stop < problem->count; stop++) {
            double facts[] = {wf_position(problem, stop)[0], wf_position(problem, stop)[1],
                              wf_demand(&problem->fleet, stop), problem->fleet.capacity,
                              wf_problem_cost(problem, wf_depot(problem), stop)};
            for (size_t fact = 0; fact < WF_COUNT(facts); fact++)
                print = wf_hash(print + (uint64_t)wf_signed_key(facts[fact]) + 1);
        }
    }
    return print;
}

static wf_file_path label_file(const wf_corpus *corpus, const wf_labelling_job *job) {
    char name[96];
    snprintf(name, sizeof name, "labels-%s%s%" PRIu64 "-%" PRId64 ".safetensors",
             corpus->held_out ? "held-out-" : "", corpus->vehicles ? "cvrp" : "tsp",
             corpus->shelf.count ? wf_shelf_fingerprint(&corpus->shelf) : (uint64_t)corpus->stops,
             job->iterations);
    return wf_path_in(job->folder, name);
}

typedef struct {
    wf_corpus *corpus;
    wf_options options;
    int32_t done;
    int32_t first; /* of this rank's part of a round */
    _Atomic bool failed;
} labeller;

static int32_t node_count(const wf_corpus *corpus, int32_t number) {
    return corpus->shelf.count ? corpus->shelf.problems[number]->count
                               : corpus->stops + corpus->vehicles;
}

/* The kernels index their tables by a label's nodes, so a stored one is not taken on trust. */
static bool is_closed_path(const wf_corpus *corpus, int32_t number) {
    const int16_t *label = wf_label_of(corpus, number);
    bool seen[WF_MOST_NODES] = {false};
    int32_t nodes = node_count(corpus, number), visited = 0, at = 1;
    for (; at < corpus->longest - 1 && label[at] >= 0; at++) {
        int32_t node = label[at];
        if (node >= nodes || node == label[at - 1] || (seen[node] && (node || !corpus->vehicles)))
            return false;
        visited += !seen[node];
        seen[node] = true;
    }
    return label[0] == 0 && label[at - 1] == 0 && label[at] < 0 && visited == nodes;
}

static wf_status take_labels(const wf_safetensors *file, void *context, wf_error *error) {
    labeller *self = context;
    wf_corpus *corpus = self->corpus;
    wf_stored_tensor paths = {"paths", WF_STORED_I16, -1, corpus->longest, NULL};
    WF_TRY(wf_safetensors_find(file, &paths, error));
    self->done = (int32_t)WF_MIN(paths.rows, corpus->count);
    memcpy(corpus->labels, paths.data, (size_t)self->done * corpus->longest * sizeof(int16_t));
    for (int32_t i = 0; i < self->done; i++)
        if (!is_closed_path(corpus, i))
            return wf_fail(error, WF_ERR_INPUT,
                           "label %d does not fit its instance; remove the file", i + 1);
    return WF_OK;
}

static void label_one(void *context, int32_t index, int32_t worker) {
    (void)worker;
    labeller *self = context;
    int16_t *label = (int16_t *)wf_label_of(self->corpus, self->first + index);
    wf_problem *made = NULL;
    const wf_problem *problem = wf_corpus_problem(self->corpus, self->first + index, &made);
    wf_plan *plan = NULL;
    if (problem && wf_solve(problem, &self->options, &plan, NULL) == WF_OK) {
        wf_sketch names = {.depot = wf_depot(problem)};
        int32_t size = 0;
        for (int32_t i = 0; i <= plan->stop_count; i++) {
            int16_t node = (int16_t)(i < plan->stop_count ? wf_stop_of(&names, plan->stops[i]) : 0);
            if (size == 0 || node != label[size - 1])
                label[size++] = node;
        }
        memset(label + size, -1, (size_t)(self->corpus->longest - size) * sizeof *label);
    } else {
        self->failed = true;
    }
    wf_plan_free(plan);
    wf_problem_free(made);
}

static wf_status label_round(labeller *self, const wf_labelling_job *job, int32_t count,
                             wf_error *error) {
    const wf_corpus *corpus = self->corpus;
    wf_parts parts;
    wf_split_evenly(job->ranks, (size_t)count, &parts);
    const size_t *own = parts.at + job->ranks->world.rank;
    self->first = self->done + (int32_t)own[0];
    wf_parallel_for(job->team, (int32_t)(own[1] - own[0]), label_one, self);
    if (self->failed)
        return wf_out_of_memory(error);
    WF_TRY(wf_share(job->ranks, (int16_t *)wf_label_of(corpus, self->done),
                    (size_t)corpus->longest * sizeof(int16_t), &parts, error));
    self->done += count;
    return job->report(job->context, self->done, corpus->count, error);
}

wf_status wf_label_corpus(wf_corpus *corpus, const wf_labelling_job *job, wf_error *error) {
    for (int32_t i = 0; i < WF_MAX(corpus->shelf.count, 1); i++)
        corpus->longest =
            WF_MAX(corpus->longest, (1 + corpus->vehicles) * node_count(corpus, i) + 2);
    if ((double)corpus->count * corpus->longest * sizeof(int16_t) > MOST_LABEL_BYTES)
        return wf_fail(error, WF_ERR_INPUT, "%d labels of this size would pass 1 GB; use fewer",
                       corpus->count);
    corpus->labels = calloc((size_t)corpus->count * (size_t)corpus->longest, sizeof(int16_t));
    if (!corpus->labels)
        return wf_out_of_memory(error);
    labeller self = {.corpus = corpus, .options = wf_options_default()};
    self.options.iterations = job->iterations;
    self.options.threads = 1;
    wf_file_path path = label_file(corpus, job);
    WF_TRY(wf_load_if_saved(job->ranks, path.text, KIND, take_labels, &self, error));
    double round = LABELS_PER_THREAD * wf_team_size(job->team), saved = wf_now();
    WF_TRY(wf_add_up(job->ranks, &round, error));
    for (bool going = self.done < corpus->count; going;) {
        WF_TRY(label_round(&self, job, WF_MIN((int32_t)round, corpus->count - self.done), error));
        going = !*job->cancelled && self.done < corpus->count;
        if (!wf_is_first(job->ranks) || (going && wf_now() < saved + SECONDS_BETWEEN_SAVES))
            continue;
        wf_stored_tensor paths = {"paths", WF_STORED_I16, self.done, corpus->longest,
                                  corpus->labels};
        WF_TRY(wf_save_tensors(path.text, KIND, json_object(), &paths, 1, error));
        saved = wf_now();
    }
    return WF_OK;
}
