/* What a training run is to do. docs/training.md describes each setting. */
#ifndef WF_TRAIN_CONFIGURATION_H
#define WF_TRAIN_CONFIGURATION_H

#include "policy/model.h"
#include "train/files.h"

enum { WF_MOST_STAGES = 32, WF_MOST_SIZES = 16 };

typedef enum {
    WF_LOSS_IMITATION,
    WF_LOSS_POMO,
    WF_LOSS_MEMENTO,
    WF_LOSS_COMPASS,
    WF_LOSS_CRITIC,
    WF_LOSS_SUPERVISED
} wf_loss;

extern const char *const WF_LOSS_NAMES[];

typedef struct {
    int32_t loss; /* a wf_loss */
    int64_t steps, measure_every;
    int32_t batch;
    int32_t stops[WF_MOST_SIZES], size_count; /* steps take turns with these */
    int32_t
        fewest_stops; /* unless it is 0, each pass draws a size from this to the only one listed */
    int32_t muon;
    double rate, network_rate, weight_decay, clip, warm_up, cool_down;
    int32_t starts, attempts, latents;
    double temperature;
    int32_t labels;
    int64_t label_iterations;
} wf_stage;

typedef struct {
    json_t *root;
    wf_model_settings model;
    wf_model *initial;              /* may be NULL */
    wf_file_path output, instances; /* the second is empty for generated ones */
    double capacity;                /* for those files; 0 leaves each its own */
    int64_t seed;
    bool bfloat16;
    struct {
        int32_t count, stops;
        int64_t iterations;
    } held_out;
    wf_stage stages[WF_MOST_STAGES];
    int32_t stage_count;
} wf_configuration;

/* Free it whatever the outcome. `output` may be NULL. */
wf_status wf_configuration_read(wf_configuration *configuration, const wf_input *input,
                                const char *output, wf_error *error);

/* All that decides the weights after this many stages. NULL without memory. */
json_t *wf_recipe_of(const wf_configuration *configuration, int32_t stages);

void wf_configuration_free(wf_configuration *configuration);

#endif
