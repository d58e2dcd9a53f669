/* What wf_model_from_pomo takes and refuses. test_policy_reference.c checks where the numbers go.
 */
#include "reading.h"

enum { MOST_TENSORS = 100, WIDTH = 128, HIDDEN = 512, LAYERS = 6 };

typedef struct {
    wf_tensor tensors[MOST_TENSORS];
    char names[MOST_TENSORS][80];
    int32_t count;
} checkpoint;

static const float ZEROS[WIDTH * HIDDEN];

static void add(checkpoint *self, const char *place, const char *name, int32_t rows,
                int32_t columns, bool biased) {
    for (int32_t bias = 0; bias <= biased; bias++) {
        char *whole = self->names[self->count];
        snprintf(whole, sizeof *self->names, "%s%s.%s", place, name, bias ? "bias" : "weight");
        self->tensors[self->count++] =
            (wf_tensor){whole, bias ? 1 : rows, bias && rows > 1 ? rows : columns, ZEROS};
    }
}

static void list_tensors(checkpoint *self, bool vehicles, int32_t width, int32_t hidden,
                         int32_t layers) {
    self->count = 0;
    add(self, "encoder.", vehicles ? "embedding_depot" : "embedding", width, 2, true);
    if (vehicles)
        add(self, "encoder.", "embedding_node", width, 3, true);
    for (int32_t layer = 0; layer <= layers; layer++) {
        char place[32] = "decoder.";
        if (layer < layers) {
            snprintf(place, sizeof place, "encoder.layers.%d.", layer);
            add(self, place, "Wq", width, width, false);
            add(self, place, vehicles ? "add_n_normalization_1.norm" : "addAndNormalization1.norm",
                1, width, true);
            add(self, place, vehicles ? "add_n_normalization_2.norm" : "addAndNormalization2.norm",
                1, width, true);
            add(self, place, vehicles ? "feed_forward.W1" : "feedForward.W1", hidden, width, true);
            add(self, place, vehicles ? "feed_forward.W2" : "feedForward.W2", width, hidden, true);
        }
        add(self, place, "Wk", width, width, false);
        add(self, place, "Wv", width, width, false);
        add(self, place, "multi_head_combine", width, width, true);
    }
    add(self, "decoder.", "Wq_last", width, width + vehicles, false);
    if (!vehicles)
        add(self, "decoder.", "Wq_first", width, width, false);
}

static void assert_refused(const checkpoint *self, int32_t heads, const char *name,
                           const char *words) {
    wf_model *model = NULL;
    wf_error error;
    assert_int_equal(wf_model_from_pomo(self->tensors, self->count, heads, &model, &error),
                     WF_ERR_INPUT);
    assert_null(model);
    assert_says(&error, name);
    assert_says(&error, words);
}

/* The counts are those of the published models. */
static void the_published_sizes_are_read_from_the_shapes(void **state) {
    (void)state;
    for (int vehicles = 0; vehicles < 2; vehicles++) {
        checkpoint file;
        list_tensors(&file, vehicles, WIDTH, HIDDEN, LAYERS);
        assert_int_equal(file.count, 86 + vehicles);
        wf_model *model = NULL;
        assert_int_equal(wf_model_from_pomo(file.tensors, file.count, 8, &model, NULL), WF_OK);
        wf_model_facts facts = wf_model_describe(model);
        assert_string_equal(facts.problem, vehicles ? "cvrp" : "tsp");
        assert_string_equal(facts.variant, "published");
        assert_false(facts.memento);
        assert_true(facts.width == WIDTH && facts.hidden == HIDDEN && facts.layers == LAYERS);
        assert_int_equal(facts.heads, 8);
        assert_int_equal(facts.parameters, vehicles ? 1254016 : 1269760);
        wf_model_free(model);
    }
}

static void each_faulty_tensor_is_named(void **state) {
    (void)state;
    float stray[16 * 32] = {0};
    for (int vehicles = 0; vehicles < 2; vehicles++) {
        checkpoint good, bad;
        list_tensors(&good, vehicles, 16, 32, 2);
        for (int32_t i = 0; i < good.count; i++) {
            const wf_tensor *tensor = &good.tensors[i];
            bad = good;
            bad.tensors[i] = bad.tensors[--bad.count];
            assert_refused(&bad, 2, tensor->name, "is missing");
            bad = good;
            bad.tensors[bad.count++] = *tensor;
            assert_refused(&bad, 2, tensor->name, "twice");
            bad = good;
            bad.tensors[i].columns--;
            assert_refused(&bad, 2, tensor->name, tensor->columns == 16 ? "15" : " x ");
            bad.tensors[i] = (wf_tensor){tensor->name, tensor->rows, tensor->columns, stray};
            stray[tensor->rows * tensor->columns - 1] = i % 2 ? NAN : INFINITY;
            assert_refused(&bad, 2, tensor->name, "not finite");
            stray[tensor->rows * tensor->columns - 1] = 0;
        }
    }
}

static void other_networks_are_refused(void **state) {
    (void)state;
    checkpoint file;
    list_tensors(&file, false, 16, 32, 2);
    assert_refused(&file, 3, "3 heads", "heads must divide");
    assert_refused(&file, 0, "0 heads", "heads must divide");
    add(&file, "decoder.", "Wq_graph", 16, 16, false);
    assert_refused(&file, 2, "decoder.Wq_graph.weight", "not part of");
    file.tensors[0].name = NULL;
    assert_refused(&file, 2, "tensors[0]", "no name");
    file.count = 0;
    assert_refused(&file, 2, "checkpoint", "no tensors");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_sizes_are_read_from_the_shapes),
        cmocka_unit_test(each_faulty_tensor_is_named),
        cmocka_unit_test(other_networks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
