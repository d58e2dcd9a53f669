/* A linear program to be minimised, solved again and again by CLP's dual simplex method. */
#ifndef WF_EXACT_LP_H
#define WF_EXACT_LP_H

#include "base/arena.h"

#include <stdint.h>

typedef struct wf_lp wf_lp;

/* Rows or columns: line i has the entries from starts[i] up to starts[i + 1]. */
typedef struct {
    int32_t count;
    int32_t *starts, *places;
    double *values;
    double *lower, *upper; /* INFINITY for no limit */
    double *costs;         /* of columns */
} wf_lines;

/* With room for so many lines and entries, and `starts` zeroed. False without memory. */
bool wf_lines_create(wf_lines *lines, int32_t count, size_t entries, wf_arena *arena);

typedef enum { WF_LP_OPTIMAL, WF_LP_INFEASIBLE, WF_LP_UNFINISHED, WF_LP_FAILED } wf_lp_status;

bool wf_lp_is_installed(void);

/* NULL where CLP cannot be loaded, or with the arena failed for want of memory. */
wf_lp *wf_lp_create(wf_arena *arena);
void wf_lp_free(wf_lp *lp);

void wf_lp_add_rows(wf_lp *lp, const wf_lines *rows);
void wf_lp_add_columns(wf_lp *lp, const wf_lines *columns);
void wf_lp_delete_rows(wf_lp *lp, const int32_t *rows, int32_t count);
void wf_lp_delete_columns(wf_lp *lp, const int32_t *columns, int32_t count);
void wf_lp_set_cost(wf_lp *lp, int32_t column, double cost);
void wf_lp_set_limits(wf_lp *lp, int32_t column, double lower, double upper);

/* Goes on from the last basis. It may call a program infeasible once its value passes `enough`. */
wf_lp_status wf_lp_solve(wf_lp *lp, int32_t most_pivots, double enough, int32_t *pivots);

/* Of the last solve; the arrays are valid until the next change. */
double wf_lp_value(const wf_lp *lp);
const double *wf_lp_primal(const wf_lp *lp);
const double *wf_lp_duals(const wf_lp *lp);
bool wf_lp_row_is_slack(const wf_lp *lp, int32_t row);

/* A basis has a byte for each row and column. */
void wf_lp_save_basis(const wf_lp *lp, uint8_t *basis);
void wf_lp_restore_basis(wf_lp *lp, const uint8_t *basis);

#endif
