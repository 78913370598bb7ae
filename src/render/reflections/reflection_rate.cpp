#include "render/reflections/reflection_rate.hpp"

#include <algorithm>

#include "core/containers.hpp"

namespace sconce::render {

void ReflectionRate::update() {
    for (const int mesh : context_.world.changes.meshes.catchUp(meshesSeen_)) grains_.erase(mesh);
}

ReflectionRate::Grain ReflectionRate::grainOf(const Mesh& mesh) {
    constexpr float kMostOfSurface = 0.8f;
    std::vector<std::pair<float, float>> edgesAndAreas;
    double area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](int k) { return mesh.positions[mesh.indices[i + k]]; };
        const glm::vec3 a = corner(1) - corner(0), b = corner(2) - corner(0);
        const float longest = std::sqrt(std::max({lengthSquared(a), lengthSquared(b), lengthSquared(a - b)}));
        area += edgesAndAreas.emplace_back(longest, glm::length(glm::cross(a, b)) / 2).second;
    }
    std::sort(edgesAndAreas.begin(), edgesAndAreas.end());
    Grain grain{.girth = static_cast<float>(area) / glm::length(boundsOf(mesh).size())};
    double covered = 0;
    for (auto next = edgesAndAreas.begin(); next != edgesAndAreas.end() && covered < kMostOfSurface * area; ++next) {
        grain.edge = next->first;
        covered += next->second;
    }
    return grain;
}

bool ReflectionRate::isPerVertex(const DrawInstance& instance, const Gloss& gloss) {
    constexpr float kSmoothest = 0.15f;
    if (rooms_.empty() || instance.variant->key.source < 0 || gloss.roughness < kSmoothest) return false;
    const Grain& grain =
        memoized(grains_, instance.mesh, [&] { return grainOf(context_.world.scene.meshes[instance.mesh]); });
    const glm::mat3 axes(instance.worldFromObject);
    const float scale = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});

    // A polished patch on rough metal would lose its picture, unless it is on a thing as thin as a chain.
    constexpr float kFewSpecks = 0.05f, kThin = 0.3f;
    if (gloss.polishedMetal > kFewSpecks && grain.girth * scale > kThin) return false;

    // A lobe is about twice the square of the roughness wide, in radians. A faint reflection hides a coarser grain.
    constexpr float kMetresIndoors = 4, kMetresOutdoors = 16;  // To what is mirrored.
    const float blurPerMetre = 2 * square(gloss.roughness) / gloss.share, edge = grain.edge * scale;
    return edge < blurPerMetre * kMetresIndoors ||
           (edge < blurPerMetre * kMetresOutdoors && !rooms_.isIndoors(instance.box.center));
}

}  // namespace sconce::render
