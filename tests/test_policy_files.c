/* Weights as safetensors: they come back as they went, and a damaged file never gives others. */
#include "policies.h"
#include "policy/model_file.h"

typedef struct {
    wf_model *model;
    wf_output file;
    size_t data; /* where the header ends */
} stored;

static int store(void **state) {
    stored *self = *state = calloc(1, sizeof *self);
    self->model = random_model(tiny_shape(true, false), WF_COMPASS_NONE, 1);
    self->model->settings.temperatures[WF_SEARCH_EAS][0] = 0.7;
    self->model->settings.temperatures[WF_SEARCH_EAS][1] = 0.1;
    assert_int_equal(wf_model_write(self->model, &self->file, NULL), WF_OK);
    uint64_t length = 0;
    memcpy(&length, self->file.text, sizeof length);
    self->data = sizeof length + length;
    return 0;
}

static int discard(void **state) {
    stored *self = *state;
    wf_model_free(self->model);
    free(self->file.text);
    free(self);
    return 0;
}

/* Reads from a block of just this length. A file that is not refused must give the same model. */
static bool is_refused(const stored *self, const char *bytes, size_t length, wf_error *error) {
    char *copy = memcpy(malloc(length + !length), bytes, length);
    wf_model *model = NULL;
    wf_status status = wf_model_read(&(wf_input){.data = copy, .length = length}, &model, error);
    free(copy);
    if (status != WF_OK) {
        assert_int_equal(status, WF_ERR_INPUT);
        assert_null(model);
        return true;
    }
    assert_int_equal(model->layout.size, self->model->layout.size);
    assert_memory_equal(model->weights, self->model->weights, model->layout.size * sizeof(wf_real));
    assert_memory_equal(model->settings.temperatures, self->model->settings.temperatures,
                        sizeof model->settings.temperatures);
    wf_model_free(model);
    return false;
}

static void a_whole_file_is_read(void **state) {
    const stored *self = *state;
    assert_false(is_refused(self, self->file.text, self->file.length, NULL));
}

/* Within the data, where all are alike, only some lengths and places are tried. */
static size_t next_place(const stored *self, size_t place) {
    return place + (place < self->data + 16 || place + 128 > self->file.length ? 1 : 101);
}

static void every_truncation_is_refused(void **state) {
    const stored *self = *state;
    for (size_t length = 0; length < self->file.length; length = next_place(self, length))
        assert_true(is_refused(self, self->file.text, length, NULL));
}

static void a_flipped_bit_is_refused_or_harmless(void **state) {
    stored *self = *state;
    for (size_t place = 0; place < self->file.length; place = next_place(self, place)) {
        char *byte = &self->file.text[place], kept = *byte;
        *byte = (char)(kept ^ 1 << wf_hash(place) % (place < self->data ? 4 : 8));
        bool refused = is_refused(self, self->file.text, self->file.length, NULL);
        *byte = kept;
        assert_true(refused || place < self->data);
    }
}

/* Replaces a member of one of the header's entries. */
static void assert_edit_refused(const stored *self, const char *entry, const char *member,
                                const char *value, const char *words) {
    json_t *header = json_loadb(self->file.text + 8, self->data - 8, 0, NULL);
    assert_int_equal(json_object_set_new(json_object_get(header, entry), member,
                                         json_loads(value, JSON_DECODE_ANY, NULL)),
                     0);
    char *bytes = malloc(2 * self->file.length);
    uint64_t length = json_dumpb(header, bytes + 8, self->file.length, JSON_COMPACT);
    memcpy(bytes, &length, sizeof length);
    memcpy(bytes + 8 + length, self->file.text + self->data, self->file.length - self->data);
    wf_error error;
    assert_true(is_refused(self, bytes, 8 + length + self->file.length - self->data, &error));
    assert_says(&error, words);
    free(bytes);
    json_decref(header);
}

static void false_claims_are_refused(void **state) {
    static const char *const EDITS[][4] = {
        {"decoder.keys.weight", "shape", "[4611686018427387904, 4]", "decoder.keys.weight is"},
        {"decoder.keys.weight", "shape", "[-16, -16]", "decoder.keys.weight is"},
        {"decoder.keys.weight", "shape", "[256]", "decoder.keys.weight"},
        {"decoder.keys.weight", "dtype", "\"F16\"", "F16"},
        {"decoder.keys.weight", "data_offsets", "[-1024, 0]", "damaged"},
        {"decoder.keys.weight", "data_offsets", "[0, 9223372036854775807]", "damaged"},
        {"decoder.keys.weight", "data_offsets", "[1000000, 1001024]", "damaged"},

        {"__metadata__", "version", "\"2\"", "upgrade"},
        {"__metadata__", "wayfare", "1", "not Wayfare's"},
        {"__metadata__", "wayfare", "\"checkpoint\"", "model.safetensors"}};
    for (int32_t i = 0; i < COUNT(EDITS); i++)
        assert_edit_refused(*state, EDITS[i][0], EDITS[i][1], EDITS[i][2], EDITS[i][3]);
}

static void assert_written_model_refused(const stored *self, const wf_model *model,
                                         const char *words) {
    char *bytes = NULL;
    size_t length = 0;
    wf_error error;
    assert_int_equal(wf_model_encode(model, &bytes, &length, NULL), WF_OK);
    assert_true(is_refused(self, bytes, length, &error));
    assert_says(&error, words);
    free(bytes);
}

/* These have a right checksum. */
static void weights_that_do_not_fit_their_settings_are_refused(void **state) {
    const stored *self = *state;
    wf_model other = *self->model;
    other.settings.shape = (wf_shape){true, false, .width = 1024, 2, 32, 4096, 0};
    assert_written_model_refused(self, &other, "more weights than it holds");
    other.settings = self->model->settings;
    other.settings.shape.layers = 2;
    assert_written_model_refused(self, &other, "encoder.1.project.weight is missing");
    other.settings = self->model->settings;
    other.settings.memento = false;
    assert_written_model_refused(self, &other, "tensors, where its settings call for");
    wf_model *spoiled = random_model(tiny_shape(true, false), WF_COMPASS_NONE, 1);
    spoiled->weights[spoiled->memory.offset] = NAN;
    assert_written_model_refused(self, spoiled, "memento holds numbers that are not finite");
    wf_model_free(spoiled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_file_is_read),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_flipped_bit_is_refused_or_harmless),
        cmocka_unit_test(false_claims_are_refused),
        cmocka_unit_test(weights_that_do_not_fit_their_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, store, discard);
}
