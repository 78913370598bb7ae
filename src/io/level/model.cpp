#include "io/level/model.hpp"

#include <unordered_map>

#include "io/level/files.hpp"
#include "scene/wording.hpp"

namespace sconce {
namespace {

// Keeps the items that `references` point to, in their order, and renumbers the references.
template <class Item>
void keepReferenced(std::vector<Item>& items, const std::vector<int*>& references) {
    std::vector<int> newIndex(items.size(), -1);
    for (const int* reference : references) newIndex[*reference] = 0;
    std::vector<Item> kept;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (newIndex[i] < 0) continue;
        newIndex[i] = static_cast<int>(kept.size());
        kept.push_back(std::move(items[i]));
    }
    for (int* reference : references) *reference = newIndex[*reference];
    items = std::move(kept);
}

std::vector<int*> textureReferences(Scene& scene) {
    std::vector<int*> references;
    for (Material& material : scene.materials) {
        for (Map& map : material.maps) {
            if (map) references.push_back(&map.texture);
        }
    }
    return references;
}

// The pieces of a kit often each embed the same image.
void shareEqualTextures(const std::vector<Texture>& textures, const std::vector<int*>& references) {
    std::unordered_map<std::string_view, int> firstWithFile;
    std::vector<int> first;
    for (const Texture& texture : textures) {
        const int index = static_cast<int>(first.size());
        first.push_back(texture.file.empty() ? index
                                             : firstWithFile.try_emplace(textOf(texture.file), index).first->second);
    }
    for (int* reference : references) *reference = first[*reference];
}

template <class Item>
void moveAll(std::vector<Item>& to, std::vector<Item>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

Model readModel(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn) {
    const auto format = formats.models.find(extensionOf(path));
    if (format == formats.models.end()) {
        std::vector<std::string> extensions;
        for (const auto& known : formats.models) extensions.push_back(known.first);
        throw Error(path.string(), "is not a model: its name must end in " + listOfChoices(extensions));
    }
    Model model = format->second(path, warn);
    if (model.scene.instances.empty() && model.scene.lights.empty() && !model.camera) {
        throw Error(path.string(), "has no triangles to draw");
    }
    return model;
}

void dropUnused(Scene& scene) {
    std::vector<int*> meshes, materials;
    for (Instance& instance : scene.instances) {
        meshes.push_back(&instance.mesh);
        materials.push_back(&instance.material);
    }
    if (scene.terrain) {
        for (TerrainLayer& layer : scene.terrain->layers) materials.push_back(&layer.material);
    }
    keepReferenced(scene.meshes, meshes);
    keepReferenced(scene.materials, materials);
    const std::vector<int*> textures = textureReferences(scene);
    shareEqualTextures(scene.textures, textures);
    keepReferenced(scene.textures, textures);
}

std::vector<Instance> moveAssets(Scene& scene, Scene&& part) {
    for (int* texture : textureReferences(part)) *texture += static_cast<int>(scene.textures.size());
    for (Instance& instance : part.instances) {
        instance.mesh += static_cast<int>(scene.meshes.size());
        instance.material += static_cast<int>(scene.materials.size());
    }
    moveAll(scene.meshes, part.meshes);
    moveAll(scene.materials, part.materials);
    moveAll(scene.textures, part.textures);
    return std::move(part.instances);
}

}  // namespace sconce
