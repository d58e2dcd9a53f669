/* What the command and the Python package both say about a policy's options. */
#ifndef WF_SOLVE_WORDS_H
#define WF_SOLVE_WORDS_H

#include "wayfare.h"

#include <string.h>

#define WF_DEVICES "cpu|cuda"

#define WF_NO_ZERO_TEMPERATURE                                                                     \
    "a policy's temperature must be above 0; the greedy search does not sample"

typedef struct {
    char text[160];
} wf_word_list;

/* In the order of their enum, as in "auto|greedy". */
static inline wf_word_list wf_list_searches(void) {
    wf_word_list words = {""};
    for (wf_search_kind search = 0; wf_search_name(search); search++) {
        size_t used = strlen(words.text);
        (void)snprintf(words.text + used, sizeof words.text - used, "%s%s", used ? "|" : "",
                       wf_search_name(search));
    }
    return words;
}

#endif
