#include "formats/model/model.hpp"

#include <unordered_map>

#include "core/math.hpp"
#include "core/wording.hpp"
#include "formats/files/files.hpp"
#include "scene/contents.hpp"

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

}  // namespace

Model readModel(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn) {
    const auto format = formats.models.find(extensionOf(path));
    if (format == formats.models.end()) {
        std::vector<std::string> extensions;
        for (const auto& known : formats.models) extensions.push_back(known.first);
        throw Error(utf8Of(path), "is not a model: its name must end in " + listOfChoices(extensions));
    }
    Model model = format->second(path, warn);
    if (model.scene.instances.empty() && model.scene.lights.empty() && model.scene.spawnPoints.empty() &&
        !model.camera) {
        throw Error(utf8Of(path), "has no triangles to draw");
    }
    model.rig.name = utf8Of(path.stem());
    if (model.rig.parts.empty()) {
        for (const Instance& instance : model.scene.instances) {
            model.rig.parts.push_back(
                {.mesh = instance.mesh, .material = instance.material, .nodeFromMesh = instance.worldFromObject});
        }
    }
    return model;
}

void dropUnused(Scene& scene) {
    std::vector<int*> meshes, materials;
    forEachSurface(scene, [&](auto& surface) {
        meshes.push_back(&surface.mesh);
        materials.push_back(&surface.material);
    });
    for (ParticleEmitter& emitter : scene.emitters) {
        if (emitter.material >= 0) materials.push_back(&emitter.material);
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

glm::vec3 movedPoint(const glm::vec3& point, const glm::mat4& transform) {
    return transform * glm::vec4(point, 1);
}

glm::vec3 movedDirection(const glm::vec3& direction, const glm::mat4& transform) {
    return normalizeOr(glm::mat3(transform) * direction, direction);
}

}  // namespace sconce
