#include "nn/weights.h"

#include "base/grow.h"
#include "base/random.h"

#include <stdio.h>
#include <string.h>

/* Narrower matrices read features or latents. */
enum { LEAST_HIDDEN = 32 };

wf_parameter wf_add_tensor(wf_layout_of_weights *layout, const char *name, const char *suffix,
                           int32_t rows, int32_t columns, wf_start start) {
    wf_parameter place = {layout->size, rows, columns};
    if (!WF_RESERVE(layout->tensors, layout->room, layout->count + 1)) {
        layout->failed = true;
        return place;
    }
    wf_tensor_entry *tensor = &layout->tensors[layout->count++];
    *tensor = (wf_tensor_entry){.place = place,
                                .start = start,
                                .hidden = rows >= LEAST_HIDDEN && columns >= LEAST_HIDDEN,
                                .part = layout->part};
    snprintf(tensor->name, sizeof tensor->name, "%s%s%s", layout->prefix, name, suffix);
    layout->size += wf_padded_size(place);
    return place;
}

const wf_tensor_entry *wf_find_tensor(const wf_layout_of_weights *layout, const char *name) {
    for (int32_t i = 0; i < layout->count; i++)
        if (strcmp(layout->tensors[i].name, name) == 0)
            return &layout->tensors[i];
    return NULL;
}

void wf_start_tensor(wf_real *block, const wf_tensor_entry *tensor, uint64_t seed) {
    for (const char *letter = tensor->name; *letter; letter++)
        seed = wf_hash(seed + (unsigned char)*letter);
    wf_random random = wf_random_seeded(seed);
    wf_matrix values = wf_weights_at(block, tensor->place);
    wf_start start = tensor->start;
    for (int32_t row = 0; row < values.rows; row++)
        for (int32_t column = 0; column < values.columns; column++) {
            double drift = column ? start.drift * column / (values.columns - 1) : 0;
            wf_row(values, row)[column] =
                (wf_real)(start.centre + drift + start.spread * (2 * wf_random_unit(&random) - 1));
        }
}
