#include "formats/gltf/gltf_amounts.hpp"

#include <algorithm>

#include "formats/files/limits.hpp"
#include "formats/gltf/gltf_instancing.hpp"

namespace sconce {
namespace {

// An index that leads nowhere counts for nothing here. It is an error once something needs it.
template <class Item>
const Item* itemOrNull(const std::vector<Item>& items, int index) {
    return index >= 0 && static_cast<std::size_t>(index) < items.size() ? &items[index] : nullptr;
}

double elementsOf(const GltfFile& file, int accessor) {
    const tinygltf::Accessor* found = itemOrNull(file->accessors, accessor);
    if (found == nullptr) return 0;
    return std::max<double>(found->count, found->sparse.isSparse ? found->sparse.count : 0);
}

struct MeshAmounts {
    double triangles = 0;
    double elements = 0;
    double parts = 0;
    bool placed = false;
};

MeshAmounts amountsOf(const GltfFile& file, const tinygltf::Mesh& mesh) {
    MeshAmounts amounts{.parts = static_cast<double>(mesh.primitives.size())};
    const auto addAttributes = [&](const std::map<std::string, int>& attributes) {
        for (const auto& attribute : attributes) amounts.elements += elementsOf(file, attribute.second);
    };
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        const auto positions = primitive.attributes.find("POSITION");
        if (positions == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) continue;
        const double corners = elementsOf(file, primitive.indices != -1 ? primitive.indices : positions->second);
        amounts.triangles += primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max(corners - 2, 0.0);
        amounts.elements += corners;
        addAttributes(primitive.attributes);
        std::for_each(primitive.targets.begin(), primitive.targets.end(), addAttributes);
    }
    return amounts;
}

void checkMeshAmounts(const GltfFile& file, Tally& elements) {
    Tally triangles(kTriangleLimit, file.name()), parts(kPartLimit, file.name());
    std::vector<MeshAmounts> meshes;
    for (const tinygltf::Mesh& mesh : file->meshes) {
        triangles.add(meshes.emplace_back(amountsOf(file, mesh)).triangles);
        elements.add(meshes.back().elements);
    }
    for (int index = 0; index < static_cast<int>(file->nodes.size()); ++index) {
        const tinygltf::Node& node = file->nodes[index];
        if (itemOrNull(meshes, node.mesh) == nullptr) continue;
        MeshAmounts& mesh = meshes[node.mesh];
        const auto copies = static_cast<double>(copyCountOf(file, index));
        parts.add(copies * std::max(mesh.parts, 1.0));
        triangles.add(std::max(copies - (mesh.placed ? 0 : 1), 0.0) * mesh.triangles);
        if (mesh.placed && (node.skin != -1 || !node.weights.empty())) elements.add(mesh.elements);  // Read anew.
        mesh.placed = true;
    }
}

}  // namespace

void checkAmounts(const GltfFile& file) {
    Tally elements(kElementLimit, file.name()), keys(kKeyLimit, file.name());
    checkMeshAmounts(file, elements);
    for (const tinygltf::Skin& skin : file->skins) elements.add(elementsOf(file, skin.inverseBindMatrices));
    for (const tinygltf::Image& image : file->images) {
        if (const auto* view = itemOrNull(file->bufferViews, image.bufferView)) elements.add(view->byteLength);
    }
    for (const tinygltf::Animation& animation : file->animations) {
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            const auto* sampler = itemOrNull(animation.samplers, channel.sampler);
            if (sampler == nullptr || channel.target_path == "weights") continue;
            keys.add(std::max(elementsOf(file, sampler->input), elementsOf(file, sampler->output)));
        }
    }
}

}  // namespace sconce
