#include "policy/evolution.h"

#include <math.h>
#include <string.h>

enum { D = WF_LATENT, PARENTS = WF_GENERATION / 2, MOST_SWEEPS = 30 };

/* Equal costs make the spread wander, which must not take a latent out of a float's range. */
#define LEAST_SPREAD 1e-8
#define MOST_SPREAD 1e3

void wf_evolution_begin(wf_evolution *evolution, const double mean[WF_LATENT]) {
    *evolution = (wf_evolution){.spread = 1};
    for (int i = 0; i < D; i++) {
        evolution->mean[i] = mean[i];
        evolution->covariance[i][i] = 1;
    }
}

static void turn_pair(double *a, double *b, double cosine, double sine) {
    double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

/* Jacobi's rotations leave the eigenvalues on the diagonal, and their vectors in columns. */
static void diagonalise(double matrix[D][D], double vectors[D][D]) {
    for (int i = 0; i < D * D; i++)
        vectors[i / D][i % D] = i / D == i % D;
    bool turned = true;
    for (int sweep = 0; turned && sweep < MOST_SWEEPS; sweep++) {
        turned = false;
        for (int p = 0; p < D; p++)
            for (int q = p + 1; q < D; q++) {
                if (fabs(matrix[p][q]) <= 1e-12 * sqrt(fabs(matrix[p][p] * matrix[q][q])))
                    continue;
                double angle = atan(2 * matrix[p][q] / (matrix[q][q] - matrix[p][p])) / 2;
                double cosine = cos(angle), sine = sin(angle);
                for (int i = 0; i < D; i++) {
                    turn_pair(&matrix[i][p], &matrix[i][q], cosine, sine);
                    turn_pair(&vectors[i][p], &vectors[i][q], cosine, sine);
                }
                for (int i = 0; i < D; i++)
                    turn_pair(&matrix[p][i], &matrix[q][i], cosine, sine);
                turned = true;
            }
    }
}

static double normal(wf_random *random) {
    double radius = sqrt(-2 * log(1 - wf_random_unit(random)));
    return radius * cos(2 * M_PI * wf_random_unit(random));
}

void wf_evolution_draw(wf_evolution *evolution, wf_random *random,
                       wf_real latents[WF_GENERATION][WF_LATENT]) {
    double values[D][D], vectors[D][D], root[D][D] = {{0}};
    memcpy(values, evolution->covariance, sizeof values);
    diagonalise(values, vectors);
    for (int k = 0; k < D; k++) {
        double deviation = sqrt(fmax(values[k][k], 0));
        for (int i = 0; i < D * D; i++)
            root[i / D][i % D] += vectors[i / D][k] * deviation * vectors[i % D][k];
    }
    for (int child = 0; child < WF_GENERATION; child++) {
        for (int i = 0; i < D; i++)
            evolution->draws[child][i] = normal(random);
        for (int i = 0; i < D; i++) {
            double step = 0;
            for (int j = 0; j < D; j++)
                step += root[i][j] * evolution->draws[child][j];
            evolution->steps[child][i] = step;
            latents[child][i] = (wf_real)(evolution->mean[i] + evolution->spread * step);
        }
    }
}

/* The better half get weights by their rank, which add up to 1. Returns their effective number. */
static double weigh_children(const double costs[WF_GENERATION], double weights[WF_GENERATION]) {
    double total = 0, squares = 0;
    for (int child = 0; child < WF_GENERATION; child++) {
        int rank = 1;
        for (int other = 0; other < WF_GENERATION; other++)
            rank += costs[other] < costs[child] || (costs[other] == costs[child] && other < child);
        total += weights[child] = rank <= PARENTS ? log((PARENTS + 0.5) / rank) : 0;
    }
    for (int child = 0; child < WF_GENERATION; child++) {
        weights[child] /= total;
        squares += weights[child] * weights[child];
    }
    return 1 / squares;
}

void wf_evolution_learn(wf_evolution *evolution, const double costs[WF_GENERATION]) {
    double weights[WF_GENERATION], mass = weigh_children(costs, weights);
    double spread_rate = (mass + 2) / (D + mass + 5);
    double damping = 1 + spread_rate + 2 * fmax(0, sqrt((mass - 1) / (D + 1)) - 1);
    double path_rate = (4 + mass / D) / (D + 4 + 2 * mass / D);
    double rank_one = 2 / ((D + 1.3) * (D + 1.3) + mass);
    double rank_many = fmin(1 - rank_one, 2 * (mass - 2 + 1 / mass) / ((D + 2) * (D + 2) + mass));
    double *path = evolution->covariance_path, square = 0;
    for (int i = 0; i < D; i++) {
        /* The mean draw is the mean step times the covariance's inverse root. */
        double step = 0, draw = 0;
        for (int child = 0; child < WF_GENERATION; child++) {
            step += weights[child] * evolution->steps[child][i];
            draw += weights[child] * evolution->draws[child][i];
        }
        evolution->mean[i] += evolution->spread * step;
        path[i] = (1 - path_rate) * path[i] + sqrt(path_rate * (2 - path_rate) * mass) * step;
        evolution->spread_path[i] = (1 - spread_rate) * evolution->spread_path[i] +
                                    sqrt(spread_rate * (2 - spread_rate) * mass) * draw;
        square += evolution->spread_path[i] * evolution->spread_path[i];
    }
    for (int i = 0; i < D; i++)
        for (int j = 0; j < D; j++) {
            double seen = 0;
            for (int child = 0; child < WF_GENERATION; child++)
                seen += weights[child] * (evolution->steps[child][i] * evolution->steps[child][j]);
            evolution->covariance[i][j] = (1 - rank_one - rank_many) * evolution->covariance[i][j] +
                                          rank_one * (path[i] * path[j]) + rank_many * seen;
        }
    double expected = sqrt(D) * (1 - 1.0 / (4 * D) + 1.0 / (21 * D * D));
    double spread = evolution->spread * exp(spread_rate / damping * (sqrt(square) / expected - 1));
    evolution->spread = fmin(fmax(spread, LEAST_SPREAD), MOST_SPREAD);
}
