/* wayfare train. */
#include "commands.h"
#include "io/evaluation_files.h"
#include "io/json.h"
#include "io/text.h"
#include "launcher.h"
#include "progress.h"
#include "train/configuration.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const request *asked;
    launch launch;
    wf_ranks ranks;
    progress_line line;
    wf_file_path folder;
    wf_training_progress now;
    int64_t printed; /* measurements */
} job;

static wf_status print(wf_write_fn *write, const job *self, wf_error *error) {
    return wf_write_output(&(wf_output){.path = "standard output", .stream = stdout}, write, self,
                           error);
}

static void put_figures(wf_writer *out, const wf_training_progress *now) {
    wf_put_json_member(out, "loss", now->loss, 8);
    wf_put_json_member(out, "gap", now->gap, 8);
    wf_put_json_member(out, "seconds", now->seconds, 6);
}

static void write_measurement(wf_writer *out, const void *subject) {
    const job *self = subject;
    const wf_training_progress *now = &self->now;
    if (self->asked->json) {
        wf_print(out,
                 "{\"status\": \"training\", \"stage\": %d, \"activity\": \"%s\", \"step\": %lld, "
                 "\"steps\": %lld",
                 now->stage, now->activity, (long long)now->done, (long long)now->total);
        put_figures(out, now);
        wf_put(out, "}\n");
        return;
    }
    if (self->printed == 0)
        wf_print(out, "%-15s %9s %9s %12s %13s %9s\n", "Stage", "Step", "of", "Loss",
                 "Held-out gap", "Seconds");
    wf_print(out, "%2d %-12s %9lld %9lld %12s %13s %9s\n", now->stage, now->activity,
             (long long)now->done, (long long)now->total, wf_format_fixed(now->loss, 5).text,
             wf_describe_share(now->gap).text, wf_format_fixed(now->seconds, 1).text);
}

static void write_ending(wf_writer *out, const void *subject) {
    static const char *const FILES[] = {"model.safetensors", "checkpoint.safetensors", "curve.csv",
                                        "curve.svg"};
    const job *self = subject;
    bool json = self->asked->json;
    if (json) {
        wf_print(out, "{\"status\": \"%s\"", self->now.finished ? "finished" : "interrupted");
        put_figures(out, &self->now);
        wf_put(out, ", \"files\": [");
    } else {
        wf_print(out, "%s%s after %s s of training.\n", self->printed ? "\n" : "",
                 self->now.finished ? "Finished" : "Interrupted",
                 wf_format_fixed(self->now.seconds, 1).text);
    }
    for (size_t i = 0, listed = 0; i < WF_COUNT(FILES); i++) {
        wf_file_path path = wf_path_in(self->folder.text, FILES[i]);
        if (access(path.text, F_OK) != 0) /* a run may end while it is still labelling */
            continue;
        wf_put(out, !json ? "Wrote " : listed++ ? ", " : "");
        (json ? wf_put_json_string : wf_put)(out, path.text);
        wf_put(out, json ? "" : "\n");
    }
    wf_put(out, json ? "]}\n" : "");
}

static int watch(const wf_training_progress *progress, void *user) {
    job *self = user;
    if (!wf_is_first(&self->ranks))
        return was_interrupted();
    if (progress->measured) {
        self->now = *progress;
        end_progress(&self->line);
        (void)print(write_measurement, self, NULL);
        self->printed++;
    }
    return show_training(progress, &self->line);
}

static wf_status train(job *self, const wf_input *input, wf_error *error) {
    int32_t threads = options_for(self->asked).threads;
    wf_training training = {self->folder.text,
                            threads ? threads : self->launch.cores,
                            watch,
                            self,
                            self->launch.end ? &self->launch.world : NULL,
                            (wf_device)self->asked->device};
    if (training.device == WF_DEVICE_CUDA && self->launch.end)
        claim_gpu(&self->launch);
    /* Ctrl-C also ends the reader of a pipe, which must not cost the checkpoint. */
    (void)signal(SIGPIPE, SIG_IGN);
    self->line = begin_training();
    wf_status status = wf_train(input, &training, &self->now, NULL, error);
    end_progress(&self->line);
    WF_TRY(status);
    if (wf_is_first(&self->ranks))
        status = print(write_ending, self, error);
    return self->now.finished
               ? status
               : wf_fail(error, WF_ERR_IO, "the run is not finished; the same command resumes it");
}

/* It may be a pipe, and so is read once, by the first rank. */
static wf_status read_configuration(job *self, wf_input *input, char **text, wf_error *error) {
    const request *asked = self->asked;
    if (asked->operand_count != 1 || asked->outputs.count > 1)
        return wf_fail(
            error, WF_ERR_INPUT,
            "train takes one configuration and one folder, as in: wayfare train small.json -o run");
    wf_input file = input_for(asked, asked->operands[0]);
    *input = (wf_input){.path = file.path};
    if (wf_is_first(&self->ranks))
        WF_TRY(wf_blame(file.path, wf_read_bytes(&file, text, &input->length, error), error));
    WF_TRY(wf_broadcast(&self->ranks, text, &input->length, error));
    input->data = *text;
    wf_configuration configuration;
    wf_status status = wf_configuration_read(&configuration, input, asked->outputs.names[0], error);
    self->folder = configuration.output;
    wf_configuration_free(&configuration);
    return status;
}

static wf_status take_part(job *self, wf_error *error) {
    WF_TRY(join_launch(&self->launch, error));
    WF_TRY(wf_join(&self->ranks, self->launch.end ? &self->launch.world : NULL, error));
    wf_input input;
    char *text = NULL;
    wf_status status =
        wf_leave(&self->ranks, read_configuration(self, &input, &text, error), error);
    if (status == WF_OK)
        status = train(self, &input, error);
    free(text);
    return status;
}

int run_train(const request *asked) {
    wf_error error;
    job self = {.asked = asked};
    wf_status status = take_part(&self, &error);
    /* The launcher's status is then the first rank's, and no rank's exit cuts its message short. */
    int code = self.launch.world.rank == 0 ? conclude(status, &error) : 0;
    if (self.launch.end)
        self.launch.end();
    return code;
}
