#include <algorithm>
#include <map>

#include <glm/matrix.hpp>

#include "assets/meshes/weld.hpp"
#include "bake/geometry/geometry.hpp"

namespace sconce::baking {
namespace {

// The placements of a group get equal rectangles, so their texel densities differ as much as their scales do.
// Each group is another stored mesh and another draw call, so past a few groups the scales may differ more.
constexpr float kUsualScaleRatio = 1.6f;
constexpr float kMostScaleRatio = 4;
constexpr std::size_t kFewGroups = 4;

// What sharing saves is counted in triangles. It costs some texels, which matters as far as the group fills the level.
constexpr float kTrianglesPerDraw = 50;
constexpr float kLeastSaving = 1000;
constexpr float kSureSaving = 10000;
constexpr float kSavingForWholeArea = 20000;

struct Sized {
    Index instance;
    glm::vec3 logScale;  // To base 2.
};
using Group = std::vector<Sized>;

glm::vec3 logScaleOf(const glm::mat3& axes) {
    return glm::log2(glm::vec3(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])));
}

Bounds logScalesOf(const Group& group) {
    Bounds bounds;
    for (const Sized& member : group) bounds.add(member.logScale);
    return bounds;
}

// Of the largest scale to the smallest, along the axis where they differ most.
float scaleRatio(const Group& group) {
    return std::exp2(maxComponent(logScalesOf(group).size()));
}

std::vector<Group> splitByScale(Group all) {
    std::vector<Group> groups{std::move(all)};
    while (true) {
        Group& widest = *std::ranges::max_element(groups, {}, scaleRatio);
        if (scaleRatio(widest) <= (groups.size() < kFewGroups ? kUsualScaleRatio : kMostScaleRatio)) return groups;
        const Bounds range = logScalesOf(widest);
        int axis = 0;
        while (range.size()[axis] < maxComponent(range.size())) ++axis;
        const auto larger = std::stable_partition(widest.begin(), widest.end(), [&](const Sized& member) {
            return member.logScale[axis] < range.center()[axis];
        });
        Group rest(larger, widest.end());
        widest.erase(larger, widest.end());
        groups.push_back(std::move(rest));
    }
}

// Of each instance. It is exact where the scale is even.
std::vector<float> roughAreas(const Scene& scene) {
    std::vector<float> ofMesh, areas;
    for (const Mesh& mesh : scene.meshes) {
        float& area = ofMesh.emplace_back();
        const auto at = [&](std::size_t corner) { return mesh.positions[mesh.indices[corner]]; };
        for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3)
            area += glm::length(glm::cross(at(i + 1) - at(i), at(i + 2) - at(i))) / 2;
    }
    for (const Instance& instance : scene.instances) {
        const glm::vec3 scale = glm::exp2(logScaleOf(instance.worldFromObject));
        const float growth = glm::dot(scale, glm::vec3(scale.y, scale.z, scale.x)) / 3;
        areas.push_back(instance.kind == ObjectKind::Dynamic ? 0 : ofMesh[instance.mesh] * growth);
    }
    return areas;
}

// An object that is listed twice shares nothing, so that its second faces are dropped like any others.
std::vector<bool> findDoubled(const Scene& scene) {
    std::vector<std::array<glm::uvec4, 5>> keys;
    for (const Instance& one : scene.instances) {
        const glm::mat4& place = one.worldFromObject;
        keys.push_back({glm::uvec4(one.mesh, one.material, 0, 0), bitsOf(place[0]), bitsOf(place[1]), bitsOf(place[2]),
                        bitsOf(place[3])});
    }
    const std::vector<Index> first = firstEqual(keys);
    std::vector<bool> doubled(keys.size());
    for (Index i = 0; i < keys.size(); ++i) {
        if (first[i] != i) doubled[i] = doubled[first[i]] = true;
    }
    return doubled;
}

Repeat repeatOf(const Scene& scene, const Group& group) {
    constexpr float kScaleSteps = 16;  // In each doubling. Rounding to them keeps an unscaled mesh exactly as it is.
    glm::vec3 mean(0);
    Repeat repeat;
    for (const Sized& member : group) {
        mean += member.logScale / static_cast<float>(group.size());
        const glm::mat3 axes(scene.instances[member.instance].worldFromObject);
        repeat.copies.push_back({.instance = member.instance, .mirrored = glm::determinant(axes) < 0});
    }
    repeat.scale = glm::exp2(glm::round(mean * kScaleSteps) / kScaleSteps);
    // Those that one call can draw come together, and so mostly land on one page.
    std::ranges::stable_sort(repeat.copies, {}, [&](const Copy& copy) {
        return std::pair(scene.instances[copy.instance].material, copy.mirrored);
    });
    return repeat;
}

}  // namespace

std::vector<Repeat> findRepeats(const Scene& scene) {
    const std::vector<float> areas = roughAreas(scene);
    const std::vector<bool> doubled = findDoubled(scene);
    std::map<std::tuple<int, ObjectKind, float, bool, bool, bool, bool>, Group> alike;
    for (Index i = 0; i < scene.instances.size(); ++i) {
        const Instance& one = scene.instances[i];
        const Material& material = scene.materials[one.material];
        const glm::mat3 axes(one.worldFromObject);
        if (!std::isnormal(areas[i]) || !std::isnormal(glm::determinant(axes)) || one.actor >= 0 || doubled[i])
            continue;
        const bool blends = material.alphaMode == AlphaMode::Blend;
        alike[{one.mesh, one.kind, one.lightmapScale, one.keepLightmapUvs, one.castsShadow, material.doubleSided,
               blends}]
            .push_back({i, logScaleOf(axes)});
    }

    const float levelArea = std::accumulate(areas.begin(), areas.end(), 0.0f);
    std::vector<Repeat> repeats;
    for (auto& [key, all] : alike) {
        const auto triangles = static_cast<float>(scene.meshes[std::get<0>(key)].triangleCount());
        for (const Group& group : splitByScale(std::move(all))) {
            float share = 0;
            for (const Sized& member : group) share += areas[member.instance] / levelArea;
            const float saving = static_cast<float>(group.size() - 1) * (triangles + kTrianglesPerDraw);
            const float cost = kSavingForWholeArea * share * square(scaleRatio(group));
            if (saving >= std::clamp(cost, kLeastSaving, kSureSaving)) repeats.push_back(repeatOf(scene, group));
        }
    }
    return repeats;
}

}  // namespace sconce::baking
