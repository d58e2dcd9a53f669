/* Matchings cost what a dynamic programme over subsets finds, and large ones agree with each other.
 */
#include "graph/matching.h"

#include "oracles.h"
#include "unlimited.h"

enum { MOST_NODES = 14 };

typedef double table[MOST_NODES][MOST_NODES];

/* The lowest node of a set pairs with some other. */
static double least_by_subsets(table costs, int32_t count) {
    double *least = test_calloc((size_t)1 << count, sizeof *least);
    for (int32_t set = 1; set < 1 << count; set++) {
        int32_t lowest = __builtin_ctz((unsigned)set);
        least[set] = INFINITY;
        for (int32_t other = lowest + 1; other < count && !__builtin_parity((unsigned)set); other++)
            if (set >> other & 1)
                least[set] =
                    fmin(least[set], costs[lowest][other] + least[set ^ 1 << lowest ^ 1 << other]);
    }
    double total = least[(1 << count) - 1];
    test_free(least);
    return total;
}

static void require_least(const trial *self, table costs, wf_status status, const int32_t *mates,
                          double cost) {
    double least = least_by_subsets(costs, self->count);
    assert_int_equal(status, isinf(least) ? WF_ERR_INFEASIBLE : WF_OK);
    if (status != WF_OK)
        return;
    double total = 0;
    for (int32_t node = 0; node < self->count; node++) {
        assert_true(mates[node] != node && mates[mates[node]] == node);
        total += costs[node][mates[node]] / 2;
    }
    double margin = slack(self, least) / 1000;
    if (!(fabs(total - least) <= margin && fabs(cost - least) <= margin))
        fail_msg("seed %d: %.17g, given as %.17g, is not %.17g", self->seed, total, cost, least);
}

/* Links are drawn with replacement, so there are loops, parallel links and lonely nodes. */
static void test_small_graphs(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 3000; seed++) {
        family kind = (family)(seed % FAMILIES);
        if (kind < WHOLE_COSTS || kind == FORBIDDEN_LEGS)
            continue;
        trial self = begin_trial(seed, 2 + 2 * (seed % 7) - (seed % 23 == 0));
        table costs;
        for (int32_t i = 0; i < MOST_NODES * MOST_NODES; i++)
            costs[i / MOST_NODES][i % MOST_NODES] = INFINITY;
        wf_link links[6 * MOST_NODES];
        int32_t link_count = self.count + below(&self, 5 * self.count);
        for (int32_t i = 0; i < link_count; i++) {
            int32_t from = below(&self, self.count);
            int32_t to = below(&self, self.count);
            links[i] = (wf_link){from, to, draw_cost(&self, kind, 0.3)};
            costs[from][to] = costs[to][from] = fmin(costs[from][to], links[i].cost);
        }
        int32_t mates[MOST_NODES];
        double cost = NAN;
        wf_status status =
            wf_graph_perfect_matching(links, link_count, self.count, mates, &cost, NULL);
        require_least(&self, costs, status, mates, cost);
        end_trial(&self);
    }
}

static void test_small_problems(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 1000; seed++) {
        trial self = any_trial(seed, 2 + 2 * (seed % 7), false);
        table costs;
        for (int32_t from = 0; from < self.count; from++)
            for (int32_t to = 0; to < self.count; to++)
                costs[from][to] = wf_problem_cost(self.problem, from, to);
        int32_t mates[MOST_NODES];
        double cost = NAN;
        wf_status status = wf_perfect_matching(self.problem, mates, &cost, NULL);
        if (self.symmetric)
            require_least(&self, costs, status, mates, cost);
        else
            assert_int_equal(status, WF_ERR_INPUT);
        end_trial(&self);
    }
}

/* Pricing must find whatever the list of all allowed legs offers. */
static void test_pricing_misses_nothing(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 240; seed++) {
        trial self = any_trial(seed, 30 + 2 * (seed * 7 % 73), false);
        wf_link *links = test_calloc((size_t)self.count * (size_t)self.count, sizeof *links);
        int32_t link_count = 0;
        for (int32_t from = 0; from < self.count; from++)
            for (int32_t to = 0; to < from; to++) {
                links[link_count] = (wf_link){from, to, wf_problem_cost(self.problem, from, to)};
                link_count += isfinite(links[link_count].cost) != 0;
            }
        double least = 0;
        double cost = 0;
        if (self.symmetric)
            assert_int_equal(wf_perfect_matching(self.problem, self.witness, &cost, NULL),
                             wf_graph_perfect_matching(links, link_count, self.count, self.witness,
                                                       &least, NULL));
        REQUIRE(&self, fabs(cost - least) <= slack(&self, least) / 100, "%.17g, not %.17g", cost,
                least);
        test_free(links);
        end_trial(&self);
    }
}

/* Two strips of free triangles have odd sizes, so the dear link between their ends is needed. Each
 * strip first becomes a nest of blossoms, one for each triangle. */
static void test_deep_nests(void **state) {
    (void)state;
    enum { TRIANGLES = 50000, STRIP = 2 * TRIANGLES + 1, COUNT = 2 * STRIP };
    means with;
    begin_means(&with);
    wf_link *links = WF_NEW(&with.arena, wf_link, 6 * TRIANGLES + 1);
    int32_t *mates = WF_NEW(&with.arena, int32_t, COUNT);
    wf_link_graph graph = {links, 0, COUNT};
    for (int32_t triangle = 0; triangle < 2 * TRIANGLES; triangle++)
        for (int32_t side = 0, first = 2 * triangle + triangle / TRIANGLES; side < 3; side++)
            links[graph.link_count++] = (wf_link){first + side, first + (side + 1) % 3, 0};
    links[graph.link_count++] = (wf_link){0, COUNT - 1, 5};

    wf_blossoms nest;
    bool perfect = false;
    assert_true(wf_match_links(&graph, &with.budget, &with.arena, &nest, &perfect) && perfect);
    int32_t depth = 0;
    for (int32_t inner = STRIP - 1; inner != WF_NO_BLOSSOM; inner = nest.blossoms[inner].parent)
        depth++;
    assert_true(depth > TRIANGLES / 2);
    assert_true(wf_list_mates(&nest, mates, &with.arena));
    assert_int_equal(mates[0], COUNT - 1);
    for (int32_t node = 1; node < COUNT - 1; node++)
        assert_int_equal(mates[node], node % 2 ? node + 1 : node - 1);
    wf_arena_free(&with.arena);
}

/* The path's only perfect matching takes its outer links, whose duals would overflow. */
static void test_largest_costs(void **state) {
    (void)state;
    const wf_link links[] = {{0, 1, 1.7e308}, {1, 2, -1.7e308}, {2, 3, -1.6e308}};
    int32_t mates[4];
    double cost = 0;
    assert_int_equal(wf_graph_perfect_matching(links, 3, 4, mates, &cost, NULL), WF_OK);
    assert_true(mates[0] == 1 && mates[2] == 3 && cost == 1.7e308 - 1.6e308);
}

static void test_bad_links_are_named(void **state) {
    (void)state;
    const wf_link links[] = {{0, 1, 1}, {1, 2, NAN}};
    int32_t mates[4];
    wf_error error;
    assert_int_equal(wf_graph_perfect_matching(links, 2, 2, mates, NULL, &error), WF_ERR_INPUT);
    assert_non_null(strstr(error.message, "links[1] joins 1 to 2"));
    assert_int_equal(wf_graph_perfect_matching(links, 2, 4, mates, NULL, &error), WF_ERR_INPUT);
    assert_non_null(strstr(error.message, "links[1] costs"));
    assert_int_equal(wf_graph_perfect_matching(links, 1, 2, NULL, NULL, NULL), WF_ERR_INPUT);
    assert_int_equal(wf_graph_perfect_matching(NULL, 0, 0, mates, NULL, NULL), WF_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_small_graphs),           cmocka_unit_test(test_small_problems),
        cmocka_unit_test(test_pricing_misses_nothing), cmocka_unit_test(test_deep_nests),
        cmocka_unit_test(test_largest_costs),          cmocka_unit_test(test_bad_links_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
