#include "bake/findings/survey.hpp"

#include <algorithm>

#include "bake/trace/distribution.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {

Survey::Survey(const Tracer& levelTracer, const Atlas& levelAtlas, std::span<const Light> lights)
    : tracer(levelTracer),
      sight(tracer.asSeen()),
      geometry(tracer.geometry()),
      atlas(levelAtlas),
      light(tracer, atlas, lights),
      budget(std::max<std::size_t>(atlas.addressCount() / 64, 2048)) {}

std::string Survey::nameOf(Index instance) const {
    if (instance == geometry.terrain) return "terrain";
    const Instance& placed = geometry.scene->instances[instance];
    const std::string& name = placed.name.empty() ? geometry.scene->meshes[placed.mesh].name : placed.name;
    return name.empty() ? describe(*geometry.scene, instance) : name;
}

std::vector<SurfacePoint> Survey::pointsOn(std::span<const Index> faces, int count) const {
    Distribution areas;
    for (const Index face : faces) areas.add(geometry.area(geometry.faces[face]));
    std::vector<SurfacePoint> points;
    for (int i = 0; i < count && areas.total() > 0; ++i) {
        const glm::vec2 u = latticePoint(i, count, {0.5f / static_cast<float>(count), 0.3f});
        const auto [item, remainder] = areas.pick(u.x);
        points.push_back(surfaceAt(geometry, {faces[item], sampleTriangle({remainder, u.y})}));
    }
    return points;
}

// Takes the longest clear line of several. From a place that is buried, it first comes out of the solids around it.
glm::vec3 Survey::eyeFor(const Fault& fault) const {
    constexpr int kLines = 32, kMostSolids = 4;
    constexpr float kClearOfWall = 0.8f, kStep = 1e-3f;
    const float wanted = std::max(1.2f * fault.size, 1.0f);
    glm::vec3 eye = fault.position + fault.towardsEye * wanted;
    float best = 0;
    for (int i = 0; i < kLines; ++i) {
        const glm::vec2 u = latticePoint(i, kLines, {0.1f, 0.2f});
        Ray line{fault.position + fault.towardsEye * kStep, frameAround(fault.towardsEye) * sampleCosine(u)};
        Hit hit = sight.intersect(line);
        int solids = 0;
        for (; solids < kMostSolids && meetsClosedSide(geometry, atlas.charts, hit); ++solids) {
            line.origin = line.at(hit.distance + kStep);
            hit = sight.intersect(line);
        }
        const float clear = hit ? std::min(kClearOfWall * hit.distance, wanted) : wanted;
        const float level = 1 - 0.5f * square(line.direction.y);  // A view straight up or down is hard to place.
        const float merit = clear * level * (1 - 0.5f * u.x) / static_cast<float>(1 + 100 * solids);
        if (merit <= best) continue;
        best = merit;
        eye = line.at(clear);
    }
    return eye;
}

}  // namespace sconce::baking
