/* The training loop: stage after stage, with measurements and checkpoints on the way. */
#include "base/clock.h"
#include "base/grow.h"
#include "base/sort.h"
#include "io/text.h"
#include "nn/device.h"
#include "train/run.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECONDS_BETWEEN_CHECKPOINTS 30
/* Of a user's folder, this share at most is held out. */
#define HELD_OUT_SHARE 0.1

wf_real *wf_new_block(const wf_model *model) {
    size_t bytes = model->layout.size * sizeof(wf_real);
    wf_real *block = aligned_alloc(64, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

static wf_status report(wf_run *run, const char *activity, int64_t done, int64_t total,
                        wf_error *error) {
    wf_training_progress *progress = &run->progress;
    progress->activity = activity;
    progress->stage = WF_MIN(run->stage + 1, progress->stages);
    progress->done = done;
    progress->total = total;
    progress->seconds = run->seconds;
    if (run->training.on_progress && run->training.on_progress(progress, run->training.user))
        run->cancelled = true;
    progress->measured = false;
    return wf_any(&run->ranks, &run->cancelled, error);
}

static wf_status report_labels(void *run, int32_t done, int32_t total, wf_error *error) {
    return report(run, "labelling", done, total, error);
}

static wf_status label(wf_run *run, wf_corpus *corpus, int64_t iterations, wf_error *error) {
    wf_labelling_job job = {run->configuration.output.text,
                            iterations,
                            &run->ranks,
                            run->team,
                            report_labels,
                            run,
                            &run->cancelled};
    return run->cancelled ? WF_OK : wf_label_corpus(corpus, &job, error);
}

/* A decoder of COMPASS's fits only the encoder that it was trained with. */
static wf_model_settings settings_for(const wf_stage *stage, wf_model_settings settings) {
    settings.memento |= stage->loss == WF_LOSS_MEMENTO;
    settings.critic |= stage->loss == WF_LOSS_CRITIC;
    if (stage->loss == WF_LOSS_COMPASS)
        settings.compass = WF_MAX(settings.compass,
                                  stage->network_rate > 0 ? WF_COMPASS_WHOLE : WF_COMPASS_DECODER);
    else if ((stage->loss != WF_LOSS_MEMENTO || stage->network_rate > 0) &&
             settings.compass == WF_COMPASS_DECODER)
        settings.compass = WF_COMPASS_NONE;
    return settings;
}

/* Gives the model the parts that the stage trains, and the optimiser a fresh state. */
static wf_status begin_stage(wf_run *run, wf_error *error) {
    wf_model *before = run->model, *model = NULL;
    wf_model_settings settings =
        settings_for(wf_stage_of(run), before ? before->settings : run->configuration.model);
    WF_TRY(wf_model_create(&settings, &model, error));
    wf_model_start(model, before ? before : run->configuration.initial,
                   (uint64_t)run->configuration.seed);
    wf_model_free(before);
    run->model = model;
    free(run->means);
    free(run->squares);
    run->means = wf_new_block(model);
    run->squares = wf_new_block(model);
    return run->means && run->squares ? WF_OK : wf_out_of_memory(error);
}

/* A size that is listed several times has one corpus, with as many shares of the labels. */
static wf_status gather_instances(wf_run *run, wf_error *error) {
    const wf_stage *stage = wf_stage_of(run);
    for (int32_t i = 0; i < stage->size_count; i++) {
        int32_t shares = 0, first = i;
        for (int32_t other = stage->size_count - 1; other >= 0; other--)
            if (stage->stops[other] == stage->stops[i])
                shares++, first = other;
        wf_corpus *corpus = &run->corpora[i];
        *corpus = (wf_corpus){.vehicles = run->held_out.vehicles, .stops = stage->stops[i]};
        if (run->shelf.count) {
            corpus->count = run->shelf.count - run->held_out.count;
            corpus->shelf = (wf_shelf){run->shelf.problems, corpus->count};
        }
        if (stage->loss != WF_LOSS_IMITATION || first < i)
            continue;
        if (!run->shelf.count)
            corpus->count = WF_MAX(stage->labels * shares / stage->size_count, 1);
        WF_TRY(label(run, corpus, stage->label_iterations, error));
    }
    return WF_OK;
}

static void end_stage(wf_run *run) {
    for (int32_t i = 0; i < WF_MOST_SIZES; i++) {
        free(run->corpora[i].labels);
        run->corpora[i].labels = NULL;
    }
    wf_move_out(run);
}

static wf_status measure(wf_run *run, wf_error *error) {
    wf_measurement row = {run->stage + 1,
                          (double)run->step,
                          run->instances,
                          run->seconds,
                          run->loss_sum / run->loss_count,
                          NAN};
    WF_TRY(wf_bring_home(run, error));
    WF_TRY(wf_measure_gap(run, &row.gap, error));
    if (!WF_RESERVE(run->history, run->history_room, run->history_count + 1))
        return wf_out_of_memory(error);
    run->history[run->history_count++] = row;
    run->loss_sum = run->loss_count = 0;
    run->progress.loss = row.loss;
    run->progress.gap = row.gap;
    run->progress.measured = true;
    return WF_OK;
}

static wf_status run_stage(wf_run *run, wf_error *error) {
    const wf_stage *stage = wf_stage_of(run);
    WF_TRY(gather_instances(run, error));
    if (run->cancelled)
        return WF_OK;
    if (run->step == 0)
        WF_TRY(begin_stage(run, error));
    WF_TRY(wf_move_in(run, error));
    for (double saved = wf_now(); run->step < stage->steps && !run->cancelled;) {
        double began = wf_now();
        WF_TRY(wf_take_step(run, error));
        run->seconds += wf_now() - began;
        if (run->step % stage->measure_every == 0 || run->step == stage->steps)
            WF_TRY(measure(run, error));
        WF_TRY(report(run, WF_LOSS_NAMES[stage->loss], run->step, stage->steps, error));
        bool due = wf_is_first(&run->ranks) && began > saved + SECONDS_BETWEEN_CHECKPOINTS;
        WF_TRY(wf_any(&run->ranks, &due, error));
        if (run->step < stage->steps && due) {
            WF_TRY(wf_bring_home(run, error));
            WF_TRY(wf_save_run(run, error));
            saved = began;
        }
    }
    WF_TRY(wf_bring_home(run, error));
    if (run->step == stage->steps) {
        run->stage++;
        run->step = 0;
    }
    return wf_save_run(run, error);
}

static wf_status hold_out(wf_run *run, wf_error *error) {
    const wf_configuration *configuration = &run->configuration;
    wf_corpus *corpus = &run->held_out;
    *corpus = (wf_corpus){.vehicles = configuration->model.shape.vehicles,
                          .held_out = true,
                          .stops = configuration->held_out.stops,
                          .count = configuration->held_out.count};
    if (run->shelf.count) {
        corpus->count = WF_MIN(corpus->count, (int32_t)ceil(HELD_OUT_SHARE * run->shelf.count));
        corpus->shelf =
            (wf_shelf){run->shelf.problems + run->shelf.count - corpus->count, corpus->count};
    }
    /* A figure is quicker to find again than to store. */
    if (configuration->model.shape.task != WF_TASK_ROUTES)
        return WF_OK;
    return label(run, corpus, configuration->held_out.iterations, error);
}

/* Two runs in one folder would overwrite each other's work. The lock ends with the process. */
static wf_status claim_folder(const char *folder, int *lock, wf_error *error) {
    if ((mkdir(folder, 0777) == 0 || errno == EEXIST) &&
        (*lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0) {
        if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            return wf_fail(error, WF_ERR_INPUT, "another run is training in this folder");
        bool orphan = faccessat(*lock, "model.safetensors", F_OK, 0) == 0 &&
                      faccessat(*lock, "checkpoint.safetensors", F_OK, 0) != 0;
        return orphan ? wf_fail(error, WF_ERR_INPUT,
                                "it holds a model.safetensors without a checkpoint, which this run "
                                "would overwrite; name a new folder")
                      : WF_OK;
    }
    return wf_fail(error, WF_ERR_IO, "cannot use it as the run's folder: %s", strerror(errno));
}

static uint64_t fingerprint(const void *data, size_t length) {
    uint64_t print = 0;
    for (const unsigned char *byte = data; length > 0; length--)
        print = wf_hash(print + *byte++ + 1);
    return print;
}

/* Each rank has read these for itself, perhaps from a disk of its own. */
static wf_status compare_inputs(wf_run *run, wf_error *error) {
    const wf_model *initial = run->configuration.initial;
    if (run->ranks.world.size == 1)
        return WF_OK;
    char *settings = json_dumps(run->configuration.root, JSON_SORT_KEYS);
    if (!settings)
        return wf_out_of_memory(error);
    uint64_t print = fingerprint(settings, strlen(settings));
    free(settings);
    WF_TRY(wf_check_same(&run->ranks, print, "settings", error));
    WF_TRY(wf_check_same(&run->ranks, run->training.device, "devices", error));
    print = initial ? fingerprint(initial->weights, initial->layout.size * sizeof(wf_real)) : 0;
    WF_TRY(wf_check_same(&run->ranks, print, "initial weights", error));
    WF_TRY(wf_check_same(&run->ranks, wf_shelf_fingerprint(&run->shelf), "instances", error));
    /* The folder is not made for a run that some rank refuses. */
    return wf_any(&run->ranks, &(bool){false}, error);
}

static wf_status read_instances(wf_run *run, wf_error *error) {
    const wf_configuration *configuration = &run->configuration;
    struct stat from, to;
    if (stat(configuration->instances.text, &from) == 0 &&
        stat(configuration->output.text, &to) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        return wf_fail(error, WF_ERR_INPUT,
                       "the run needs a folder apart from its instances, among which its curve.csv "
                       "would count");
    return wf_shelf_read(&run->shelf, configuration->instances.text,
                         configuration->model.shape.vehicles, configuration->capacity, error);
}

static wf_status train(wf_run *run, const wf_input *input, int *lock, wf_error *error) {
    wf_configuration *configuration = &run->configuration;
    WF_TRY(wf_configuration_read(configuration, input, run->training.output, error));
    wf_precision precision = configuration->bfloat16 ? WF_ROUND_TO_BFLOAT16 : WF_ROUND_TO_TF32;
    WF_TRY(wf_open_device(run->training.device, precision, &run->backend, error));
    if (configuration->instances.text[0])
        WF_TRY(read_instances(run, error));
    WF_TRY(compare_inputs(run, error));
    const char *folder = configuration->output.text;
    if (wf_is_first(&run->ranks))
        WF_TRY(wf_blame(folder, claim_folder(folder, lock, error), error));
    WF_TRY(wf_resume_run(run, error));
    run->progress =
        (wf_training_progress){.stages = configuration->stage_count, .loss = NAN, .gap = NAN};
    if (run->model) {
        if (run->history_count) {
            run->progress.loss = run->history[run->history_count - 1].loss;
            run->progress.gap = run->history[run->history_count - 1].gap;
        }
        memcpy(run->model->settings.temperatures, configuration->model.temperatures,
               sizeof configuration->model.temperatures);
        WF_TRY(wf_save_run(run, error));
    }
    if (run->stage < configuration->stage_count)
        WF_TRY(hold_out(run, error));
    while (run->stage < configuration->stage_count && !run->cancelled) {
        WF_TRY(run_stage(run, error));
        end_stage(run);
    }
    run->progress.finished = run->stage == configuration->stage_count;
    run->progress.seconds = run->seconds;
    return WF_OK;
}

wf_status wf_train(const wf_input *configuration, const wf_training *training,
                   wf_training_progress *last, wf_model **out, wf_error *error) {
    if (out)
        *out = NULL;
    wf_ranks ranks;
    WF_TRY(wf_join(&ranks, training ? training->communicator : NULL, error));
    if (training && training->threads < 0)
        return wf_leave(&ranks, wf_fail(error, WF_ERR_INPUT, "threads must not be negative"),
                        error);
    wf_run *run = calloc(1, sizeof *run);
    if (!run)
        return wf_leave(&ranks, wf_out_of_memory(error), error);
    run->ranks = ranks;
    run->training = training ? *training : (wf_training){0};
    run->team = wf_team_create(run->training.threads ? run->training.threads : wf_core_count());
    int lock = -1;
    wf_status status = wf_leave(&run->ranks, train(run, configuration, &lock, error), error);
    if (last)
        *last = run->progress;
    if (status == WF_OK && out)
        *out = run->model;
    else
        wf_model_free(run->model);
    if (lock >= 0)
        close(lock);
    end_stage(run);
    wf_team_free(run->team);
    wf_shelf_free(&run->shelf);
    wf_configuration_free(&run->configuration);
    free(run->held_out.labels);
    free(run->means);
    free(run->squares);
    free(run->history);
    free(run);
    return status;
}
