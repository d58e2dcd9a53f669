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

/* 0 for generated instances. */
static json_int_t files_fingerprint(const wf_run *run) {
    return (json_int_t)(wf_shelf_fingerprint(&run->shelf) >> 1);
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
    json_t *state = json_pack(
        "{s:o, s:o, s:i, s:I, s:f, s:f, s:[ff], s:I}", "model",
        wf_model_settings_to_json(&run->model->settings), "recipe", recipe_so_far(run), "stage",
        run->stage, "step", (json_int_t)run->step, "instances", run->instances, "seconds",
        run->seconds, "loss", run->loss_sum, run->loss_count, "files", files_fingerprint(run));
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

/* The innermost setting in which two values differ, or NULL. 100 and 1e2 are the same. */
static const char *difference(json_t *before, json_t *now, const char *name) {
    if (json_is_number(before) && json_is_number(now))
        return json_number_value(before) == json_number_value(now) ? NULL : name;
    const char *found = NULL;
    if (json_is_array(before) && json_is_array(now)) {
        for (size_t i = 0; !found && i < json_array_size(before); i++)
            found = difference(json_array_get(before, i), json_array_get(now, i), name);
        return json_array_size(before) == json_array_size(now) ? found : name;
    }
    if (!json_is_object(before) || !json_is_object(now))
        return json_equal(before, now) ? NULL : name;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(now, key, value) {
        found = found ? found : difference(json_object_get(before, key), value, key);
    }
    json_object_foreach(before, key, value) {
        found = found || json_object_get(now, key) ? found : key;
    }
    return found;
}

static wf_status check_recipe(const wf_run *run, json_t *recipe, wf_error *error) {
    json_t *wanted = recipe_so_far(run);
    if (!wanted)
        return wf_out_of_memory(error);
    bool within = run->stage + (run->step > 0) <= run->configuration.stage_count &&
                  (run->step == 0 || run->step < wf_stage_of(run)->steps);
    const char *changed = difference(recipe, wanted, "stages");
    wf_status status = WF_OK;
    if (changed || !within)
        status = wf_fail(error, WF_ERR_INPUT,
                         "it belongs to another configuration, which differs in \"%.40s\"; only "
                         "stages that have not begun may change, so add a stage to train for "
                         "longer, or name a new folder",
                         changed ? changed : "stages");
    json_decref(wanted);
    return status;
}

static wf_status take_position(wf_run *run, const wf_safetensors *file, wf_error *error) {
    json_t *recipe = NULL;
    json_int_t step = 0, files = 0;
    if (json_unpack(file->settings, "{s:o, s:i, s:I, s:F, s:F, s:[FF], s?I}", "recipe", &recipe,
                    "stage", &run->stage, "step", &step, "instances", &run->instances, "seconds",
                    &run->seconds, "loss", &run->loss_sum, &run->loss_count, "files",
                    &files) != 0 ||
        run->stage < 0 || run->stage > WF_MOST_STAGES || step < 0)
        return wf_fail(error, WF_ERR_INPUT, "it does not say where its run stands");
    run->step = step;
    WF_TRY(check_recipe(run, recipe, error));
    return files == files_fingerprint(run)
               ? WF_OK
               : wf_fail(error, WF_ERR_INPUT,
                         "the folder of instances has changed since this run began; put it back, "
                         "or name a new folder, with this run's model.safetensors as initial");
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
