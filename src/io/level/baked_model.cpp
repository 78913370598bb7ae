#include "io/level/baked_model.hpp"

#include "core/parallel.hpp"
#include "io/level/gltf_mesh.hpp"
#include "io/level/gltf_rig.hpp"
#include "io/level/image_codec.hpp"
#include "io/level/scene_keys.hpp"

namespace sconce {
namespace {

template <class Item>
int lastIndexOf(const std::vector<Item>& items) {
    return static_cast<int>(items.size()) - 1;
}

JsonNode sconceExtras(JsonDocument& extras) {
    JsonNode node = extras.root()["sconce"];
    if (!node) node.fail("is missing from the extras: another program has rewritten this file, so bake again");
    return node;
}

void readBakedImages(const GltfFile& file, std::vector<Texture>& textures) {
    std::map<int, int> imagesByTexture;
    for (int image = 0; image <= lastIndexOf(file->images); ++image) {
        JsonDocument extras(file->images[image].extras_json_string, file.where("images", image));
        const JsonNode texture = extras.root()["sconce"]["texture"];
        if (texture) imagesByTexture[texture.integer(0, lastIndexOf(textures))] = image;
    }
    const std::vector<std::pair<int, int>> jobs(imagesByTexture.begin(), imagesByTexture.end());
    runJobs(jobs.size(), [&](std::size_t i) {
        Texture& texture = textures[jobs[i].first];
        if (!texture.image.empty()) return;
        const ByteSpan bytes = file.embeddedImage(jobs[i].second);
        texture.image = decodeImage(bytes, file.where("images", jobs[i].second));
        texture.file.assign(bytes.begin(), bytes.end());
    });
}

void readBakedMaterials(const GltfFile& file, Scene& scene) {
    const auto textureOf = [&](const JsonNode& index) { return index.integer(0, lastIndexOf(scene.textures)); };
    for (int i = 0; i <= lastIndexOf(file->materials); ++i) {
        JsonDocument extras(file->materials[i].extras_json_string, file.where("materials", i));
        scene.materials.push_back(readMaterial(sconceExtras(extras), textureOf));
        scene.materials.back().name = file->materials[i].name;
    }
}

Mesh readBakedMesh(const GltfFile& file, int index, BakedModelLayout layout) {
    const std::vector<tinygltf::Primitive>& primitives = file->meshes[index].primitives;
    Mesh mesh;
    if (primitives.size() == 1) {
        mesh = readPrimitive(file, index, primitives[0],
                             {.secondUvs = layout.secondUvs(), .lightmapUvs = layout.lightmapped ? 1 : -1});
    }
    if (mesh.indices.empty()) throw Error(file.where("meshes", index), "must be one primitive of triangles");
    return mesh;
}

void checkAttributes(const Scene& scene, const Instance& instance, const JsonNode& place) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (instance.lightmap >= 0 && mesh.lightmapUvs.empty())
        place.fail("has a lightmap, but its mesh has no UVs for it");
    for (const Map& map : scene.materials[instance.material].maps) {
        if (map && mesh.uvs[map.uvSet].empty()) place.fail("its mesh lacks the UVs that its material reads");
    }
}

}  // namespace

void readBakedModel(const std::filesystem::path& path, BakedModelLayout layout, Scene& scene, const WarningSink& warn) {
    const GltfFile file(path, warn);
    const auto firstMaterial = static_cast<int>(scene.materials.size());
    const auto firstMesh = static_cast<int>(scene.meshes.size());
    readBakedMaterials(file, scene);
    if (layout.withImages) readBakedImages(file, scene.textures);
    scene.meshes.resize(firstMesh + file->meshes.size());
    runJobs(file->meshes.size(),
            [&](std::size_t i) { scene.meshes[firstMesh + i] = readBakedMesh(file, static_cast<int>(i), layout); });

    for (int i = 0; i <= lastIndexOf(file->nodes); ++i) {
        const tinygltf::Node& node = file->nodes[i];
        const int material = file.at(file->meshes, node.mesh, "meshes").primitives[0].material;
        file.at(file->materials, material, "materials");
        Instance instance{.name = node.name,
                          .mesh = firstMesh + node.mesh,
                          .material = firstMaterial + material,
                          .worldFromObject = localTransformOf(file, i)};
        JsonDocument extras(node.extras_json_string, file.where("nodes", i));
        const JsonNode keys = sconceExtras(extras);
        readBakeKeys(keys, instance);
        if (keys["lightmap"]) instance.lightmap = keys["lightmap"].integer(0, lastIndexOf(scene.lightmaps));
        checkAttributes(scene, instance, keys);
        scene.instances.push_back(std::move(instance));
    }
}

}  // namespace sconce
