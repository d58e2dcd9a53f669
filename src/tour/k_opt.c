#include "tour/k_opt.h"
#include "base/select.h"

enum { MAX_STEPS = WF_MAX_BREADTH * 2 * WF_MAX_CANDIDATES + 1 };

/* Takes each place x in [low, low + size) to low + (+-(x - low) + shift) mod size. */
typedef struct {
    int32_t low, size, negate, shift;
} shuffle;

typedef struct {
    wf_cost gain;
    int32_t joined, loose;
    int32_t parent;
    int16_t age;
    int32_t ring;
} path;

struct wf_k_opt_memory {
    path kept[WF_MAX_K * WF_MAX_BREADTH];
    path steps[MAX_STEPS];
    wf_keyed ratings[MAX_STEPS];
    shuffle shuffles[2][WF_MAX_BREADTH * WF_MAX_K];
};

bool wf_k_opt_create(wf_k_opt *search, wf_arena *arena) {
    int32_t count = search->candidates->graph->count;
    search->memory = WF_NEW(arena, wf_k_opt_memory, 1);
    search->records = WF_NEW(arena, wf_savings, count);
    for (int32_t node = 0; search->records && node < count; node++)
        search->records[node] = (wf_savings){{-WF_NO_EDGE / 2, -WF_NO_EDGE / 2}};
    return !arena->failed;
}

static int32_t extend_paths(const wf_k_opt *search, int32_t first, int32_t end, wf_cost floor) {
    const path *kept = search->memory->kept;
    const wf_links *links = search->tour->links;
    const wf_savings *savings = search->savings;
    const wf_savings *records = search->records;
    const wf_candidate *rows = search->candidates->rows;
    int32_t width = search->candidates->width;
    path *restrict step = search->memory->steps;
    for (int32_t parent = first; parent < end; parent++) {
        path from = kept[parent];
        wf_links taken = links[from.loose];
        const wf_candidate *row = rows + (size_t)from.loose * (size_t)width;
        for (int32_t slot = 0; slot < width && from.gain - row[slot].cost > floor; slot++) {
            int32_t joined = row[slot].node;
            bool fresh = !wf_linked(&taken, joined);
            for (int side = 0; side < 2; side++) {
                step->gain = from.gain - row[slot].cost + savings[joined].of[side];
                step->joined = joined;
                step->loose = links[joined].to[side];
                step->parent = parent;
                step += fresh & (step->gain > records[step->loose].of[0]);
            }
        }
    }
    return (int32_t)(step - search->memory->steps);
}

static inline int32_t shuffled(int32_t place, shuffle by) {
    int32_t offset = place - by.low;
    int32_t moved = (offset ^ by.negate) + by.shift;
    moved += by.size & (moved >> 31);
    return (uint32_t)offset < (uint32_t)by.size ? by.low + moved : place;
}

bool wf_find_move(wf_k_opt *search, int32_t anchor, int side, wf_move *move) {
    wf_k_opt_memory *memory = search->memory;
    const wf_tour *tour = search->tour;
    const wf_candidates *candidates = search->candidates;
    path *kept = memory->kept;
    int32_t start = tour->links[anchor].to[side];
    int32_t origin = tour->positions[start];
    int32_t direction = wf_next_node(tour, anchor) == start ? 1 : -1;
    int32_t n = tour->count;
    kept[0] = (path){.gain = search->savings[anchor].of[side], .joined = anchor, .loose = start};
    float pull = 0.1;
    int maxage = 2;
    int32_t first = 0, end = 1;
    wf_cost best_gain = 0;
    path best;
    int32_t best_k = 0;
    for (int32_t k = 2; k <= search->reach.k && first < end && !best_k; k++) {
        int32_t count = extend_paths(search, first, end, best_gain);
        search->work += count + 4;
        const shuffle *old = memory->shuffles[k & 1];
        shuffle *new = memory->shuffles[!(k & 1)];
        int32_t depth = k - 2;
        int32_t rated = 0;
        for (int32_t i = 0; i < count; i++) {
            path *step = &memory->steps[i];
            const path *parent = &kept[step->parent];
            int32_t a = (tour->positions[step->joined] - origin) * direction;
            int32_t b = (tour->positions[step->loose] - origin) * direction;
            a += n & (a >> 31);
            b += n & (b >> 31);
            const shuffle *history = old + (step->parent - first) * depth;
            for (int32_t j = 0; j < depth; j++) {
                a = shuffled(a, history[j]);
                b = shuffled(b, history[j]);
            }
            int32_t ring = parent->ring;
            bool down = b == a - 1, up = b == a + 1;
            bool merges = a < ring;
            bool valid = (down | up) & (merges | !ring | (down & (parent->age < maxage)));
            step->ring = merges ? 0 : up ? b : ring;
            step->age = step->ring ? parent->age + 1 : 0;
            memory->ratings[rated] = wf_key(up ? ~a : a, i);
            rated += valid;
        }
        int32_t places[MAX_STEPS];
        count = rated;
        rated = 0;
        for (int32_t r = 0; r < count; r++) {
            int32_t i = wf_index_of(memory->ratings[r]);
            path *step = &memory->steps[i];
            places[i] = wf_key_of(memory->ratings[r]);
            wf_cost way_back = wf_penalised_cost(candidates, step->loose, anchor);
            if ((step->gain - way_back > best_gain) & !step->ring &&
                !wf_linked(&tour->links[anchor], step->loose)) {
                best_gain = step->gain - way_back;
                best = *step;
                best_k = k;
            }
            const wf_candidate *row =
                candidates->rows + (size_t)step->loose * (size_t)candidates->width;
            const wf_links *taken = &tour->links[step->loose];
            int slot = wf_linked(taken, row[0].node);
            slot += slot & wf_linked(taken, row[1].node);
            wf_cost left = step->gain - row[slot].cost;
            memory->ratings[rated] = wf_float_key(pull * (float)way_back - (float)left, i);
            rated +=
                (left > best_gain) & (step->gain > search->records[step->loose].of[step->ring > 0]);
        }
        wf_select(memory->ratings, rated, search->reach.breadth);
        rated = WF_MIN(rated, search->reach.breadth);
        int32_t level = end;
        for (int32_t r = 0; r < rated; r++) {
            int32_t i = wf_index_of(memory->ratings[r]);
            path step = memory->steps[i];
            wf_cost *record = &search->records[step.loose].of[step.ring > 0];
            if (step.gain <= *record)
                continue;
            *record = step.gain;
            shuffle *history = new + (end - level) * (depth + 1);
            for (int32_t j = 0; j < depth; j++)
                history[j] = old[(step.parent - first) * depth + j];
            bool up = places[i] < 0;
            int32_t a = up ? ~places[i] : places[i];
            int32_t ring = kept[step.parent].ring;
            history[depth] =
                a < ring ? (up ? (shuffle){0, ring, 0, -(a + 1)} : (shuffle){0, ring, -1, a})
                : up     ? (shuffle){0}
                         : (shuffle){ring, a - ring, -1, a - ring};
            kept[end++] = step;
        }
        first = level;
    }
    for (int32_t i = 1; i < end; i++)
        search->records[kept[i].loose] = (wf_savings){{-WF_NO_EDGE / 2, -WF_NO_EDGE / 2}};
    if (!best_k)
        return false;
    move->gain = best_gain;
    move->size = 2 * best_k;
    for (int32_t k = best_k; k > 0; k--, best = kept[best.parent]) {
        move->nodes[2 * k - 2] = best.joined;
        move->nodes[2 * k - 1] = best.loose;
    }
    return true;
}
