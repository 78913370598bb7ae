#include "bake/assemble.hpp"

#include <cassert>
#include <map>
#include <span>

#include <glm/ext/matrix_transform.hpp>
#include <meshoptimizer.h>

#include "assets/animation/rest_pose.hpp"
#include "assets/animation/rig.hpp"
#include "assets/meshes/weld.hpp"
#include "bake/unwrap/kept/stored_mesh.hpp"
#include "core/containers.hpp"
#include "scene/terrain/terrain_mesh.hpp"

namespace sconce::baking {
namespace {

// A mesh with the attributes that `source` has, in which a vertex is repeated once for each place it has on the page.
// Its lightmap UVs are the faces', divided by `size`.
Mesh buildMesh(const Geometry& geometry, std::span<const Index> faces, const glm::vec2& size, const Mesh& source,
               const Material& material) {
    std::vector<glm::uvec3> corners, vertices;  // A UV's bits, and then a vertex.
    for (const Index index : faces) {
        const Face& face = geometry.faces[index];
        for (int k = 0; k < 3; ++k) corners.emplace_back(bitsOf(face.uvs[k]), face.vertices[k]);
    }
    Mesh mesh{.name = source.name, .indices = firstEqual(corners)};
    for (Index i = 0; i < corners.size(); ++i) {
        const bool isNew = mesh.indices[i] == i;
        mesh.indices[i] = isNew ? static_cast<Index>(vertices.size()) : mesh.indices[mesh.indices[i]];
        if (isNew) vertices.push_back(corners[i]);
    }
    const auto copy = [&](auto& to, const auto& from, const auto& original) {
        if (original.empty() || from.empty()) return;
        for (const glm::uvec3& corner : vertices) to.push_back(from[corner.z]);
    };
    forEachAttribute(copy, mesh, geometry.vertices, source);

    mesh.lightmapUvs.clear();
    for (const glm::uvec2 uv : vertices) mesh.lightmapUvs.push_back(glm::uintBitsToFloat(uv) / size);
    repairFrames(mesh);  // A cut leaves vertices between two directions.
    if (material.alphaMode != AlphaMode::Blend)
        meshopt_optimizeVertexCache(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(), vertices.size());
    return mesh;
}

// Gathers the meshes and instances that replace a scene's own. Twin faces get a mesh apart, drawn from one side.
struct Assembly {
    Scene& scene;
    const Atlas& atlas;
    std::vector<Mesh> meshes;
    std::vector<Instance> instances;
    std::map<int, int> singleSidedCopies;

    // A mesh in level space for each page that an instance lies on.
    void addOwnMeshes(const Geometry& geometry) {
        std::vector<bool> shares(scene.instances.size());
        for (const SharedMesh& mesh : atlas.sharedMeshes) {
            for (const Placement& placement : mesh.placements) shares[placement.copy.instance] = true;
        }
        std::map<std::tuple<Index, Index, bool>, std::vector<Index>> parts;
        for (Index i = 0; i < geometry.faces.size(); ++i) {
            const Face& face = geometry.faces[i];
            if (face.instance != geometry.terrain && geometry.doorOf(face) < 0 && !shares[face.instance])
                parts[{face.instance, atlas.charts[face.chart].page, face.twin != kNone}].push_back(i);
        }
        for (const auto& [part, faces] : parts) {
            const auto [instance, page, twinned] = part;
            addMesh(geometry, faces, glm::vec2(static_cast<float>(atlas.pages[page].side)), instance);
            addInstance(instance, page, twinned).worldFromObject = glm::translate(glm::mat4(1), geometry.origin);
        }
    }

    void addKeptMeshes(std::span<const Index> pages) {
        std::map<int, int> stored;
        for (Index i = 0; i < pages.size(); ++i) {
            if (pages[i] == kNone) continue;
            const Instance& original = scene.instances[i];
            const int mesh = memoized(stored, original.mesh, [&] {
                return addTo(meshes,
                             storedWithKeptUvs(scene.meshes[original.mesh], scene.materials[original.material]));
            });
            addInstance(i, pages[i], false).mesh = mesh;
        }
    }

    void addSharedMesh(const SharedMesh& shared) {
        const Page& firstPage = atlas.pages[shared.placements[0].page];  // The others have the same side and grid.
        const glm::vec2 size = glm::ivec2(shared.owners.width, shared.owners.height) * firstPage.grid.cell;
        std::map<bool, std::vector<Index>> parts;
        for (Index i = 0; i < shared.geometry.faces.size(); ++i)
            parts[shared.geometry.faces[i].twin != kNone].push_back(i);
        for (const auto& [twinned, faces] : parts) {
            addMesh(shared.geometry, faces, size, shared.placements[0].copy.instance);
            meshes.back() = transformed(std::move(meshes.back()), shared.objectFromShared());
            for (const Placement& placement : shared.placements) {
                addInstance(placement.copy.instance, placement.page, twinned).lightmapRect =
                    glm::vec4(size, placement.corner) / static_cast<float>(firstPage.side);
            }
        }
    }

    void addMesh(const Geometry& geometry, std::span<const Index> faces, const glm::vec2& size, Index original) {
        const Instance& instance = scene.instances[original];
        meshes.push_back(
            buildMesh(geometry, faces, size, scene.meshes[instance.mesh], scene.materials[instance.material]));
    }

    // It draws the newest mesh.
    Instance& addInstance(Index original, Index page, bool twinned) {
        Instance& instance = instances.emplace_back(scene.instances[original]);
        instance.mesh = countOf(meshes) - 1;
        instance.lightmap = static_cast<int>(page);
        instance.lightmapRect = Instance().lightmapRect;
        // Glass shows from both sides, and a lightmapped mesh is drawn from those that its material says.
        if (scene.materials[instance.material].transmission > 0) scene.materials[instance.material].doubleSided = true;
        if (!twinned) return instance;
        const auto [copy, isNew] = singleSidedCopies.try_emplace(instance.material, scene.materials.size());
        if (isNew) scene.materials.emplace_back(Material(scene.materials[instance.material])).doubleSided = false;
        instance.material = copy->second;
        return instance;
    }

    void keepWhatMoves() {
        std::map<int, int> keptMeshes;
        const auto keep = [&](int& mesh) {
            mesh = memoized(keptMeshes, mesh, [&] { return addTo(meshes, std::move(scene.meshes[mesh])); });
        };
        for (const Instance& instance : scene.instances) {
            if (instance.kind == ObjectKind::Dynamic) keep(instances.emplace_back(instance).mesh);
        }
        for (Prefab& prefab : scene.prefabs) {
            for (Prefab::Part& part : prefab.parts) keep(part.mesh);
        }
    }
};

// Adds the actor's parts as static instances, as they stand when no clip plays.
void addAtRest(Scene& scene, const Actor& actor, int mark) {
    const Prefab& prefab = scene.prefabs[actor.prefab];
    const std::vector<glm::mat4> nodes = restTransforms(prefab);
    for (const Prefab::Part& part : prefab.parts) {
        int mesh = part.mesh;
        if (bends(part)) mesh = addTo(scene.meshes, restingMesh(scene.meshes[mesh], part, prefab, nodes));
        scene.instances.push_back({.name = actor.name,
                                   .mesh = mesh,
                                   .material = part.material,
                                   .worldFromObject = actor.worldFromPrefab * prefabFromMesh(part, nodes),
                                   .actor = mark,
                                   .origin = {actor.origin.placement, part.origin}});
    }
}

}  // namespace

bool freezeLoneActor(Scene& scene) {
    if (!scene.instances.empty() || scene.terrain || scene.actors.size() != 1 || scene.actors[0].door) return false;
    addAtRest(scene, scene.actors[0], -1);
    scene.actors.clear();
    return true;
}

void addDoorLeaves(Scene& scene) {
    for (int index = 0; index < std::ssize(scene.actors); ++index) {
        if (scene.actors[index].door) addAtRest(scene, scene.actors[index], index);
    }
}

Index addTerrainStandIn(Scene& scene, int mostSamples) {
    if (!scene.terrain) return kNone;
    addObject(scene, terrainMesh(scene, mostSamples)).name = "terrain";
    return static_cast<Index>(scene.instances.size() - 1);
}

void replaceWithUnwrapped(Scene& scene, const Geometry& geometry, const Atlas& atlas) {
    assert(scene.instances.size() == geometry.scene->instances.size());
    if (geometry.terrain != kNone) scene.materials.pop_back();  // The stand-in's.
    Assembly assembly{scene, atlas};
    if (geometry.keptPages) {
        assembly.addKeptMeshes(*geometry.keptPages);
    } else {
        assembly.addOwnMeshes(geometry);
    }
    for (const SharedMesh& mesh : atlas.sharedMeshes) assembly.addSharedMesh(mesh);
    assembly.keepWhatMoves();
    scene.meshes = std::move(assembly.meshes);
    scene.instances = std::move(assembly.instances);
    if (geometry.terrain == kNone) return;
    scene.terrain->lightmap = static_cast<int>(atlas.drawnPages() - 1);
    scene.terrain->lightmapRect = atlas.terrainRect;
    scene.terrain->lightmapCuts = atlas.terrainCuts;
}

}  // namespace sconce::baking
