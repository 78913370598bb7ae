#include "render/lighting/emitter_lamps.hpp"

#include <optional>

#include "core/math.hpp"

namespace sconce::render {
namespace {

bool hasOtherLight(const Scene& scene) {
    return !scene.lights.empty() || scene.ambient != glm::vec3(0) || scene.sky.type != SkyType::Color ||
           scene.sky.color != glm::vec3(0);
}

bool glowsEvenly(const Material& material) {
    return material.emission != glm::vec3(0) && !material.map(MapSlot::Emission) &&
           material.alphaMode != AlphaMode::Blend;
}

std::optional<Light> lampFor(const Mesh& mesh, const Material& material) {
    double area = 0;
    glm::dvec3 moment(0);
    glm::dvec3 facing(0);
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](int k) { return glm::dvec3(mesh.positions[mesh.indices[i + k]]); };
        const glm::dvec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0;
        area += glm::length(face);
        moment += (corner(0) + corner(1) + corner(2)) * glm::length(face) / 3.0;
        facing += face;
    }
    if (area == 0) return std::nullopt;

    // A panel shines one way, and anything else all around. The power is pi * area * radiance for each side,
    // which a point spreads over 4 pi, and a spot that fades over a right angle over 2 pi / 3.
    const bool panel = !material.doubleSided && glm::length(facing) > area / 2;
    const double sides = material.doubleSided ? 2 : 1;
    return Light{.type = panel ? LightType::Spot : LightType::Point,
                 .color = material.emission,
                 .intensity = static_cast<float>(panel ? 1.5 * area : sides * area / 4),
                 .position = moment / area,
                 .direction = normalizeOr(facing, {0, -1, 0}),
                 .radius = static_cast<float>(std::sqrt(area / kPi)),
                 .outerCone = 90};
}

}  // namespace

std::vector<Light> lampsForEmitters(const Scene& scene) {
    std::vector<Light> lamps;
    if (hasOtherLight(scene)) return lamps;
    for (const Instance& instance : scene.instances) {
        const Material& material = scene.materials[instance.material];
        if (!instance.visible || !glowsEvenly(material)) continue;
        const Mesh placed = transformed(scene.meshes[instance.mesh], instance.worldFromObject);
        if (const std::optional<Light> lamp = lampFor(placed, material)) lamps.push_back(*lamp);
    }
    return lamps;
}

}  // namespace sconce::render
