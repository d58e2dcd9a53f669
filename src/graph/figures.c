#include "graph/figures.h"

#include "base/status.h"

#include <libqhull_r/libqhull_r.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const double *points;
    int32_t count;
    int32_t *out, size;
} figure;

/* Fails for want of memory. */
typedef bool harvest_fn(qhT *qh, figure *self);

/* Qhull must have a stream for its complaints, which would otherwise be the standard error. */
static wf_status run_qhull(char *options, harvest_fn *harvest, figure *self, wf_error *error) {
    char complaints[64];
    FILE *stream = fmemopen(complaints, sizeof complaints, "w");
    if (!stream)
        return wf_out_of_memory(error);
    qhT qh;
    qh_zero(&qh, stream);
    int outcome =
        qh_new_qhull(&qh, 2, self->count, (coordT *)self->points, False, options, NULL, stream);
    if (outcome == qh_ERRnone && !harvest(&qh, self))
        outcome = qh_ERRmem;
    int unfreed_count = 0, unfreed_bytes = 0;
    qh_freeqhull(&qh, !qh_ALL);
    qh_memfreeshort(&qh, &unfreed_count, &unfreed_bytes);
    (void)fclose(stream);
    if (outcome == qh_ERRmem)
        return wf_out_of_memory(error);
    if (outcome != qh_ERRnone || self->size == 0)
        return wf_fail(error, WF_ERR_INPUT, "the points lie on one line, and enclose no area");
    return WF_OK;
}

static int32_t corner_of(qhT *qh, const facetT *facet, int place) {
    return qh_pointid(qh, SETelemt_(facet->vertices, place, vertexT)->point);
}

static bool harvest_hull(qhT *qh, figure *self) {
    int32_t *next = calloc((size_t)self->count, sizeof *next), lowest = self->count;
    if (!next)
        return false;
    for (const facetT *edge = qh->facet_list; edge->next; edge = edge->next) {
        int32_t from = corner_of(qh, edge, 0), to = corner_of(qh, edge, 1);
        const double *a = self->points + 2 * from, *b = self->points + 2 * to;
        /* Going counter-clockwise, the outward normal is on the right. */
        if ((b[1] - a[1]) * edge->normal[0] < (b[0] - a[0]) * edge->normal[1])
            next[to] = from, from = to;
        else
            next[from] = to;
        lowest = from < lowest ? from : lowest;
    }
    for (int32_t corner = lowest; self->size < qh->num_facets; corner = next[corner])
        self->out[self->size++] = corner;
    free(next);
    return true;
}

typedef struct {
    double incentre[2];
    int32_t corners[3];
} triangle;

static int by_index(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static int by_incentre(const void *a, const void *b) {
    const double *one = ((const triangle *)a)->incentre, *other = ((const triangle *)b)->incentre;
    int axis = one[0] == other[0];
    return (one[axis] > other[axis]) - (one[axis] < other[axis]);
}

/* The mean of the corners, each weighed by the side across from it. */
static void find_incentre(triangle *shape, const double *points) {
    double perimeter = 0;
    for (int i = 0; i < 3; i++) {
        const double *own = points + 2 * shape->corners[i];
        const double *a = points + 2 * shape->corners[(i + 1) % 3];
        const double *b = points + 2 * shape->corners[(i + 2) % 3];
        double side = hypot(a[0] - b[0], a[1] - b[1]);
        shape->incentre[0] += side * own[0];
        shape->incentre[1] += side * own[1];
        perimeter += side;
    }
    shape->incentre[0] /= perimeter;
    shape->incentre[1] /= perimeter;
}

static bool harvest_triangles(qhT *qh, figure *self) {
    triangle *triangles = calloc((size_t)qh->num_facets, sizeof *triangles), *end = triangles;
    if (!triangles)
        return false;
    for (const facetT *facet = qh->facet_list; facet->next; facet = facet->next) {
        for (int i = 0; i < 3; i++)
            end->corners[i] = corner_of(qh, facet, i);
        qsort(end->corners, 3, sizeof(int32_t), by_index);
        /* The option Qz adds a point at infinity, after the others. */
        if (!facet->upperdelaunay && end->corners[2] < self->count)
            find_incentre(end++, self->points);
    }
    qsort(triangles, (size_t)(end - triangles), sizeof *triangles, by_incentre);
    for (const triangle *next = triangles; next < end; next++)
        for (int i = 0; i < 3; i++)
            self->out[self->size++] = next->corners[i];
    free(triangles);
    return true;
}

wf_status wf_convex_hull(const double *points, int32_t count, int32_t *out, int32_t *size,
                         wf_error *error) {
    figure self = {.points = points, .count = count};
    self.out = out;
    wf_status status = run_qhull((char[]){"qhull Pp"}, harvest_hull, &self, error);
    *size = self.size;
    return status;
}

/* These options cope with points on a common circle, as a grid's are. */
wf_status wf_delaunay(const double *points, int32_t count, int32_t *out, int32_t *size,
                      wf_error *error) {
    figure self = {.points = points, .count = count};
    self.out = out;
    wf_status status =
        run_qhull((char[]){"qhull d Qt Qbb Qc Qz Q12 Pp"}, harvest_triangles, &self, error);
    *size = self.size;
    return status;
}
