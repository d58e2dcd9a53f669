/* Whether the first row and column of a matrix hold labels or costs. Text settles it. Numbers are
 * compared with the costs inside. Where they would do for both, the user is asked, but a table of
 * numbers alone is always read, and the user is told of any doubt. */
#include "base/number.h"
#include "base/sort.h"
#include "io/cost_files.h"
#include "io/csv_table.h"

#include <math.h>

enum { SAMPLE = 24 };

typedef enum { COSTS, LIKELY_COSTS, UNCLEAR, LIKELY_LABELS, LABELS } reading;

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
    double values[SAMPLE]; /* NAN where there is no number */
} border;

typedef struct {
    const wf_text *text;
    wf_csv *csv;
    wf_table_corner corner;
    wf_cell cell; /* the corner's */
    int32_t width;
    border sides[2]; /* of each wf_side */
    census inside;
    uint32_t shortest; /* of the costs inside, in characters; 1 unless the corner is a number */
} sample;

/* A leading zero marks an id, unless it only pads a number to the width of the `shortest` cost. */
static bool is_coded(wf_cell cell, uint32_t shortest) {
    return *cell.text == '0' && cell.length > shortest;
}

/* Returns the cell's number, or NAN. */
static double tally(census *kinds, wf_cell cell, uint32_t shortest) {
    double value = NAN;
    char mark = memchr(cell.text, ',', cell.length) ? ',' : '.';
    bool plain = wf_parse_number(cell.text, mark, &value) == cell.text + cell.length;
    bool whole = plain && !wf_cell_has_decimals(cell);
    kinds->count++;
    if (wf_is_text(cell) || (whole && is_coded(cell, shortest))) {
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
    return plain ? value : NAN;
}

static void extend(sample *found, wf_side side, wf_cell cell) {
    border *own = &found->sides[side];
    int32_t place = own->kinds.count;
    own->first = place ? own->first : cell;
    own->values[place] = tally(&own->kinds, cell, found->shortest);
}

static void take_sample(sample *found) {
    wf_csv *csv = found->csv;
    int32_t margin = found->corner.margin;
    found->inside = (census){.least = INFINITY, .most = -INFINITY};
    found->sides[WF_ROWS].kinds = found->sides[WF_COLUMNS].kinds = found->inside;
    wf_csv_seek(csv, found->corner.row);
    found->cell = wf_csv_cell(csv, margin);
    found->width = csv->used - margin;
    found->shortest = wf_cell_is_number(found->cell) ? UINT32_MAX : 1;
    int32_t columns = WF_MIN(found->width - 1, SAMPLE);
    for (int32_t row = 0; row < SAMPLE && wf_csv_next(csv); row++)
        for (int32_t i = 1; i <= columns; i++) {
            wf_cell cell = wf_csv_cell(csv, margin + i);
            if (!isnan(tally(&found->inside, cell, UINT32_MAX)))
                found->shortest = WF_MIN(found->shortest, cell.length);
        }
    wf_csv_seek(csv, found->corner.row);
    for (int32_t i = 1; i <= columns; i++)
        extend(found, WF_COLUMNS, wf_csv_cell(csv, margin + i));
    for (int32_t row = 0; row < SAMPLE && wf_csv_next(csv); row++)
        extend(found, WF_ROWS, wf_csv_cell(csv, margin));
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
        if (!(fabs(side->values[i] - (start + (i + 1) * step)) <= 1e-6 * fabs(step)))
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
        return square_as_costs ? UNCLEAR : far ? LABELS : LIKELY_LABELS;
    /* These hints are too weak to go by, and too strong to pass over. */
    bool hinted = (count > 3 && rises(own)) || (count > 2 && kinds->least > found->inside.most) ||
                  (counts && own->values[0] == 0) || costs_have_decimals(found) || excess == 0;
    return hinted && count > 1 ? UNCLEAR : COSTS;
}

/* 0 or 1 where the corner could begin a count, else -1. */
static int32_t first_of_count(const sample *found) {
    return wf_cell_is(found->cell, "0|00|") ? 0 : wf_cell_is(found->cell, "1|01|") ? 1 : -1;
}

static bool counts_on(const sample *found, wf_side side) {
    const border *own = &found->sides[side];
    return first_of_count(found) >= 0 && own->kinds.count > 0 &&
           own->kinds.wholes == own->kinds.count && steps_from(own, first_of_count(found), 1);
}

/* A table of numbers alone is costs. But a data frame counts its rows or columns from 0, which
 * shows where those are its only whole numbers, and the costs beside them follow no such rule. */
static reading judge_count(const sample *found, wf_side side) {
    wf_side across = side == WF_ROWS ? WF_COLUMNS : WF_ROWS;
    const border *other = &found->sides[across];
    if (!counts_on(found, side) || !other->kinds.count)
        return COSTS;
    int32_t start = first_of_count(found);
    if (start == 0 && !found->inside.wholes && !other->kinds.wholes &&
        found->inside.fractions + other->kinds.fractions > 2 &&
        !steps_from(other, 0, other->values[0]) && other->kinds.count > 1)
        return LIKELY_LABELS;
    int32_t count = found->sides[side].kinds.count;
    if (count < 3 * start || count + other->kinds.count < 3) /* too short to mean anything */
        return COSTS;
    if (!counts_on(found, across))
        return LIKELY_COSTS;
    /* Sums and differences count both ways, so only the longer side's first line is in doubt. */
    return excess_rows(found) * (side == WF_ROWS ? -1 : 1) > 0 ? LIKELY_COSTS : COSTS;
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

static const char *name_labelling(bool rows, bool columns) {
    return rows ? columns ? "both" : "rows" : columns ? "columns" : "none";
}

static void voice_doubt(const reading sides[2], wf_doubt *doubt) {
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        if (sides[side] != LIKELY_COSTS && sides[side] != LIKELY_LABELS)
            continue;
        bool other[] = {sides[WF_ROWS] > UNCLEAR, sides[WF_COLUMNS] > UNCLEAR};
        other[side] = !other[side];
        snprintf(doubt->text, sizeof doubt->text,
                 "the first %s was read as %s; if it holds %s, give --labels %s",
                 side == WF_ROWS ? "column" : "row", other[side] ? "costs" : "labels",
                 other[side] ? "labels" : "costs", name_labelling(other[0], other[1]));
    }
}

wf_status wf_judge_labels(const wf_text *text, wf_csv *csv, wf_table_corner corner,
                          wf_labelling *labels, wf_doubt *doubt) {
    static const wf_labelling BY_SIDES[2][2] = {{WF_LABELS_NONE, WF_LABELS_COLUMNS},
                                                {WF_LABELS_ROWS, WF_LABELS_BOTH}};
    sample found = {.text = text, .csv = csv, .corner = corner};
    reading sides[2];
    take_sample(&found);
    WF_TRY(judge(&found, sides));
    bool rows = sides[WF_ROWS] >= UNCLEAR;
    bool columns = sides[WF_COLUMNS] >= UNCLEAR;
    *labels = BY_SIDES[rows][columns];
    voice_doubt(sides, doubt);
    if (sides[WF_ROWS] != UNCLEAR && sides[WF_COLUMNS] != UNCLEAR)
        return WF_OK;
    return wf_refuse(text, corner.row,
                     "the first %s could be labels or costs; give --labels %s for labels, or "
                     "--labels %s for costs",
                     sides[WF_ROWS] == sides[WF_COLUMNS] ? "row and column"
                     : sides[WF_ROWS] == UNCLEAR         ? "column"
                                                         : "row",
                     name_labelling(rows, columns),
                     name_labelling(sides[WF_ROWS] > UNCLEAR, sides[WF_COLUMNS] > UNCLEAR));
}
