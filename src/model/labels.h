/* A text for each stop, packed into one block. A zeroed list is empty and ready. */
#ifndef WF_MODEL_LABELS_H
#define WF_MODEL_LABELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *text;
    uint32_t *starts;
    int32_t count;
    size_t length, text_room, starts_room;
} wf_labels;

/* False without memory. */
bool wf_labels_add(wf_labels *labels, const char *text, size_t length);

/* Empty beyond the end of the list. */
static inline const char *wf_label(const wf_labels *labels, int32_t index) {
    return index < labels->count ? labels->text + labels->starts[index] : "";
}

void wf_labels_free(wf_labels *labels);

/* Text made fit for a terminal or a message. */
typedef struct {
    char text[88];
} wf_excerpt;

/* Cuts long UTF-8 text short and turns control characters into spaces. */
wf_excerpt wf_excerpt_of(const char *text, size_t length);
wf_excerpt wf_label_excerpt(const char *label);

/* The bytes in the control character that `text` begins with, or 0 where it is printable. */
size_t wf_control_length(const char *text);

#endif
