/* An input as UTF-8 text in memory, and messages that point into it. */
#ifndef WF_IO_TEXT_H
#define WF_IO_TEXT_H

#include "base/status.h"
#include "model/labels.h"

typedef struct {
    char *bytes;             /* ends in a zero byte and holds no other */
    const char *begin, *end; /* without the byte-order mark */
    bool byte_order_mark;    /* a spreadsheet will need one to read this text back */
    char decimal_mark;
    wf_error *error;
} wf_text;

/* What an input should hold, which messages go by. */
typedef enum {
    WF_TEXT_STOPS,
    WF_TEXT_PLAN,
    WF_TEXT_COSTS,
    WF_TEXT_DUALS,
    WF_TEXT_SETTINGS
} wf_content;

/* The input as it is, in `*bytes`, which the caller frees whatever the outcome. */
wf_status wf_read_bytes(const wf_input *input, char **bytes, size_t *length, wf_error *error);

/* A failure names the input. */
wf_status wf_text_load(wf_text *text, const wf_input *input, wf_content content, wf_error *error);
void wf_text_free(wf_text *text);

/* Puts the input's name before the message of a failure, and passes the status on. */
wf_status wf_blame(const char *name, wf_status status, wf_error *error);

int32_t wf_line_number(const wf_text *text, const char *at);

void wf_describe_at(const wf_text *text, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Refuses the input, naming the line that holds `at`. */
#define wf_refuse(text, at, ...) (wf_describe_at((text), (at), __VA_ARGS__), WF_ERR_INPUT)

#define WF_COUNT(table) (sizeof(table) / sizeof *(table))

/* For ASCII alone, where the C library's would follow the locale. */
static inline char wf_upper(char c) {
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline bool wf_is_letter(char c) {
    return wf_upper(c) >= 'A' && wf_upper(c) <= 'Z';
}

static inline bool wf_ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

/* Past spaces and tabs. */
static inline const char *wf_skip_blanks(const char *at) {
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

/* Past line ends too, and the end-of-file mark that DOS programs leave. */
static inline const char *wf_skip_space(const char *at) {
    while (*at != '\0' && (unsigned char)*at <= ' ')
        at++;
    return at;
}

const char *wf_line_end(const char *at);
const char *wf_next_line(const char *at);

/* Past the words that `at` begins with, in either case, or NULL. `words` is in upper case. */
const char *wf_skip_words(const char *at, const char *words);

/* Whether the text is one of `choices`, which are in upper case and each end in '|'. */
bool wf_is_one_of(const char *text, size_t length, const char *choices);

/* The text from `at` to the next space, for a message. */
wf_excerpt wf_word_at(const char *at);

#endif
