#include "io/headings.h"

#include "base/number.h"

#include <string.h>

/* How well a heading fits; between these, the more other words it has the worse. */
enum { NO_MATCH = 0, MOST_WORDS = 4, WHOLE = 8 };

/* `whole` must be the entire heading, less any unit in brackets; `word` may be one of its words. */
static const struct {
    const char *whole, *word;
} SPELLINGS[WF_COLUMN_KINDS] = {
    [WF_COLUMN_X] = {"X|", "X|XCOORD|EASTING|"},
    [WF_COLUMN_Y] = {"Y|", "Y|YCOORD|NORTHING|"},
    [WF_COLUMN_LATITUDE] = {"LAT|LATITUDE|", "LAT|LATITUDE|LATITUD|LATITUDINE|BREITENGRAD|"},
    [WF_COLUMN_LONGITUDE] = {"LON|LNG|LONGITUDE|",
                             "LON|LNG|LONG|LONGITUDE|LONGITUD|LONGITUDINE|LäNGENGRAD|"},
    [WF_COLUMN_ID] = {"ID|", ""},
    [WF_COLUMN_NAME] = {"NAME|", ""},
    [WF_COLUMN_INPUT_ROW] = {"INPUT ROW|", ""},
    [WF_COLUMN_ROUTE] = {"ROUTE|VEHICLE|ROUTE ID|VEHICLE ID|", ""},
    [WF_COLUMN_DEMAND] = {"DEMAND|DEMANDS|", "DEMAND|"},
    [WF_COLUMN_EARLIEST] =
        {"EARLIEST|EARLIEST TIME|EARLIEST START|EARLIEST ARRIVAL|EARLIEST DELIVERY|"
         "READY TIME|WINDOW START|TIME WINDOW START|TW START|TW EARLY|",
         ""},
    [WF_COLUMN_LATEST] = {"LATEST|LATEST TIME|LATEST START|LATEST ARRIVAL|LATEST DELIVERY|DUE TIME|"
                          "WINDOW END|TIME WINDOW END|TW END|TW LATE|",
                          ""},
    [WF_COLUMN_SERVICE] =
        {"SERVICE TIME|SERVICE DURATION|SERVICE MIN|SERVICE MINS|SERVICE MINUTES|"
         "SERVICE TIME MIN|SERVICE TIME MINUTES|SERVICE|"
         "SERVICE S|SERVICE SEC|SERVICE SECONDS|SERVICE TIME S|SERVICE TIME SECONDS|SERVICE HOURS|",
         ""},
    [WF_COLUMN_WINDOW] = {"TIME WINDOW|DELIVERY WINDOW|", ""},
    [WF_COLUMN_DUE] = {"DUE DATE|DUE|", ""},
    [WF_COLUMN_OPENS] = {"FROM|", "OPEN|OPENS|OPENING|EARLIEST|WINDOW|"},
    [WF_COLUMN_CLOSES] = {"UNTIL|", "CLOSE|CLOSES|CLOSING|LATEST|DEADLINE|DUE|"},
    [WF_COLUMN_DEPOT] = {"DEPOT|IS DEPOT|DEPOT ID|", ""},
    [WF_COLUMN_UNMODELLED] =
        {"PICKUP|PICKUPS|PICK UP|PICKUP DEMAND|BACKHAUL|RELEASE TIME|DEMAND 2|DEMAND2|"
         "EARLIEST 2|EARLIEST2|LATEST 2|LATEST2|TIME WINDOW 2|",
         ""},
};

/* A heading's words, with one space between: "stopLat (deg)" becomes "stop Lat". */
typedef struct {
    char text[80];
    size_t length;
    int32_t count;
} words;

static words words_of(wf_cell cell) {
    words out = {0};
    bool inside = false;
    for (const char *at = cell.text; at < cell.text + cell.length; at++) {
        if (out.length + 3 > sizeof out.text)
            return (words){0};
        if (out.count && (*at == '(' || *at == '[' || strncmp(at, "\uff08", 3) == 0))
            break;
        bool hard_space = strncmp(at, "\u00a0", 2) == 0;
        bool letter = !hard_space && (wf_is_letter(*at) || wf_is_digit(*at) || (*at & 0x80));
        bool hump = inside && *at >= 'A' && *at <= 'Z' && at[-1] >= 'a' && at[-1] <= 'z';
        if (letter && (!inside || hump) && out.count++)
            out.text[out.length++] = ' ';
        if (letter)
            out.text[out.length++] = *at;
        inside = letter;
        at += hard_space;
    }
    return out;
}

static int32_t strength(const words *heading, wf_column kind) {
    if (wf_is_one_of(heading->text, heading->length, SPELLINGS[kind].whole))
        return WHOLE;
    for (size_t at = 0, length = 0; at < heading->length; at += length + 1) {
        length = strcspn(heading->text + at, " ");

        bool adjective =
            at + length < heading->length && wf_is_one_of(heading->text + at, length, "LONG|");
        if (wf_is_one_of(heading->text + at, length, SPELLINGS[kind].word))
            return adjective ? 1 : 1 + MOST_WORDS - heading->count;
    }
    return NO_MATCH;
}

static int32_t pair_strength(const wf_headings *headings, wf_column first) {
    const int32_t *pair = headings->strengths + first;
    bool apart = headings->columns[first] != headings->columns[first + 1];
    return apart ? (pair[0] < pair[1] ? pair[0] : pair[1]) : NO_MATCH;
}

wf_headings wf_read_headings(const wf_csv *csv) {
    wf_headings headings = {.row = csv->row, .separator = csv->separator};
    for (int32_t kind = 0; kind < WF_COLUMN_KINDS; kind++)
        headings.columns[kind] = headings.rivals[kind] = -1;
    for (int32_t column = 0; column < csv->used; column++) {
        if (wf_is_digit(*csv->cells[column].text))
            continue;
        words heading = words_of(csv->cells[column]);
        for (int32_t kind = 0; kind < WF_COLUMN_KINDS && heading.count <= MOST_WORDS; kind++) {
            int32_t found = strength(&heading, (wf_column)kind);
            /* A second kind of load must not pass unseen for having the longer name. */
            found = kind == WF_COLUMN_DEMAND && found != NO_MATCH ? WHOLE : found;
            if (found > headings.strengths[kind]) {
                headings.strengths[kind] = found;
                headings.columns[kind] = column;
                headings.rivals[kind] = -1;
            } else if (found != NO_MATCH && found == headings.strengths[kind]) {
                headings.rivals[kind] = column;
            }
        }
    }
    /* Beside lat and lon, x and y are most likely degrees too, or a map's own units. */
    int32_t sphere = pair_strength(&headings, WF_COLUMN_LATITUDE);
    int32_t plane = pair_strength(&headings, WF_COLUMN_X);
    headings.latlon = sphere != NO_MATCH && (sphere >= plane || sphere >= MOST_WORDS);
    headings.has_coordinates = sphere != NO_MATCH || plane != NO_MATCH;
    return headings;
}

static int32_t merit(const wf_headings *headings) {
    int32_t others = 0;
    for (int32_t kind = WF_COLUMN_ID; kind <= WF_COLUMN_INPUT_ROW; kind++)
        others += headings->columns[kind] >= 0;
    return others +
           4 * pair_strength(headings, headings->latlon ? WF_COLUMN_LATITUDE : WF_COLUMN_X);
}

/* Blanks part the cells of a heading row only if they part the next row into as many. */
static bool spaced_like_next_row(wf_csv *csv) {
    const char *row = csv->row;
    int32_t used = csv->used;
    bool alike = wf_csv_next(csv) && csv->used == used;
    wf_csv_seek(csv, row);
    return alike;
}

wf_status wf_find_headings(const wf_text *text, wf_headings *headings) {
    wf_dialects dialects = wf_csv_dialects(text);
    wf_csv csv = {0};
    int32_t best = 0;
    int32_t widest = 0;
    *headings = wf_read_headings(&csv);
    for (const char *separator = dialects.separators; *separator; separator++) {
        csv.separator = *separator;
        for (int32_t rows = 0; wf_csv_next_sample(&csv, dialects.begin, &rows);) {
            if (*separator == ' ' && wf_cell_is(csv.cells[0], "#|")) /* as NumPy writes headings */
                wf_csv_seek(&csv, csv.cells[0].text + 1);
            wf_headings found = wf_read_headings(&csv);
            int32_t worth = merit(&found);
            bool wider = worth == best && *separator != ' ' && csv.used > widest &&
                         found.row == headings->row;
            if (worth > 0 && (worth > best || wider) &&
                (*separator != ' ' || (found.has_coordinates && spaced_like_next_row(&csv)))) {
                *headings = found;
                best = worth;
                widest = csv.used;
            }
        }
    }
    return wf_csv_close(&csv, text, WF_OK);
}

const char *wf_added_heading(wf_added added) {
    static const char *const HEADINGS[WF_ADDED_COUNT] = {
        "route", "position", "leg_to_next",      "running_total",
        "load",  "arrival",  "start_of_service", "input_row"};
    return HEADINGS[added];
}

static bool is_added(wf_cell cell, wf_added added) {
    uint32_t length = strlen(WF_ADDED_PREFIX);
    uint32_t prefix =
        cell.length > length && strncmp(cell.text, WF_ADDED_PREFIX, length) == 0 ? length : 0;
    return wf_cells_match((wf_cell){cell.text + prefix, cell.length - prefix, false},
                          wf_cell_of(wf_added_heading(added)));
}

int32_t wf_first_added_column(const wf_csv *csv) {
    int32_t column = csv->used;
    for (int32_t added = WF_ADDED_COUNT - 1; added >= 0; added--) {
        bool found = is_added(wf_csv_cell(csv, column - 1), (wf_added)added);
        if (!found && added < WF_ADDED_LOAD)
            return -1;
        column -= found;
    }
    return column;
}
