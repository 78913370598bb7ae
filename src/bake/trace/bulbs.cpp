#include "bake/trace/bulbs.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/intersect.hpp>

#include "assets/meshes/weld.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr int kEnclosureRays = 128;
constexpr int kMostEscapes = 3;              // Through a bulb's open neck. The mouth of a deep shade lets out more.
constexpr float kLargestFitting = 16 * kPi;  // In square radii of its lamp: four times the lamp's own surface.

}  // namespace

BulbFinder::BulbFinder(const Geometry& geometry) : geometry_(geometry) {
    const auto isSun = [](const Light& light) { return light.type == LightType::Directional; };
    if (geometry.faces.empty() || std::ranges::all_of(geometry.scene->lights, isSun)) return;
    const std::vector<Index> corners = weldPositions(geometry.vertices.positions);
    IndexSets sets(corners.size());
    for (const Face& face : geometry.faces) {
        for (int k = 1; k < 3; ++k) sets.join(corners[face.vertices[0]], corners[face.vertices[k]]);
    }
    std::vector<Index> partOfSet(corners.size(), kNone);
    for (Index index = 0; index < geometry.faces.size(); ++index) {
        const Face& face = geometry.faces[index];
        if (face.twin < index) continue;
        Index& number = partOfSet[sets.find(corners[face.vertices[0]])];
        if (number == kNone) {
            number = static_cast<Index>(parts_.size());
            parts_.emplace_back();
        }
        Part& part = parts_[number];
        for (int k = 0; k < 3; ++k) part.bounds.add(geometry.corner(face, k));
        part.area += geometry.area(face);
        part.faces.push_back(index);
    }
}

Bulb BulbFinder::bulbOf(const Light& light) const {
    if (light.type == LightType::Directional) return {};
    Bulb bulb{.center = light.position - geometry_.origin, .radius = light.radius};
    for (const Part& part : parts_) {
        const glm::vec3 nearest = glm::clamp(bulb.center, part.bounds.min, part.bounds.max);
        if (glm::distance(nearest, bulb.center) > light.radius) continue;
        const bool small = isBulbSized(part.bounds, geometry_);
        const bool closed = small && nearest == bulb.center && encloses(part, light);
        if (!closed && (light.radius == 0 || (!small && part.area > kLargestFitting * square(light.radius)))) continue;
        if (facesLamp(part, bulb.center)) continue;
        bulb.faces.insert(bulb.faces.end(), part.faces.begin(), part.faces.end());
        if (!closed) continue;
        bulb.closed = true;
        const glm::vec3 furthest = glm::max(part.bounds.max - bulb.center, bulb.center - part.bounds.min);
        bulb.radius = std::max(bulb.radius, glm::length(furthest));
    }
    std::ranges::sort(bulb.faces);
    return bulb;
}

// What shows its only side to the lamp was made to be lit by it, as a reflector or a model of a room is.
bool BulbFinder::facesLamp(const Part& part, const glm::vec3& lamp) const {
    float facing = 0;
    for (const Index index : part.faces) {
        const Face& face = geometry_.faces[index];
        if (!geometry_.materialOf(face).doubleSided)
            facing += glm::dot(geometry_.areaVector(face), lamp - geometry_.centroid(face));
    }
    return facing > 0;
}

// Glass does not count, since a coloured globe is there to tint its lamp.
bool BulbFinder::encloses(const Part& part, const Light& light) const {
    const auto escapes = [&](const glm::vec3& direction) {
        return std::ranges::none_of(part.faces, [&](Index index) {
            const Face& face = geometry_.faces[index];
            // In doubles, as GLM takes a small triangle for a line in floats.
            const auto corner = [&](int k) {
                return glm::dvec3(geometry_.corner(face, k) - (light.position - geometry_.origin));
            };
            glm::dvec2 weights;
            double distance = 0;
            return isOpaque(geometry_.materialOf(face)) &&
                   glm::intersectRayTriangle(glm::dvec3(0), glm::dvec3(direction), corner(0), corner(1), corner(2),
                                             weights, distance) &&
                   distance > 0;
        });
    };
    if (light.type == LightType::Spot && escapes(light.direction)) return false;
    int escaped = 0;
    for (int i = 0; i < kEnclosureRays && escaped <= kMostEscapes; ++i)
        escaped += escapes(sampleSphere(latticePoint(i, kEnclosureRays, {0.5f / kEnclosureRays, 0.1f}))) ? 1 : 0;
    return escaped <= kMostEscapes;
}

}  // namespace sconce::baking
