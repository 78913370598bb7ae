#include "world/prefab.hpp"

#include <algorithm>
#include <iterator>

#include "assets/animation/rest_pose.hpp"
#include "scene/validation/validation.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce::world {
namespace {

// Hangs `other` from a new node of `prefab`. Clips that share a name become one.
void graft(Prefab& prefab, Prefab other, const Node& stem) {
    prefab.nodes.push_back(stem);
    const int firstNode = static_cast<int>(prefab.nodes.size()), firstSkin = static_cast<int>(prefab.skins.size());
    // This also turns -1, the prefab itself, into the stem.
    for (Node& node : other.nodes) prefab.nodes.push_back({node.name, node.parent + firstNode, node.rest});
    for (Prefab::Part& part : other.parts) {
        part.node += firstNode;
        if (part.skin >= 0) part.skin += firstSkin;
        prefab.parts.push_back(part);
    }
    for (Skin& skin : other.skins) {
        for (int& node : skin.nodes) node += firstNode;
        prefab.skins.push_back(std::move(skin));
    }
    const auto firstClip = static_cast<std::ptrdiff_t>(prefab.clips.size());
    for (Clip& clip : other.clips) {
        for (Channel& channel : clip.channels) channel.node += firstNode;
        const auto end = prefab.clips.begin() + firstClip;
        const auto twin = std::find_if(prefab.clips.begin(), end, [&](const Clip& c) { return c.name == clip.name; });
        if (twin == end) {
            prefab.clips.push_back(std::move(clip));
        } else {
            twin->duration = std::max(twin->duration, clip.duration);
            twin->channels.insert(twin->channels.end(), clip.channels.begin(), clip.channels.end());
        }
    }
}

// Returns the index that the first of them gets.
template <class Thing>
int moveAll(std::vector<Thing>& from, std::vector<Thing>& to) {
    const int first = static_cast<int>(to.size());
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
    return first;
}

}  // namespace

void prepare(Scene& scene) {
    std::erase_if(scene.instances, [](const Instance& instance) { return instance.actor >= 0; });
    validate(scene);
    const auto addTangents = [&](int meshIndex, int material) {
        const Map& normalMap = scene.materials[material].map(MapSlot::Normal);
        Mesh& mesh = scene.meshes[meshIndex];
        if (normalMap && mesh.tangents.empty() && !mesh.uvs[normalMap.uvSet].empty()) {
            makeTangents(mesh, normalMap.uvSet);
        }
    };
    for (const Instance& instance : scene.instances) addTangents(instance.mesh, instance.material);
    for (const Prefab& prefab : scene.prefabs) {
        for (const Prefab::Part& part : prefab.parts) addTangents(part.mesh, part.material);
    }
}

Prefab absorb(Scene& scene, Scene model) {
    Prefab prefab;
    for (const Instance& instance : model.instances) {
        if (!instance.visible) continue;
        prefab.parts.push_back(
            {.mesh = instance.mesh, .material = instance.material, .nodeFromMesh = instance.worldFromObject});
    }
    for (const Actor& actor : model.actors) {
        graft(prefab, model.prefabs[actor.prefab], {.rest = poseOf(actor.worldFromPrefab)});
    }

    const int firstTexture = moveAll(model.textures, scene.textures);
    for (Material& material : model.materials) {
        for (Map& map : material.maps) map.texture += map ? firstTexture : 0;
    }
    const int firstMaterial = moveAll(model.materials, scene.materials);
    const int firstMesh = moveAll(model.meshes, scene.meshes);
    for (Prefab::Part& part : prefab.parts) {
        part.mesh += firstMesh;
        part.material += firstMaterial;
    }
    return prefab;
}

}  // namespace sconce::world
