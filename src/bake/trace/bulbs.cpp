#include "bake/trace/bulbs.hpp"

#include "assets/meshes/weld.hpp"
#include "core/containers.hpp"

namespace sconce::baking {
namespace {

constexpr float kLargestFitting = 16 * kPi;  // In square radii of its lamp: four times the lamp's own surface.

std::vector<LampFace> facesAround(const glm::vec3& lamp, const Geometry& geometry, const std::vector<Index>& part) {
    std::vector<LampFace> faces;
    for (const Index index : part) {
        const Face& face = geometry.faces[index];
        const auto corner = [&](int k) { return geometry.corner(face, k) - lamp; };
        faces.push_back({{corner(0), corner(1), corner(2)}, &geometry.materialOf(face)});
    }
    return faces;
}

}  // namespace

BulbFinder::BulbFinder(const Geometry& geometry) : geometry_(geometry) {
    if (geometry.faces.empty() || std::ranges::none_of(geometry.scene->lights, mayHaveBulb)) return;
    const std::vector<Index> corners = weldPositions(geometry.vertices.positions);
    UnionFind sets(corners.size());
    for (const Face& face : geometry.faces) {
        for (int k = 1; k < 3; ++k) sets.join(corners[face.vertices[0]], corners[face.vertices[k]]);
    }
    std::vector<Index> partOfSet(corners.size(), kNone);
    for (Index index = 0; index < geometry.faces.size(); ++index) {
        const Face& face = geometry.faces[index];
        if (face.twin < index || geometry.materialOf(face).translucency > 0) continue;  // A shade glows instead.
        Index& number = partOfSet[sets.find(corners[face.vertices[0]])];
        if (number == kNone) number = addTo(parts_, {});
        Part& part = parts_[number];
        for (int k = 0; k < 3; ++k) part.bounds.add(geometry.corner(face, k));
        part.area += geometry.area(face);
        part.faces.push_back(index);
    }
}

Bulb BulbFinder::bulbOf(const Light& light) const {
    if (!mayHaveBulb(light)) return {};
    Bulb bulb{.center = light.position - geometry_.origin, .radius = light.radius};
    for (const Part& part : parts_) {
        const glm::vec3 nearest = glm::clamp(bulb.center, part.bounds.min, part.bounds.max);
        if (glm::distance(nearest, bulb.center) > light.radius) continue;
        const bool small = isBulbSized(part.bounds, geometry_);
        const bool fitting = light.radius > 0 && (small || part.area <= kLargestFitting * square(light.radius));
        if (!small && !fitting) continue;
        const std::vector<LampFace> faces = facesAround(bulb.center, geometry_, part.faces);
        const bool closed = small && nearest == bulb.center && encloseLamp(faces, light);
        if ((!closed && !fitting) || faceLamp(faces)) continue;
        bulb.faces.insert(bulb.faces.end(), part.faces.begin(), part.faces.end());
        if (!closed) continue;
        bulb.closed = true;
        const glm::vec3 furthest = glm::max(part.bounds.max - bulb.center, bulb.center - part.bounds.min);
        bulb.radius = std::max(bulb.radius, glm::length(furthest));
    }
    std::ranges::sort(bulb.faces);
    return bulb;
}

}  // namespace sconce::baking
