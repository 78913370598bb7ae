// A decal is cut from the triangles that it lies on, and keeps their lightmap UVs, so it is lit exactly as they are.

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/polygon.hpp"
#include "scene/validation/validation.hpp"
#include "world/moving_triangles.hpp"

namespace sconce {
namespace {

constexpr int kOnTerrain = -1;

// From the cube between -1 and 1, whose Z points out of the surface and whose Y is up the picture.
glm::mat4 worldFromDecal(const Decal& decal) {
    const glm::mat4 turned = glm::rotate(placement(decal.position, decal.normal), glm::radians(decal.turn), {0, 0, 1});
    return glm::scale(turned, {decal.size / 2.0f, decal.depth});
}

class DecalCutter {
public:
    /// Its triangles stay in the space of the mesh that they are cut from.
    DecalCutter(const glm::mat4& worldFromDecal, const glm::mat4& worldFromMesh)
        : worldFromMesh_(worldFromMesh),
          decalFromMesh_(glm::inverse(glm::dmat4(worldFromDecal)) * glm::dmat4(worldFromMesh)),
          meshFromDecal_(glm::inverse(glm::dmat3(decalFromMesh_))),
          outwards_(glm::normalize(glm::vec3(worldFromDecal[2]))) {}

    void cut(const Mesh& mesh, std::size_t firstIndex, Mesh& piece) const {
        const auto cornersOf = [&](const auto& values) {
            return std::array{values[mesh.indices[firstIndex]], values[mesh.indices[firstIndex + 1]],
                              values[mesh.indices[firstIndex + 2]]};
        };
        const auto at = [](const auto& corners, const glm::vec3& shares) {
            return corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z;
        };
        const world::Triangle corners = cornersOf(mesh.positions);
        if (!facesIt(corners)) return;
        world::Triangle inDecal;
        for (int i = 0; i < 3; ++i) inDecal[i] = decalFromMesh_ * glm::dvec4(corners[i], 1);

        std::vector<glm::vec3> polygon{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (int side = 0; side < 6; ++side) {
            polygon = clipPolygon(polygon, [&](const glm::vec3& shares) {
                return 1 - at(inDecal, shares)[side / 2] * (side % 2 == 0 ? 1.0f : -1.0f);
            });
        }
        if (polygon.size() < 3) return;
        const auto first = static_cast<std::uint32_t>(piece.positions.size());
        for (const glm::vec3& shares : polygon) {
            const glm::vec3 normal = normalizeOr(at(cornersOf(mesh.normals), shares), {0, 1, 0});
            const glm::vec3 tangent = normalizeOr(glm::cross(meshFromDecal_[1], normal), frameAround(normal)[0]);
            const float side = glm::dot(tangent, meshFromDecal_[0]) < 0 ? -1 : 1;
            piece.positions.push_back(at(corners, shares));
            piece.normals.push_back(normal);
            piece.tangents.emplace_back(tangent * side, side);
            piece.uvs[0].push_back(0.5f + glm::vec2(0.5f, -0.5f) * glm::vec2(at(inDecal, shares)));
            if (!mesh.lightmapUvs.empty()) piece.lightmapUvs.push_back(at(cornersOf(mesh.lightmapUvs), shares));
        }
        for (std::uint32_t i = 2; i < polygon.size(); ++i)
            piece.indices.insert(piece.indices.end(), {first, first + i - 1, first + i});
    }

private:
    // On a steeper face the picture would be smeared.
    bool facesIt(const world::Triangle& corners) const {
        constexpr float kLeastCosine = 0.2f;
        const glm::vec3 front =
            glm::cross(worldFromMesh_ * (corners[1] - corners[0]), worldFromMesh_ * (corners[2] - corners[0]));
        return glm::dot(normalizeOr(front, glm::vec3(0)), outwards_) * glm::sign(glm::determinant(worldFromMesh_)) >
               kLeastCosine;
    }

    glm::mat3 worldFromMesh_;
    glm::dmat4 decalFromMesh_;
    glm::mat3 meshFromDecal_;
    glm::vec3 outwards_;
};

Mesh meshOfTerrain(const Terrain& terrain, const world::Triangle& triangle) {
    Mesh mesh{.indices = {0, 1, 2}};
    for (const glm::vec3& corner : triangle) {
        const glm::vec2 xz(corner.x, corner.z);
        mesh.positions.push_back(corner);
        mesh.normals.push_back(normalAt(terrain, xz));
        mesh.lightmapUvs.push_back(xz / terrain.size + 0.5f);
    }
    return mesh;
}

std::map<world::Decals::Batch, Mesh> piecesOf(const Decal& decal, const world::State& state) {
    const Scene& scene = state.scene;
    const glm::mat4 place = worldFromDecal(decal);
    const Bounds region = transformed(Bounds{glm::vec3(-1), glm::vec3(1)}, place);
    std::map<world::Decals::Batch, Mesh> pieces;
    std::map<int, DecalCutter> cutters;
    const auto cut = [&](int carrier, const Mesh& mesh, std::size_t firstIndex) {
        const glm::mat4 worldFromMesh = carrier == kOnTerrain ? glm::mat4(1) : scene.instances[carrier].worldFromObject;
        cutters.try_emplace(carrier, place, worldFromMesh)
            .first->second.cut(mesh, firstIndex, pieces[{carrier, decal.material}]);
    };
    state.geometry().forEachFace(
        region, [&](int index, std::size_t first) { cut(index, scene.meshes[scene.instances[index].mesh], first); });
    state.geometry().forEachTerrainTriangle(region, [&](const world::Triangle& triangle, int) {
        if (scene.terrain) cut(kOnTerrain, meshOfTerrain(*scene.terrain, triangle), 0);
    });
    world::forEachMoving(state, region, kAllLayers, {}, [&](int index, const Bounds&) {
        if (!state.jointRows(index).empty() || !state.morphWeights(index).empty()) return;
        const Mesh& mesh = scene.meshes[scene.instances[index].mesh];
        for (std::size_t first = 0; first < mesh.indices.size(); first += 3) cut(index, mesh, first);
    });
    std::erase_if(pieces, [](const auto& piece) { return piece.second.indices.empty(); });
    return pieces;
}

}  // namespace

void world::State::rebuildDecals(const Decals::Batch& batch) {
    const int index = memoized(decals.instances, batch, [&] {
        if (decals.spareInstances.empty())
            return addTo(scene.instances, {.mesh = addTo(scene.meshes, {}), .kind = ObjectKind::Dynamic});
        const int spare = decals.spareInstances.back();
        decals.spareInstances.pop_back();
        return spare;
    });
    adoptNewItems();
    const auto [carrier, material] = batch;
    Instance& instance = scene.instances[index];
    Mesh& mesh = scene.meshes[instance.mesh] = {};
    for (const Decals::Placed& decal : decals.placed) {
        if (const auto piece = decal.pieces.find(batch); piece != decal.pieces.end()) append(mesh, piece->second);
    }
    meshBounds[instance.mesh] = boundsOf(mesh);

    Instance below;
    if (carrier != kOnTerrain) {
        below = scene.instances[carrier];
    } else if (scene.terrain) {
        below = {.lightmap = scene.terrain->lightmap, .lightmapRect = scene.terrain->lightmapRect};
    }
    instance = {.mesh = instance.mesh,
                .material = material,
                .worldFromObject = below.worldFromObject,
                .kind = ObjectKind::Dynamic,
                .lightmap = below.lightmap,
                .lightmapRect = below.lightmapRect,
                .visible = below.visible && !mesh.indices.empty(),
                .castsShadow = false,
                .decalsOn = carrier};
    changes.meshes.mark(instance.mesh);
    changes.dynamicInstances.mark(index);
    if (!mesh.indices.empty()) return;
    decals.instances.erase(batch);
    decals.spareInstances.push_back(index);
}

void world::State::moveDecalsOn(int instance) {
    const auto end = decals.instances.lower_bound({instance + 1, 0});
    for (auto batch = decals.instances.lower_bound({instance, 0}); batch != end; ++batch) {
        scene.instances[batch->second].worldFromObject = scene.instances[instance].worldFromObject;
        scene.instances[batch->second].visible = scene.instances[instance].visible;
        changes.dynamicInstances.mark(batch->second);
    }
}

void world::State::removeDecalsOn(int instance) {
    const std::map<Decals::Batch, int> batches(decals.instances.lower_bound({instance, 0}),
                                               decals.instances.lower_bound({instance + 1, 0}));
    for (const auto& [batch, index] : batches) {
        for (Decals::Placed& decal : decals.placed) decal.pieces.erase(batch);
        rebuildDecals(batch);
    }
}

DecalId World::addDecal(const Decal& decal) {
    validateIndex(decal.material, scene().materials.size(), "addDecal", "material");
    const glm::vec3 sides(decal.size, decal.depth);
    require(isFinite(decal.position) && isFinite(decal.turn) &&
                normalizeOr(decal.normal, glm::vec3(0)) != glm::vec3(0) && isFinite(sides) &&
                glm::all(glm::greaterThan(sides, glm::vec3(0))),
            "addDecal", "it needs a finite position, a normal, and a size and depth above 0");
    std::deque<world::Decals::Placed>& placed = state_->decals.placed;
    if (placed.size() == kMostDecals) removeDecal({0, placed.front().id});
    placed.push_back({nextStamp(), piecesOf(decal, *state_)});
    for (const auto& piece : placed.back().pieces) state_->rebuildDecals(piece.first);
    return {0, placed.back().id};
}

void World::removeDecal(DecalId decal) {
    std::deque<world::Decals::Placed>& placed = state_->decals.placed;
    const auto found =
        std::find_if(placed.begin(), placed.end(), [&](const auto& other) { return other.id == decal.generation; });
    if (found == placed.end()) return;
    const std::map<world::Decals::Batch, Mesh> pieces = std::move(found->pieces);
    placed.erase(found);
    for (const auto& piece : pieces) state_->rebuildDecals(piece.first);
}

}  // namespace sconce
