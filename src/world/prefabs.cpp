#include "world/prefabs.hpp"

#include <algorithm>

#include "assets/animation/rest_pose.hpp"
#include "scene/contents.hpp"
#include "scene/validation/validation.hpp"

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

}  // namespace

void prepare(Scene& scene) {
    std::erase_if(scene.instances, [](const Instance& instance) { return instance.actor >= 0; });
    validate(scene);
    addMissingTangents(scene);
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
    moveAssets(model, prefab, scene);
    return prefab;
}

}  // namespace sconce::world
