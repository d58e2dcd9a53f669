/* Choosing a plan's writer. */
#include "io/formats.h"
#include "io/text.h"

static const struct {
    const char *name;
    wf_write_fn *write;
} FORMATS[] = {
    [WF_FORMAT_REPORT] = {"TXT|REPORT|", wf_write_report},
    [WF_FORMAT_JSON_LINE] = {"", wf_write_json_line},
    [WF_FORMAT_JSON] = {"JSON|", wf_write_json},
    [WF_FORMAT_CSV] = {"CSV|", wf_write_csv},
    [WF_FORMAT_GEOJSON] = {"GEOJSON|", wf_write_geojson},
    [WF_FORMAT_SVG] = {"SVG|", wf_write_svg},
    [WF_FORMAT_TOUR] = {"TOUR|", wf_write_tour},
    [WF_FORMAT_SOL] = {"SOL|", wf_write_sol},
    [WF_FORMAT_TSPLIB] = {"TSP|TSPLIB|VRP|VRPLIB|", NULL},
};

wf_status wf_check_version(double version, wf_error *error) {
    if (version <= WF_FORMAT_VERSION)
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT,
                   "it has format version %s, and this Wayfare reads up to %d; upgrade Wayfare",
                   wf_format_number(version, 6).text, WF_FORMAT_VERSION);
}

wf_status wf_format_from_name(const char *name, wf_format *format, wf_error *error) {
    const char *dot = strrchr(name, '.');
    const char *extension = dot ? dot + 1 : name;
    for (size_t i = 0; i < WF_COUNT(FORMATS); i++)
        if (wf_is_one_of(extension, strlen(extension), FORMATS[i].name)) {
            *format = (wf_format)i;
            return WF_OK;
        }
    wf_describe(error, "the format is not known; plans are written as .csv, .json, .geojson, .svg, "
                       ".tour, .sol or .txt, and generated problems as .csv, .tsp or .vrp");
    return wf_blame(name, WF_ERR_INPUT, error);
}

wf_status wf_format_fits(const wf_problem *problem, wf_format format, wf_error *error) {
    if ((unsigned)format >= WF_COUNT(FORMATS) || !FORMATS[format].write)
        return wf_fail(error, WF_ERR_INPUT,
                       "a plan cannot be written in this format; TSPLIB's form of a plan is .tour");
    if (format == WF_FORMAT_GEOJSON && !problem->coordinates)
        return wf_fail(error, WF_ERR_INPUT,
                       "GeoJSON needs coordinates for every stop, and a matrix has none; give a "
                       "sheet of stops with --matrix, or write .json");
    return WF_OK;
}

wf_status wf_plan_write(const wf_problem *problem, const wf_plan *plan, wf_format format,
                        wf_output *output, wf_error *error) {
    wf_result result = {problem, plan, 0};
    WF_TRY(wf_format_fits(problem, format, error));
    WF_TRY(wf_check(problem, plan, &result.cost, error));
    return wf_write_output(output, FORMATS[format].write, &result, error);
}
