#include "model/labels.h"

#include "base/grow.h"

#include <string.h>

bool wf_labels_add(wf_labels *labels, const char *text, size_t length) {
    if (labels->length + length >= UINT32_MAX ||
        !WF_RESERVE(labels->text, labels->text_room, labels->length + length + 1) ||
        !WF_RESERVE(labels->starts, labels->starts_room, labels->count + 1))
        return false;
    labels->starts[labels->count++] = (uint32_t)labels->length;
    memcpy(labels->text + labels->length, text, length);
    labels->length += length;
    labels->text[labels->length++] = '\0';
    return true;
}

void wf_labels_free(wf_labels *labels) {
    free(labels->text);
    free(labels->starts);
    *labels = (wf_labels){0};
}

size_t wf_control_length(const char *text) {
    const unsigned char *byte = (const unsigned char *)text;
    if (byte[0] < 0x20 || byte[0] == 0x7f)
        return 1;
    if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0)
        return 2;
    /* Line separators and the marks that reverse text, then the two codes that XML forbids. */
    bool layout = byte[0] == 0xe2 && ((byte[1] == 0x80 && byte[2] >= 0xa8 && byte[2] <= 0xae) ||
                                      (byte[1] == 0x81 && byte[2] >= 0xa6 && byte[2] <= 0xa9));
    return layout || (byte[0] == 0xef && byte[1] == 0xbf && byte[2] >= 0xbe) ? 3 : 0;
}

wf_excerpt wf_excerpt_of(const char *text, size_t length) {
    wf_excerpt out = {0};
    size_t used = 0;
    for (size_t at = 0; at < length; used++) {
        bool continues = (text[at] & 0xc0) == 0x80;
        if (used + (continues ? 4 : 8) >= sizeof out.text) {
            memcpy(out.text + used, "...", sizeof "...");
            break;
        }
        size_t control = wf_control_length(text + at);
        out.text[used] = (char)(control ? ' ' : text[at]);
        at += control ? control : 1;
    }
    return out;
}

wf_excerpt wf_label_excerpt(const char *label) {
    return wf_excerpt_of(label, strlen(label));
}
