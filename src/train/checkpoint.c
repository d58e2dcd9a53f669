/* A run's state in one file, from which it goes on exactly. */
#include "base/grow.h"
#include "base/status.h"
#include "policy/model_file.h"
#include "policy/settings.h"
#include "train/run.h"

#include <string.h>

#define KIND "checkpoint"
#define FILE_NAME "checkpoint.safetensors"
enum { BLOCKS = 3, HISTORY_COLUMNS = sizeof(wf_measurement) / sizeof(double) };

/* Between stages, the optimiser's state is not needed. */
static const char *const PREFIXES[BLOCKS] = {"", "mean.", "square."};

static int32_t blocks_kept(const wf_run *run) {
    return run->step > 0 ? BLOCKS : 1;
}

static json_t *recipe_so_far(const wf_run *run) {
    return wf_recipe_of(&run->configuration, run->stage + (run->step > 0));
}

static wf_status save_checkpoint(const wf_run *run, wf_arena *arena, wf_error *error) {
    const wf_real *blocks[BLOCKS] = {run->model->weights, run->means, run->squares};
    int32_t each = run->model->layout.count, count = blocks_kept(run) * each;
    wf_stored_tensor *tensors = WF_NEW(arena, wf_stored_tensor, count + 1);
    wf_stored_name *names = WF_NEW(arena, wf_stored_name, count);
    if (arena->failed)
        return wf_out_of_memory(error);
    for (int32_t i = 0; i < blocks_kept(run); i++)
        wf_list_tensors(run->model, blocks[i], PREFIXES[i], tensors + i * each, names + i * each);
    tensors[count] = (wf_stored_tensor){"history", WF_STORED_F64, (int64_t)run->history_count,
                                        HISTORY_COLUMNS, run->history};
    json_t *state =
        json_pack("{s:o, s:o, s:i, s:I, s:f, s:f, s:[ff]}", "model",
                  wf_model_settings_to_json(&run->model->settings), "recipe", recipe_so_far(run),
                  "stage", run->stage, "step", (json_int_t)run->step, "instances", run->instances,
                  "seconds", run->seconds, "loss", run->loss_sum, run->loss_count);
    return wf_save_tensors(wf_path_in(run->configuration.output.text, FILE_NAME).text, KIND, state,
                           tensors, count + 1, error);
}

wf_status wf_save_run(wf_run *run, wf_error *error) {
    if (blocks_kept(run) == BLOCKS)
        WF_TRY(wf_share_optimiser(run, error));
    if (!wf_is_first(&run->ranks))
        return WF_OK;
    wf_arena arena = {0};
    wf_status status = save_checkpoint(run, &arena, error);
    wf_arena_free(&arena);
    WF_TRY(status);
    wf_file_path path = wf_path_in(run->configuration.output.text, "model.safetensors");
    WF_TRY(wf_model_write(run->model, &(wf_output){.path = path.text}, error));
    return wf_write_curve(run, error);
}

static wf_status take_position(wf_run *run, const wf_safetensors *file, wf_error *error) {
    json_t *recipe = NULL;
    json_int_t step = 0;
    if (json_unpack(file->settings, "{s:o, s:i, s:I, s:F, s:F, s:[FF]}", "recipe", &recipe, "stage",
                    &run->stage, "step", &step, "instances", &run->instances, "seconds",
                    &run->seconds, "loss", &run->loss_sum, &run->loss_count) != 0 ||
        run->stage < 0 || run->stage > WF_MOST_STAGES || step < 0)
        return wf_fail(error, WF_ERR_INPUT, "it does not say where its run stands");
    run->step = step;
    json_t *wanted = recipe_so_far(run);
    bool same = json_equal(recipe, wanted) &&
                run->stage + (step > 0) <= run->configuration.stage_count &&
                (step == 0 || step < wf_stage_of(run)->steps);
    json_decref(wanted);
    return same ? WF_OK
                : wf_fail(error, WF_ERR_INPUT,
                          "it belongs to another configuration, since only stages that have not "
                          "begun may change; name a new folder, or remove this one");
}

static wf_status take_checkpoint(const wf_safetensors *file, void *context, wf_error *error) {
    wf_run *run = context;
    WF_TRY(take_position(run, file, error));
    WF_TRY(wf_load_model(json_object_get(file->settings, "model"), file, &run->model, error));
    wf_stored_tensor history = {"history", WF_STORED_F64, -1, HISTORY_COLUMNS, NULL};
    WF_TRY(wf_safetensors_find(file, &history, error));
    run->means = wf_new_block(run->model);
    run->squares = wf_new_block(run->model);
    if (!run->means || !run->squares ||
        !WF_RESERVE(run->history, run->history_room, history.rows + 1))
        return wf_out_of_memory(error);
    run->history_count = (size_t)history.rows;
    memcpy(run->history, history.data, run->history_count * sizeof(wf_measurement));
    for (int32_t i = 1; i < blocks_kept(run); i++)
        WF_TRY(wf_load_tensors(run->model, i == 1 ? run->means : run->squares, PREFIXES[i], file,
                               error));
    return WF_OK;
}

wf_status wf_resume_run(wf_run *run, wf_error *error) {
    return wf_load_if_saved(&run->ranks, wf_path_in(run->configuration.output.text, FILE_NAME).text,
                            KIND, take_checkpoint, run, error);
}
