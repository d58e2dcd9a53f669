/* What a policy's probabilities must satisfy, and the evolution strategy that COMPASS uses. */
#include "policies.h"
#include "policy/evolution.h"

typedef struct {
    wf_workspace workspace;
    wf_model *model;
    wf_instances instances;
    wf_decoder *decoder;
    wf_squad squad;
} scene;

static void begin_scene(scene *self, int32_t kind, int32_t count, int32_t nodes, uint64_t seed) {
    *self = (scene){.workspace.backend = wf_cpu_backend(),
                    .model = random_model(tiny_shape(kind & 1, kind & 2), WF_COMPASS_NONE, 1)};
    self->instances = random_instances(&self->workspace, kind & 1, count, nodes, seed);
}

static void encode(scene *self, bool latents, int32_t rollouts) {
    wf_policy policy = wf_model_policy(self->model, latents, NULL);
    wf_encoding *encoding =
        policy.kind->encode(&policy, &self->instances, WF_LEARN_NOTHING, &self->workspace);
    self->decoder = policy.kind->create_decoder(encoding, rollouts, &self->workspace);
    self->squad = wf_take_squad(&self->workspace, &self->instances, rollouts);
}

static void end_scene(scene *self) {
    wf_workspace_free(&self->workspace);
    wf_model_free(self->model);
}

static double log_probability(scene *self, int32_t rollout) {
    double sum = 0;
    for (int32_t step = wf_squad_read(&self->squad, rollout, NULL) - 1; step > 0; step--)
        sum += self->squad.moves[step].log_probability;
    return sum;
}

/* Of the last rollout, were it to take this path. */
static double replayed(scene *self, const int16_t *path, int32_t size, double temperature) {
    int32_t last = self->squad.rollouts.count - 1;
    for (int32_t i = 0; i <= last; i++)
        wf_squad_follow(&self->squad, i, path, size);
    self->squad.walkers[last].weight = 1;
    self->squad.walkers[last].step = size - 1;
    wf_replay(&self->squad, self->decoder, temperature, NULL, NULL, NULL);
    return log_probability(self, last);
}

static void an_instance_is_the_same_alone_and_in_a_batch(void **state) {
    (void)state;
    for (int32_t kind = 0; kind < 4; kind++) {
        scene alone, batch;
        begin_scene(&alone, kind, 1, 11, 3);
        begin_scene(&batch, kind, 3, 11, 1);
        encode(&alone, false, 1);
        encode(&batch, false, 3);
        wf_random random = wf_random_seeded(1);
        const int16_t *path = random_label(&alone.workspace.host, &alone.instances, 0, &random);
        assert_near(replayed(&batch, path, wf_label_size(path), 1),
                    replayed(&alone, path, wf_label_size(path), 1), 1e-4);
        end_scene(&alone);
        end_scene(&batch);
    }
}

/* The nodes after the first are put in reverse. */
static void the_order_of_the_nodes_does_not_matter(void **state) {
    (void)state;
    enum { NODES = 19 };
    for (int32_t kind = 0; kind < 4; kind++) {
        scene self, turned;
        begin_scene(&self, kind, 1, NODES, 1);
        begin_scene(&turned, kind, 1, NODES, 1);
        for (int32_t node = 1; node < NODES; node++) {
            memcpy(wf_row(turned.instances.points, node),
                   wf_row(self.instances.points, NODES - node), 2 * sizeof(wf_real));
            if (self.instances.demands)
                turned.instances.demands[node] = self.instances.demands[NODES - node];
        }
        encode(&self, false, 1);
        encode(&turned, false, 1);
        wf_random random = wf_random_seeded(1);
        int16_t *path = random_label(&self.workspace.host, &self.instances, 0, &random);
        int32_t size = wf_label_size(path);
        double expected = replayed(&self, path, size, 1);
        for (int32_t i = 0; i < size; i++)
            path[i] = (int16_t)((NODES - path[i]) % NODES);
        assert_near(replayed(&turned, path, size, 1), expected, 1e-3);
        end_scene(&self);
        end_scene(&turned);
    }
}

/* From one start, five stops have 24 tours, and four customers up to 48 plans. At this temperature
 * every feasible one turns up. Chance takes χ² past the limits less than once in 10,000 tries. */
static void the_sampler_draws_as_the_probabilities_say(void **state) {
    (void)state;
    enum { NODES = 5, DRAWS = 6000, MOST_PATHS = 48 };
    for (int32_t kind = 0; kind < 4; kind++) {
        scene self;
        begin_scene(&self, kind, 1, NODES, 2);
        encode(&self, false, DRAWS);
        for (int32_t i = 0; i < DRAWS; i++) {
            wf_squad_start(&self.squad, i, 2);
            self.squad.walkers[i].random = wf_random_seeded((uint64_t)i);
        }
        wf_roll_out(&self.squad, self.decoder, 6, NULL, NULL);
        int16_t paths[MOST_PATHS + 1][2 * NODES] = {{0}};
        int32_t sizes[MOST_PATHS], counts[MOST_PATHS] = {0}, known = 0;
        double logs[MOST_PATHS], total = 0, chi_square = 0;
        for (int32_t i = 0; i < DRAWS; i++) {
            memset(paths[known], 0, sizeof *paths);
            int32_t size = wf_squad_read(&self.squad, i, paths[known]), same = 0;
            while (memcmp(paths[same], paths[known], sizeof *paths) != 0)
                same++;
            assert_in_range(same, 0, MOST_PATHS - 1);
            known += same == known;
            counts[same]++, sizes[same] = size, logs[same] = log_probability(&self, i);
        }
        self.squad.rollouts.count = 1;
        for (int32_t i = 0; i < known; i++) {
            assert_near(replayed(&self, paths[i], sizes[i], 6), logs[i], 1e-4);
            total += exp(logs[i]);
            chi_square += pow(counts[i] - DRAWS * exp(logs[i]), 2) / (DRAWS * exp(logs[i]));
        }
        assert_true(kind & 1 || known == 24);
        assert_near(total, 1, 1e-4);
        assert_true(chi_square < (known <= 24 ? 60 : 95));
        end_scene(&self);
    }
}

/* The third move leaves the depot for the second route. */
static void either_end_of_a_route_is_right_at_the_depot(void **state) {
    (void)state;
    static const int16_t PATHS[2][7] = {{0, 1, 0, 2, 3, 4, 0}, {0, 1, 0, 4, 3, 2, 0}};
    scene self;
    begin_scene(&self, 1, 1, 5, 1);
    for (int32_t node = 1; node < 5; node++)
        self.instances.demands[node] = 1;
    encode(&self, false, 1);
    double sum = 0;
    for (int32_t i = 0; i < 2; i++) {
        replayed(&self, PATHS[i], 7, 3);
        sum += expf(self.squad.moves[3].log_probability);
    }
    self.squad.rollouts.ends = (bool[]){false, true, true, false, true};
    replayed(&self, PATHS[0], 7, 3);
    assert_true(sum < 0.99);
    assert_near(expf(self.squad.moves[3].log_probability), sum, 1e-5);
    end_scene(&self);
}

/* Two rollouts from one start; gives the log-probability of each. */
static void sample_pair(scene *self, const wf_memory *memory, double logs[2]) {
    for (int32_t i = 0; i < 2; i++) {
        wf_squad_start(&self->squad, i, 1);
        self->squad.walkers[i].random = wf_random_seeded(1);
    }
    wf_roll_out(&self->squad, self->decoder, 1, memory, NULL);
    for (int32_t i = 0; i < 2; i++)
        logs[i] = log_probability(self, i);
}

static void each_start_has_its_own_memory_which_begins_empty(void **state) {
    (void)state;
    for (int32_t kind = 0; kind < 4; kind++) {
        scene self;
        begin_scene(&self, kind, 1, 9, 1);
        encode(&self, false, 2);
        wf_memory memory = wf_take_memory(&self.workspace, &self.squad,
                                          wf_memory_network_in(self.model, self.model->weights));
        double plain[2], first[2], second[2];
        sample_pair(&self, NULL, plain);
        sample_pair(&self, &memory, first);
        assert_memory_equal(first, plain, sizeof plain);
        self.squad.rollouts.count = 1;
        wf_squad_remember(&self.squad, &memory);
        self.squad.rollouts.count = 2;
        sample_pair(&self, &memory, second);
        assert_true(isfinite(second[0]) && second[0] != plain[0] && second[1] == plain[1]);
        end_scene(&self);
    }
}

static void untrained_latents_change_nothing(void **state) {
    (void)state;
    for (int32_t kind = 0; kind < 4; kind++) {
        scene self;
        begin_scene(&self, kind, 1, 9, 1);
        wf_model_free(self.model);
        self.model = untrained_model(tiny_shape(kind & 1, kind & 2),
                                     kind % 3 ? WF_COMPASS_DECODER : WF_COMPASS_WHOLE, 1);
        double plain[2], conditioned[2];
        encode(&self, false, 2);
        sample_pair(&self, NULL, plain);
        encode(&self, true, 2);
        self.decoder->encoding->policy.kind->condition(self.decoder, (wf_real[WF_LATENT]){1, -1});
        sample_pair(&self, NULL, conditioned);
        assert_memory_equal(conditioned, plain, sizeof plain);
        end_scene(&self);
    }
}

/* A reflection turns the axes, whose lengths span a factor of 100. */
static double ellipsoid(const wf_real point[WF_LATENT]) {
    double sum = 0, cost = 0;
    for (int i = 0; i < WF_LATENT; i++)
        sum += point[i] - 0.5;
    for (int i = 0; i < WF_LATENT; i++)
        cost += pow(1e4, i / (WF_LATENT - 1.0)) * pow(point[i] - 0.5 - 2 * sum / WF_LATENT, 2);
    return cost;
}

static void the_evolution_strategy_solves_a_rotated_ellipsoid(void **state) {
    (void)state;
    wf_evolution strategy;
    wf_random random = wf_random_seeded(1);
    wf_evolution_begin(&strategy, (double[WF_LATENT]){0});
    double costs[WF_GENERATION] = {INFINITY};
    for (int32_t generation = 0; generation < 800 && costs[0] > 1e-6; generation++) {
        wf_real latents[WF_GENERATION][WF_LATENT];
        wf_evolution_draw(&strategy, &random, latents);
        for (int i = 0; i < WF_GENERATION; i++)
            costs[i] = ellipsoid(latents[i]);
        wf_evolution_learn(&strategy, costs);
    }
    assert_true(costs[0] <= 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_instance_is_the_same_alone_and_in_a_batch),
        cmocka_unit_test(the_order_of_the_nodes_does_not_matter),
        cmocka_unit_test(the_sampler_draws_as_the_probabilities_say),
        cmocka_unit_test(either_end_of_a_route_is_right_at_the_depot),
        cmocka_unit_test(each_start_has_its_own_memory_which_begins_empty),
        cmocka_unit_test(untrained_latents_change_nothing),
        cmocka_unit_test(the_evolution_strategy_solves_a_rotated_ellipsoid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
