#include "io/text.h"

#include "base/grow.h"
#include "base/number.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    char *bytes;
    size_t length, room;
} buffer;

static const struct {
    const char *things;
    const char *option; /* that names the character set, or NULL */
    const char *sheet;  /* what a workbook should be saved with */
} CONTENTS[] = {[WF_TEXT_STOPS] = {"stops", "--encoding", ", with lat and lon or x and y columns"},
                [WF_TEXT_PLAN] = {"stops or pairs", "--plan-encoding", ""},
                [WF_TEXT_COSTS] = {"costs", "--encoding", ""},
                [WF_TEXT_DUALS] = {"duals", NULL, NULL},
                [WF_TEXT_SETTINGS] = {"settings", NULL, NULL}};

static wf_status too_large(wf_error *error) {
    return wf_fail(error, WF_ERR_INPUT, "the text is beyond the limit of 2 GB");
}

static wf_status read_stream(FILE *stream, buffer *raw, wf_error *error) {
    struct stat facts;
    size_t expected = 1 << 16;
    if (fstat(fileno(stream), &facts) == 0 && S_ISREG(facts.st_mode)) {
        if (facts.st_size > WF_MAX_INPUT_BYTES)
            return too_large(error);
        expected = (size_t)facts.st_size + 1;
    }
    for (;; expected = raw->length) {
        if (!WF_RESERVE(raw->bytes, raw->room, raw->length + expected + 1))
            return wf_out_of_memory(error);
        size_t left = (size_t)WF_MAX_INPUT_BYTES + 1 - raw->length;
        size_t wanted = expected < left ? expected : left;
        size_t got = fread(raw->bytes + raw->length, 1, wanted, stream);
        raw->length += got;
        if (ferror(stream))
            return wf_fail(error, WF_ERR_INPUT, "cannot read it: %s", strerror(errno));
        if (raw->length > WF_MAX_INPUT_BYTES)
            return too_large(error);
        if (got < wanted)
            return WF_OK;
    }
}

/* Leaves room for one more byte. */
static wf_status read_bytes(const wf_input *input, buffer *raw, wf_error *error) {
    if (input->data) {
        if (input->length > WF_MAX_INPUT_BYTES)
            return too_large(error);
        *raw = (buffer){malloc(input->length + 1), input->length, input->length + 1};
        if (!raw->bytes)
            return wf_out_of_memory(error);
        memcpy(raw->bytes, input->data, input->length);
        return WF_OK;
    }
    if (input->stream)
        return read_stream(input->stream, raw, error);
    if (!input->path)
        return wf_fail(error, WF_ERR_INPUT, "the input has no data, stream or path");
    FILE *file = fopen(input->path, "rbe");
    if (!file)
        return wf_fail(error, WF_ERR_INPUT, "cannot open it: %s", strerror(errno));
    wf_status status = read_stream(file, raw, error);
    (void)fclose(file);
    return status;
}

wf_status wf_read_bytes(const wf_input *input, char **bytes, size_t *length, wf_error *error) {
    buffer raw = {0};
    wf_status status = read_bytes(input, &raw, error);
    *bytes = raw.bytes;
    *length = raw.length;
    return status;
}

static wf_status refuse_packed(const buffer *raw, const char *sheet, wf_error *error) {
    if (raw->length < 4 || !sheet)
        return WF_OK;
    if (memcmp(raw->bytes, "PK\3\4", 4) == 0 || memcmp(raw->bytes, "\xd0\xcf\x11\xe0", 4) == 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "this is a workbook or an archive; save the sheet as CSV (UTF-8)%s", sheet);
    if (memcmp(raw->bytes, "\x1f\x8b", 2) == 0)
        return wf_fail(error, WF_ERR_INPUT, "this file is compressed; unpack it with gunzip");
    return WF_OK;
}

static bool is_ascii(const buffer *raw) {
    unsigned char seen = 0;
    for (size_t i = 0; i < raw->length; i++)
        seen |= (unsigned char)raw->bytes[i];
    return seen < 0x80;
}

/* Replaces `raw` by as much of it as converts to UTF-8. */
static wf_status convert(buffer *raw, const char *encoding, bool *whole, wf_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return wf_fail(error, WF_ERR_INPUT, "--encoding '%s' is not known; `iconv -l` lists them",
                       wf_word_at(encoding).text);
    /* No character more than triples, and pages that are not reached cost nothing. */
    size_t room = raw->length < WF_MAX_INPUT_BYTES / 3 ? 3 * raw->length : WF_MAX_INPUT_BYTES;
    char *converted = malloc(room + 1);
    char *from = raw->bytes;
    char *to = converted;
    size_t free_room = room;
    *whole = converted && iconv(converter, &from, &raw->length, &to, &free_room) != (size_t)-1;
    bool overflowed = !*whole && errno == E2BIG;
    iconv_close(converter);
    free(raw->bytes);
    *raw = (buffer){converted, room - free_room, room + 1};
    if (!converted)
        return wf_out_of_memory(error);
    return overflowed ? too_large(error) : WF_OK;
}

static wf_status load(wf_text *text, const wf_input *input, wf_content content, buffer *raw) {
    const char *option = CONTENTS[content].option;
    const char *encoding = input->encoding ? input->encoding : "UTF-8";
    bool whole = true;
    WF_TRY(read_bytes(input, raw, text->error));
    WF_TRY(refuse_packed(raw, CONTENTS[content].sheet, text->error));
    /* ASCII is UTF-8 already, and loading a converter takes longer than solving a small file. */
    if (input->encoding || !is_ascii(raw))
        WF_TRY(convert(raw, encoding, &whole, text->error));
    /* A sheet's text lasts as long as its problem, so the spare room is given back. */
    char *fitted = realloc(raw->bytes, raw->length + 1);
    raw->bytes = fitted ? fitted : raw->bytes;
    raw->bytes[raw->length] = '\0';
    bool marked = strncmp(raw->bytes, "\xef\xbb\xbf", 3) == 0;
    text->begin = raw->bytes + (marked ? 3 : 0);
    text->end = raw->bytes + strlen(raw->bytes);
    text->byte_order_mark = marked || (input->encoding && !wf_skip_words(encoding, "UTF-8") &&
                                       !wf_skip_words(encoding, "UTF8"));
    whole &= text->end == raw->bytes + raw->length;
    if (!whole && !option)
        return wf_refuse(text, text->end, "these bytes are not %s text, as stored %s are",
                         wf_word_at(encoding).text, CONTENTS[content].things);
    if (!whole)
        return wf_refuse(text, text->end,
                         "these bytes are not %s text; save the file as UTF-8, or name its "
                         "character set, as in %s windows-1252 or %s utf-16",
                         wf_word_at(encoding).text, option, option);
    if (*wf_skip_space(text->begin) == '\0')
        return wf_fail(text->error, WF_ERR_INPUT, "it is empty: there are no %s",
                       CONTENTS[content].things);
    return WF_OK;
}

wf_status wf_text_load(wf_text *text, const wf_input *input, wf_content content, wf_error *error) {
    buffer raw = {0};
    *text = (wf_text){.decimal_mark = input->decimal_mark, .error = error};
    if (input->decimal_mark && input->decimal_mark != '.' && input->decimal_mark != ',')
        return wf_fail(error, WF_ERR_INPUT, "decimal_mark must be '.', ',' or 0");
    wf_status status = load(text, input, content, &raw);
    text->bytes = raw.bytes;
    if (status != WF_OK)
        wf_text_free(text);
    return wf_blame(input->path, status, error);
}

void wf_text_free(wf_text *text) {
    free(text->bytes);
    text->bytes = NULL;
}

wf_status wf_blame(const char *name, wf_status status, wf_error *error) {
    enum { LONGEST_NAME = 160 };
    if (status == WF_OK || !error || !name)
        return status;
    wf_error cause = *error;
    const char *tail = name;
    while (strlen(tail) > LONGEST_NAME || (*tail & 0xc0) == 0x80)
        tail++;
    return wf_fail(error, status, "%s%s: %s", tail == name ? "" : "...", tail, cause.message);
}

int32_t wf_line_number(const wf_text *text, const char *at) {
    int32_t line = 1;
    for (const char *byte = text->begin; byte < at; byte++)
        line += *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
    return line;
}

void wf_describe_at(const wf_text *text, const char *at, const char *format, ...) {
    wf_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    wf_describe(text->error, "line %d: %s", wf_line_number(text, at), cause.message);
}

const char *wf_line_end(const char *at) {
    return at + strcspn(at, "\r\n");
}

const char *wf_next_line(const char *at) {
    at = wf_line_end(at);
    at += *at == '\r';
    return at + (*at == '\n');
}

const char *wf_skip_words(const char *at, const char *words) {
    for (; *words; at++, words++)
        if (wf_upper(*at) != *words)
            return NULL;
    bool goes_on = wf_is_letter(*at) || wf_is_digit(*at) || *at == '_';
    return goes_on ? NULL : at;
}

bool wf_is_one_of(const char *text, size_t length, const char *choices) {
    for (const char *choice = choices; *choice; choice = strchr(choice, '|') + 1) {
        size_t same = 0;
        while (same < length && choice[same] != '|' && choice[same] == wf_upper(text[same]))
            same++;
        if (same == length && choice[same] == '|')
            return true;
    }
    return false;
}

wf_excerpt wf_word_at(const char *at) {
    return wf_excerpt_of(at, strcspn(at, " \t\r\n"));
}
