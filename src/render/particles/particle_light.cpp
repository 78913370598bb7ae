#include "render/particles/particle_light.hpp"

#include <glm/gtc/packing.hpp>

namespace sconce::render {
namespace {

using HalfLight = decltype(ParticleQuad::light);

HalfLight halvesOf(const glm::vec3& light) {
    const glm::u16vec3 halves = glm::packHalf(glm::min(light, 65000.0f));
    return {halves.r, halves.g, halves.b};
}

// Cubes on a lattice that is fixed in the world, so that the light does not swim as the swarm or the eye moves.
class LightCells {
public:
    LightCells(const Bounds& relative, const glm::dvec3& eye, std::size_t mostCells) {
        constexpr float kFinestPerMetre = 4;
        constexpr std::size_t kLeastCells = 8;  // The smallest swarm may lie across a corner.
        for (perMetre_ = kFinestPerMetre;; perMetre_ /= 2) {
            corner_ = glm::floor((eye + glm::dvec3(relative.min)) * double{perMetre_}) / double{perMetre_} - eye;
            const glm::vec3 counts = glm::floor((relative.max - corner_) * perMetre_) + 1.0f;
            if (counts.x * counts.y * counts.z > static_cast<float>(std::max(mostCells, kLeastCells))) continue;
            counts_ = glm::max(counts, 1.0f);
            return;
        }
    }

    std::size_t count() const { return counts_.x * counts_.y * counts_.z; }

    std::size_t indexOf(const glm::vec3& position) const {
        const glm::ivec3 cell = glm::clamp(glm::ivec3((position - corner_) * perMetre_), glm::ivec3(0), counts_ - 1);
        return (cell.z * counts_.y + cell.y) * counts_.x + cell.x;
    }

private:
    float perMetre_;
    glm::vec3 corner_{0};
    glm::ivec3 counts_{1};
};

}  // namespace

void lightQuads(std::span<ParticleQuad> quads, const glm::dvec3& eye, std::size_t readings,
                const LightAround& lightAround) {
    const auto lightAt = [&](const glm::vec3& relative) { return halvesOf(lightAround(eye + glm::dvec3(relative))); };
    if (quads.size() <= readings) {
        for (ParticleQuad& quad : quads) quad.light = lightAt(quad.position);
        return;
    }

    Bounds bounds;
    for (const ParticleQuad& quad : quads) bounds.add(quad.position);
    const LightCells cells(bounds, eye, 2 * readings);  // Many of them are empty.
    std::vector<glm::vec4> sums(cells.count(), glm::vec4(0));
    for (const ParticleQuad& quad : quads) sums[cells.indexOf(quad.position)] += glm::vec4(quad.position, 1);
    std::vector<HalfLight> lights(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
        if (sums[i].w > 0) lights[i] = lightAt(glm::vec3(sums[i]) / sums[i].w);
    }
    for (ParticleQuad& quad : quads) quad.light = lights[cells.indexOf(quad.position)];
}

}  // namespace sconce::render
