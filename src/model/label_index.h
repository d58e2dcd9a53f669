/* Finding a label in its list in constant time. */
#ifndef WF_MODEL_LABEL_INDEX_H
#define WF_MODEL_LABEL_INDEX_H

#include "model/labels.h"

#define WF_NO_LABEL (-1)

/* Zeroed but for `labels`, it is empty and ready. */
typedef struct {
    const wf_labels *labels;
    int32_t count; /* of the labels taken in */
    size_t size;
    int32_t *slots; /* a label's place, plus 1; 0 where empty */
} wf_label_index;

/* Takes in the labels that the list has gained. False without memory. */
bool wf_label_index_update(wf_label_index *index);

/* The first place of `text` in the list, or WF_NO_LABEL. */
int32_t wf_label_index_find(const wf_label_index *index, const char *text);

void wf_label_index_free(wf_label_index *index);

/* Gives the places of the first two equal labels, or WF_NO_LABEL twice. False without memory. */
bool wf_find_repeated_label(const wf_labels *labels, int32_t places[2]);

uint64_t wf_text_hash(const char *text);

#endif
