#include "policy/beam.h"

#include "base/sort.h"

#include <string.h>

typedef struct {
    int32_t parent, node; /* the node is -1 at the end */
    double log_probability;
} entry;

typedef struct {
    wf_speller speller;
    bool tour;
    int32_t nodes, room, width;
    wf_matrix scores, host_scores;
    entry *beams; /* `room` for each length, from 0 */
    int32_t length, count;
    entry ended; /* the likeliest end so far */
    int32_t ended_length;
    bool *visited[2];            /* for a tour: each entry's nodes, at even and at odd lengths */
    int32_t *orders, *delivered; /* parents and then nodes: on the host, and on the device */
} beam;

static entry *beam_at(const beam *self, int32_t length) {
    return self->beams + (size_t)length * (size_t)self->room;
}

static double log_total(const wf_real *scores, int32_t count) {
    wf_real greatest = -INFINITY, total = 0;
    for (int32_t i = 0; i < count; i++)
        greatest = WF_MAX(greatest, scores[i]);
    for (int32_t i = 0; i < count; i++)
        total += scores[i] > greatest - 20 ? expf((float)(scores[i] - greatest)) : 0;
    return greatest + log(total);
}

/* Keeps the best in order, and returns how many there are then. */
static int32_t offer(entry *best, int32_t count, int32_t width, entry offered) {
    if (count == width && !(offered.log_probability > best[count - 1].log_probability))
        return count;
    int32_t place = WF_MIN(count, width - 1);
    for (; place > 0 && offered.log_probability > best[place - 1].log_probability; place--)
        best[place] = best[place - 1];
    best[place] = offered;
    return WF_MIN(count + 1, width);
}

/* An end takes a place in the beam for one step, so that a beam of one is the greedy answer. */
static void extend(beam *self) {
    const entry *parents = beam_at(self, self->length);
    entry *children = beam_at(self, self->length + 1);
    int32_t count = 0;
    for (int32_t parent = 0; parent < self->count; parent++) {
        const wf_real *scores = wf_row(self->host_scores, parent);
        const bool *visited = self->visited[self->length % 2] + (size_t)parent * self->nodes;
        double so_far = parents[parent].log_probability - log_total(scores, self->nodes + 1);
        for (int32_t node = self->tour ? 0 : -1; node < self->nodes; node++)
            if (!self->tour || !visited[node])
                count = offer(children, count, self->width,
                              (entry){parent, node, so_far + scores[node + 1]});
    }
    self->length++;
    self->count = 0;
    for (const entry *child = children; child < children + count; child++)
        if (child->node >= 0)
            children[self->count++] = *child;
        else if (self->ended_length < 0 || child->log_probability > self->ended.log_probability)
            self->ended = *child, self->ended_length = self->length - 1;
}

/* Whether an entry could still beat the best that has ended. */
static bool is_open(const beam *self) {
    return self->count > 0 &&
           (self->ended_length < 0 ||
            beam_at(self, self->length)->log_probability > self->ended.log_probability);
}

/* Rows beyond the beam repeat its first entry. */
static void feed(beam *self) {
    const entry *entries = beam_at(self, self->length);
    size_t nodes = (size_t)self->nodes;
    for (int32_t row = 0; row < self->width; row++) {
        entry own = entries[row < self->count ? row : 0];
        self->orders[row] = own.parent;
        self->orders[self->room + row] = own.node;
        if (!self->tour)
            continue;
        bool *visited = self->visited[self->length % 2] + row * nodes;
        memcpy(visited, self->visited[1 - self->length % 2] + own.parent * nodes, nodes);
        visited[own.node] = true;
    }
    self->speller.lstm.rows = self->scores.rows = self->width;
    self->speller.lstm.net.backend->copy(self->delivered, self->orders,
                                         2 * (size_t)self->room * sizeof *self->orders);
    wf_speller_inherit(&self->speller, 2 * self->length - 1, self->delivered);
    wf_speller_step(&self->speller, 2 * self->length, self->delivered + self->room, 1);
}

static void spell(const beam *self, int32_t length, int32_t index, int16_t *nodes) {
    for (; length > 0; length--) {
        const entry *own = beam_at(self, length) + index;
        nodes[length - 1] = (int16_t)own->node;
        index = own->parent;
    }
}

/* A hull closes with its first node, and a triangulation has up to 2n − 5 triangles. */
static int32_t longest_answer(wf_task task, int32_t nodes) {
    return task == WF_TASK_ROUTES ? nodes : task == WF_TASK_HULL ? nodes + 1 : 3 * (2 * nodes - 5);
}

bool wf_search_beam(wf_spelled *out, const wf_recurrent_network *network, wf_net net,
                    const wf_instances *instance, int32_t width, wf_budget *budget,
                    wf_workspace *workspace) {
    wf_arena *host = &workspace->host;
    wf_reading reading;
    if (!wf_read_instances(&reading, network, net, instance, WF_LEARN_NOTHING, workspace))
        return false;
    int32_t nodes = instance->nodes, longest = longest_answer(network->shape.task, nodes);
    beam self = {.speller = wf_take_speller(workspace, &reading, width, 1),
                 .tour = network->shape.task == WF_TASK_ROUTES,
                 .nodes = nodes,
                 .room = width,
                 .width = width,
                 .count = 1,
                 .ended_length = -1};
    self.host_scores = self.scores = wf_take_padded(workspace, width, nodes + 1);
    size_t score_count = (size_t)width * (size_t)self.scores.row_step;
    self.host_scores.values = WF_NEW(host, wf_real, score_count);
    self.beams = WF_NEW(host, entry, (size_t)(longest + 2) * (size_t)width);
    self.visited[0] = WF_ZEROED(host, bool, width *nodes);
    self.visited[1] = WF_NEW(host, bool, width *nodes);
    self.orders = WF_NEW(host, int32_t, 2 * width);
    self.delivered = WF_TAKE(workspace, int32_t, 2 * width);
    out->nodes = WF_NEW(host, int16_t, (self.tour ? width : 1) * (longest + 1));
    if (host->failed)
        return false;
    self.beams->log_probability = 0;
    wf_speller_begin(&self.speller, width);
    for (;;) {
        wf_speller_score(&self.speller, 2 * self.length, self.scores);
        net.backend->copy(self.host_scores.values, self.scores.values,
                          score_count * sizeof(wf_real));
        extend(&self);
        if (!is_open(&self) || self.length == longest + !self.tour)
            break;
        if (budget && wf_budget_over(budget))
            self.count = self.width = 1;
        feed(&self);
    }
    out->count = self.tour ? self.count : 1;
    out->length = self.ended_length < 0 ? self.length : self.ended_length;
    for (int32_t i = 0; i < out->count; i++)
        spell(&self, out->length, self.ended_length < 0 ? i : self.ended.parent,
              out->nodes + (size_t)i * (size_t)out->length);
    return true;
}
