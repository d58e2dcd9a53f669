/* A file whose turn has come writes to standard output. A later one writes to memory, and whichever
 * thread ends the file before it prints that. */
#include "batch.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "base/status.h"
#include "commands.h"
#include "io/matching_files.h"
#include "io/text.h"
#include "io/writer.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* No file begins while this much waits behind a slow one. */
enum { MOST_WAITING = 1024, MOST_WAITING_BYTES = 16 << 20 };

typedef struct {
    bool ended, in_memory;
    char *text;
    size_t length;
    wf_status status;
    wf_error warning, error;
} outcome;

struct batch {
    const request *asked;
    answer_fn *answer;
    void *user;
    destinations to;
    int32_t threads;
    outcome *outcomes; /* a ring of MOST_WAITING */
    int gravest;       /* exit status: 1, then 2, then 3 */

    pthread_mutex_t lock; /* for what follows, and for `ended` */
    pthread_cond_t advanced;
    atomic_int turn;
    size_t waiting_bytes;
};

static wf_status prepare(const request *asked, destinations *to, wf_error *error) {
    bool assigns = asked->command == ASSIGN;
    if (asked->operand_count == 0)
        return wf_fail(error, WF_ERR_INPUT,
                       assigns ? "assign needs a file of costs; see wayfare assign --help"
                               : "solve needs a file of stops; see wayfare solve --help");
    if (asked->operand_count > 1 && asked->outputs.count)
        return wf_fail(
            error, WF_ERR_INPUT,
            "-o holds one %s, but there are %d files; use --json, or solve them one by one",
            assigns ? "matching" : "plan", asked->operand_count);
    WF_TRY(check_standard_input(asked, error));
    WF_TRY(choose_destinations(asked, to, error));
    return assigns ? check_each_format(to, wf_format_holds_matching, error) : WF_OK;
}

static outcome *outcome_of(const batch *self, int index) {
    return &self->outcomes[index % MOST_WAITING];
}

bool has_turn(const batch_file *file) {
    return atomic_load(&file->batch->turn) == file->index;
}

void warn_in_turn(const batch_file *file, const wf_error *warning) {
    if (!file || has_turn(file))
        complain(warning);
    else
        outcome_of(file->batch, file->index)->warning = *warning;
}

static void put_text(wf_writer *out, const void *subject) {
    const outcome *held = subject;
    wf_put_bytes(out, held->text, held->length);
}

static void separate_reports(const request *asked, int index) {
    if (index > 0 && !asked->json && !asked->format)
        putchar('\n');
}

static void print_outcome(batch *self, int index) {
    const request *asked = self->asked;
    outcome *held = outcome_of(self, index);
    wf_output standard = self->to.items[self->to.count - 1].output;
    if (held->in_memory)
        separate_reports(asked, index);
    if (held->warning.message[0])
        complain(&held->warning);
    if (held->in_memory && held->status == WF_OK)
        held->status = wf_write_output(&standard, put_text, held, &held->error);
    free(held->text);
    int exit_status = conclude(held->status, &held->error);
    if (exit_status && (!self->gravest || exit_status < self->gravest))
        self->gravest = exit_status;
    if (exit_status && asked->json && asked->operand_count > 1)
        wf_failure_write(input_name(asked->operands[index]), held->status, held->error.message,
                         &standard, NULL);
}

static void await_room(batch *self, int index) {
    pthread_mutex_lock(&self->lock);
    while (index != self->turn &&
           (index - self->turn >= MOST_WAITING || self->waiting_bytes > MOST_WAITING_BYTES))
        pthread_cond_wait(&self->advanced, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

/* Prints, if it is this file's turn, its outcome and those that have waited for it. */
static void end_file(batch *self, int index) {
    outcome *held = outcome_of(self, index);
    pthread_mutex_lock(&self->lock);
    held->ended = true;
    self->waiting_bytes += held->length;
    while (index == self->turn && held->ended) {
        pthread_mutex_unlock(&self->lock);
        print_outcome(self, index);
        pthread_mutex_lock(&self->lock);
        self->waiting_bytes -= held->length;
        *held = (outcome){0};
        self->turn = ++index;
        held = outcome_of(self, index);
        pthread_cond_broadcast(&self->advanced);
    }
    pthread_mutex_unlock(&self->lock);
}

/* A round has one file for each thread, and the files of a short last round share the threads.
 * That goes by a file's place alone, so that no plan depends on timing. */
static batch_file describe_file(batch *self, int index) {
    int count = self->asked->operand_count;
    int place = index % self->threads;
    int left = count - (index - place);
    int in_round = WF_MIN(left, self->threads);
    return (batch_file){.batch = self,
                        .index = index,
                        .path = self->asked->operands[index],
                        .to = &self->to,
                        .threads = self->threads / in_round + (place < self->threads % in_round),
                        .rounds_left = 1 + (left - 1) / self->threads};
}

static wf_status answer_directly(const batch *self, batch_file file, outcome *held) {
    separate_reports(self->asked, file.index);
    return self->answer(self->asked, &file, self->user, &held->error);
}

/* With several files, standard output is the only destination. */
static wf_status answer_to_memory(const batch *self, batch_file file, outcome *held) {
    held->in_memory = true;
    destinations memory = *file.to;
    FILE *stream = open_memstream(&held->text, &held->length);
    memory.items[0].output.stream = stream;
    file.to = &memory;
    wf_status status = stream ? self->answer(self->asked, &file, self->user, &held->error) : WF_OK;
    if (!stream || fclose(stream) != 0 || !held->text)
        return wf_blame(input_name(file.path), wf_out_of_memory(&held->error), &held->error);
    return status;
}

static void take_file(void *context, int32_t index, int32_t worker) {
    (void)worker;
    batch *self = context;
    batch_file file = describe_file(self, index);
    outcome *held = outcome_of(self, index);
    await_room(self, index);
    held->status =
        has_turn(&file) ? answer_directly(self, file, held) : answer_to_memory(self, file, held);
    end_file(self, index);
}

/* Otherwise each file's memory goes back to the system and is faulted in again, which stalls the
 * other threads too. These are the limits up to which glibc would go by itself. */
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

int run_batch(const request *asked, answer_fn *answer, void *user) {
    int32_t threads = asked->stream ? 1 : options_for(asked).threads;
    batch self = {.asked = asked,
                  .answer = answer,
                  .user = user,
                  .threads = threads ? threads : WF_MIN(wf_core_count(), WF_MAX_THREADS),
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .advanced = PTHREAD_COND_INITIALIZER};
    wf_error error;
    wf_status status = prepare(asked, &self.to, &error);
    if (status != WF_OK)
        return conclude(status, &error);
    self.outcomes = calloc(MOST_WAITING, sizeof *self.outcomes);
    if (!self.outcomes)
        return conclude(wf_out_of_memory(&error), &error);
    if (asked->operand_count > 1)
        keep_freed_memory();
    wf_team *team = wf_team_create(WF_MIN(self.threads, asked->operand_count));
    wf_parallel_for(team, asked->operand_count, take_file, &self);
    wf_team_free(team);
    free(self.outcomes);
    return self.gravest;
}
