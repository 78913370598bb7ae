#include "bake/unwrap/grooves.hpp"

#include <algorithm>

#include "bake/run/workers.hpp"

namespace sconce::baking {
namespace {

// In texels.
constexpr float kShallowestGroove = 0.02f;
constexpr float kGrooveSearch = 2.5f;  // To each side of a crossing, which is a little more than they lie apart.
constexpr float kLargestGroove = 3;

struct GrooveSide {
    Index chart;
    Crossing crossing;
    Divider divider;
};

// Just under the floor, a ray along the wall leaves one tile by its back and soon enters the next by its front.
void findGroove(const Tracer& tracer, const Crossing& wall, const glm::vec3& along, float texel,
                std::vector<GrooveSide>& sides) {
    const Geometry& geometry = tracer.geometry();
    const glm::vec3 foot = (wall.entry + wall.exit) / 2.0f + wall.toFoot;
    const Ray through{foot - wall.up * (kShallowestGroove * texel), along, kGrooveSearch * texel};
    const Hit leaving = tracer.intersect(through);
    if (!leaving || !leaving.back) return;
    const Ray across{through.at(leaving.distance + 1e-3f * texel), along, kLargestGroove * texel};
    const Hit entering = tracer.intersect(across);
    if (!entering || entering.back) return;

    const glm::vec3 middle = across.at(entering.distance / 2);
    Crossing crossing = wall;
    crossing.screens = true;
    const auto add = [&](const Hit& hit) {
        if (!hit || std::abs(glm::dot(geometry.normal(geometry.faces[hit.face]), wall.normal)) > 0.8f) return;
        const Index chart = geometry.faces[hit.face].chart;
        if (sides.empty() || sides.back().chart != chart)
            sides.push_back(
                {chart, crossing, {middle, wall.normal, kLargestGroove * texel, glm::distance(wall.entry, wall.exit)}});
    };
    add(leaving);
    for (const float lean : {-0.5f, -0.1f, 0.0f, 0.1f, 0.5f})
        add(tracer.intersect({middle, along * lean - wall.up, kLargestGroove * texel}));
    add(entering);
}

}  // namespace

void addGrooveCrossings(const Tracer& tracer, std::vector<Chart>& charts,
                        std::vector<std::vector<Crossing>>& crossings) {
    std::vector<std::vector<GrooveSide>> found(crossings.size());
    parallelFor(found.size(), [&](std::size_t chart) {
        const float texel = charts[chart].texelSize;
        for (const Crossing& wall : crossings[chart]) {
            if (!wall.screens) continue;
            const glm::vec3 along = glm::normalize(glm::cross(wall.up, wall.normal));
            for (const float way : {-1.0f, 1.0f}) findGroove(tracer, wall, along * way, texel, found[chart]);
        }
    });
    for (const std::vector<GrooveSide>& sides : found) {
        for (const GrooveSide& side : sides) {
            Chart& chart = charts[side.chart];
            if (tracer.geometry().faces[chart.faces[0]].instance == tracer.geometry().terrain) continue;
            crossings[side.chart].push_back(side.crossing);
            chart.dividers.push_back(side.divider);
        }
    }
}

}  // namespace sconce::baking
