/* Whether the first row and column of a matrix hold labels or costs. Text settles it. Numbers are
 * compared with the costs inside, and where they would do for both, the user is asked. */
#include "base/number.h"
#include "base/sort.h"
#include "io/cost_files.h"
#include "io/csv_table.h"

#include <math.h>

enum { SAMPLE = 24 };

typedef enum { COSTS, LABELS, UNCLEAR } reading;

/* What some cells hold. */
typedef struct {
    int32_t count;
    int32_t texts, clocks, wholes, fractions, gaps;
    double least, most; /* of the numbers */
} census;

/* The labels that a side would have: the first row or column, without the corner. */
typedef struct {
    census kinds;
    wf_cell first;
    double values[SAMPLE]; /* NAN where there is no whole number */
} border;

typedef struct {
    const wf_text *text;
    wf_csv *csv;
    wf_table_corner corner;
    wf_cell cell; /* the corner's */
    int32_t width;
    border sides[2]; /* of each wf_side */
    census inside;
} sample;

/* Returns the cell's value where it is written as an id would be, else NAN. */
static double tally(census *kinds, wf_cell cell) {
    double value = NAN;
    bool plain = wf_parse_number(cell.text, '.', &value) == cell.text + cell.length;
    bool whole = plain && !wf_cell_has_decimals(cell);
    kinds->count++;
    if (wf_is_text(cell) || (whole && *cell.text == '0' && cell.length > 1)) {
        kinds->texts++;
        return NAN;
    }
    if (!wf_cell_is_number(cell)) {
        ++*(wf_cell_is_clock(cell, &value) ? &kinds->clocks : &kinds->gaps);
        return NAN;
    }
    ++*(whole ? &kinds->wholes : &kinds->fractions);
    kinds->least = fmin(kinds->least, value);
    kinds->most = fmax(kinds->most, value);
    return whole && value >= 0 ? value : NAN;
}

static void extend(border *side, wf_cell cell) {
    int32_t place = side->kinds.count;
    side->first = place ? side->first : cell;
    side->values[place] = tally(&side->kinds, cell);
}

static void take_sample(sample *found) {
    wf_csv *csv = found->csv;
    int32_t margin = found->corner.margin;
    found->inside = (census){.least = INFINITY, .most = -INFINITY};
    found->sides[WF_ROWS].kinds = found->sides[WF_COLUMNS].kinds = found->inside;
    wf_csv_seek(csv, found->corner.row);
    found->cell = wf_csv_cell(csv, margin);
    found->width = csv->used - margin;
    int32_t columns = WF_MIN(found->width - 1, SAMPLE);
    for (int32_t i = 1; i <= columns; i++)
        extend(&found->sides[WF_COLUMNS], wf_csv_cell(csv, margin + i));
    for (int32_t row = 0; row < SAMPLE && wf_csv_next(csv); row++) {
        extend(&found->sides[WF_ROWS], wf_csv_cell(csv, margin));
        for (int32_t i = 1; i <= columns; i++)
            tally(&found->inside, wf_csv_cell(csv, margin + i));
    }
}

/* Rows less columns, the corner's included; anything from 2 on is 2. */
static int32_t excess_rows(const sample *found) {
    int32_t rows = 0;
    found->csv->at = found->corner.row;
    while (rows < found->width + 2 && wf_csv_next(found->csv))
        rows++;
    return rows - found->width;
}

/* Times of day are labels unless the costs are times too. */
static bool is_mostly_text(const sample *found, wf_side side) {
    const census *kinds = &found->sides[side].kinds;
    int32_t clocks = found->inside.clocks || !found->inside.count ? 0 : kinds->clocks;
    return kinds->texts + clocks > kinds->wholes + kinds->fractions + kinds->clocks - clocks;
}

static bool could_be_ids(const border *side) {
    if (side->kinds.least < 0)
        return false;
    for (int32_t i = 0; i < side->kinds.count; i++)
        for (int32_t other = 0; other < i; other++)
            if (side->values[i] == side->values[other])
                return false;
    return side->kinds.wholes + side->kinds.texts == side->kinds.count;
}

static bool rises(const border *side) {
    for (int32_t i = 1; i < side->kinds.count; i++)
        if (!(side->values[i] > side->values[i - 1]))
            return false;
    return true;
}

/* Whether the side goes on from `start` in steps of `step`. */
static bool steps_from(const border *side, double start, double step) {
    for (int32_t i = 0; i < side->kinds.count; i++)
        if (side->values[i] != start + (i + 1) * step)
            return false;
    return true;
}

static bool costs_have_decimals(const sample *found) {
    return found->inside.wholes == 0 && found->inside.fractions >= 2;
}

static bool names_labels(wf_cell corner) {
    static const char WORDS[] = "ID|NAME|LABEL|INDEX|KEY|ROW|NO|NO.|NR|#|UNNAMED: 0|COST|COSTS|"
                                "FROM|WORKER|DRIVER|PERSON|EMPLOYEE|AGENT|JOB|TASK|TRACK|";
    return wf_cell_is(corner, WORDS) || memchr(corner.text, '\\', corner.length) ||
           (corner.length > 3 && wf_is_one_of(corner.text + corner.length - 3, 3, "_ID| ID|"));
}

static wf_cell stem_of(wf_cell cell) {
    uint32_t length = cell.length;
    while (cell.length > 0 && wf_is_digit(cell.text[cell.length - 1]))
        cell.length--;
    cell.length -= cell.length == length && length > 0; /* a last letter counts as a number does */
    return cell;
}

/* As "Job 1" and "Job 2" are, or "A" and "B". */
static bool are_siblings(wf_cell a, wf_cell b) {
    return wf_cells_match(stem_of(a), stem_of(b));
}

/* For the numbers of one side, where the other has labels and the corner is text: either the name
 * of this side, or the first label of that one. */
static reading judge_numbers(const sample *found, wf_side side) {
    const border *own = &found->sides[side];
    const census *kinds = &own->kinds;
    const border *other = &found->sides[side == WF_ROWS ? WF_COLUMNS : WF_ROWS];
    if (!kinds->count || !other->kinds.count)
        return COSTS;
    if (names_labels(found->cell))
        return LABELS;
    if (kinds->texts)
        return UNCLEAR;
    if (!could_be_ids(own) || are_siblings(found->cell, other->first))
        return COSTS;
    int32_t count = kinds->count;
    int32_t excess = excess_rows(found);
    bool counts = own->values[0] <= 1 && steps_from(own, own->values[0] - 1, 1);
    bool far = kinds->least > 5 * found->inside.most && found->inside.most > 0;
    bool square_as_costs = excess == (side == WF_ROWS ? 1 : -1);
    if ((count > 1 && far) || (count > 2 && (counts || costs_have_decimals(found))) ||
        (count > 6 && rises(own)))
        return square_as_costs ? UNCLEAR : LABELS;
    /* These hints are too weak to go by, and too strong to pass over. */
    bool hinted = (count > 3 && rises(own)) || (count > 2 && kinds->least > found->inside.most) ||
                  (counts && own->values[0] == 0) || costs_have_decimals(found) || excess == 0;
    return hinted && count > 1 ? UNCLEAR : COSTS;
}

/* A data frame numbers its rows and columns from 0, and a matrix such as i + j begins alike. */
static reading judge_count(const sample *found, wf_side side) {
    const border *own = &found->sides[side];
    const border *other = &found->sides[side == WF_ROWS ? WF_COLUMNS : WF_ROWS];
    int32_t length = own->kinds.count + 1;
    bool from_zero = wf_cell_is(found->cell, "0|");
    double start = from_zero ? 0 : 1;
    if (!wf_cell_is(found->cell, "0|1|") || length < (from_zero ? 2 : 4) || !other->kinds.count ||
        !steps_from(own, start, 1))
        return COSTS;
    if (costs_have_decimals(found))
        return length > 2 ? LABELS : UNCLEAR;
    if (length == 2 || steps_from(other, start, other->values[0] - start))
        return COSTS;
    return length > 3 || excess_rows(found) != 0 ? UNCLEAR : COSTS;
}

/* An empty corner means labels, but it is also how a forbidden first pair is written. */
static wf_status judge_empty_corner(const sample *found, reading *both) {
    const border *rows = &found->sides[WF_ROWS];
    const border *columns = &found->sides[WF_COLUMNS];
    int32_t signs = (rows->kinds.gaps > 0) + (columns->kinds.gaps > 0) +
                    (rows->kinds.fractions > 0 && columns->kinds.fractions > 0);
    *both = could_be_ids(rows) && could_be_ids(columns) ? LABELS : UNCLEAR;
    if (signs >= 2 || !rows->kinds.count || !columns->kinds.count) {
        *both = COSTS;
        return WF_OK;
    }
    if (found->corner.margin > 0 || excess_rows(found) != 0)
        return WF_OK;
    wf_table table = {.separator = found->csv->separator,
                      .label_row = found->corner.row,
                      .rows = found->width - 1};
    wf_border square = WF_BORDER_LABELS;
    WF_TRY(wf_judge_border(found->text, &table, &square));
    if (square != WF_BORDER_LABELS)
        *both = square == WF_BORDER_COSTS ? COSTS : UNCLEAR;
    return WF_OK;
}

static wf_status judge(const sample *found, reading sides[2]) {
    bool texts[] = {is_mostly_text(found, WF_ROWS),
                    found->corner.headed || is_mostly_text(found, WF_COLUMNS)};
    bool empty = !found->cell.length;
    bool worded = wf_is_text(found->cell) ||
                  (!empty && !wf_cell_is_number(found->cell) && !wf_cell_is_infinite(found->cell) &&
                   (texts[WF_ROWS] || texts[WF_COLUMNS]));
    sides[WF_ROWS] = sides[WF_COLUMNS] = LABELS;
    if (empty && (texts[WF_ROWS] || texts[WF_COLUMNS]))
        return WF_OK;
    if (empty) {
        WF_TRY(judge_empty_corner(found, &sides[WF_ROWS]));
        sides[WF_COLUMNS] = sides[WF_ROWS];
        return WF_OK;
    }
    /* A single row that begins with text has its label there. */
    texts[WF_ROWS] |= worded && !found->sides[WF_ROWS].kinds.count;
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        if (texts[side])
            continue;
        if (texts[WF_ROWS] || texts[WF_COLUMNS])
            sides[side] = worded ? judge_numbers(found, side) : COSTS;
        else if (worded)
            sides[side] =
                could_be_ids(&found->sides[side]) || names_labels(found->cell) ? LABELS : UNCLEAR;
        else
            sides[side] = judge_count(found, side);
    }
    return WF_OK;
}

wf_status wf_judge_labels(const wf_text *text, wf_csv *csv, wf_table_corner corner,
                          wf_labelling *labels) {
    static const wf_labelling BY_SIDES[2][2] = {{WF_LABELS_NONE, WF_LABELS_COLUMNS},
                                                {WF_LABELS_ROWS, WF_LABELS_BOTH}};
    static const char *const NAMES[2][2] = {{"none", "columns"}, {"rows", "both"}};
    sample found = {.text = text, .csv = csv, .corner = corner};
    reading sides[2];
    take_sample(&found);
    WF_TRY(judge(&found, sides));
    bool rows = sides[WF_ROWS] != COSTS;
    bool columns = sides[WF_COLUMNS] != COSTS;
    *labels = BY_SIDES[rows][columns];
    if (sides[WF_ROWS] != UNCLEAR && sides[WF_COLUMNS] != UNCLEAR)
        return WF_OK;
    return wf_refuse(text, corner.row,
                     "the first %s could be labels or costs; give --labels %s for labels, or "
                     "--labels %s for costs",
                     sides[WF_ROWS] == sides[WF_COLUMNS] ? "row and column"
                     : sides[WF_ROWS] == UNCLEAR         ? "column"
                                                         : "row",
                     NAMES[rows][columns],
                     NAMES[sides[WF_ROWS] == LABELS][sides[WF_COLUMNS] == LABELS]);
}
