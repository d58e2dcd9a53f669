#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* Loops often follow each other within microseconds, sooner than a sleeper wakes. */
enum { YIELDS_BEFORE_SLEEP = 400, STACK_BYTES = 1 << 20 };

typedef struct {
    wf_team *team;
    int32_t number;
    pthread_t thread;
} helper;

struct wf_team {
    int32_t size, started;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    wf_task_fn *task; /* NULL dismisses the helpers */
    void *context;
    int32_t count;
    atomic_int next_index;
    atomic_uint loops_begun, helpers_done;
    helper helpers[];
};

int32_t wf_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int32_t)online : 1;
}

static void await_value(wf_team *team, atomic_uint *counter, unsigned value) {
    for (int yields = 0; yields < YIELDS_BEFORE_SLEEP; yields++) {
        if (atomic_load(counter) == value)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&team->lock);
    while (atomic_load(counter) != value)
        pthread_cond_wait(&team->changed, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

static void announce_increment(wf_team *team, atomic_uint *counter) {
    pthread_mutex_lock(&team->lock);
    atomic_fetch_add(counter, 1);
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

static void take_tasks(wf_team *team, int32_t worker) {
    for (int index; (index = atomic_fetch_add(&team->next_index, 1)) < team->count;)
        team->task(team->context, index, worker);
}

static void *help(void *argument) {
    const helper *self = argument;
    wf_team *team = self->team;
    for (unsigned loop = 1;; loop++) {
        await_value(team, &team->loops_begun, loop);
        if (!team->task)
            return NULL;
        take_tasks(team, self->number);
        announce_increment(team, &team->helpers_done);
    }
}

static void start_helpers(wf_team *team) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (; team->started < team->size - 1; team->started++) {
        helper *next = &team->helpers[team->started];
        *next = (helper){.team = team, .number = team->started + 1};
        if (pthread_create(&next->thread, &attributes, help, next) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
}

wf_team *wf_team_create(int32_t size) {
    if (size > WF_MAX_THREADS)
        size = WF_MAX_THREADS;
    wf_team *team = size > 1 ? calloc(1, sizeof *team + (size_t)size * sizeof(helper)) : NULL;
    if (team) {
        team->size = size;
        pthread_mutex_init(&team->lock, NULL);
        pthread_cond_init(&team->changed, NULL);
    }
    return team;
}

int32_t wf_team_size(const wf_team *team) {
    return team ? team->size : 1;
}

void wf_team_free(wf_team *team) {
    if (!team)
        return;
    team->task = NULL;
    announce_increment(team, &team->loops_begun);
    for (int32_t i = 0; i < team->started; i++)
        pthread_join(team->helpers[i].thread, NULL);
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

void wf_parallel_for(wf_team *team, int32_t count, wf_task_fn *task, void *context) {
    if (!team || count < 2) {
        for (int32_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }
    if (atomic_load(&team->loops_begun) == 0)
        start_helpers(team);
    team->task = task;
    team->context = context;
    team->count = count;
    atomic_store(&team->next_index, 0);
    atomic_store(&team->helpers_done, 0);
    announce_increment(team, &team->loops_begun);
    take_tasks(team, 0);
    await_value(team, &team->helpers_done, (unsigned)team->started);
}
