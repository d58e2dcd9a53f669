/* Finding stops by id, name or position in constant time. */
#ifndef WF_IO_INDEX_H
#define WF_IO_INDEX_H

#include "model/problem.h"

typedef enum { WF_BY_ID, WF_BY_NAME, WF_BY_POSITION } wf_key;

typedef struct {
    const wf_problem *problem;
    wf_key key;
    uint32_t mask;
    int32_t *slots; /* the first stop with each key, plus 1; 0 where empty */
    int32_t *next;  /* the next stop with the same key, or WF_NO_STOP */
} wf_index;

wf_status wf_index_build(wf_index *index, const wf_problem *problem, wf_key key, wf_error *error);

/* The first stop with this key, or WF_NO_STOP. */
int32_t wf_index_find_id(const wf_index *index, const char *id);
int32_t wf_index_find_position(const wf_index *index, const double *position);

void wf_index_free(wf_index *index);

/* Sets `ids_repeat`, and gives two stops with the same id cell, or WF_NO_STOP twice. */
wf_status wf_find_repeated_id(wf_problem *problem, int32_t pair[2], wf_error *error);

#endif
