/* Several files, answered side by side and printed in their order. */
#ifndef WF_CLI_BATCH_H
#define WF_CLI_BATCH_H

#include "outputs.h"

typedef struct batch batch;

/* One file of a batch. */
typedef struct {
    batch *batch;
    int index;
    const char *path;
    destinations *to;
    int32_t threads; /* for its own search */
    int rounds_left; /* of files solved at once, its own included */
} batch_file;

/* Answers a file, and frees what it needed for that. Several run at once, except under --stream. */
typedef wf_status answer_fn(const request *asked, const batch_file *file, void *user,
                            wf_error *error);

/* Answers every operand, even after one has failed, and returns the exit status. */
int run_batch(const request *asked, answer_fn *answer, void *user);

/* Whether all earlier files have been printed. The terminal is then this file's until it ends. */
bool has_turn(const batch_file *file);

/* Prints the file's one warning on standard error, in its turn; at once if `file` is NULL. */
void warn_in_turn(const batch_file *file, const wf_error *warning);

#endif
