#include "scene/contents.hpp"

#include <map>

#include "assets/animation/rest_pose.hpp"
#include "core/parallel.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce {
namespace {

// Returns the index that the first of them gets.
template <class Item>
int moveAll(std::vector<Item>& from, std::vector<Item>& to) {
    const auto first = static_cast<int>(to.size());
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
    return first;
}

}  // namespace

int switchOfSky(const Scene& scene) {
    for (int i = 0; i < static_cast<int>(scene.lights.size()); ++i) {
        if (scene.lights[i].type == LightType::Sky) return i;
    }
    return -1;
}

std::vector<Instance> instancesOfActors(const Scene& scene) {
    std::vector<Instance> instances;
    for (int index = 0; index < static_cast<int>(scene.actors.size()); ++index) {
        const Actor& actor = scene.actors[index];
        const std::vector<glm::mat4> nodes = restTransforms(scene.prefabs[actor.prefab]);
        for (const Prefab::Part& part : scene.prefabs[actor.prefab].parts) {
            instances.push_back({.name = actor.name,
                                 .mesh = part.mesh,
                                 .material = part.material,
                                 .worldFromObject = actor.worldFromPrefab * prefabFromMesh(part, nodes),
                                 .kind = ObjectKind::Dynamic,
                                 .actor = index});
        }
    }
    return instances;
}

void moveAssets(Scene& from, Prefab& prefab, Scene& to) {
    const int firstTexture = moveAll(from.textures, to.textures);
    for (Material& material : from.materials) {
        forEachMap(material, [&](Map& map) { map.texture += firstTexture; });
    }
    const int firstMaterial = moveAll(from.materials, to.materials), firstMesh = moveAll(from.meshes, to.meshes);
    const auto renumber = [&](auto& surface) {
        surface.mesh += firstMesh;
        surface.material += firstMaterial;
    };
    for (Instance& instance : from.instances) renumber(instance);
    for (Prefab::Part& part : prefab.parts) renumber(part);
}

std::set<int> texturesOfTerrain(const Scene& scene) {
    std::set<int> textures;
    if (!scene.terrain) return textures;
    for (const TerrainLayer& layer : scene.terrain->layers) {
        for (const Map& map : scene.materials[layer.material].maps) {
            if (map) textures.insert(map.texture);
        }
    }
    return textures;
}

void addMissingTangents(Scene& scene) {
    std::map<int, int> uvSetsByMesh;
    forEachSurface(scene, [&](const auto& surface) {
        const Map& map = scene.materials[surface.material].map(MapSlot::Normal);
        const Mesh& mesh = scene.meshes[surface.mesh];
        if (map && mesh.tangents.empty() && !mesh.uvs[map.uvSet].empty())
            uvSetsByMesh.try_emplace(surface.mesh, map.uvSet);
    });
    const std::vector<std::pair<int, int>> jobs(uvSetsByMesh.begin(), uvSetsByMesh.end());
    runJobs(jobs.size(), [&](std::size_t i) { makeTangents(scene.meshes[jobs[i].first], jobs[i].second); });
}

}  // namespace sconce
