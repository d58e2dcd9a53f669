#include "io/colours.h"

#include <math.h>

static wf_colour colour_of(uint32_t rgb) {
    wf_colour out = {"#"};
    for (int32_t i = 0; i < 6; i++)
        out.text[6 - i] = "0123456789abcdef"[rgb >> 4 * i & 15];
    return out;
}

wf_colour wf_shade(double share) {
    static const double STOPS[][3] = {
        {12, 146, 136}, {28, 104, 201}, {112, 66, 193}, {201, 48, 112}};
    int32_t from = share < 1 ? (int32_t)(3 * share) : 2;
    double blend = 3 * share - from;
    uint32_t rgb = 0;
    for (int32_t i = 0; i < 3; i++)
        rgb = rgb << 8 | (uint32_t)(STOPS[from][i] + blend * (STOPS[from + 1][i] - STOPS[from][i]));
    return colour_of(rgb);
}

wf_colour wf_route_colour(int32_t route) {
    static const uint32_t FIRST[] = {0x1c68c9, 0xe8590c, 0x2b8a3e, 0xc93070, 0x7042c1, 0x0c9298,
                                     0xb58900, 0x8a4b2a, 0x1b3a75, 0xd42a2a, 0x74940d, 0xb84fd0};
    static const double MIDDLE[] = {135, 110, 130};
    static const double SWING[] = {100, 65, 100};
    if (route < (int32_t)(sizeof FIRST / sizeof *FIRST))
        return colour_of(FIRST[route]);
    /* Steps of the golden angle never come back to a hue. */
    double hue = 2 + route * M_PI * (3 - sqrt(5));
    double light = 1 - 0.17 * (route % 3);
    uint32_t rgb = 0;
    for (int32_t i = 0; i < 3; i++)
        rgb = rgb << 8 | (uint32_t)(light * (MIDDLE[i] + SWING[i] * cos(hue - i * 2 * M_PI / 3)));
    return colour_of(rgb);
}
