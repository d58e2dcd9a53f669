/* What the readers of TSPLIB, VRPLIB and Solomon files share: words and numbers between blanks. */
#ifndef WF_IO_TSPLIB_READER_H
#define WF_IO_TSPLIB_READER_H

#include "base/number.h"
#include "io/index.h"
#include "io/text.h"

/* Keywords whose numbers are read last, when the nodes are known. */
typedef enum {
    WF_PART_FIXED_EDGES,
    WF_PART_DEPOT,
    WF_PART_CAPACITY,
    WF_PART_VEHICLES,
    WF_PART_DURATION,
    WF_PART_SERVICE_TIME,
    WF_PART_DEMANDS,
    WF_PART_SERVICE_TIMES,
    WF_PART_WINDOWS,
    WF_PART_COUNT
} wf_part;

typedef struct {
    const wf_text *text;
    wf_problem *problem;
    const char *at; /* past the keyword and its colon, when a keyword's function is called */
    const char *keyword;

    const struct wf_problem_type *kind;
    const struct wf_weight_type *type;
    const struct wf_weight_format *format;
    bool three_coordinates;

    struct {
        const char *keyword, *at;
    } parts[WF_PART_COUNT];
    wf_index nodes; /* built when first needed */
} wf_tsplib_reader;

static inline bool wf_ends_word(char c) {
    return (unsigned char)c <= ' ';
}

static inline bool wf_starts_number(char c) {
    return wf_is_digit(c) || c == '-' || c == '+' || c == '.';
}

/* Each of these reads what is at `in->at`, which must not be a space, and moves past it. */
bool wf_take_keyword(wf_tsplib_reader *in, const char *keyword);
wf_status wf_take_number(wf_tsplib_reader *in, double *value);
wf_status wf_take_whole_number(wf_tsplib_reader *in, int64_t *number);
wf_status wf_take_node(wf_tsplib_reader *in, int32_t *stop);

/* Reads the next number on this line, which must not be negative. `name` is for messages. */
wf_status wf_take_amount(wf_tsplib_reader *in, const char *name, double *value);

/* Reads a stop's earliest and latest times into the problem's arrays. */
wf_status wf_take_window(wf_tsplib_reader *in, int32_t stop);

/* Refuses anything more on this line. */
wf_status wf_end_line(wf_tsplib_reader *in);

/* Moves to a section's next number; false at its end, or at the -1 that closes it. */
bool wf_has_entry(wf_tsplib_reader *in);

wf_status wf_pass_line(wf_tsplib_reader *in);
wf_status wf_pass_numbers(wf_tsplib_reader *in);

/* Notes where the keyword just taken has its numbers, and passes them. */
wf_status wf_put_off(wf_tsplib_reader *in, wf_part part);

/* Goes back to them; false where the file has no such part. */
bool wf_resume(wf_tsplib_reader *in, wf_part part);

/* VRPLIB's share of the reading. */
wf_status wf_read_problem_type(wf_tsplib_reader *in);
wf_status wf_note_fleet_keyword(wf_tsplib_reader *in, bool *known);
wf_status wf_read_fleet(wf_tsplib_reader *in);

#endif
