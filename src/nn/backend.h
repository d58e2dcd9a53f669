/* The operations that a device supplies. Models, losses and searches are written against these
 * alone, and read the device's memory only through `copy`. Operations keep no state, so threads
 * may run them at once. Gradients of weights and tables are added to; others are overwritten. */
#ifndef WF_NN_BACKEND_H
#define WF_NN_BACKEND_H

#include "nn/sequences.h"

typedef struct {
    const char *name;
    int32_t pass_nodes; /* about how many nodes to send through a network at once */
    /* 0 for the host's own processor. Any other device has memory of its own, is slow to answer,
     * and wants about this many rollouts at once. */
    int32_t batch_rollouts;

    /* Why the device has stopped working, or NULL. From then on it reads as zeros. */
    const char *(*fault)(void);
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    void (*copy)(void *to, const void *from, size_t bytes); /* to, from or within the device */
    void (*clear)(void *memory, size_t bytes);

    /* out = scale × left × right */
    void (*multiply)(wf_matrix out, wf_real scale, wf_matrix left, wf_matrix right,
                     wf_finish finish);
    void (*multiply_each)(wf_matrix out, wf_real scale, wf_matrix left, wf_matrix right,
                          wf_repeats repeats);
    /* out = a × x + b × y */
    void (*blend)(wf_real *out, wf_real a, const wf_real *x, wf_real b, const wf_real *y,
                  size_t count);
    void (*add_dot)(wf_real *sum, const wf_real *x, const wf_real *y, size_t count);
    void (*divide_by_root)(wf_real *x, const wf_real *square, size_t count);
    void (*add_rows)(wf_real *sum, wf_matrix rows);
    void (*adam)(wf_real *weights, const wf_real *gradient, wf_real *means, wf_real *squares,
                 size_t count, wf_adam step);

    void (*normalise)(wf_matrix out, wf_norm norm, wf_matrix in);
    /* `addend`, which may be NULL or the result, joins the input's gradient. */
    void (*normalise_backward)(wf_matrix d_in, wf_norm d_norm, wf_norm norm, wf_matrix in,
                               wf_matrix d_out, const wf_real *addend);
    /* Turns pairs of channels by angles whose cosines and sines fill the two halves of `turns`,
     * which are repeated across wider values. A `direction` of −1 undoes it, and is its gradient.
     */
    void (*rotate)(wf_matrix values, wf_matrix turns, wf_real direction);
    /* Such turns: a pair of channels for each wave, by its phase at each point. */
    void (*find_turns)(wf_matrix turns, const wf_wave *waves, wf_matrix points);
    /* The scaled distances within each instance, and −4 ln(that + 0.001). */
    void (*measure)(wf_matrix distances, wf_matrix nearness, wf_matrix points, int32_t nodes);

    /* `log_totals` has an item for each head and query. */
    void (*attend)(wf_matrix out, wf_real *log_totals, const wf_attention *attention,
                   wf_real *scratch);
    void (*attend_backward)(const wf_attention *gradient, const wf_attention *attention,
                            const wf_real *log_totals, wf_matrix d_out, wf_real *scratch);

    void (*pack)(wf_real *slabs, wf_matrix values, int32_t heads);
    void (*add_unpacked)(wf_matrix values, const wf_real *slabs, int32_t heads);
    void (*tabulate)(const wf_query_part *part, wf_real *scratch);
    /* Adds to the gradients of both queries and keys. */
    void (*tabulate_backward)(const wf_query_part *gradient, const wf_query_part *part);

    /* The decoder's step: a packed glimpse for each rollout, and the scores that it points to. */
    void (*glimpse)(wf_matrix out, const wf_tables *tables, const wf_rollouts *rollouts);
    void (*glimpse_backward)(const wf_tables *gradient, const wf_tables *tables,
                             const wf_rollouts *rollouts, wf_matrix d_out);
    void (*point)(const wf_rollouts *rollouts, const wf_tables *tables, wf_matrix glimpses);
    void (*point_backward)(wf_matrix d_glimpses, const wf_tables *gradient, const wf_tables *tables,
                           const wf_rollouts *rollouts, wf_matrix glimpses);

    /* The environment. `begin` and `advance` say whether any rollout is unfinished, and
     * `needs_scores` whether any has choices. `choose` writes the next moves, `judge` their
     * log-probabilities alone, and `advance` makes them. A device may say yes to both questions
     * for a few steps too many, which then change nothing. */
    bool (*begin)(const wf_rollouts *rollouts, bool *needs_scores);
    void (*choose)(const wf_rollouts *rollouts);
    void (*judge)(const wf_rollouts *rollouts);
    bool (*advance)(const wf_rollouts *rollouts, bool *needs_scores);

    /* Only where there are `batch_rollouts`: writes the beginnings of many traces. `orders` has a
     * column for each of `count`, with its number of nodes, or 0 to leave it, and then those. */
    void (*follow)(const wf_rollouts *rollouts, const int16_t *orders, int32_t count);

    /* MEMENTO: corrects the scores from the memory, and adds finished rollouts to it. */
    void (*recall)(const wf_rollouts *rollouts, const wf_memory *memory);
    void (*recall_backward)(wf_memory_network *gradient, const wf_rollouts *rollouts,
                            const wf_memory *memory);
    void (*remember)(const wf_memory *memory, const wf_rollouts *rollouts);

    /* Between matrices of one size; `in` may have any steps. */
    void (*rearrange)(wf_matrix out, wf_matrix in);
    /* Copies chosen rows, and adds their gradients back. */
    void (*gather)(wf_matrix out, wf_matrix in, wf_picks picks);
    void (*gather_backward)(wf_matrix d_in, wf_matrix d_out, wf_picks picks);
    void (*step_cells)(wf_cells_step step);
    /* `d_cells` comes in for the step's cells, and leaves for those before. */
    void (*step_cells_backward)(wf_cells_step step, wf_matrix d_hidden, wf_matrix d_cells);

    /* out = exp(2 × keys), as `match` wants them. */
    void (*exponentiate)(wf_matrix out, wf_matrix keys);
    void (*match)(const wf_pointing *pointing);
    void (*match_backward)(const wf_pointing *gradient, const wf_pointing *pointing);
    /* Turns the scores into shares, and takes the mean of the states by those. */
    void (*average)(wf_matrix out, const wf_pointing *pointing);
    void (*average_backward)(const wf_pointing *gradient, const wf_pointing *pointing,
                             wf_matrix d_out);
    /* Turns each padded row of scores into the gradient of its cross-entropy, which it adds to the
     * row's loss. A target of −1 has none. */
    void (*cross_entropy)(wf_real *losses, wf_matrix scores, const int32_t *targets);
} wf_backend;

/* What a GPU rounds the operands of its larger products to. */
typedef enum { WF_ROUND_NOTHING, WF_ROUND_TO_TF32, WF_ROUND_TO_BFLOAT16 } wf_precision;

/* The one function of the CUDA module. Returns why there is no back end, or NULL. */
typedef const char *wf_cuda_open_fn(const char *version, size_t size, wf_precision precision,
                                    wf_backend *out);

/* Those that this processor can run, the fastest first. Returns how many there are. */
int32_t wf_cpu_backends(const wf_backend *usable[3]);

const wf_backend *wf_cpu_backend(void);

/* The same, but `multiply` rounds its operands to bfloat16 where the processor has instructions
 * for that. */
wf_backend wf_cpu_backend_in_bfloat16(void);

#endif
