#include "formats/interchange/assembly/terrain_pieces.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/polygon.hpp"
#include "scene/terrain/terrain_mesh.hpp"

namespace sconce {
namespace {

/// A convex part of one face, by the barycentric weights of its corners.
using FacePart = std::vector<glm::vec3>;

class PieceCutter {
public:
    PieceCutter(Mesh& mesh, const LightmapCuts& cuts, int pageSide)
        : mesh_(mesh), cuts_(cuts), tileSide_(LightmapCuts::kTileTexels / static_cast<float>(pageSide)) {
        for (const LightmapCuts::Tile& tile : cuts.tiles) roots_[{tile.place.x, tile.place.y}] = tile.root;
    }

    void addFace(const glm::uvec3& face) {
        face_ = face;
        Bounds box;
        for (int k = 0; k < 3; ++k) box.add(glm::vec3(mesh_.lightmapUvs[face[k]] / tileSide_, 0));
        std::vector<std::pair<int, int>> tiles;
        for (int y = static_cast<int>(box.min.y); y <= static_cast<int>(box.max.y); ++y) {
            for (int x = static_cast<int>(box.min.x); x <= static_cast<int>(box.max.x); ++x) tiles.emplace_back(x, y);
        }
        if (std::ranges::none_of(tiles, [&](const auto& tile) { return roots_.contains(tile); })) {
            mesh_.indices.insert(mesh_.indices.end(), {face.x, face.y, face.z});
            return;
        }
        for (const std::pair<int, int>& tile : tiles) {
            const glm::vec2 least = glm::vec2(tile.first, tile.second) * tileSide_;
            FacePart part{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
            for (const glm::vec2 axis : {glm::vec2(1, 0), glm::vec2(0, 1)})
                part = behind(behind(part, -axis, -glm::dot(axis, least)), axis, glm::dot(axis, least) + tileSide_);
            const auto root = roots_.find(tile);
            addPart(part, root == roots_.end() ? LightmapCuts::Node() : cuts_.nodes[root->second]);
        }
    }

private:
    template <class Value>
    Value valueAt(const std::vector<Value>& values, const glm::vec3& weights) const {
        return values[face_.x] * weights.x + values[face_.y] * weights.y + values[face_.z] * weights.z;
    }

    FacePart behind(const FacePart& part, const glm::vec2& normal, float distance) const {
        return clipPolygon(part, [&](const glm::vec3& corner) {
            return distance - glm::dot(normal, valueAt(mesh_.lightmapUvs, corner));
        });
    }

    void addPart(const FacePart& part, const LightmapCuts::Node& node) {
        if (part.size() < 3) return;
        if (node.behind != 0) {
            addPart(behind(part, node.vector, node.distance), cuts_.nodes[node.behind]);
            addPart(behind(part, -node.vector, -node.distance), cuts_.nodes[node.behind + 1]);
            return;
        }
        const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
        for (const glm::vec3& corner : part) {
            mesh_.positions.push_back(valueAt(mesh_.positions, corner));
            mesh_.normals.push_back(glm::normalize(valueAt(mesh_.normals, corner)));
            mesh_.uvs[0].push_back(valueAt(mesh_.uvs[0], corner));
            mesh_.colors.push_back(glm::clamp(valueAt(mesh_.colors, corner), 0.0f, 1.0f));
            mesh_.lightmapUvs.push_back(valueAt(mesh_.lightmapUvs, corner) + node.vector);
        }
        for (std::uint32_t i = 2; i < part.size(); ++i)
            mesh_.indices.insert(mesh_.indices.end(), {first, first + i - 1, first + i});
    }

    Mesh& mesh_;
    const LightmapCuts& cuts_;
    float tileSide_;
    std::map<std::pair<int, int>, int> roots_;
    glm::uvec3 face_{0};
};

}  // namespace

void followLightmapCuts(Mesh& mesh, const LightmapCuts& cuts, int pageSide) {
    if (cuts.tiles.empty()) return;
    const std::vector<std::uint32_t> faces = std::exchange(mesh.indices, {});
    PieceCutter cutter(mesh, cuts, pageSide);
    for (std::size_t i = 0; i < faces.size(); i += 3) cutter.addFace({faces[i], faces[i + 1], faces[i + 2]});
}

Mesh lightmappedTerrain(const Scene& scene, int pageSide) {
    constexpr int kMostSamples = 513;
    const Terrain& terrain = *scene.terrain;
    Mesh mesh = terrainMesh(scene, kMostSamples);
    mesh.name = "terrain";
    const glm::vec4& rect = terrain.lightmapRect;
    for (const glm::vec2& t : mesh.uvs[0]) mesh.lightmapUvs.push_back(t * glm::vec2(rect) + glm::vec2(rect.z, rect.w));
    followLightmapCuts(mesh, terrain.lightmapCuts, pageSide);
    return mesh;
}

}  // namespace sconce
