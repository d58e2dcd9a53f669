/* Text in the picture. Each name takes the free side of its stop that the route crosses least. */
#include "io/svg.h"

#include <math.h>

enum { FONT_SIZE = 12, LONGEST_NAME = 26 };

void wf_put_svg_text(wf_writer *out, wf_pixel at, const char *style, const char *text) {
    wf_print(out, "<text x=\"%s\" y=\"%s\" %s>", wf_pixels(at.x).text, wf_pixels(at.y).text, style);
    for (; *text; text++) {
        const char *entity = *text == '<'   ? "&lt;"
                             : *text == '>' ? "&gt;"
                             : *text == '&' ? "&amp;"
                                            : NULL;
        if (entity)
            wf_put(out, entity);
        else
            wf_put_char(out, *text);
    }
    wf_put(out, "</text>\n");
}

/* Cuts a long name short, and returns about how wide it is drawn. */
static double fit_name(wf_excerpt *name) {
    double ems = 0;
    int32_t characters = 0;
    for (char *at = name->text; *at; at++) {
        if ((*at & 0xc0) == 0x80)
            continue;
        if (++characters > LONGEST_NAME && at + sizeof "\u2026" <= name->text + sizeof name->text) {
            memcpy(at, "\u2026", sizeof "\u2026");
            return (ems + 1) * FONT_SIZE;
        }
        bool full_width = (unsigned char)*at >= 0xe3;
        ems += full_width                  ? 1
               : strchr("ijltfr .,'", *at) ? 0.36
               : *at >= 'A' && *at <= 'Z'  ? 0.72
                                           : 0.62;
    }
    return ems * FONT_SIZE;
}

static bool overlap(wf_rectangle a, wf_rectangle b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static bool leg_crosses(wf_pixel a, wf_pixel b, wf_rectangle box) {
    if (!overlap((wf_rectangle){fmin(a.x, b.x), fmin(a.y, b.y), fmax(a.x, b.x), fmax(a.y, b.y)},
                 box))
        return false;
    double off_line = (b.x - a.x) * ((box.top + box.bottom) / 2 - a.y) -
                      (b.y - a.y) * ((box.left + box.right) / 2 - a.x);
    return 2 * fabs(off_line) <
           fabs(b.x - a.x) * (box.bottom - box.top) + fabs(b.y - a.y) * (box.right - box.left);
}

typedef struct {
    const wf_canvas *canvas;
    wf_pixel stops[WF_MOST_LABELS + 1];
    wf_rectangle taken[2 * WF_MOST_LABELS]; /* markers, then the labels placed */
    int32_t count, taken_count;
} layout;

/* The legs that run under a box, or INFINITY where it cannot go. */
static double clutter(const layout *page, wf_rectangle box) {
    wf_rectangle frame = page->canvas->frame;
    if (box.left < frame.left + 3 || box.right > frame.right - 3)
        return INFINITY;
    for (int32_t i = 0; i < page->taken_count; i++)
        if (overlap(box, page->taken[i]))
            return INFINITY;
    int32_t legs = 0;
    for (int32_t i = 0; i < page->count - page->canvas->result->problem->open; i++)
        legs += leg_crosses(page->stops[i], page->stops[i + 1], box);
    return legs;
}

static void put_label(wf_writer *out, layout *page, int32_t position, double radius) {
    static const wf_pixel SIDES[] = {{1, 0},  {-1, 0}, {0, -1},  {0, 1},
                                     {1, -1}, {1, 1},  {-1, -1}, {-1, 1}};
    const wf_result *result = page->canvas->result;
    wf_id_buffer buffer;
    wf_excerpt name =
        wf_label_excerpt(wf_stop_title(result->problem, result->plan->stops[position], &buffer));
    double half_width = fit_name(&name) / 2;
    double half_height = FONT_SIZE * 0.56;
    wf_pixel stop = page->stops[position];
    wf_rectangle best = {0};
    double least = INFINITY;
    int32_t anchor = 0;
    for (int32_t i = 0; i < 8; i++) {
        wf_pixel side = SIDES[i];
        double gap = (radius + 4) * (i < 4 ? 1 : 0.8);
        double x = stop.x + side.x * (gap + half_width);
        double y = stop.y + side.y * (gap + half_height);
        wf_rectangle box = {x - half_width, y - half_height, x + half_width, y + half_height};
        /* The inside of the ring is for its legs' costs. */
        wf_pixel outward = wf_ring_pixel(page->canvas, position, 2 * radius + half_width);
        double cost = clutter(page, box) +
                      (result->problem->coordinates ? 0 : hypot(x - outward.x, y - outward.y) / 20);
        if (cost < least) {
            least = cost;
            best = box;
            anchor = (int32_t)side.x + 1;
        }
    }
    if (isinf(least))
        return;
    if (clutter(page, best) > 0)
        wf_print(out, "<path d=\"M%s %sH%sV%sH%sz\" fill=\"" WF_PANEL "\" opacity=\".8\"/>\n",
                 wf_pixels(best.left).text, wf_pixels(best.top).text, wf_pixels(best.right).text,
                 wf_pixels(best.bottom).text, wf_pixels(best.left).text);
    page->taken[page->taken_count++] = best;
    static const char *const ANCHORS[] = {"text-anchor=\"end\"", "text-anchor=\"middle\"",
                                          "text-anchor=\"start\""};
    wf_pixel at = {best.right - anchor * half_width, best.bottom - 0.2 * FONT_SIZE};
    wf_put_svg_text(out, at, ANCHORS[anchor], name.text);
}

void wf_put_svg_labels(wf_writer *out, const wf_canvas *canvas, double radius) {
    layout page = {.canvas = canvas, .count = canvas->result->plan->stop_count};
    for (int32_t position = 0; position <= page.count; position++)
        page.stops[position] = wf_canvas_pixel(canvas, position);
    for (int32_t position = 0; position < page.count; position++) {
        wf_pixel at = page.stops[position];
        page.taken[page.taken_count++] =
            (wf_rectangle){at.x - radius, at.y - radius, at.x + radius, at.y + radius};
    }
    wf_print(out, "<g font-size=\"%d\" fill=\"" WF_INK "\">\n", FONT_SIZE);
    for (int32_t position = 0; position < page.count; position++)
        if (!wf_is_drawn_already(canvas, position))
            put_label(out, &page, position, radius);
    wf_put(out, "</g>\n");
}
