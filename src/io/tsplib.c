#include "io/tsplib.h"

#include "base/grow.h"
#include "base/number.h"
#include "io/tsplib_reader.h"

#include <math.h>
#include <string.h>

typedef wf_tsplib_reader reader;

typedef struct wf_weight_type {
    const char *name;
    wf_metric metric;
    wf_rounding rounding;
    int32_t dimensions;
} weight_type;

static const weight_type WEIGHT_TYPES[] = {
    {"EUC_2D", WF_METRIC_EUCLIDEAN, WF_ROUND_NEAREST, 2},
    {"EUC_3D", WF_METRIC_EUCLIDEAN, WF_ROUND_NEAREST, 3},
    {"EXACT_2D", WF_METRIC_EUCLIDEAN, WF_ROUND_NONE, 2},
    {"CEIL_2D", WF_METRIC_EUCLIDEAN, WF_ROUND_UP, 2},
    {"MAN_2D", WF_METRIC_MANHATTAN, WF_ROUND_NEAREST, 2},
    {"MAN_3D", WF_METRIC_MANHATTAN, WF_ROUND_NEAREST, 3},
    {"MAX_2D", WF_METRIC_MAXIMUM, WF_ROUND_NEAREST, 2},
    {"MAX_3D", WF_METRIC_MAXIMUM, WF_ROUND_NEAREST, 3},
    {"ATT", WF_METRIC_ATT, WF_ROUND_UP, 2},
    {"GEO", WF_METRIC_GEO, WF_ROUND_UP, 2},
    {"EXPLICIT", WF_METRIC_MATRIX, WF_ROUND_NONE, 2},
};

/* Which parts of each row are given. A triangle by columns is its mirror image by rows. */
typedef struct wf_weight_format {
    const char *name;
    bool lower, diagonal, upper;
} weight_format;

static const weight_format WEIGHT_FORMATS[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false}, {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},     {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
};

static wf_status read_dimension(reader *in) {
    int64_t count = 0;
    wf_error cause;
    if (in->problem->count)
        return wf_refuse(in->text, in->at, "DIMENSION is given twice");
    WF_TRY(wf_take_whole_number(in, &count));
    if (wf_check_size(count, false, &cause) != WF_OK)
        return wf_refuse(in->text, in->at, "DIMENSION: %s", cause.message);
    in->problem->count = (int32_t)count;
    return wf_pass_line(in);
}

static wf_status read_weight_type(reader *in) {
    if (in->type)
        return wf_refuse(in->text, in->at, "EDGE_WEIGHT_TYPE is given twice");
    for (size_t i = 0; i < WF_COUNT(WEIGHT_TYPES); i++)
        if (wf_skip_words(in->at, WEIGHT_TYPES[i].name)) {
            in->type = &WEIGHT_TYPES[i];
            return wf_pass_line(in);
        }
    return wf_refuse(in->text, in->at,
                     "EDGE_WEIGHT_TYPE %s is not supported; give the costs as EXPLICIT, or use "
                     "EUC_2D, CEIL_2D, MAN_2D, MAX_2D, EUC_3D, MAN_3D, MAX_3D, ATT or GEO",
                     wf_word_at(in->at).text);
}

static wf_status read_weight_format(reader *in) {
    for (size_t i = 0; i < WF_COUNT(WEIGHT_FORMATS); i++)
        if (wf_skip_words(in->at, WEIGHT_FORMATS[i].name))
            in->format = &WEIGHT_FORMATS[i];
    if (!in->format && !wf_skip_words(in->at, "FUNCTION"))
        return wf_refuse(in->text, in->at,
                         "EDGE_WEIGHT_FORMAT %s is not known; use FULL_MATRIX or a triangle such "
                         "as UPPER_ROW",
                         wf_word_at(in->at).text);
    return wf_pass_line(in);
}

static wf_status read_coordinate_type(reader *in) {
    in->three_coordinates = wf_skip_words(in->at, "THREED_COORDS") != NULL;
    return wf_pass_line(in);
}

static wf_status require_header(const reader *in) {
    if (in->problem->count && in->type)
        return WF_OK;
    return wf_refuse(in->text, in->at, "%s must come before %s",
                     in->type ? "DIMENSION" : "EDGE_WEIGHT_TYPE, such as EUC_2D,", in->keyword);
}

/* Node numbers are stored only once they stray from 1, 2, 3. */
static wf_status note_number(reader *in, int32_t stop, int64_t number) {
    wf_labels *ids = &in->problem->ids;
    if (number == stop + 1 && ids->count == 0)
        return WF_OK;
    while (ids->count <= stop) {
        wf_digits id = wf_format_integer(ids->count < stop ? ids->count + 1 : number);
        if (!wf_labels_add(ids, id.text, (size_t)id.length))
            return wf_out_of_memory(in->text->error);
    }
    return WF_OK;
}

static wf_status read_node(reader *in, int32_t stop) {
    int64_t number = 0;
    int32_t dimensions = in->problem->dimensions;
    int32_t given = 0;
    WF_TRY(wf_take_whole_number(in, &number));
    for (; given < dimensions && !wf_ends_word(*(in->at = wf_skip_blanks(in->at))); given++)
        WF_TRY(wf_take_number(in, wf_position(in->problem, stop) + given));
    if (given < dimensions || !wf_ends_word(*wf_skip_blanks(in->at)))
        return wf_refuse(in->text, in->at, "expected a node number and %d coordinates on this line",
                         dimensions);
    return note_number(in, stop, number);
}

static int64_t node_number(const wf_problem *problem, int32_t stop) {
    return strtoll(wf_label(&problem->ids, stop), NULL, 10);
}

/* Numbers that are 1 to DIMENSION in another order give the stops their order. Others stay ids. */
static wf_status sort_nodes(reader *in) {
    wf_problem *problem = in->problem;
    int32_t pair[2];
    WF_TRY(wf_find_repeated_id(problem, pair, in->text->error));
    if (pair[0] != WF_NO_STOP)
        return wf_fail(in->text->error, WF_ERR_INPUT, "node %s appears twice in %s",
                       wf_label(&problem->ids, pair[0]), in->keyword);
    for (int32_t stop = 0; stop < problem->count; stop++)
        if (node_number(problem, stop) < 1 || node_number(problem, stop) > problem->count)
            return WF_OK;
    size_t bytes = (size_t)problem->dimensions * sizeof(double);
    char *sorted = calloc((size_t)problem->count, bytes);
    if (!sorted)
        return wf_out_of_memory(in->text->error);
    for (int32_t stop = 0; stop < problem->count; stop++)
        memcpy(sorted + (size_t)(node_number(problem, stop) - 1) * bytes,
               wf_position(problem, stop), bytes);
    free(problem->coordinates);
    problem->coordinates = (double *)sorted;
    wf_labels_free(&problem->ids);
    return WF_OK;
}

static wf_status read_nodes(reader *in, int32_t dimensions) {
    wf_problem *problem = in->problem;
    size_t room = 0;
    problem->dimensions = dimensions;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        if (!wf_starts_number(*(in->at = wf_skip_space(in->at))))
            return wf_refuse(in->text, in->at,
                             "%s ends after %d of the %d nodes that DIMENSION promises",
                             in->keyword, stop, problem->count);
        if (!WF_RESERVE(problem->coordinates, room, (stop + 1) * dimensions))
            return wf_out_of_memory(in->text->error);
        WF_TRY(read_node(in, stop));
    }
    const char *closed = wf_skip_words(wf_skip_space(in->at), "-1"); /* as other sections end */
    in->at = closed ? closed : in->at;
    if (wf_starts_number(*(in->at = wf_skip_space(in->at))))
        return wf_refuse(in->text, in->at, "%s has more than the %d nodes that DIMENSION promises",
                         in->keyword, problem->count);
    return problem->ids.count ? sort_nodes(in) : WF_OK;
}

static wf_status read_coordinates(reader *in) {
    WF_TRY(require_header(in));
    bool drawn_only = in->type->metric == WF_METRIC_MATRIX;
    if (in->problem->coordinates)
        return drawn_only ? wf_pass_numbers(in)
                          : wf_refuse(in->text, in->at, "NODE_COORD_SECTION is given twice");
    return read_nodes(in, drawn_only && in->three_coordinates ? 3 : in->type->dimensions);
}

static wf_status read_display(reader *in) {
    WF_TRY(require_header(in));
    bool wanted = in->type->metric == WF_METRIC_MATRIX && !in->problem->coordinates;
    return wanted ? read_nodes(in, 2) : wf_pass_numbers(in);
}

static wf_status refuse_weights(const reader *in, const char *relation, size_t expected) {
    return wf_refuse(in->text, in->at,
                     "EDGE_WEIGHT_SECTION has %s than the %zu weights of a %s with DIMENSION %d",
                     relation, expected, in->format->name, in->problem->count);
}

static wf_status read_weight(reader *in, size_t expected, double *weight) {
    if (wf_starts_number(*(in->at = wf_skip_space(in->at))))
        return wf_take_number(in, weight);
    const char *end = wf_skip_words(in->at, "INF");
    if (!end)
        return wf_skip_words(in->at, "NAN") ? wf_take_number(in, weight)
                                            : refuse_weights(in, "fewer", expected);
    *weight = INFINITY;
    in->at = end;
    return WF_OK;
}

static wf_status read_matrix(reader *in, double *matrix, size_t expected) {
    size_t count = (size_t)in->problem->count;
    weight_format format = *in->format;
    for (size_t row = 0; row < count; row++) {
        size_t first = format.lower ? 0 : row + !format.diagonal;
        size_t end = format.upper ? count : row + format.diagonal;
        for (size_t column = first; column < end; column++) {
            WF_TRY(read_weight(in, expected, &matrix[row * count + column]));
            if (format.lower != format.upper)
                matrix[column * count + row] = matrix[row * count + column];
        }
    }
    if (wf_starts_number(*(in->at = wf_skip_space(in->at))))
        return refuse_weights(in, "more", expected);
    wf_problem_adopt_matrix(in->problem, matrix);
    return WF_OK;
}

static wf_status read_weights(reader *in) {
    WF_TRY(require_header(in));
    if (in->type->metric != WF_METRIC_MATRIX || !in->format || in->problem->matrix)
        return wf_refuse(in->text, in->at,
                         "EDGE_WEIGHT_SECTION must come once, after EDGE_WEIGHT_TYPE: EXPLICIT and "
                         "an EDGE_WEIGHT_FORMAT such as FULL_MATRIX");
    WF_TRY(wf_check_size(in->problem->count, true, in->text->error));
    size_t count = (size_t)in->problem->count;
    size_t expected = (size_t)(in->format->lower + in->format->upper) * (count * (count - 1) / 2) +
                      in->format->diagonal * count;
    if (expected > (size_t)(in->text->end - in->at))
        return refuse_weights(in, "fewer", expected);
    in->problem->matrix = calloc(count * count, sizeof(double));
    if (!in->problem->matrix)
        return wf_out_of_memory(in->text->error);
    return read_matrix(in, in->problem->matrix, expected);
}

static wf_status read_fixed_edges(reader *in) {
    int32_t ends[2];
    int32_t held = 0;
    wf_error cause;
    while (wf_has_entry(in)) {
        WF_TRY(wf_take_node(in, &ends[held]));
        held = !held;
        wf_status status = held ? WF_OK : wf_problem_fix_leg(in->problem, ends[0], ends[1], &cause);
        if (status != WF_OK) {
            wf_describe_at(in->text, in->at, "%s", cause.message);
            return status;
        }
    }
    return held ? wf_refuse(in->text, in->at, "the last fixed edge has only one node") : WF_OK;
}

static const struct {
    const char *name;
    wf_status (*read)(reader *in);
} KEYWORDS[] = {
    {"NAME", wf_pass_line},
    {"COMMENT", wf_pass_line},
    {"TYPE", wf_read_problem_type},
    {"DIMENSION", read_dimension},
    {"EDGE_WEIGHT_TYPE", read_weight_type},
    {"EDGE_WEIGHT_FORMAT", read_weight_format},
    {"NODE_COORD_TYPE", read_coordinate_type},
    {"DISPLAY_DATA_TYPE", wf_pass_line},
    {"NODE_COORD_SECTION", read_coordinates},
    {"DISPLAY_DATA_SECTION", read_display},
    {"EDGE_WEIGHT_SECTION", read_weights},
};

static wf_status read_keyword(reader *in) {
    if (*in->at == '#')
        return wf_pass_line(in);
    for (size_t i = 0; i < WF_COUNT(KEYWORDS); i++)
        if (wf_take_keyword(in, KEYWORDS[i].name))
            return KEYWORDS[i].read(in);
    if (wf_take_keyword(in, "FIXED_EDGES_SECTION") || wf_take_keyword(in, "FIXED_EDGES"))
        return wf_put_off(in, WF_PART_FIXED_EDGES);
    bool known = false;
    WF_TRY(wf_note_fleet_keyword(in, &known));
    if (known)
        return WF_OK;
    return wf_refuse(in->text, in->at,
                     "'%s' is not a TSPLIB keyword that Wayfare supports; if it does not change "
                     "the problem, make it a COMMENT",
                     wf_word_at(in->at).text);
}

wf_status wf_read_tsplib(const wf_text *text, wf_problem *problem) {
    reader in = {.text = text, .problem = problem, .at = text->begin};
    problem->numbered = true;
    while (*(in.at = wf_skip_space(in.at)) && !wf_skip_words(in.at, "EOF"))
        WF_TRY(read_keyword(&in));
    in.keyword = "the end of the file";
    WF_TRY(require_header(&in));
    bool matrix = in.type->metric == WF_METRIC_MATRIX;
    if (matrix ? !problem->matrix : !problem->coordinates)
        return wf_refuse(text, in.at, "the file ends without its %s",
                         matrix ? "EDGE_WEIGHT_SECTION" : "NODE_COORD_SECTION");
    problem->metric = in.type->metric;
    problem->rounding = in.type->rounding;
    wf_status status = wf_resume(&in, WF_PART_FIXED_EDGES) ? read_fixed_edges(&in) : WF_OK;
    if (status == WF_OK)
        status = wf_read_fleet(&in);
    wf_index_free(&in.nodes);
    return status;
}

/* NAME, TYPE and COMMENT prove nothing: a sheet's title or heading may begin with them. */
bool wf_is_tsplib(const wf_text *text) {
    const char *at = text->begin;
    for (int32_t line = 0; line < 200 && *(at = wf_skip_space(at)); line++, at = wf_line_end(at)) {
        const char *dimension = wf_skip_words(at, "DIMENSION");
        if ((dimension && wf_is_digit(dimension[strspn(dimension, " \t:")])) ||
            wf_skip_words(at, "EDGE_WEIGHT_TYPE") || wf_skip_words(at, "NODE_COORD_SECTION") ||
            wf_skip_words(at, "TOUR_SECTION"))
            return true;
        if (wf_is_digit(*at))
            break;
    }
    return false;
}
