/* A step of training. Each pass's instances and random numbers come from its number, so a run needs
 * no state but its weights and the optimiser's to go on exactly. */
#include "base/sort.h"
#include "base/status.h"
#include "nn/optimiser.h"
#include "train/losses.h"
#include "train/run.h"

/* Each of a recurrent network's steps reads all its weights, so it wants this many rows. */
enum { MOST_IN_PASS = 256, RECURRENT_ROWS = 32 };

/* Each rank sums and updates a run of whole tensors. */
typedef struct {
    wf_parts cells;
    int32_t first, count; /* this rank's tensors */
} division;

typedef struct {
    wf_run *run;
    const wf_stage *stage;
    const wf_corpus *corpus;
    int32_t pass_size, own_passes;
    division division;
    wf_team *helpers; /* of the optimiser; none for a device */
    wf_real *squares; /* of the gradient of each of this rank's tensors */
    wf_update update;
} step;

static bool take_pass(const step *self, int32_t number, wf_shard *shard, wf_problem **made) {
    const wf_run *run = self->run;
    uint64_t seed = (uint64_t)run->configuration.seed;
    seed = wf_hash(wf_hash(wf_hash(seed) + (uint64_t)run->stage) + (uint64_t)run->step);
    const int16_t *labels[MOST_IN_PASS];
    wf_answer answers[MOST_IN_PASS];
    wf_lesson lesson = {.stage = self->stage,
                        .model = &run->resident.model,
                        .gradient = shard->gradient,
                        .workspace = &shard->workspace,
                        .labels = labels,
                        .answers = answers,
                        .random = wf_random_seeded(seed + (uint64_t)number)};
    wf_sketch sketches[MOST_IN_PASS];
    int32_t images[MOST_IN_PASS];
    int32_t count = WF_MIN(self->pass_size, self->stage->batch - number * self->pass_size);
    wf_corpus corpus = *self->corpus;
    if (self->stage->fewest_stops)
        corpus.stops -=
            wf_random_below(&lesson.random, corpus.stops - self->stage->fewest_stops + 1);
    bool supervised = self->stage->loss == WF_LOSS_SUPERVISED;
    wf_arena *host = &shard->workspace.host;
    for (int32_t i = 0; i < count; i++) {
        int64_t drawn = corpus.count ? wf_random_below(&lesson.random, corpus.count)
                                     : (int64_t)(wf_random_next(&lesson.random) >> 1);
        const wf_problem *problem = wf_corpus_problem(&corpus, drawn, &made[i]);
        if (!problem || !(sketches[i] = wf_sketch_of(problem, host)).points ||
            (supervised &&
             wf_find_answer(&sketches[i], run->model->settings.shape.task,
                            self->stage->label_iterations, &answers[i], host, NULL) != WF_OK))
            return false;
        labels[i] = corpus.labels ? wf_label_of(&corpus, drawn) : NULL;
        /* A mirror would change the order of a figure's answer. */
        images[i] = supervised ? 0 : wf_random_below(&lesson.random, WF_IMAGES);
    }
    lesson.instances = supervised ? (wf_instances){.count = count, .nodes = sketches->nodes}
                                  : wf_take_instances(&shard->workspace, sketches, count);
    lesson.instances.points = wf_take_points(&shard->workspace, sketches, images, count);
    if (shard->workspace.host.failed || !wf_take_lesson(&lesson))
        return false;
    shard->loss += lesson.loss;
    return true;
}

static void take_passes(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const step *self = context;
    wf_shard *shard = &self->run->shards[index];
    shard->loss = 0;
    const wf_communicator *world = &self->run->ranks.world;
    for (int32_t turn = index; turn < self->own_passes; turn += self->run->shard_count) {
        wf_problem *made[MOST_IN_PASS] = {NULL};
        shard->failed |= !take_pass(self, world->rank + turn * world->size, shard, made);
        wf_workspace_reset(&shard->workspace);
        for (int32_t i = 0; i < self->pass_size; i++)
            wf_problem_free(made[i]);
    }
}

/* 0 for a tensor that the stage leaves alone. */
static double rate_for(const wf_stage *stage, const wf_tensor_entry *tensor) {
    bool compass = tensor->part & WF_PART_COMPASS, memento = tensor->part & WF_PART_MEMENTO;
    if (tensor->part & WF_PART_CRITIC)
        return stage->loss == WF_LOSS_CRITIC ? stage->rate : 0;
    switch (stage->loss) {
    case WF_LOSS_MEMENTO:
        return memento ? stage->rate : compass ? 0 : stage->network_rate;
    case WF_LOSS_COMPASS:
        return !compass ? 0 : tensor->part & WF_PART_ENCODER ? stage->network_rate : stage->rate;
    default:
        return memento || compass ? 0 : stage->rate;
    }
}

/* In rough proportion to the time that its update takes. */
static double work_for(const wf_stage *stage, const wf_tensor_entry *tensor) {
    wf_parameter place = tensor->place;
    double cells = rate_for(stage, tensor) > 0 ? (double)wf_padded_size(place) : 0;
    return stage->muon && tensor->hidden ? cells * WF_MIN(place.rows, place.columns) : cells;
}

/* Frozen tensors at either end are nobody's, and so are not exchanged. */
static void divide(const wf_run *run, division *out) {
    const wf_layout_of_weights *layout = &run->model->layout;
    const wf_communicator *world = &run->ranks.world;
    const wf_stage *stage = wf_stage_of(run);
    double total = 0, given = 0;
    int32_t next = 0, end = 0;
    for (int32_t i = 0; i < layout->count; i++) {
        double work = work_for(stage, &layout->tensors[i]);
        total += work;
        next = total > 0 ? next : i + 1;
        end = work > 0 ? i + 1 : end;
    }
    for (int32_t rank = 0; rank <= world->size; rank++) {
        int32_t first = next;
        out->cells.at[rank] =
            next < layout->count ? layout->tensors[next].place.offset : layout->size;
        for (; next < end; next++) {
            double work = work_for(stage, &layout->tensors[next]);
            if (given + work / 2 > total * (rank + 1) / world->size)
                break;
            given += work;
        }
        if (rank == world->rank)
            out->first = first, out->count = next - first;
    }
}

wf_status wf_share_optimiser(wf_run *run, wf_error *error) {
    division parts;
    divide(run, &parts);
    WF_TRY(wf_share(&run->ranks, run->means, sizeof(wf_real), &parts.cells, error));
    return wf_share(&run->ranks, run->squares, sizeof(wf_real), &parts.cells, error);
}

/* Sums a tensor's gradient in the first shard, and clears the others. */
static void gather_gradient(void *context, int32_t index, int32_t worker) {
    const step *self = context;
    wf_shard *shards = self->run->shards;
    const wf_tensor_entry *tensor = &self->run->model->layout.tensors[index];
    if (rate_for(self->stage, tensor) == 0)
        return;
    const wf_backend *backend = shards[worker].workspace.backend;
    size_t count = wf_padded_size(tensor->place);
    wf_real *sum = shards->gradient + tensor->place.offset;
    for (int32_t i = 1; i < WF_MIN(self->run->shard_count, self->own_passes); i++) {
        backend->blend(sum, 1, sum, 1, shards[i].gradient + tensor->place.offset, count);
        backend->clear(shards[i].gradient + tensor->place.offset, count * sizeof *sum);
    }
}

static void square_gradient(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const step *self = context;
    const wf_run *run = self->run;
    const wf_tensor_entry *tensor = &run->model->layout.tensors[self->division.first + index];
    const wf_real *sum = run->shards->gradient + tensor->place.offset;
    if (rate_for(self->stage, tensor) != 0)
        run->backend.add_dot(run->resident.norms + index, sum, sum, wf_padded_size(tensor->place));
}

static void update_tensor(void *context, int32_t index, int32_t worker) {
    const step *self = context;
    wf_run *run = self->run;
    const wf_tensor_entry *tensor = &run->model->layout.tensors[self->division.first + index];
    wf_update update = self->update;
    update.rate *= rate_for(self->stage, tensor);
    if (update.rate == 0)
        return;
    wf_workspace *workspace = &run->shards[worker].workspace;
    size_t offset = tensor->place.offset;
    wf_real *gradient = run->shards->gradient + offset;
    wf_trainee trainee = {wf_weights_at(run->resident.model.weights, tensor->place), gradient,
                          run->resident.means + offset, run->resident.squares + offset};
    update.weight_decay *= tensor->hidden;
    if (self->stage->muon && tensor->hidden)
        wf_muon_step(workspace, trainee, update);
    else
        wf_adam_step(workspace->backend, trainee, update);
    workspace->backend->clear(gradient, wf_padded_size(tensor->place) * sizeof *gradient);
    run->shards[worker].failed |= workspace->host.failed;
    wf_workspace_reset(workspace);
}

/* Rises from 0, holds, and falls toward 0. */
static double share_of_rate(const wf_stage *stage, int64_t done) {
    double rising = (double)(done + 1) / fmax(stage->warm_up * (double)stage->steps, 1);
    double falling =
        (double)(stage->steps - done) / fmax(stage->cool_down * (double)stage->steps, 1);
    return fmin(1, fmin(rising, falling));
}

static bool any_failed(const wf_run *run) {
    bool failed = false;
    for (int32_t i = 0; i < run->shard_count; i++)
        failed |= run->shards[i].failed;
    return failed;
}

/* Leaves this rank's part of the whole batch's gradient in its first shard, and zeros beside it. */
static wf_status find_gradient(step *self, wf_error *error) {
    wf_run *run = self->run;
    wf_parallel_for(run->team, run->shard_count, take_passes, self);
    if (any_failed(run))
        return wf_out_of_memory(error);
    if (run->shards[run->shard_count - 1].gradient != run->shards->gradient)
        wf_parallel_for(run->team, run->model->layout.count, gather_gradient, self);
    wf_real *gradient = run->shards->gradient;
    WF_TRY(wf_sum_gradient(run, &self->division.cells, error));
    const size_t *edges = self->division.cells.at, *own = edges + run->ranks.world.rank;
    run->backend.clear(gradient + edges[0], (own[0] - edges[0]) * sizeof *gradient);
    run->backend.clear(gradient + own[1],
                       (edges[run->ranks.world.size] - own[1]) * sizeof *gradient);
    run->loss_sum = wf_is_first(&run->ranks) ? run->loss_sum : 0;
    for (int32_t i = 0; i < run->shard_count; i++)
        run->loss_sum += run->shards[i].loss;
    return wf_add_up(&run->ranks, &run->loss_sum, error);
}

static wf_status descend(step *self, wf_error *error) {
    wf_run *run = self->run;
    const wf_stage *stage = self->stage;
    int32_t tensors = self->division.count;
    WF_TRY(find_gradient(self, error));
    size_t bytes = (size_t)tensors * sizeof *self->squares;
    run->backend.clear(run->resident.norms, bytes);
    wf_parallel_for(self->helpers, tensors, square_gradient, self);
    run->backend.copy(self->squares, run->resident.norms, bytes);
    double square = 0;
    for (int32_t i = 0; i < tensors; i++)
        square += self->squares[i];
    WF_TRY(wf_add_up(&run->ranks, &square, error));
    if (!isfinite(square))
        return wf_fail(error, WF_ERR_INPUT,
                       "stage %d diverged at step %lld; lower its rate, and use a new folder",
                       run->stage + 1, (long long)run->step + 1);
    self->update =
        (wf_update){.number = run->step + 1,
                    .rate = share_of_rate(stage, run->step),
                    .weight_decay = stage->weight_decay,
                    .square_decay = stage->muon ? 0.95 : 0.999,
                    .gradient_scale = 1 / fmax(stage->batch, sqrt(square) / stage->clip)};
    wf_parallel_for(self->helpers, tensors, update_tensor, self);
    if (any_failed(run))
        return wf_out_of_memory(error);
    return wf_share_weights(run, &self->division.cells, error);
}

/* A processor wants a pass that stays in its cache, and enough of them for its threads. A device
 * wants a few large ones of equal size. */
static int32_t pass_size_for(const wf_run *run, const wf_stage *stage, int32_t stops) {
    int32_t fitting = WF_MAX(1, WF_MIN(run->backend.pass_nodes / stops, MOST_IN_PASS));
    if (run->model->settings.shape.recurrent != WF_NOT_RECURRENT)
        fitting = WF_MAX(fitting, RECURRENT_ROWS / stage->starts);
    if (run->shelf.count)
        return 1;
    if (run->backend.batch_rollouts)
        return 1 + (stage->batch - 1) / (1 + (stage->batch - 1) / fitting);
    return stage->loss == WF_LOSS_MEMENTO ? 1 : WF_MAX(1, WF_MIN(fitting, stage->batch / 4));
}

wf_status wf_take_step(wf_run *run, wf_error *error) {
    const wf_stage *stage = wf_stage_of(run);
    int32_t turn = (int32_t)(run->step % stage->size_count), size = 0;
    while (stage->stops[size] != stage->stops[turn])
        size++;
    step self = {.run = run,
                 .stage = stage,
                 .corpus = &run->corpora[size],
                 .pass_size = pass_size_for(run, stage, stage->stops[size]),
                 .helpers = run->backend.batch_rollouts ? NULL : run->team};
    const wf_communicator *world = &run->ranks.world;
    int32_t passes = (stage->batch + self.pass_size - 1) / self.pass_size;
    self.own_passes = passes / world->size + (world->rank < passes % world->size);
    divide(run, &self.division);
    self.squares = calloc((size_t)run->model->layout.count, sizeof *self.squares);
    wf_status status = self.squares ? descend(&self, error) : wf_out_of_memory(error);
    free(self.squares);
    run->loss_count += stage->batch;
    run->instances += stage->batch;
    run->step++;
    return status;
}
