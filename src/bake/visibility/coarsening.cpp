#include "bake/visibility/coarsening.hpp"

#include <meshoptimizer.h>

#include "assets/meshes/weld.hpp"
#include "core/math.hpp"

namespace sconce::baking {
namespace {

// Some files repeat a vertex for each face, and the simplifier would take every edge of those for a border.
void joinTwins(const Mesh& mesh, std::vector<std::uint32_t>& corners) {
    std::vector<std::array<glm::uvec3, 3>> keys;
    for (const std::uint32_t vertex : corners) {
        const glm::vec2 uv = mesh.lightmapUvs.empty() ? glm::vec2(0) : mesh.lightmapUvs[vertex];
        keys.push_back({bitsOf(mesh.positions[vertex]), bitsOf(mesh.normals[vertex]), bitsOf(glm::vec3(uv, 0))});
    }
    const std::vector<std::uint32_t> firsts = firstEqual(keys);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const std::uint32_t own = corners[i], twin = corners[firsts[i]];
        bool same = true;
        forEachAttribute([&](const auto& values) { same &= values.empty() || values[own] == values[twin]; }, mesh);
        if (same) corners[i] = twin;
    }
}

// The triangles with only the vertices that they use. `originals` gets the number that each of those had.
Mesh patchOf(const Mesh& mesh, std::span<const std::uint32_t> triangles, std::vector<std::uint32_t>& originals) {
    std::vector<std::uint32_t> corners;
    for (const std::size_t triangle : triangles)
        corners.insert(corners.end(), &mesh.indices[3 * triangle], &mesh.indices[3 * triangle] + 3);
    joinTwins(mesh, corners);
    Mesh patch{.indices = firstEqual(corners)};
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
        const bool isNew = patch.indices[i] == i;
        patch.indices[i] = isNew ? static_cast<std::uint32_t>(originals.size()) : patch.indices[patch.indices[i]];
        if (isNew) originals.push_back(corners[i]);
    }
    const auto copy = [&](auto& to, const auto& from) {
        for (std::size_t i = 0; i < originals.size() && !from.empty(); ++i) to.push_back(from[originals[i]]);
    };
    forEachAttribute(copy, patch, mesh);
    return patch;
}

// The weights of the corners at the point of a triangle that is nearest to the origin.
glm::vec3 nearestWeights(const glm::mat3& corners) {
    const glm::vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    glm::vec3 weights;
    for (int k = 0; k < 3; ++k) weights[k] = glm::dot(glm::cross(corners[(k + 1) % 3], corners[(k + 2) % 3]), normal);
    if (const float sum = weights.x + weights.y + weights.z; sum > 0 && maxComponent(-weights) <= 0)
        return weights / sum;

    weights = {1, 0, 0};
    for (int k = 0; k < 3; ++k) {
        const glm::vec3 side = corners[(k + 1) % 3] - corners[k];
        if (side == glm::vec3(0)) continue;
        glm::vec3 onSide(0);
        onSide[(k + 1) % 3] = std::clamp(-glm::dot(corners[k], side) / lengthSquared(side), 0.0f, 1.0f);
        onSide[k] = 1 - onSide[(k + 1) % 3];
        if (lengthSquared(corners * onSide) < lengthSquared(corners * weights)) weights = onSide;
    }
    return weights;
}

// The simplifier sees only positions. This finds how far a level moves all else that is on the surface, as a length.
// After Cohen, Olano and Manocha, "Appearance-Preserving Simplification", 1998.
class ErrorGauge {
public:
    ErrorGauge(const Mesh& patch, const glm::vec2& texels) : patch_(patch), texels_(texels) {
        UnionFind sets(patch.positions.size());
        for (std::size_t i = 0; i < patch.indices.size(); ++i) sets.join(patch.indices[i], patch.indices[i - i % 3]);
        for (std::uint32_t vertex = 0; vertex < patch.positions.size(); ++vertex) charts_.push_back(sets.find(vertex));
        for (const std::vector<glm::vec2>* uvs : {&patch.uvs[0], &patch.uvs[1], &patch.lightmapUvs}) {
            if (!uvs->empty()) maps_.emplace_back(uvs, lengthOfUnit(*uvs));
        }
    }

    struct Reading {
        float ofShape = 0;
        float ofAll = 0;  // Infinite if light would be read from beyond a chart's gutter.
    };

    Reading read(const std::vector<std::uint32_t>& indices) const {
        std::vector<bool> kept(charts_.size()), chartKept(charts_.size());
        for (const std::uint32_t vertex : indices) kept[vertex] = chartKept[charts_[vertex]] = true;
        std::vector<Bounds> boxes(indices.size() / 3);
        for (std::size_t i = 0; i < indices.size(); ++i) boxes[i / 3].add(patch_.positions[indices[i]]);

        Reading error;
        for (std::uint32_t vertex = 0; vertex < kept.size(); ++vertex) {
            if (kept[vertex]) continue;
            const glm::vec3& point = patch_.positions[vertex];
            const bool inChart = chartKept[charts_[vertex]];
            Place nearest;
            for (std::size_t i = 0; i < boxes.size(); ++i) {
                const glm::uvec3 corners(indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]);
                if (inChart && charts_[corners.x] != charts_[vertex]) continue;
                if (lengthSquared(point - glm::clamp(point, boxes[i].min, boxes[i].max)) >= nearest.squared) continue;
                const auto offset = [&](int k) { return patch_.positions[corners[k]] - point; };
                const glm::mat3 offsets(offset(0), offset(1), offset(2));
                const glm::vec3 weights = nearestWeights(offsets);
                const Place place{corners, weights, lengthSquared(offsets * weights), maxComponent(boxes[i].size())};
                if (place.squared < nearest.squared) nearest = place;
            }
            error.ofShape = std::max(error.ofShape, std::sqrt(nearest.squared));
            error.ofAll = std::max({error.ofAll, error.ofShape, inChart ? driftAt(vertex, nearest) : 0});
        }
        return error;
    }

private:
    struct Place {
        glm::uvec3 corners{0};
        glm::vec3 weights{0};
        float squared = std::numeric_limits<float>::infinity();  // Its distance.
        float size = 0;                                          // Of its triangle.

        template <class Value>
        Value of(const std::vector<Value>& values) const {
            return values[corners.x] * weights.x + values[corners.y] * weights.y + values[corners.z] * weights.z;
        }
    };

    float lengthOfUnit(const std::vector<glm::vec2>& uvs) const {
        double onSurface = 0, onMap = 0;
        for (std::uint32_t corner = 0; corner < patch_.indices.size(); ++corner) {
            const std::uint32_t a = patch_.indices[corner], b = patch_.indices[nextCorner(corner)];
            onSurface += glm::distance(patch_.positions[a], patch_.positions[b]);
            onMap += glm::distance(uvs[a], uvs[b]);
        }
        return onMap > 0 ? static_cast<float>(onSurface / onMap) : 0;
    }

    float driftAt(std::uint32_t vertex, const Place& place) const {
        constexpr float kGutter = 1;
        if (glm::length((place.of(patch_.lightmapUvs) - patch_.lightmapUvs[vertex]) * texels_) > kGutter)
            return std::numeric_limits<float>::infinity();
        // A normal that is turned shades as a bump of this height would. A colour's step shows sooner.
        constexpr float kBump = 0.25f, kBlot = 4;
        const glm::vec3& normal = patch_.normals[vertex];
        float drift = kBump * place.size * glm::distance(normalizeOr(place.of(patch_.normals), -normal), normal);
        if (!patch_.colors.empty())
            drift = std::max(drift, kBlot * place.size * glm::distance(place.of(patch_.colors), patch_.colors[vertex]));
        for (const auto& [uvs, unit] : maps_)
            drift = std::max(drift, unit * glm::distance(place.of(*uvs), (*uvs)[vertex]));
        return drift;
    }

    const Mesh& patch_;
    glm::vec2 texels_;
    std::vector<std::uint32_t> charts_;
    std::vector<std::pair<const std::vector<glm::vec2>*, float>> maps_;
};

void addCoarserLevels(const Mesh& patch, const glm::vec2& texels, Coarsening coarsening,
                      std::vector<DetailLevel>& levels) {
    // As shares of the patch's size. The first is only rounding.
    constexpr std::array kTries{1e-5f,      1.0f / 1024, 1.0f / 512, 1.0f / 256,
                                1.0f / 128, 1.0f / 64,   1.0f / 32,  1.0f / 16};
    // Each level costs bytes and draw calls, so it must save this much.
    constexpr double kMostOfLevelBefore = 0.7;
    constexpr std::size_t kLeastSaved = 24, kMostLevels = 4;
    const ErrorGauge gauge(patch, texels);
    const float* positions = &patch.positions[0].x;
    const float size = meshopt_simplifyScale(positions, patch.positions.size(), sizeof(glm::vec3));

    std::vector<std::uint32_t> indices = patch.indices;
    for (const float allowed : std::span(kTries).first(coarsening == Coarsening::Any ? kTries.size() : 1)) {
        float reached = 0;
        indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), positions,
                                        patch.positions.size(), sizeof(glm::vec3), 0, allowed,
                                        meshopt_SimplifyLockBorder, &reached));
        const std::size_t count = indices.size() / 3, before = levels.back().indices.size() / 3;
        if (count == 0 || levels.size() == kMostLevels) return;
        if (static_cast<double>(count) > kMostOfLevelBefore * static_cast<double>(before) ||
            before - count < kLeastSaved) {
            continue;
        }
        const ErrorGauge::Reading reading = gauge.read(indices);
        const float error = std::max({reading.ofAll, reached * size, levels.back().error});
        if (!(error < size / 4)) return;
        const bool keepsShape = allowed == kTries[0] && reading.ofShape <= allowed * size;
        if (keepsShape || coarsening == Coarsening::Any) levels.push_back({indices, error, keepsShape});
    }
}

}  // namespace

std::vector<DetailLevel> levelsOf(const Mesh& mesh, std::span<const std::uint32_t> triangles, const glm::vec2& texels,
                                  Coarsening coarsening) {
    std::vector<std::uint32_t> originals;
    const Mesh patch = patchOf(mesh, triangles, originals);
    std::vector<DetailLevel> levels{{patch.indices}};
    if (coarsening != Coarsening::None) addCoarserLevels(patch, texels, coarsening, levels);
    for (DetailLevel& level : levels) {
        meshopt_optimizeVertexCache(level.indices.data(), level.indices.data(), level.indices.size(), originals.size());
        for (std::uint32_t& vertex : level.indices) vertex = originals[vertex];
    }
    return levels;
}

}  // namespace sconce::baking
