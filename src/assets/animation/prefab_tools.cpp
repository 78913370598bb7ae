#include "assets/animation/prefab_tools.hpp"

#include <algorithm>
#include <map>

#include "assets/animation/rest_pose.hpp"
#include "assets/animation/rig.hpp"
#include "core/containers.hpp"

namespace sconce {
namespace {

template <class Renumber>
void renumberNodes(Prefab& prefab, const Renumber& renumber) {
    for (Node& node : prefab.nodes) node.parent = renumber(node.parent);
    for (Prefab::Part& part : prefab.parts) {
        part.node = renumber(part.node);
        if (part.morphNode >= 0) part.morphNode = renumber(part.morphNode);
    }
    for (Skin& skin : prefab.skins) std::transform(skin.nodes.begin(), skin.nodes.end(), skin.nodes.begin(), renumber);
    for (Clip& clip : prefab.clips) {
        for (Channel& channel : clip.channels) channel.node = renumber(channel.node);
    }
}

}  // namespace

Prefab subsetOf(const Prefab& prefab, const std::vector<int>& parts) {
    Prefab subset{.name = prefab.name};
    std::map<int, int> newNodes{{-1, -1}}, newSkins;
    const auto keepWithAncestors = [&](int node) {
        while (newNodes.try_emplace(node).second) node = prefab.nodes[node].parent;
    };
    for (const int index : parts) {
        Prefab::Part& part = subset.parts.emplace_back(prefab.parts[index]);
        keepWithAncestors(part.node);
        keepWithAncestors(part.morphNode);
        if (part.skin < 0) continue;
        part.skin = memoized(newSkins, part.skin, [&] { return addTo(subset.skins, prefab.skins[part.skin]); });
    }
    for (const Skin& skin : subset.skins) std::for_each(skin.nodes.begin(), skin.nodes.end(), keepWithAncestors);

    for (auto& [node, newNode] : newNodes) {
        if (node >= 0) newNode = addTo(subset.nodes, prefab.nodes[node]);
    }
    for (const Clip& clip : prefab.clips) {
        Clip kept{clip.name, clip.duration};
        std::copy_if(clip.channels.begin(), clip.channels.end(), std::back_inserter(kept.channels),
                     [&](const Channel& channel) { return newNodes.contains(channel.node); });
        if (!kept.channels.empty()) subset.clips.push_back(std::move(kept));
    }
    renumberNodes(subset, [&](int node) { return newNodes.at(node); });
    return subset;
}

std::vector<bool> partsMovedBy(const Prefab& prefab, const Clip& clip) {
    std::vector<bool> nodes(prefab.nodes.size()), reshaped = nodes;
    const auto moves = [&](int node) { return node >= 0 && nodes[node]; };
    for (const Channel& channel : clip.channels)
        (channel.property == Channel::Property::Weights ? reshaped : nodes)[channel.node] = true;
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = nodes[i] || moves(prefab.nodes[i].parent);

    std::vector<bool> parts;
    for (const Prefab::Part& part : prefab.parts) {
        const auto flexes = [&](const Skin& skin) { return std::any_of(skin.nodes.begin(), skin.nodes.end(), moves); };
        const bool morphs = part.morphNode >= 0 && reshaped[part.morphNode];
        parts.push_back(morphs || (part.skin < 0 ? moves(part.node) : flexes(prefab.skins[part.skin])));
    }
    return parts;
}

void addRoot(Prefab& prefab, const NodePose& pose) {
    renumberNodes(prefab, [](int node) { return node + 1; });
    prefab.nodes.insert(prefab.nodes.begin(), Node{.rest = pose});
}

void dropIdleNodes(Prefab& prefab) {
    if (!prefab.skins.empty() || !prefab.clips.empty() || std::any_of(prefab.parts.begin(), prefab.parts.end(), bends))
        return;
    const std::vector<glm::mat4> prefabFromNode = restTransforms(prefab);
    for (Prefab::Part& part : prefab.parts) {
        part.nodeFromMesh = prefabFromMesh(part, prefabFromNode);
        part.node = -1;
    }
    prefab.nodes.clear();
}

}  // namespace sconce
