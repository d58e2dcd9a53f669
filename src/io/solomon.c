#include "io/solomon.h"

#include "io/tsplib_reader.h"

#include <string.h>

typedef wf_tsplib_reader reader;

/* The line that heads the customers, or NULL. A sheet with these headings has separators, and no
 * vehicles above them. */
static const char *find_headings(const wf_text *text) {
    const char *separators = ",;|\t\r\n";
    const char *at = wf_skip_space(text->begin);
    for (int32_t line = 0; line < 20 && *at; line++, at = wf_skip_space(wf_line_end(at))) {
        if (wf_skip_words(at, "VEHICLE"))
            separators = ",;|\r\n";
        if (!wf_skip_words(at, "CUST"))
            continue;
        size_t length = strcspn(at, separators);
        if (wf_ends_line(at[length]) && memmem(at, length, "XCOORD", 6) &&
            memmem(at, length, "DEMAND", 6))
            return at;
    }
    return NULL;
}

bool wf_is_solomon(const wf_text *text) {
    return find_headings(text) != NULL;
}

/* The two numbers follow the word VEHICLE, under their names or beside them. */
static wf_status read_vehicles(reader *in, const char *headings) {
    while (in->at < headings && !wf_skip_words(in->at, "VEHICLE") &&
           !wf_skip_words(in->at, "NUMBER"))
        in->at = wf_skip_space(wf_line_end(in->at));
    if (in->at >= headings)
        return WF_OK;
    const char *block = in->at;
    double numbers[2] = {0, 0};
    in->keyword = "VEHICLE";
    for (int32_t i = 0; i < 2; i++) {
        while (in->at < headings && !wf_starts_number(*in->at))
            in->at++;
        if (in->at < headings)
            WF_TRY(wf_take_number(in, &numbers[i]));
    }
    if (numbers[0] < 1 || numbers[0] != floor(numbers[0]) || numbers[1] <= 0)
        return wf_refuse(in->text, block,
                         "VEHICLE needs a whole NUMBER from 1 and a CAPACITY above 0");
    in->problem->fleet.vehicles = (int32_t)fmin(numbers[0], INT32_MAX);
    in->problem->fleet.capacity = numbers[1];
    return WF_OK;
}

static wf_status read_customer(reader *in, int32_t stop) {
    wf_problem *problem = in->problem;
    int64_t number = 0;
    WF_TRY(wf_take_whole_number(in, &number));
    wf_digits id = wf_format_integer(number);
    if (!wf_labels_add(&problem->ids, id.text, (size_t)id.length))
        return wf_out_of_memory(in->text->error);
    for (int32_t axis = 0; axis < 2; axis++) {
        if (wf_ends_word(*(in->at = wf_skip_blanks(in->at))))
            return wf_refuse(in->text, in->at, "this line of CUSTOMER ends before its coordinates");
        WF_TRY(wf_take_number(in, wf_position(problem, stop) + axis));
    }
    WF_TRY(wf_take_amount(in, "demand", &problem->fleet.demands[stop]));
    WF_TRY(wf_take_window(in, stop));
    WF_TRY(wf_take_amount(in, "service time", &problem->fleet.service[stop]));
    if (!wf_ends_word(*wf_skip_blanks(in->at)))
        return wf_refuse(in->text, in->at,
                         "a customer has seven numbers, and this line has more; Wayfare does not "
                         "model pickups");
    return WF_OK;
}

static wf_status make_room(reader *in) {
    wf_problem *problem = in->problem;
    wf_fleet *fleet = &problem->fleet;
    size_t count = 0;
    for (const char *at = in->at; *(at = wf_skip_space(at)) && !wf_skip_words(at, "EOF"); count++)
        at = wf_line_end(at);
    WF_TRY(wf_check_size((int64_t)count, false, in->text->error));
    problem->count = (int32_t)count;
    problem->coordinates = wf_filled(2 * count, 0);
    double **columns[] = {&fleet->demands, &fleet->earliest, &fleet->latest, &fleet->service};
    for (size_t i = 0; i < WF_COUNT(columns); i++)
        if (!problem->coordinates || !(*columns[i] = wf_filled(count, 0)))
            return wf_out_of_memory(in->text->error);
    return WF_OK;
}

/* These files are often copied from a web page. */
static void soften_spaces(wf_text *text) {
    for (char *at = text->bytes; (at = strstr(at, "\u00a0"));)
        at[0] = at[1] = ' ';
}

wf_status wf_read_solomon(wf_text *text, wf_problem *problem) {
    soften_spaces(text);
    reader in = {.text = text, .problem = problem, .at = wf_skip_space(text->begin)};
    const char *headings = find_headings(text);
    problem->numbered = true;
    problem->rounding = WF_ROUND_TRUNCATE1;
    WF_TRY(read_vehicles(&in, headings));
    in.keyword = "CUSTOMER";
    in.at = wf_line_end(headings);
    WF_TRY(make_room(&in));
    for (int32_t stop = 0; stop < problem->count; stop++) {
        in.at = wf_skip_space(in.at);
        WF_TRY(read_customer(&in, stop));
    }
    int32_t pair[2];
    WF_TRY(wf_find_repeated_id(problem, pair, text->error));
    if (pair[0] != WF_NO_STOP)
        return wf_fail(text->error, WF_ERR_INPUT,
                       "customer %s appears twice; give each a number of its own",
                       wf_label(&problem->ids, pair[0]));
    return WF_OK;
}
