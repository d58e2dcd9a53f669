#include "options.h"

#include "base/number.h"
#include "base/status.h"
#include "io/cell_numbers.h"
#include "model/labels.h"
#include "solve/words.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(table) ((int)(sizeof(table) / sizeof *(table)))

typedef enum { FLAG, TEXT, LIST, NUMBER, POSITIVE, SPAN, WHOLE, WHOLES, SEED, CHOICE, SEARCH } kind;

typedef struct {
    const char *name;
    char letter;
    kind kind;
    size_t field;
    unsigned commands;
    const char
        *value; /* its name in the help; for a CHOICE, the words in the order of their enum */
    const char *help;
} option;

#define FIELD(name) offsetof(request, name)
#define READERS (SOLVE | CHECK | ASSIGN | LEARN | EVAL | PREDICT)
#define ANY (READERS | GENERATE | TRAIN)

/* Beside the commands: check and generate take the option for this kind of problem only. */
enum { ROUTES = 1 << 8, ASSIGNMENTS = 1 << 9 };
/* Or only annealing takes it, or a policy, or eval's generated sets; or each of its methods may. */
enum { ANNEALING = 1 << 10, POLICY = 1 << 11, GENERATED = 1 << 12, SETTING = 1 << 13 };
/* Or eval takes it only where it compares methods. */
enum { METHODICAL = 1 << 14 };
#define OF_POLICY (SOLVE | SETTING | POLICY)
#define OF_ROUTES (SOLVE | CHECK | ROUTES)
#define OF_COSTS (ASSIGN | LEARN | CHECK | ASSIGNMENTS)
#define METHODS "auto|greedy|double-tree|christofides|anneal|policy"

static const option OPTIONS[] = {
    {"methods", 0, TEXT, FIELD(methods), EVAL | METHODICAL, "LIST",
     "of solve, or exact; each may have settings, as below"},
    {"reference", 0, TEXT, FIELD(reference), EVAL | METHODICAL, "METHOD",
     "whose costs the gaps are to (default: the least)"},
    {"baseline", 0, TEXT, FIELD(baseline), EVAL | METHODICAL, "METHOD",
     "one of those listed, for paired differences"},
    {"count", 0, WHOLE, FIELD(count), EVAL | GENERATED, "N", "of instances (default 1000)"},
    {"stops", 'n', WHOLES, FIELD(sizes), EVAL | GENERATED, "N,...",
     "in each, without a depot (default 100); a set for each"},
    {"clustered", 0, FLAG, FIELD(clustered), EVAL | GENERATED, NULL,
     "stops in clusters, not uniform"},
    {"capacity", 0, POSITIVE, FIELD(capacity), EVAL | METHODICAL, "Q",
     "of a vehicle, for cvrp or for files with demands"},
    {"time", 0, POSITIVE, FIELD(time), EVAL | METHODICAL, "S",
     "seconds for each method on each instance"},
    {"iterations", 0, WHOLE, FIELD(iterations), EVAL | METHODICAL, "N",
     "limit on work on each instance, except for policies"},
    {"attempts", 0, WHOLES, FIELD(budgets), EVAL | METHODICAL | POLICY, "N,...",
     "limits for policies, which run once with each"},
    {"model", 0, LIST, FIELD(models), EVAL | POLICY, "FILE",
     "for policies; may repeat (default: the shipped one)"},
    {"starts", 0, WHOLES, FIELD(start_counts), EVAL | METHODICAL | POLICY, "P,...",
     "of an attempt; policies run once with each"},
    {"trace", 0, FLAG, FIELD(trace), EVAL | METHODICAL | POLICY, NULL,
     "each policy's best gap within a run, for .json and .svg"},
    {"threads", 0, WHOLE, FIELD(threads), EVAL, "N",
     "instances solved at once (default: the cores)"},
    {"time", 0, POSITIVE, FIELD(time), SOLVE | SETTING, "S",
     "seconds for the whole command; the search uses them all"},
    {"iterations", 0, WHOLE, FIELD(iterations), SOLVE | SETTING, "N",
     "limit on work; the same seed and threads repeat a run"},
    {"target", 0, NUMBER, FIELD(target), SOLVE | SETTING, "COST", "stop at this cost or better"},
    {"seed", 0, SEED, FIELD(seed), SOLVE | SETTING | EVAL | GENERATE, "N",
     "of the random numbers (default 1)"},
    {"threads", 0, WHOLE, FIELD(threads), SOLVE | SETTING, "N",
     "default: the cores that the process may use"},
    {"method", 0, CHOICE, FIELD(method), SOLVE, METHODS,
     "auto is the best; policy is a trained network"},
    {"exact", 0, FLAG, FIELD(exact), SOLVE, NULL, "go on until the plan is proven optimal"},
    {"temperature", 0, NUMBER, FIELD(temperature), SOLVE | SETTING, "T",
     "of anneal at the start, or of a policy's sampling"},
    {"cooling", 0, POSITIVE, FIELD(cooling), SOLVE | SETTING | ANNEALING, "R",
     "for anneal: its factor each generation"},
    {"flips", 0, WHOLE, FIELD(flips), SOLVE | SETTING | ANNEALING, "K",
     "moves in a generation (default: one for each stop)"},
    {"mutation", 0, CHOICE, FIELD(mutation), SOLVE | SETTING | ANNEALING, "both|move|reverse",
     "move one stop, or reverse a segment (default both)"},
    {"model", 0, TEXT, FIELD(model), OF_POLICY, "FILE",
     "for policy: its weights (default: the shipped ones)"},
    {"search", 0, SEARCH, FIELD(search), OF_POLICY, "S", "default: greedy, or with a limit sgbs"},
    {"attempts", 0, WHOLE, FIELD(attempts), OF_POLICY, "N",
     "limit on work; each is a rollout from every start"},
    {"starts", 0, WHOLE, FIELD(starts), OF_POLICY, "P",
     "default: every stop; 200 at most unless greedy"},
    {"augment", 0, FLAG, FIELD(augment), SOLVE | POLICY, NULL,
     "attempts take turns on 8 mirror images of the stops"},
    {"beam", 0, WHOLE, FIELD(beam), OF_POLICY, "B",
     "plans kept by sgbs (default: fits the limits) or beam (8)"},
    {"model", 0, TEXT, FIELD(model), PREDICT, "FILE", "its weights (default: the shipped ones)"},
    {"beam", 0, WHOLE, FIELD(beam), PREDICT | EVAL, "B",
     "answers kept while a figure is spelled (default 8)"},
    {"expansion", 0, WHOLE, FIELD(expansion), OF_POLICY, "G",
     "for sgbs: next stops tried for each of those"},
    {"rate", 0, POSITIVE, FIELD(rate), OF_POLICY, "R", "at which eas and active learn"},
    {"memory-from", 0, POSITIVE, FIELD(memory_from), OF_POLICY, "SHARE",
     "of the limits, for memento+compass (default 0.5)"},
    {"device", 0, CHOICE, FIELD(device), OF_POLICY | EVAL | TRAIN | PREDICT, WF_DEVICES,
     "where a policy runs (default cpu)"},
    {"initial", 0, TEXT, FIELD(initial), SOLVE, "PLAN",
     "start from an earlier plan; stops may have changed"},
    {"open", 0, FLAG, FIELD(open), OF_ROUTES, NULL, "a path, not a loop; vehicles do not return"},
    {"start", 0, TEXT, FIELD(start), OF_ROUTES, "ID", "the first stop or the depot, by id or name"},
    {"end", 0, TEXT, FIELD(end), OF_ROUTES, "ID", "the last stop of a path; implies --open"},
    {"matrix", 0, TEXT, FIELD(matrix), OF_ROUTES, "FILE",
     "road costs for a CSV of stops, aligned by label"},
    {"durations", 0, TEXT, FIELD(durations), OF_ROUTES, "FILE",
     "a matrix of travel times, aligned in the same way"},
    {"capacity", 0, POSITIVE, FIELD(capacity), OF_ROUTES, "Q",
     "what a vehicle holds, in the unit of the demands"},
    {"vehicles", 0, WHOLE, FIELD(vehicles), OF_ROUTES, "K",
     "at most this many (default: as many as needed)"},
    {"max-duration", 0, SPAN, FIELD(max_duration), OF_ROUTES, "T",
     "of a route, waiting included; a number or HH:MM"},
    {"speed", 0, POSITIVE, FIELD(speed), OF_ROUTES, "KMH",
     "turns costs in metres into travel times in minutes"},
    {"rounding", 0, CHOICE, FIELD(rounding), OF_ROUTES, "none|nearest|truncate1|up",
     "of each leg, in place of the file format's rule"},
    {"maximize", 0, FLAG, FIELD(maximize), OF_COSTS, NULL, "the matching with the greatest total"},
    {"threshold", 0, NUMBER, FIELD(threshold), OF_COSTS, "C",
     "pairs are optional, and count by how far they beat C"},
    {"duals", 0, TEXT, FIELD(duals), ASSIGN, "MODEL",
     "start from learned duals, or an earlier answer's"},
    {"threads", 0, WHOLE, FIELD(threads), ASSIGN, "N", "files solved at once (default: the cores)"},
    {"stream", 0, FLAG, FIELD(stream), ASSIGN, NULL,
     "start each file from the duals of the one before"},
    {"method", 0, CHOICE, FIELD(method), ASSIGN, "auto|hungarian",
     "hungarian is slower, and counts its dual updates"},
    {"repair", 0, CHOICE, FIELD(repair), ASSIGN, "reduce|peel",
     "how given duals are made feasible (default reduce)"},
    {"labels", 0, CHOICE, FIELD(labels), OF_COSTS, "auto|none|rows|columns|both",
     "of a matrix, where numbers could be labels or costs"},
    {"encoding", 0, TEXT, FIELD(encoding), READERS, "NAME",
     "character set of FILE and matrices (default UTF-8)"},
    {"plan-encoding", 0, TEXT, FIELD(plan_encoding), SOLVE | CHECK, "NAME",
     "character set of PLAN (default UTF-8, as written)"},
    {"decimal", 0, CHOICE, FIELD(decimal), READERS, "point|comma",
     "the decimal mark, where a CSV leaves it open"},
    {"stops", 'n', WHOLE, FIELD(stops), GENERATE, "N",
     "how many, without a depot; or rows (default 100)"},
    {"capacity", 0, POSITIVE, FIELD(capacity), GENERATE | ROUTES, "Q",
     "for cvrp (default: by size, 50 for 100 customers)"},
    {"clustered", 0, FLAG, FIELD(clustered), GENERATE | ROUTES, NULL, "in clusters, not uniform"},
    {"scale", 0, POSITIVE, FIELD(scale), GENERATE | ROUTES, "SIDE",
     "of the square (default 1; for TSPLIB, 1000000)"},
    {"rows", 0, WHOLE, FIELD(stops), GENERATE | ASSIGNMENTS, "N",
     "of an assignment; the same as -n"},
    {"columns", 0, WHOLE, FIELD(columns), GENERATE | ASSIGNMENTS, "N",
     "of an assignment (default: as many as rows)"},
    {"family", 0, CHOICE, FIELD(family), GENERATE | ASSIGNMENTS,
     "uniform|integers|euclidean|product", "of the costs (default uniform)"},
    {"sparse", 0, WHOLE, FIELD(sparse), GENERATE | ASSIGNMENTS, "K",
     "a list with K pairs for each row, not a matrix"},
    {"noise", 0, NUMBER, FIELD(noise), GENERATE | ASSIGNMENTS, "X",
     "from 0 to 1: how far the costs stray from the seed's"},
    {"noise-seed", 0, SEED, FIELD(noise_seed), GENERATE | ASSIGNMENTS, "N",
     "another gives a like instance to learn from"},
    {"output", 'o', LIST, FIELD(outputs), ASSIGN, "FILE", "write .csv or .json; may repeat"},
    {"output", 'o', LIST, FIELD(outputs), LEARN, "MODEL",
     "where the duals go; JSON, whatever its name"},
    {"output", 'o', LIST, FIELD(outputs), SOLVE | CHECK, "FILE",
     "write .csv .json .geojson .svg .tour .sol; may repeat"},
    {"output", 'o', LIST, FIELD(outputs), GENERATE, "FILE", "write .csv, .tsp or .vrp; may repeat"},
    {"output", 'o', LIST, FIELD(outputs), EVAL | PREDICT, "FILE",
     "write .json, .svg or .txt; may repeat"},
    {"output", 'o', LIST, FIELD(outputs), TRAIN, "FOLDER",
     "of the run, in place of the configuration's"},
    {"threads", 0, WHOLE, FIELD(threads), TRAIN, "N",
     "default: the cores; the same number repeats a run"},
    {"json", 0, FLAG, FIELD(json), TRAIN, NULL,
     "print a line of JSON for each measurement, and the end"},
    {"format", 0, TEXT, FIELD(format), ANY & ~(LEARN | TRAIN), "NAME",
     "such as csv, for an output without an extension"},
    {"json", 0, FLAG, FIELD(json), SOLVE | CHECK | ASSIGN | PREDICT, NULL,
     "print one line of JSON for each file"},
    {"json", 0, FLAG, FIELD(json), EVAL, NULL, "print JSON, with every instance's costs"},
    {"help", 'h', FLAG, FIELD(help), ANY, NULL, "print this help"},
    {"version", 0, FLAG, FIELD(version), ANY, NULL, "print the version"},
};

static const struct {
    command command;
    const char *name, *operands, *help;
} COMMANDS[] = {
    {SOLVE, "solve", "FILE...",
     "the shortest loop, path or vehicle routes through each file's stops"},
    {ASSIGN, "assign", "FILE...", "the cheapest matching of each file's rows to its columns"},
    {LEARN, "learn", "FILE... -o MODEL",
     "what it learned from past assignments, for assign --duals"},
    {CHECK, "check", "FILE PLAN", "whether a plan or a matching is feasible, and its cost"},
    {GENERATE, "generate", "tsp|cvrp|assignment", "seeded random stops in a square, or costs"},
    {EVAL, "eval", "[tsp|cvrp|hull|delaunay|FILE...|FOLDER]",
     "the mean cost, gap and time of methods on a test set, or models' accuracy"},
    {TRAIN, "train", "CONFIG",
     "the progress of training a policy, which resumes from its checkpoint"},
    {PREDICT, "predict", "hull|delaunay FILE",
     "a pointer network's figure for the file's points, and the exact one"},
};

/* What getopt_long returns for an option: its letter, or a number past every letter. Commands
 * may each have an option of the same name. */
static int code_of(int index) {
    int first = 0;
    while (strcmp(OPTIONS[first].name, OPTIONS[index].name) != 0)
        first++;
    return OPTIONS[first].letter ? OPTIONS[first].letter : 256 + first;
}

static int place_among(const char *words, const char *word) {
    for (int place = 0;; place++) {
        size_t length = strcspn(words, "|");
        if (strlen(word) == length && strncmp(words, word, length) == 0)
            return place;
        if (!words[length])
            return NOT_GIVEN;
        words += length + 1;
    }
}

static wf_word_list words_of(const option *given) {
    wf_word_list words;
    (void)snprintf(words.text, sizeof words.text, "%s", given->value ? given->value : "");
    return given->kind == SEARCH ? wf_list_searches() : words;
}

static bool parse_whole(const char *text, uint64_t *value) {
    char *end = NULL;
    double written = 0;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (!wf_is_digit(*text) || errno || !*end)
        return wf_is_digit(*text) && !errno;
    const char *after = wf_parse_number(text, '.', &written); /* as in 1e6 */
    if (!after || *after || written >= 0x1p63 || written != floor(written))
        return false;
    *value = (uint64_t)written;
    return true;
}

static bool parse_count(const char *text, int64_t *count) {
    uint64_t whole = 0;
    bool valid = parse_whole(text, &whole) && whole >= 1 && whole <= INT64_MAX;
    *count = (int64_t)whole;
    return valid;
}

static bool parse_counts(const char *text, count_list *list) {
    for (list->count = 0; list->count < MOST_COUNTS; text++) {
        char item[32];
        size_t length = strcspn(text, ",");
        (void)snprintf(item, sizeof item, "%.*s", (int)length, text);
        if (length >= sizeof item || !parse_count(item, &list->values[list->count++]))
            return false;
        text += length;
        if (!*text)
            return true;
    }
    return false;
}

static bool parse_span(const char *text, time_span *span) {
    const char *end = wf_parse_number(text, '.', &span->length);
    span->clock = !end || *end;
    if (span->clock && !wf_cell_is_clock(wf_cell_of(text), &span->length))
        return false;
    return span->length > 0 && isfinite(span->length);
}

/* Returns what the value should have been, or NULL where it is stored. */
static const char *store(const option *given, const char *words, const char *text, void *field) {
    double number = 0;
    const char *end = NULL;
    switch (given->kind) {
    case TEXT:
        *(const char **)field = text;
        return NULL;
    case LIST: {
        name_list *list = field;
        if (list->count == MOST_OUTPUTS)
            return "given at most 32 times";
        list->names[list->count++] = text;
        return NULL;
    }
    case NUMBER:
    case POSITIVE:
        end = wf_parse_number(text, '.', &number);
        *(double *)field = number;
        if (end && !*end && isfinite(number) && (given->kind == NUMBER || number > 0))
            return NULL;
        return given->kind == NUMBER ? "a number" : "a number above 0";
    case SPAN:
        return parse_span(text, field) ? NULL : "a number above 0, or HH:MM";
    case WHOLE:
        return parse_count(text, field) ? NULL : "a whole number from 1";
    case WHOLES:
        return parse_counts(text, field) ? NULL : "a whole number from 1, or up to 32 with commas";
    case SEED:
        return parse_whole(text, field) ? NULL : "a whole number from 0";
    case CHOICE:
    case SEARCH:
        *(int *)field = place_among(words, text);
        return *(int *)field == NOT_GIVEN ? words : NULL;
    default:
        *(bool *)field = true;
        return NULL;
    }
}

static const char *name_of(command wanted) {
    int index = 0;
    while (COMMANDS[index].command != wanted)
        index++;
    return COMMANDS[index].name;
}

/* The option with this code that the command takes, else the first with the code. */
static const option *find_option(int code, command wanted) {
    const option *found = NULL;
    for (int i = 0; i < COUNT(OPTIONS); i++)
        if (code_of(i) == code && (!found || (OPTIONS[i].commands & wanted)))
            found = &OPTIONS[i];
    return found;
}

static wf_status take_option(const option *given, const char *text, request *out, wf_error *error) {
    if (out->command && !(given->commands & out->command))
        return wf_fail(error, WF_ERR_INPUT, "%s does not take --%s; see wayfare %s --help",
                       name_of(out->command), given->name, name_of(out->command));
    if ((given->commands & ROUTES) && !out->for_routes)
        out->for_routes = given->name;
    if ((given->commands & ASSIGNMENTS) && !out->for_assignments)
        out->for_assignments = given->name;
    if ((given->commands & ANNEALING) && !out->for_annealing)
        out->for_annealing = given->name;
    if ((given->commands & POLICY) && !out->for_policy)
        out->for_policy = given->name;
    if ((given->commands & METHODICAL) && !out->for_methods)
        out->for_methods = given->name;
    if ((given->commands & GENERATED) && !out->for_generated)
        out->for_generated = given->name;
    wf_word_list words = words_of(given);
    const char *expected = store(given, words.text, text, (char *)out + given->field);
    if (expected)
        return wf_fail(error, WF_ERR_INPUT, "--%s cannot be '%s'; it must be %s", given->name,
                       wf_label_excerpt(text).text, expected);
    return WF_OK;
}

/* Without `out` it only refuses unknown options. Either way the operands end up from `optind` on.
 */
static wf_status take_options(int count, char **arguments, request *out, wf_error *error) {
    struct option longs[COUNT(OPTIONS) + 1] = {{0}};
    char letters[2 * COUNT(OPTIONS) + 2] = ":";
    for (int i = 0, length = 1; i < COUNT(OPTIONS); i++) {
        int argument = OPTIONS[i].value ? required_argument : no_argument;
        longs[i] = (struct option){OPTIONS[i].name, argument, NULL, code_of(i)};
        if (OPTIONS[i].letter)
            letters[length++] = OPTIONS[i].letter;
        if (OPTIONS[i].letter && argument)
            letters[length++] = ':';
    }
    optind = 0;
    for (int code; (code = getopt_long(count, arguments, letters, longs, NULL)) != -1;) {
        if (code != '?' && code != ':') {
            if (out)
                WF_TRY(take_option(find_option(code, out->command), optarg, out, error));
            continue;
        }
        bool is_long = strncmp(arguments[optind - 1], "--", 2) == 0;
        wf_excerpt shown =
            wf_label_excerpt(is_long ? arguments[optind - 1] : (char[]){'-', (char)optopt, 0});
        return wf_fail(error, WF_ERR_INPUT, "%s %s; see wayfare --help", shown.text,
                       code == ':' ? "needs a value" : "is not an option");
    }
    return WF_OK;
}

static wf_status take_command(int count, char **arguments, request *out, wf_error *error) {
    if (optind < count && strcmp(arguments[optind], "help") == 0) {
        out->help = true;
        optind++;
    }
    if (optind == count)
        return WF_OK;
    const char *name = arguments[optind];
    out->operands = arguments + optind + 1;
    out->operand_count = count - optind - 1;
    for (int i = 0; i < COUNT(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i].name) == 0)
            out->command = COMMANDS[i].command;
    if (!out->command)
        return wf_fail(error, WF_ERR_INPUT,
                       "'%s' is not a command; there are solve, assign, learn, check, generate, "
                       "eval, train and predict",
                       wf_label_excerpt(name).text);
    return WF_OK;
}

static wf_status check_method(const request *asked, wf_error *error) {
    if (asked->for_annealing && asked->method != WF_METHOD_ANNEAL)
        return wf_fail(error, WF_ERR_INPUT, "--%s goes with the anneal method",
                       asked->for_annealing);
    bool policy = asked->method == WF_METHOD_POLICY;
    if (asked->for_policy && !policy && !(asked->command & (EVAL | TRAIN | PREDICT)))
        return wf_fail(error, WF_ERR_INPUT, "--%s goes with the policy method", asked->for_policy);
    if (!isnan(asked->temperature) && !policy && asked->method != WF_METHOD_ANNEAL)
        return wf_fail(error, WF_ERR_INPUT,
                       "--temperature goes with the anneal and policy methods");
    if (policy && asked->temperature == 0)
        return wf_fail(error, WF_ERR_INPUT, WF_NO_ZERO_TEMPERATURE);
    return WF_OK;
}

static wf_status take_setting(char *text, request *out, wf_error *error) {
    const char *name = strsep(&text, "=");
    bool bare = !text && out->method == WF_METHOD_POLICY;
    if (bare && strcmp(name, "x8") == 0) {
        out->augment = true;
        return WF_OK;
    }
    for (int i = 0; (text || bare) && i < COUNT(OPTIONS); i++)
        if ((OPTIONS[i].commands & SETTING) && strcmp(OPTIONS[i].name, bare ? "search" : name) == 0)
            return take_option(&OPTIONS[i], bare ? name : text, out, error);
    return wf_fail(error, WF_ERR_INPUT,
                   "'%s' is not a setting with a value, such as time=0.1; see wayfare eval --help",
                   wf_label_excerpt(name).text);
}

wf_status parse_method(char *text, request *out, wf_error *error) {
    const char *name = strsep(&text, ":");
    out->command = SOLVE;
    out->exact = strcmp(name, "exact") == 0;
    out->method = out->exact ? WF_METHOD_AUTO : place_among(METHODS, name);
    if (out->method == NOT_GIVEN)
        return wf_fail(error, WF_ERR_INPUT, "'%s' is not a method; there are exact|" METHODS,
                       wf_label_excerpt(name).text);
    if (out->method == WF_METHOD_POLICY)
        out->iterations = 0;
    else
        out->device = WF_DEVICE_CPU;
    out->for_policy = NULL;
    while (text)
        WF_TRY(take_setting(strsep(&text, ":"), out, error));
    return check_method(out, error);
}

wf_status parse_request(int count, char **arguments, request *out, wf_error *error) {
    *out = (request){.target = -INFINITY,
                     .threshold = NAN,
                     .temperature = NAN,
                     .stops = 100,
                     .seed = 1,
                     .noise_seed = 1,
                     .method = NOT_GIVEN,
                     .repair = NOT_GIVEN,
                     .rounding = NOT_GIVEN,
                     .decimal = NOT_GIVEN};
    /* What an option means depends on the command, which may come after it. */
    WF_TRY(take_options(count, arguments, NULL, error));
    WF_TRY(take_command(count, arguments, out, error));
    WF_TRY(take_options(count, arguments, out, error));
    return check_method(out, error);
}

bool generates(const request *asked, const char *problem) {
    return asked->operand_count > 0 && strcmp(asked->operands[0], problem) == 0;
}

static void print_option(const option *shown) {
    enum { COLUMN = 24 };
    int width = shown->letter ? printf("  -%c, ", shown->letter) : printf("      ");
    width += printf("--%s %s", shown->name, words_of(shown).text);
    if (width >= COLUMN)
        printf("\n");
    printf("%*s%s\n", width >= COLUMN ? COLUMN : COLUMN - width, "", shown->help);
}

void print_help(command wanted) {
    for (int i = 0; i < COUNT(COMMANDS); i++) {
        if (wanted && wanted != COMMANDS[i].command)
            continue;
        printf("wayfare %s %s [options]\n  Prints %s.\n\n", COMMANDS[i].name, COMMANDS[i].operands,
               COMMANDS[i].help);
        for (int k = 0; k < COUNT(OPTIONS); k++)
            if (OPTIONS[k].commands & COMMANDS[i].command)
                print_option(&OPTIONS[k]);
        printf("\n");
    }
    if (!wanted || (wanted & (SOLVE | CHECK)))
        printf("FILE is TSPLIB, VRPLIB, a Solomon file, a CSV matrix, or a CSV of stops with lat\n"
               "and lon or x and y columns, and perhaps demand, earliest, latest and service.\n"
               "- reads standard input. Without a limit the search ends by itself, and Ctrl-C\n"
               "gives the best plan so far.\n\n"
               "  wayfare solve stops.csv --start Depot -o route.csv -o route.svg\n"
               "  wayfare solve orders.csv --capacity 600 --speed 20 -o routes.csv\n"
               "  wayfare solve stops.csv --method policy --search memento --attempts 200\n\n");
    if (!wanted || (wanted & (ASSIGN | LEARN | CHECK)))
        printf("For a matching, FILE is a CSV matrix of any shape, with or without labels, or a\n"
               "list under the headings row,col,cost. Empty and inf cells are forbidden pairs.\n\n"
               "  wayfare assign shifts.csv -o roster.csv\n"
               "  wayfare learn week*.csv -o model.json\n"
               "  wayfare assign today.csv --duals model.json --json\n\n");
    if (!wanted || wanted == EVAL)
        printf(
            "A method's settings are solve's options for a search, such as time=0.1. A policy\n"
            "also takes the name of a search, and x8 for --augment. Instance k, from 0, is\n"
            "what generate gives for the seed plus k.\n\n"
            "  wayfare eval -n 50 --methods exact,christofides,anneal:iterations=1000 -o gaps.svg\n"
            "  wayfare eval instances/ --methods greedy,auto:time=0.1,auto:time=1\n"
            "  wayfare eval -n 100,200 --count 50 --attempts 10,100 --reference auto \\\n"
            "    --methods policy:greedy:x8,policy:sample,policy:memento --baseline "
            "policy:sample\n"
            "  wayfare eval hull -n 10,50,200 --model shipped:hull --model "
            "run/model.safetensors\n\n");
    if (!wanted || wanted == PREDICT)
        printf("  wayfare predict hull points.csv -o hull.svg\n\n");
    if (!wanted || wanted == TRAIN)
        printf(
            "CONFIG is JSON. Ctrl-C ends at a checkpoint, and the same command goes on from it.\n\n"
            "  wayfare train small.json -o run\n"
            "  wayfare solve stops.csv --method policy --model run/model.safetensors\n\n");
    printf("Exit status: 0 answered, 2 bad input or usage, 3 no feasible plan, 1 otherwise.\n");
}
