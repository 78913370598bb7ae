#include <functional>

#include <fmt/core.h>

#include "assets/meshes/morph.hpp"
#include "core/wording.hpp"
#include "scene/validation/validation.hpp"

namespace sconce {
namespace {

void validateChannel(const Channel& channel, const Prefab& prefab, const std::string& where) {
    const std::vector<float>& times = channel.times;
    validateIndex(channel.node, prefab.nodes.size(), where, "node");
    require(!times.empty() && allFinite(times) &&
                std::adjacent_find(times.begin(), times.end(), std::greater_equal()) == times.end(),
            where, "a channel needs times that are finite and rising");
    const std::size_t valuesInKey = channel.interpolation == Channel::Interpolation::CubicSpline ? 3 : 1;
    if (channel.property == Channel::Property::Weights) {
        const std::size_t width = prefab.nodes[channel.node].weights.size();
        require(width > 0 && channel.weights.size() == times.size() * valuesInKey * width, where,
                "a channel needs all of its node's weights for each time, and a spline three times as many");
        return require(allFinite(channel.weights), where, "a channel's weight is not finite");
    }
    require(channel.values.size() == times.size() * valuesInKey, where,
            "a channel needs one value for each time, and a spline three");
    require(allFinite(channel.values), where, "a channel's value is not finite");
}

void validateMorphs(const Mesh& mesh, const Node& node, const std::string& where) {
    require(!mesh.targets.empty() && mesh.targets.size() == node.weights.size() && allFinite(node.weights), where,
            "a part's morph node needs one finite weight for each of its mesh's morph targets");
    require(mesh.targets.size() <= kMostMorphTargets, where, "a mesh is over the limit of 1024 morph targets");
    for (const MorphTarget& target : mesh.targets)
        require(allFinite(target.positions) && allFinite(target.normals), where, "a morph target is not finite");
}

void validatePart(const Prefab::Part& part, const Prefab& prefab, const Scene& scene, const std::string& where) {
    validateIndex(part.mesh, scene.meshes.size(), where, "mesh");
    validateIndex(part.material, scene.materials.size(), where, "material");
    if (part.node != -1) validateIndex(part.node, prefab.nodes.size(), where, "node");
    require(isFinite(part.nodeFromMesh), where, "a part's transform is not finite");
    if (part.morphNode != -1) {
        validateIndex(part.morphNode, prefab.nodes.size(), where, "node");
        validateMorphs(scene.meshes[part.mesh], prefab.nodes[part.morphNode], where);
    }
    if (part.skin == -1) return;
    validateIndex(part.skin, prefab.skins.size(), where, "skin");
    const Mesh& mesh = scene.meshes[part.mesh];
    require(mesh.joints.size() == mesh.positions.size(), where, "a part has a skin, but its mesh has no joints");
    for (const auto& joints : mesh.joints) {
        for (int i = 0; i < 4; ++i) validateIndex(joints[i], prefab.skins[part.skin].nodes.size(), where, "joint");
    }
}

void validateDoor(const Door& door, const std::string& where) {
    require(isFinite(door.slide) && isFinite(door.hinge) && isFinite(glm::vec4(door.axis, door.angle)), where,
            "one of its door's numbers is not finite");
    require(door.angle == 0 || door.axis != glm::vec3(0), where, "its door turns, but has no axis");
    require(isWithin(door.seconds, 0), where, "its door's time must not be negative");
}

}  // namespace

void validate(const Prefab& prefab, int index, const Scene& scene) {
    const std::string where = placeOf("prefab", index, prefab.name);
    checkEach(prefab.nodes, [&](const Node& node, int i) {
        require(node.parent >= -1 && node.parent < i, where, "a node's parent must come before it");
        require(isFinite(node.rest.translation) && isFinite(node.rest.rotation) && isFinite(node.rest.scale), where,
                "a node's pose is not finite");
    });
    for (const Skin& skin : prefab.skins) {
        require(!skin.nodes.empty() && skin.nodes.size() == skin.nodeFromMesh.size() && allFinite(skin.nodeFromMesh),
                where, "a skin needs joints, each with a finite bind matrix");
        constexpr std::size_t kMostJoints = 256;  // A vertex names each in a byte.
        require(skin.nodes.size() <= kMostJoints, where,
                "a skin is over the limit of 256 joints; export only the bones that deform it");
        for (const int node : skin.nodes) validateIndex(node, prefab.nodes.size(), where, "node");
    }
    for (const Prefab::Part& part : prefab.parts) validatePart(part, prefab, scene, where);
    checkEach(prefab.clips, [&](const Clip& clip, int i) {
        const std::string place = where + ", " + placeOf("clip", i, clip.name);
        require(isWithin(clip.duration, 0), place, "its duration must not be negative");
        for (const Channel& channel : clip.channels) validateChannel(channel, prefab, place);
        for (const Clip::Event& event : clip.events) validate(event, clip, place);
    });
}

void validate(const Clip::Event& event, const Clip& clip, const std::string& where) {
    if (isWithin(event.time, 0, clip.duration)) return;
    throw Error(where,
                fmt::format("the event {} must lie within the clip's {} seconds", inQuotes(event.name), clip.duration));
}

void validate(const Actor& actor, int index, const Scene& scene) {
    const std::string where = placeOf("actor", index, actor.name);
    validateIndex(actor.prefab, scene.prefabs.size(), where, "prefab");
    require(isFinite(actor.worldFromPrefab), where, "its transform is not finite");
    if (!actor.animation.empty())
        indexOfName(namesOf(scene.prefabs[actor.prefab].clips), actor.animation, where, "clip");
    if (actor.door) validateDoor(*actor.door, where);
}

}  // namespace sconce
