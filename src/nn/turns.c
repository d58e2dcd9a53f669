#include "nn/turns.h"

void wf_find_turns(wf_matrix turns, const wf_wave *waves, wf_matrix points) {
    for (int32_t pair = 0; pair < turns.columns / 4; pair++)
        for (int32_t node = 0; node < turns.rows; node++)
            wf_find_turn(turns, waves[pair], points, node, pair);
}
