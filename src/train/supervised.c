/* The loss of Vinyals et al. 2015: a speller reads the right answer so far, and is scored on its
 * next class. No class is masked. */
#include "base/sort.h"
#include "train/losses.h"

/* A tour's length is known, so it has no end to spell. */
static int32_t steps_of(const wf_lesson *lesson, int32_t instance) {
    return lesson->answers[instance].count + (lesson->model->settings.shape.task != WF_TASK_ROUTES);
}

/* For each step, every instance's target class and then its node, which the next step reads. */
static const int32_t *take_script(const wf_lesson *lesson, int32_t steps) {
    int32_t count = lesson->instances.count;
    int32_t *script = WF_NEW(&lesson->workspace->host, int32_t, 2 * steps * count);
    for (int32_t time = 0; script && time < steps; time++)
        for (int32_t i = 0; i < count; i++) {
            int32_t node = time < lesson->answers[i].count ? lesson->answers[i].nodes[time] : -1;
            script[2 * time * count + i] = time < steps_of(lesson, i) ? node + 1 : -1;
            script[(2 * time + 1) * count + i] = node;
        }
    return wf_take_copy(lesson->workspace, script, 2 * (size_t)steps * (size_t)count,
                        sizeof *script);
}

bool wf_supervise(wf_lesson *lesson) {
    wf_workspace *workspace = lesson->workspace;
    wf_net net = {workspace->backend, lesson->model->weights, lesson->gradient};
    int32_t count = lesson->instances.count, steps = 0;
    for (int32_t i = 0; i < count; i++)
        steps = WF_MAX(steps, steps_of(lesson, i));
    wf_reading reading;
    if (!wf_read_instances(&reading, &lesson->model->recurrent, net, &lesson->instances,
                           WF_LEARN_ALL, workspace))
        return false;
    wf_speller speller = wf_take_speller(workspace, &reading, count, steps);
    wf_matrix scores = wf_take_padded(workspace, count, reading.reader.classes);
    const int32_t *script = take_script(lesson, steps);
    wf_real *losses = wf_take_zeroed(workspace, (size_t)count, sizeof *losses);
    wf_real *read = WF_NEW(&workspace->host, wf_real, count);
    if (workspace->host.failed)
        return false;

    wf_speller_begin(&speller, count);
    for (int32_t time = 1; time < steps; time++)
        wf_speller_step(&speller, time, script + (2 * time - 1) * count, 1);
    /* Scoring on the way back means that no step's scores have to be kept. */
    for (int32_t time = steps - 1; time >= 0; time--) {
        wf_speller_score(&speller, time, scores);
        net.backend->cross_entropy(losses, scores, script + 2 * time * count);
        wf_speller_score_backward(&speller, time, scores, time == steps - 1);
        wf_lstm_step_backward(&speller.lstm, time);
    }
    wf_speller_learn(&speller, steps);
    wf_speller_finish(&speller);
    wf_reader_backward(&reading.reader);

    net.backend->copy(read, losses, (size_t)count * sizeof *losses);
    for (int32_t i = 0; i < count; i++)
        lesson->loss += read[i];
    return true;
}
