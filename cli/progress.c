#include "progress.h"

#include "base/clock.h"
#include "base/number.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* The clock's millisecond at the first Ctrl-C, or 0. The handler may run on any thread. */
static atomic_llong interrupted_at;

/* A second Ctrl-C ends the process, but not one that is only the same signal sent to the group. */
static void note_interrupt(int number) {
    long long now = (long long)(1000 * wf_now()) + 1;
    long long first = 0;
    if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) && now - first > 1000) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
}

bool was_interrupted(void) {
    return atomic_load(&interrupted_at) != 0;
}

static void catch_signal(int number) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

progress_line begin_counting(int32_t instances) {
    catch_signal(SIGINT);
    return (progress_line){
        .instances = instances, .on_terminal = isatty(STDERR_FILENO), .next_drawing = 0.15};
}

progress_line begin_progress(const wf_problem *problem) {
    progress_line line = begin_counting(0);
    line.unit = wf_problem_unit(problem);
    return line;
}

progress_line begin_training(void) {
    catch_signal(SIGTERM);
    return begin_counting(0);
}

static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static bool is_due(progress_line *line, double now) {
    if (!line->on_terminal || now < line->next_drawing || is_in_background())
        return false;
    line->next_drawing = now + 0.1;
    line->drawn = true;
    return true;
}

/* Wrapping is off while the line is drawn, and the cursor is left at its start, so that neither a
 * narrow window nor the echo of Ctrl-C can push it to a second row. */
#define PROGRESS_LINE(text) "\r\033[K\033[?7l%.1f s  " text "\033[?7h\r"

int show_progress(const wf_progress *progress, void *user) {
    progress_line *line = user;
    if (is_due(line, progress->seconds)) {
        if (line->instances)
            (void)fprintf(stderr, PROGRESS_LINE("%d of %d instances  (Ctrl-C reports on those)"),
                          progress->seconds, (int)progress->iterations, line->instances);
        else if (isinf(progress->cost))
            (void)fprintf(stderr, PROGRESS_LINE("looking for a first plan"), progress->seconds);
        else
            (void)fprintf(stderr, PROGRESS_LINE("best %s%s%s  (Ctrl-C keeps it)"),
                          progress->seconds, wf_format_number(progress->cost, 8).text,
                          line->unit ? " " : "", line->unit ? line->unit : "");
    }
    return was_interrupted();
}

int show_training(const wf_training_progress *progress, void *user) {
    /* Its seconds stand still while it labels. */
    if (is_due(user, wf_now()))
        (void)fprintf(
            stderr, PROGRESS_LINE("stage %d of %d, %s: %lld of %lld  (Ctrl-C keeps a checkpoint)"),
            progress->seconds, progress->stage, progress->stages, progress->activity,
            (long long)progress->done, (long long)progress->total);
    return was_interrupted();
}

void end_progress(const progress_line *line) {
    if (line->drawn)
        (void)fputs("\r\033[K", stderr);
}
