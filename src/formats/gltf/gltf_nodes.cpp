#include <cmath>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "assets/animation/rest_pose.hpp"
#include "core/checks.hpp"
#include "core/wording.hpp"
#include "formats/common/json_node.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/gltf/gltf_parts.hpp"

namespace sconce {
namespace {

// A node's translation, rotation and scale, which are the identity's where it has a matrix.
struct NodeFields {
    NodeFields(const GltfFile& file, int index) {
        const tinygltf::Node& node = file.at(file->nodes, index, "nodes");
        const auto has = [&](const std::vector<double>& numbers, std::size_t size, const char* key) {
            if (numbers.empty() || numbers.size() == size) return !numbers.empty();
            throw Error(file.where("nodes", index), fmt::format("its {} must have {} numbers", key, size));
        };
        const std::vector<double>& xyzw = node.rotation;
        if (has(node.matrix, 16, "matrix")) matrix = glm::make_mat4(node.matrix.data());
        if (has(node.translation, 3, "translation")) translation = glm::make_vec3(node.translation.data());
        if (has(xyzw, 4, "rotation")) rotation = glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
        if (has(node.scale, 3, "scale")) scale = glm::make_vec3(node.scale.data());
    }

    std::optional<glm::dmat4> matrix;
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};
};

std::vector<float> readKeyTimes(const GltfFile& file, int accessor) {
    std::vector<float> times = readFloats(file, accessor, 1);
    if (times.empty() || !allFinite(times) || !std::is_sorted(times.begin(), times.end())) {
        throw Error(file.where("accessors", accessor), "an animation's times must be finite and rising");
    }
    // Exporters write a jump as two keys at one time.
    for (std::size_t i = 1; i < times.size(); ++i) {
        times[i] = std::max(times[i], std::nextafter(times[i - 1], std::numeric_limits<float>::max()));
    }
    return times;
}

void readKeys(const GltfFile& file, const tinygltf::AnimationSampler& sampler, const std::string& where,
              std::size_t targetCount, Channel& channel) {
    const auto word = std::find(kGltfInterpolations.begin(), kGltfInterpolations.end(), sampler.interpolation);
    if (word == kGltfInterpolations.end())
        throw Error(where, "has the unknown interpolation " + inQuotes(sampler.interpolation));
    channel.interpolation = static_cast<Channel::Interpolation>(word - kGltfInterpolations.begin());
    const bool spline = channel.interpolation == Channel::Interpolation::CubicSpline;

    channel.times = readKeyTimes(file, sampler.input);
    if (channel.property == Channel::Property::Weights) {
        channel.weights = readFloats(file, sampler.output, 1);
        if (channel.weights.size() != std::uint64_t{channel.times.size()} * (spline ? 3 : 1) * targetCount) {
            throw Error(where, fmt::format("a sampler has {} weights for {} times and {} morph targets",
                                           channel.weights.size(), channel.times.size(), targetCount));
        }
        return require(allFinite(channel.weights), where, "a sampler has a weight that is not finite");
    }
    channel.values = readAccessor<glm::vec4>(file, sampler.output);
    if (channel.values.size() != channel.times.size() * (spline ? 3 : 1)) {
        throw Error(where,
                    fmt::format("a sampler has {} values for {} times", channel.values.size(), channel.times.size()));
    }
    require(allFinite(channel.values), where, "a sampler has a value that is not finite");
    for (glm::vec4& value : channel.values) {
        if (channel.property != Channel::Property::Rotation) {
            value.w = 0;
        } else if (const float length = glm::length(value); !spline) {
            value = length > 0 ? value / length : glm::vec4(0, 0, 0, 1);  // Quantised ones are not of unit length.
        }
    }
}

}  // namespace

std::vector<int> walkNodes(const GltfFile& file, const std::vector<int>& roots) {
    std::vector<int> order;
    std::vector<bool> seen(file->nodes.size());
    std::vector<int> pending(roots.rbegin(), roots.rend());
    while (!pending.empty()) {
        const int index = pending.back();
        pending.pop_back();
        const std::vector<int>& children = file.at(file->nodes, index, "nodes").children;
        if (seen[index]) throw Error(file.where("nodes", index), "has two parents, or is its own ancestor");
        seen[index] = true;
        order.push_back(index);
        pending.insert(pending.end(), children.rbegin(), children.rend());
    }
    return order;
}

std::vector<int> parentlessNodes(const GltfFile& file) {
    std::vector<bool> isChild(file->nodes.size());
    for (const tinygltf::Node& node : file->nodes) {
        for (const int child : node.children) {
            file.at(file->nodes, child, "nodes");
            isChild[child] = true;
        }
    }
    std::vector<int> roots;
    for (std::size_t i = 0; i < isChild.size(); ++i) {
        if (!isChild[i]) roots.push_back(static_cast<int>(i));
    }
    return roots;
}

glm::dmat4 localTransformOf(const GltfFile& file, int nodeIndex) {
    const NodeFields node(file, nodeIndex);
    if (node.matrix) return *node.matrix;
    return glm::scale(glm::translate(glm::dmat4(1), node.translation) * glm::mat4_cast(node.rotation), node.scale);
}

NodePose localPoseOf(const GltfFile& file, int nodeIndex) {
    const NodeFields node(file, nodeIndex);
    return node.matrix ? poseOf(*node.matrix) : NodePose{node.translation, glm::quat(node.rotation), node.scale};
}

std::vector<float> startingWeightsOf(const GltfFile& file, int nodeIndex) {
    const tinygltf::Node& node = file.at(file->nodes, nodeIndex, "nodes");
    if (node.mesh == -1) return {};
    const tinygltf::Mesh& mesh = file.at(file->meshes, node.mesh, "meshes");
    const std::vector<double>& given = node.weights.empty() ? mesh.weights : node.weights;
    std::vector<float> weights(targetCountOf(mesh));
    for (std::size_t i = 0; i < std::min(given.size(), weights.size()); ++i) {
        require(std::abs(given[i]) <= NumberRange().most, file.where("nodes", nodeIndex), "a weight is too large");
        weights[i] = static_cast<float>(given[i]);
    }
    return weights;
}

std::map<std::string, int> copyAttributesOf(const GltfFile& file, int node) {
    JsonDocument extensions(file->nodes[node].extensions_json_string, file.where("nodes", node));
    const JsonNode listed = extensions.root()["EXT_mesh_gpu_instancing"]["attributes"];
    std::map<std::string, int> accessors;
    for (const std::string& name : listed.keys()) accessors[name] = listed[name].integer(0);
    return accessors;
}

std::size_t copyCountOf(const GltfFile& file, int node) {
    std::optional<std::size_t> count;
    for (const auto& attribute : copyAttributesOf(file, node)) {
        const std::size_t own = file.at(file->accessors, attribute.second, "accessors").count;
        require(own == count.value_or(own), file.where("nodes", node), "its instances' attributes differ in count");
        count = own;
    }
    return count.value_or(1);
}

std::vector<glm::mat4> readCopies(const GltfFile& file, int node) {
    const std::vector<glm::vec3> translations = readCopyAttribute(file, node, "TRANSLATION", glm::vec3(0));
    const std::vector<glm::vec4> rotations = readCopyAttribute(file, node, "ROTATION", glm::vec4(0, 0, 0, 1));
    const std::vector<glm::vec3> scales = readCopyAttribute(file, node, "SCALE", glm::vec3(1));

    std::vector<glm::mat4> copies(translations.size());
    for (std::size_t i = 0; i < copies.size(); ++i) {
        const glm::quat rotation(rotations[i].w, glm::vec3(rotations[i]));  // Quantised ones are not of unit length.
        copies[i] = matrixOf({translations[i], glm::normalize(rotation), scales[i]});
    }
    require(allFinite(copies), file.where("nodes", node), "an instance's transform is not finite");
    return copies;
}

Skin readSkin(const GltfFile& file, int index, const NodeNumbers& numbers) {
    const tinygltf::Skin& source = file.at(file->skins, index, "skins");
    const std::string where = file.where("skins", index);
    Skin skin{.nodeFromMesh = std::vector(source.joints.size(), glm::mat4(1))};
    if (source.inverseBindMatrices != -1) skin.nodeFromMesh = readAccessor<glm::mat4>(file, source.inverseBindMatrices);
    require(!source.joints.empty(), where, "has no joints");
    require(skin.nodeFromMesh.size() >= source.joints.size(), where, "has too few bind matrices");
    skin.nodeFromMesh.resize(source.joints.size());
    require(allFinite(skin.nodeFromMesh), where, "has a bind matrix that is not finite");
    for (const int joint : source.joints) {
        skin.nodes.push_back(file.at(numbers, joint, "nodes"));
        require(skin.nodes.back() >= 0, where, "has a joint outside its model's tree of nodes");
    }
    return skin;
}

Clip readClip(const GltfFile& file, int index, const NodeNumbers& numbers) {
    const tinygltf::Animation& source = file.at(file->animations, index, "animations");
    const std::string list = fmt::format("animations[{}].samplers", index);
    Clip clip{.name = source.name};
    for (const tinygltf::AnimationChannel& entry : source.channels) {
        const auto path = std::find(kGltfProperties.begin(), kGltfProperties.end(), entry.target_path);
        if (path == kGltfProperties.end() || entry.target_node == -1) continue;  // An extension gives its target.
        if (file.at(numbers, entry.target_node, "nodes") < 0) continue;
        Channel channel{numbers[entry.target_node], static_cast<Channel::Property>(path - kGltfProperties.begin())};
        const bool morphs = channel.property == Channel::Property::Weights;
        const std::size_t targets = morphs ? startingWeightsOf(file, entry.target_node).size() : 0;
        if (morphs && targets == 0) continue;
        readKeys(file, file.at(source.samplers, entry.sampler, list), file.where("animations", index), targets,
                 channel);
        clip.duration = std::max(clip.duration, channel.times.back());
        clip.channels.push_back(std::move(channel));
    }
    return clip;
}

}  // namespace sconce
