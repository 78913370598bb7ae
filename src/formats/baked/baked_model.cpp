#include "formats/baked/baked_model.hpp"

#include "core/containers.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "formats/baked/plan_keys.hpp"
#include "formats/common/limits.hpp"
#include "formats/gltf/gltf_parts.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/scene_file/game_keys.hpp"
#include "formats/scene_file/scene_keys.hpp"
#include "scene/validation/validation.hpp"
#include "sconce/baked_light.hpp"

namespace sconce {
namespace {

JsonNode sconceExtras(JsonDocument& extras) {
    JsonNode node = extras.root()["sconce"];
    if (!node) node.fail("is missing from the extras: another program has rewritten this file, so bake again");
    return node;
}

void readBakedImages(const GltfFile& file, std::vector<Texture>& textures) {
    std::map<int, int> imagesByTexture;
    for (int image = 0; image < countOf(file->images); ++image) {
        JsonDocument extras(file->images[image].extras_json_string, file.where("images", image));
        const JsonNode texture = extras.root()["sconce"]["texture"];
        if (texture) imagesByTexture[texture.indexInto(textures)] = image;
    }
    const std::vector<std::pair<int, int>> jobs(imagesByTexture.begin(), imagesByTexture.end());
    Tally pixels(kPixelLimit, file.name());
    for (const auto& job : jobs) pixels.add(pixelsToDecode(file.embeddedImage(job.second)));
    runJobs(jobs.size(), [&](std::size_t i) {
        Texture& texture = textures[jobs[i].first];
        if (!texture.image.empty()) return;
        const ByteSpan bytes = file.embeddedImage(jobs[i].second);
        texture.file.assign(bytes.begin(), bytes.end());
        decodeTexture(texture, file.where("images", jobs[i].second));
    });
}

Mesh readBakedMesh(const GltfFile& file, int index, GlbLayout layout, std::size_t jointCount) {
    const std::vector<tinygltf::Primitive>& primitives = file->meshes[index].primitives;
    Mesh mesh;
    if (primitives.size() == 1) {
        mesh = readPrimitive(
            file, index, primitives[0],
            {.uvSets = {0, layout.secondUvs()}, .lightmapUvs = layout.lightmapped ? 1 : -1, .jointCount = jointCount});
    }
    if (mesh.indices.empty()) throw Error(file.where("meshes", index), "must be one primitive of triangles");
    JsonDocument extras(primitives[0].extras_json_string, file.where("meshes", index));
    if (const JsonNode keys = extras.root()["sconce"]) readPlan(keys, file, mesh);
    return mesh;
}

// For each mesh, the joints of a skin that a node gives it.
std::vector<std::size_t> jointCountsOf(const GltfFile& file) {
    std::vector<std::size_t> counts(file->meshes.size());
    for (const tinygltf::Node& node : file->nodes) {
        if (node.skin == -1) continue;
        file.at(counts, node.mesh, "meshes");
        counts[node.mesh] = file.at(file->skins, node.skin, "skins").joints.size();
    }
    return counts;
}

Clip readBakedClip(const GltfFile& file, const JsonNode& entry, const NodeNumbers& numbers) {
    Clip clip = entry["animation"] ? readClip(file, entry["animation"].integer(0), numbers) : Clip();
    clip.name = entry["name"].text();
    clip.duration = entry["duration"].number(kNotNegative);
    readEvents(entry["events"], clip);
    return clip;
}

// `common` is what the node itself says.
std::vector<Instance> readPlacements(const GltfFile& file, int node, const Instance& common, std::size_t pageCount) {
    const std::vector<glm::mat4> copies = readCopies(file, node);
    const std::vector<glm::vec3> shears = readCopyAttribute(file, node, kShearAttribute, glm::vec3(0));
    const std::vector<glm::vec4> rects = readCopyAttribute(file, node, kRectAttribute, common.lightmapRect);
    const std::vector<float> pages = readCopyAttribute(file, node, kPageAttribute, static_cast<float>(common.lightmap));
    const std::string where = file.where("nodes", node);
    require(allFinite(shears) && allFinite(rects), where, "a placement's shear or rectangle is not finite");

    std::vector<Instance> placements(copies.size(), common);
    for (std::size_t i = 0; i < copies.size(); ++i) {
        require(pages[i] >= 0 && pages[i] < static_cast<float>(pageCount), where, "a placement's page does not exist");
        const glm::mat3 shear(1, 0, 0, shears[i].x, 1, 0, shears[i].y, shears[i].z, 1);
        placements[i].worldFromObject *= copies[i] * glm::mat4(shear);
        placements[i].lightmap = static_cast<int>(pages[i]);
        placements[i].lightmapRect = rects[i];
    }
    return placements;
}

// `earlier` holds the instances of each node before this one.
void readNames(const JsonNode& keys, const std::vector<std::vector<Instance>>& earlier,
               std::vector<Instance>& placements) {
    if (!keys["names"] && !keys["names_from"]) return;
    std::vector<std::string> names;
    for (const JsonNode& name : keys["names"].items()) names.push_back(name.text());
    if (const JsonNode from = keys["names_from"]) {
        for (const Instance& other : earlier[from.indexInto(earlier)]) names.push_back(other.name);
    }
    if (names.size() != placements.size()) keys.fail("must have as many names as placements");
    for (std::size_t i = 0; i < names.size(); ++i) placements[i].name = std::move(names[i]);
}

}  // namespace

int BakedModelReader::materialOf(const JsonNode& keys) {
    return memoized(materialsByNumber_, keys["number"].integer(0), [&] {
        const auto textureOf = [&](const JsonNode& index) { return index.indexInto(scene_.textures); };
        Material material = readMaterial(keys, textureOf);
        if (const JsonNode shader = keys["shader"]) {
            material.shader = {.file = printable(shader["file"].text()), .source = shader["source"].text()};
            readShaderKeys(shader, textureOf, material.shader);
        }
        keys["name"].read(material.name);
        if (const JsonNode light = keys["emission_switch"]) material.emissionSwitch = light.indexInto(scene_.lights);
        return addTo(scene_.materials, std::move(material));
    });
}

BakedModelReader::Surfaces BakedModelReader::readSurfaces(const GltfFile& file, GlbLayout layout) {
    std::vector<int> materials;
    for (int i = 0; i < countOf(file->materials); ++i) {
        JsonDocument extras(file->materials[i].extras_json_string, file.where("materials", i));
        materials.push_back(materialOf(sconceExtras(extras)));
    }
    if (withImages_) readBakedImages(file, scene_.textures);

    const std::vector<std::size_t> jointCounts = jointCountsOf(file);
    const int firstMesh = countOf(scene_.meshes);
    scene_.meshes.resize(firstMesh + file->meshes.size());
    runJobs(file->meshes.size(), [&](std::size_t i) {
        scene_.meshes[firstMesh + i] = readBakedMesh(file, static_cast<int>(i), layout, jointCounts[i]);
    });

    Surfaces surfaces;
    for (int i = 0; i < countOf(file->meshes); ++i) {
        surfaces.push_back({firstMesh + i, file.at(materials, file->meshes[i].primitives[0].material, "materials")});
        for (const Map& map : scene_.materials[surfaces.back().material].maps) {
            if (!map || !scene_.meshes[firstMesh + i].uvs[map.uvSet].empty()) continue;
            throw Error(file.where("meshes", i), "lacks the UVs that its material reads");
        }
    }
    return surfaces;
}

void BakedModelReader::readInstances(const NamedFile& glb, bool lightmapped) {
    const GltfFile file(glb, std::nullopt, warn_);
    const Surfaces surfaces = readSurfaces(file, {.lightmapped = lightmapped});
    const std::vector<Lightmap>& pages = bakedLightOf(scene_).lightmaps;
    std::vector<std::vector<Instance>> ofNode;
    for (int i = 0; i < countOf(file->nodes); ++i) {
        const tinygltf::Node& node = file->nodes[i];
        const Prefab::Part& surface = file.at(surfaces, node.mesh, "meshes");
        Instance instance{node.name, surface.mesh, surface.material, localTransformOf(file, i)};
        JsonDocument extras(node.extras_json_string, file.where("nodes", i));
        const JsonNode keys = sconceExtras(extras);
        readBakeKeys(keys, instance);
        keys["visible"].read(instance.visible);
        if (keys["lightmap"]) instance.lightmap = keys["lightmap"].indexInto(pages);
        if (instance.lightmap >= 0 && scene_.meshes[instance.mesh].lightmapUvs.empty()) {
            keys.fail("has a lightmap, but its mesh has no UVs for it");
        }
        const bool isOne = instance.lightmap < 0 || copyAttributesOf(file, i).empty();
        std::vector<Instance> placements =
            isOne ? std::vector{instance} : readPlacements(file, i, instance, pages.size());
        readNames(keys, ofNode, placements);
        ofNode.push_back(std::move(placements));
    }
    for (std::vector<Instance>& some : ofNode)
        std::move(some.begin(), some.end(), std::back_inserter(scene_.instances));
}

void BakedModelReader::readPrefabs(const NamedFile& glb) {
    const GltfFile file(glb, std::nullopt, warn_);
    const Surfaces surfaces = readSurfaces(file, {});
    for (int node = 0; node < countOf(file->nodes);) scene_.prefabs.push_back(readPrefab(file, surfaces, node));
}

Prefab BakedModelReader::readPrefab(const GltfFile& file, const Surfaces& surfaces, int& nextNode) {
    const int root = nextNode, firstNode = root + 1;
    JsonDocument extras(file->nodes[root].extras_json_string, file.where("nodes", root));
    const JsonNode keys = sconceExtras(extras);
    const int firstPart = firstNode + keys["nodes"].integer(0, countOf(file->nodes) - firstNode);
    nextNode = firstPart + keys["parts"].integer(0, countOf(file->nodes) - firstPart);

    Prefab prefab{.name = file->nodes[root].name};
    NodeNumbers numbers(file->nodes.size(), -1), parents = numbers;
    for (int node = firstNode; node < firstPart; ++node) {
        numbers[node] = node - firstNode;
        prefab.nodes.push_back({file->nodes[node].name, parents[node], localPoseOf(file, node)});
        for (const int child : file->nodes[node].children) {
            file.at(parents, child, "nodes");
            parents[child] = numbers[node];
        }
    }
    std::map<int, int> skins;
    for (int node = firstPart; node < nextNode; ++node) {
        Prefab::Part& part = prefab.parts.emplace_back(file.at(surfaces, file->nodes[node].mesh, "meshes"));
        part.node = parents[node];
        part.nodeFromMesh = localTransformOf(file, node);
        if (const int skin = file->nodes[node].skin; skin != -1)
            part.skin = memoized(skins, skin, [&] { return addTo(prefab.skins, readSkin(file, skin, numbers)); });
        JsonDocument partExtras(file->nodes[node].extras_json_string, file.where("nodes", node));
        if (const JsonNode morphNode = partExtras.root()["sconce"]["morph_node"]) {
            part.morphNode = morphNode.indexInto(prefab.nodes);
            // The parts that one node shapes have the same channels, so those of the first stand for all.
            std::vector<float>& weights = prefab.nodes[part.morphNode].weights;
            if (weights.empty()) numbers[node] = part.morphNode;
            weights = startingWeightsOf(file, node);
        }
    }
    for (const JsonNode& clip : keys["clips"].items()) prefab.clips.push_back(readBakedClip(file, clip, numbers));
    return prefab;
}

}  // namespace sconce
