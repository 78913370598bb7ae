#include "bake/assemble.hpp"

#include <map>
#include <span>

#include <glm/ext/matrix_transform.hpp>
#include <meshoptimizer.h>

#include "assets/animation/rest_pose.hpp"
#include "bake/geometry/equal_values.hpp"
#include "scene/terrain_mesh.hpp"

namespace sconce::baking {
namespace {

// The faces that become one instance.
struct Part {
    Index instance;
    Index page;
    bool twinned;

    bool operator<(const Part& other) const {
        return std::tie(instance, page, twinned) < std::tie(other.instance, other.page, other.twinned);
    }
};

// A mesh with the attributes that `source` has, in which a vertex is repeated once for each place it has on the page.
Mesh buildMesh(const Geometry& geometry, const Mesh& source, std::span<const Index> faces, int pageSide) {
    struct Corner {
        Index vertex;
        glm::vec2 uv;
    };
    std::vector<Corner> corners;
    for (const Index face : faces) {
        for (int k = 0; k < 3; ++k) corners.push_back({geometry.faces[face].vertices[k], geometry.faces[face].uvs[k]});
    }
    Mesh mesh{.name = source.name, .indices = numberEqualValues(corners)};
    std::vector<Corner> vertices;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (mesh.indices[i] == vertices.size()) vertices.push_back(corners[i]);
    }
    const auto copy = [&](auto& to, const auto& from, const auto& original) {
        if (original.empty() || from.empty()) return;
        for (const Corner& corner : vertices) to.push_back(from[corner.vertex]);
    };
    forEachAttribute(copy, mesh, geometry.vertices, source);

    mesh.lightmapUvs.clear();
    for (const Corner& corner : vertices) mesh.lightmapUvs.push_back(corner.uv / static_cast<float>(pageSide));
    // A cut leaves vertices between two directions.
    for (glm::vec3& normal : mesh.normals) normal = normalizeOr(normal, {0, 1, 0});
    for (glm::vec4& tangent : mesh.tangents)
        tangent = {normalizeOr(tangent, {1, 0, 0}), std::copysign(1.0f, tangent.w)};
    return mesh;
}

void orderForVertexCache(Mesh& mesh) {
    meshopt_optimizeVertexCache(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(), mesh.positions.size());
}

// Adds the actor's parts as static instances, as they stand when no clip plays.
void addAtRest(Scene& scene, const Actor& actor, int mark) {
    const Prefab& prefab = scene.prefabs[actor.prefab];
    const std::vector<glm::mat4> nodes = restTransforms(prefab);
    for (const Prefab::Part& part : prefab.parts) {
        int mesh = part.mesh;
        if (part.skin >= 0) {
            mesh = static_cast<int>(scene.meshes.size());
            scene.meshes.push_back(skinned(scene.meshes[part.mesh], prefab.skins[part.skin], nodes));
        }
        scene.instances.push_back({.name = actor.name,
                                   .mesh = mesh,
                                   .material = part.material,
                                   .worldFromObject = actor.worldFromPrefab * prefabFromMesh(part, nodes),
                                   .actor = mark});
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
    std::map<Part, std::vector<Index>> parts;
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        const Face& face = geometry.faces[i];
        if (face.instance != geometry.terrain && geometry.doorOf(face) < 0)
            parts[{face.instance, atlas.charts[face.chart].page, face.twin != kNone}].push_back(i);
    }

    if (geometry.terrain != kNone) scene.materials.pop_back();  // The stand-in's.
    std::vector<Mesh> meshes;
    std::vector<Instance> instances;
    std::map<int, int> singleSidedCopies;
    for (const auto& [part, faces] : parts) {
        Instance& instance = instances.emplace_back(scene.instances[part.instance]);
        meshes.push_back(buildMesh(geometry, scene.meshes[instance.mesh], faces, atlas.pages[part.page].side));
        if (scene.materials[instance.material].alphaMode != AlphaMode::Blend) orderForVertexCache(meshes.back());
        instance.mesh = static_cast<int>(meshes.size() - 1);
        instance.worldFromObject = glm::translate(glm::mat4(1), geometry.origin);
        instance.lightmap = static_cast<int>(part.page);
        // Glass shows from both sides, and a lightmapped mesh is drawn from those that its material says.
        if (scene.materials[instance.material].transmission > 0) scene.materials[instance.material].doubleSided = true;
        if (!part.twinned) continue;
        const auto [copy, isNew] = singleSidedCopies.try_emplace(instance.material, scene.materials.size());
        if (isNew) scene.materials.emplace_back(Material(scene.materials[instance.material])).doubleSided = false;
        instance.material = copy->second;
    }

    std::map<int, int> keptMeshes;
    const auto keep = [&](int& mesh) {
        const auto [kept, isNew] = keptMeshes.try_emplace(mesh, meshes.size());
        if (isNew) meshes.push_back(std::move(scene.meshes[mesh]));
        mesh = kept->second;
    };
    for (const Instance& instance : scene.instances) {
        if (instance.kind == ObjectKind::Dynamic) keep(instances.emplace_back(instance).mesh);
    }
    for (Prefab& prefab : scene.prefabs) {
        for (Prefab::Part& part : prefab.parts) keep(part.mesh);
    }
    scene.meshes = std::move(meshes);
    scene.instances = std::move(instances);
    if (geometry.terrain == kNone) return;
    scene.terrain->lightmap = static_cast<int>(atlas.pages.size() - 1);
    scene.terrain->lightmapRect = atlas.terrainRect;
    scene.terrain->lightmapCuts = atlas.terrainCuts;
}

}  // namespace sconce::baking
