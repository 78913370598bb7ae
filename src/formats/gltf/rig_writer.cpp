#include "formats/gltf/rig_writer.hpp"

namespace sconce {
namespace {

Json addSampler(GlbBuilder& glb, const Channel& channel) {
    const std::vector<float>& times = channel.times;
    const std::vector<glm::vec4>& values = channel.values;
    const int input = glb.addData(times, {{"min", Json::array({times.at(0)})}, {"max", Json::array({times.back()})}});
    const int output = channel.property == Channel::Property::Weights ? glb.addData(channel.weights)
                       : channel.property == Channel::Property::Rotation
                           ? glb.addData(values)
                           : glb.addData(std::vector<glm::vec3>(values.begin(), values.end()));
    return {
        {"input", input}, {"output", output}, {"interpolation", wordFor(channel.interpolation, kGltfInterpolations)}};
}

}  // namespace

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

int addClip(GlbBuilder& glb, const Clip& clip, int firstNode, const std::vector<std::vector<int>>& shapedBy) {
    Json channels, samplers;
    for (const Channel& channel : clip.channels) {
        const std::vector<int> nodes = channel.property == Channel::Property::Weights
                                           ? shapedBy[channel.node]
                                           : std::vector{firstNode + channel.node};
        for (const int node : nodes) {
            const Json target{{"node", node}, {"path", wordFor(channel.property, kGltfProperties)}};
            channels.push_back({{"sampler", samplers.size()}, {"target", target}});
        }
        if (!nodes.empty()) samplers.push_back(addSampler(glb, channel));
    }
    if (channels.empty()) return -1;
    return glb.add("animations", {{"name", clip.name}, {"channels", channels}, {"samplers", samplers}});
}

}  // namespace sconce
