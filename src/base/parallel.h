/* The one parallel loop, on pthreads. */
#ifndef WF_BASE_PARALLEL_H
#define WF_BASE_PARALLEL_H

#include <stdint.h>

enum { WF_MAX_THREADS = 256 };

/* Threads kept between loops. NULL is a valid team: the calling thread alone. */
typedef struct wf_team wf_team;

/* `worker` is below the team's size, and 0 on the calling thread. */
typedef void wf_task_fn(void *context, int32_t index, int32_t worker);

/* The cores that the process may use. */
int32_t wf_core_count(void);

/* Threads start with the first loop that needs them. Where the system refuses them, or the
 * team's memory, the loops run on the threads that there are. */
wf_team *wf_team_create(int32_t size);
int32_t wf_team_size(const wf_team *team);
void wf_team_free(wf_team *team);

/* Runs `task` for each index below `count` and waits for all. Loops do not nest. */
void wf_parallel_for(wf_team *team, int32_t count, wf_task_fn *task, void *context);

#endif
