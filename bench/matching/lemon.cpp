// LEMON's weighted perfect matching, on the links that Wayfare takes. Costs must be whole numbers.
#include <chrono>
#include <lemon/matching.h>
#include <lemon/smart_graph.h>

#include "wayfare.h"

// Returns the seconds of the matching alone, without building the graph, or -1 if there is none.
extern "C" double lemon_perfect_matching(const wf_link *links, int64_t link_count, int32_t count,
                                         int32_t *mates) {
    using Graph = lemon::SmartGraph;
    using Weights = Graph::EdgeMap<int64_t>;
    using Clock = std::chrono::steady_clock;

    Graph graph;
    for (int32_t node = 0; node < count; node++)
        graph.addNode();
    Weights weights(graph);
    for (const wf_link *link = links; link < links + link_count; link++) {
        const auto edge = graph.addEdge(graph.nodeFromId(link->from), graph.nodeFromId(link->to));
        weights[edge] = -static_cast<int64_t>(link->cost); // LEMON maximises.
    }

    const auto start = Clock::now();
    lemon::MaxWeightedPerfectMatching<Graph, Weights> matching(graph, weights);
    if (!matching.run())
        return -1;
    const std::chrono::duration<double> elapsed = Clock::now() - start;

    for (int32_t node = 0; node < count; node++)
        mates[node] = graph.id(matching.mate(graph.nodeFromId(node)));
    return elapsed.count();
}
