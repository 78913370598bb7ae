#include <algorithm>

#include <glm/matrix.hpp>

#include "assets/meshes/weld.hpp"
#include "core/math.hpp"
#include "render/shadows/shadow_map.hpp"
#include "scene/bulb.hpp"
#include "world/collision/triangle.hpp"

namespace sconce::render {
namespace {

struct NearFace : LampFace {
    int instance = 0;
    std::size_t firstIndex = 0;
};

// Those that may reach into `reach`, which is relative to the lamp.
std::vector<NearFace> facesNear(const glm::dvec3& lamp, const Bounds& reach, DrawScene& scene) {
    std::vector<NearFace> faces;
    const auto isNear = [&](const Box& box) {
        const glm::vec3 center(box.center - lamp);
        return world::overlap({center - box.halfSize, center + box.halfSize}, reach);
    };
    scene.forEachCluster(isNear, [&](const DrawInstance& instance, const Cluster& cluster) {
        if (instance.bends()) return;
        const GpuMesh& mesh = scene.meshOf(instance);
        const glm::dmat4 transform = instance.relativeFromObject(lamp);
        const gpu::IndexRange range = cluster.levels[0].range;
        for (std::size_t i = range.first; i < range.first + range.count; i += 3) {
            const auto corner = [&](int k) { return glm::vec3(transform * glm::dvec4(mesh.corner(i + k), 1)); };
            world::Triangle corners{corner(0), corner(1), corner(2)};
            if (instance.mirrored) std::swap(corners[1], corners[2]);
            if (world::overlap(world::boundsAround(corners), reach))
                faces.push_back({{corners, &scene.materialOf(instance)}, instance.index, i});
        }
    });
    return faces;
}

// The sets of faces that are joined by their corners, and that the ray meets.
std::map<std::uint32_t, std::vector<NearFace>> shellsAlong(const glm::vec3& ray, const std::vector<NearFace>& faces) {
    std::vector<glm::vec3> corners;
    for (const NearFace& face : faces) corners.insert(corners.end(), face.corners.begin(), face.corners.end());
    const std::vector<std::uint32_t> welded = weldPositions(corners);
    UnionFind sets(faces.size());
    for (std::uint32_t corner = 0; corner < welded.size(); ++corner) sets.join(corner / 3, welded[corner] / 3);
    std::map<std::uint32_t, std::vector<NearFace>> shells;
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
        if (stopsRay(faces[i], ray)) shells.try_emplace(sets.find(i));
    }
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
        if (const auto shell = shells.find(sets.find(i)); shell != shells.end()) shell->second.push_back(faces[i]);
    }
    return shells;
}

bool isBulb(const std::vector<LampFace>& shell, const Light& spot, float largest) {
    Bounds bounds;
    for (const LampFace& face : shell) bounds.add(world::boundsAround(face.corners));
    const bool holdsLamp = maxComponent(glm::max(bounds.min, -bounds.max)) <= 0;
    return holdsLamp && maxComponent(bounds.size()) <= largest && !faceLamp(shell) && encloseLamp(shell, spot);
}

Bulb findBulb(const Light& spot, DrawScene& scene) {
    const float largest = largestBulbIn(2.0f * scene.bounds().value_or(Box{}).halfSize);

    // Most spots have nothing just before them, and need no closer look.
    const glm::vec3 ahead = spot.direction * (largest / maxComponent(glm::abs(spot.direction)));
    const std::vector<NearFace> inBeam =
        facesNear(spot.position, {glm::min(ahead, 0.0f), glm::max(ahead, 0.0f)}, scene);
    if (std::none_of(inBeam.begin(), inBeam.end(), [&](const LampFace& face) { return stopsRay(face, ahead); }))
        return {};

    Bulb bulb;
    const Bounds reach{glm::vec3(-largest), glm::vec3(largest)};
    for (const auto& [name, shell] : shellsAlong(ahead, facesNear(spot.position, reach, scene))) {
        if (!isBulb({shell.begin(), shell.end()}, spot, largest)) continue;
        for (const NearFace& face : shell) bulb.parts[face.instance].firstIndices.insert(face.firstIndex);
    }
    for (auto& [index, part] : bulb.parts) {
        part.mesh = scene.at(index).mesh;
        part.lampInObject = glm::inverse(glm::dmat4(scene.at(index).worldFromObject)) * glm::dvec4(spot.position, 1);
    }
    return bulb;
}

}  // namespace

std::vector<gpu::IndexRange> Bulb::Part::restOf(const gpu::IndexRange& range) const {
    std::vector<gpu::IndexRange> rest;
    std::size_t from = range.first;
    const auto keepUpTo = [&](std::size_t end) {
        if (end > from) rest.push_back({from, end - from});
        from = end + 3;
    };
    const std::size_t end = range.first + range.count;
    std::for_each(firstIndices.lower_bound(range.first), firstIndices.lower_bound(end), keepUpTo);
    keepUpTo(end);
    return rest;
}

void followBulb(const Light& spot, DrawScene& scene, Bulb& bulb) {
    const auto staysPut = [&](const std::pair<const int, Bulb::Part>& part) {
        constexpr double kSlack = 0.002;  // In metres.
        const DrawInstance& instance = scene.at(part.first);
        const glm::dvec3 offset(instance.relativeFromObject(spot.position) * glm::dvec4(part.second.lampInObject, 1));
        return instance.mesh == part.second.mesh && glm::length(offset) <= kSlack;
    };
    if (bulb.parts.empty() || !std::all_of(bulb.parts.begin(), bulb.parts.end(), staysPut))
        bulb = findBulb(spot, scene);
}

}  // namespace sconce::render
