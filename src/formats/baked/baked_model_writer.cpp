#include "formats/baked/baked_model.hpp"
#include "formats/gltf/glb_writer.hpp"
#include "formats/scene_file/scene_keys_writer.hpp"

namespace sconce {
namespace {

Json poseJson(const Node& node) {
    const glm::quat& turn = node.rest.rotation;
    return {{"name", node.name},
            {"translation", listOf(node.rest.translation)},
            {"rotation", Json::array({turn.x, turn.y, turn.z, turn.w})},
            {"scale", listOf(node.rest.scale)}};
}

int addSkin(GlbBuilder& glb, const Skin& skin, int firstNode) {
    const Json joints = listOfEach(skin.nodes, [&](int node) { return firstNode + node; });
    return glb.add("skins", {{"joints", joints}, {"inverseBindMatrices", glb.addData(skin.nodeFromMesh)}});
}

Json addSampler(GlbBuilder& glb, const Channel& channel) {
    const std::vector<float>& times = channel.times;
    const std::vector<glm::vec4>& values = channel.values;
    const int input = glb.addData(times, {{"min", Json::array({times.at(0)})}, {"max", Json::array({times.back()})}});
    const int output = channel.property == Channel::Property::Rotation
                           ? glb.addData(values)
                           : glb.addData(std::vector<glm::vec3>(values.begin(), values.end()));
    return {
        {"input", input}, {"output", output}, {"interpolation", wordFor(channel.interpolation, kGltfInterpolations)}};
}

// Returns its entry in the extras. glTF has no durations, and forbids an animation without channels.
Json addClip(GlbBuilder& glb, const Clip& clip, int firstNode) {
    Json entry{{"name", clip.name}, {"duration", clip.duration}};
    Json channels, samplers;
    for (const Channel& channel : clip.channels) {
        const Json target{{"node", firstNode + channel.node}, {"path", wordFor(channel.property, kGltfProperties)}};
        channels.push_back({{"sampler", samplers.size()}, {"target", target}});
        samplers.push_back(addSampler(glb, channel));
    }
    if (!clip.channels.empty()) {
        entry["animation"] =
            glb.add("animations", {{"name", clip.name}, {"channels", channels}, {"samplers", samplers}});
    }
    return entry;
}

// A root for the prefab itself, then its nodes, then one more for each part.
void addPrefab(GlbWriter& glb, const Prefab& prefab, const Scene& scene) {
    const int root = glb.count("nodes"), firstNode = root + 1;
    const Json skins = listOfEach(prefab.skins, [&](const Skin& skin) { return addSkin(glb, skin, firstNode); });
    std::vector<Json> nodes{Json::object({{"name", prefab.name}})};
    const auto adoptNext = [&](int parent) { nodes.at(parent + 1)["children"].push_back(root + nodes.size()); };
    for (const Node& node : prefab.nodes) {
        adoptNext(node.parent);
        nodes.push_back(poseJson(node));
    }
    for (const Prefab::Part& part : prefab.parts) {
        if (scene.meshes[part.mesh].indices.empty()) continue;
        const bool skinned = part.skin >= 0;  // glTF wants such a mesh on a root, which says that only joints move it.
        if (!skinned) adoptNext(part.node);
        nodes.push_back(glb.nodeFor(part.mesh, part.material, skinned ? glm::mat4(1) : part.nodeFromMesh, skinned));
        if (skinned) nodes.back()["skin"] = skins.at(part.skin);
    }
    const Json clips = listOfEach(prefab.clips, [&](const Clip& clip) { return addClip(glb, clip, firstNode); });
    nodes.front()["extras"]["sconce"] = {
        {"nodes", prefab.nodes.size()}, {"parts", nodes.size() - 1 - prefab.nodes.size()}, {"clips", clips}};
    for (Json& node : nodes) glb.add("nodes", std::move(node));
}

}  // namespace

bool belongsIn(GlbLayout layout, const Instance& instance) {
    return instance.actor < 0 && (instance.kind != ObjectKind::Dynamic) == layout.lightmapped;
}

void writeBakedModel(const Scene& scene, GlbLayout layout, const std::filesystem::path& path) {
    GlbWriter glb(scene, layout);
    for (const Instance& instance : scene.instances) {
        if (!belongsIn(layout, instance) || scene.meshes[instance.mesh].indices.empty()) continue;
        Json node = glb.nodeFor(instance.mesh, instance.material, instance.worldFromObject);
        node["name"] = instance.name;
        Json& extras = node["extras"]["sconce"] = bakeKeysJson(instance);
        if (instance.lightmap >= 0) extras["lightmap"] = instance.lightmap;
        if (!instance.visible) extras["visible"] = false;
        glb.add("nodes", std::move(node));
    }
    glb.save(path);
}

void writeBakedPrefabs(const Scene& scene, GlbLayout layout, const std::filesystem::path& path) {
    GlbWriter glb(scene, layout);
    for (const Prefab& prefab : scene.prefabs) addPrefab(glb, prefab, scene);
    glb.save(path);
}

}  // namespace sconce
