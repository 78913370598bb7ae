// The source of a model that was glTF.

#include "assets/animation/rest_pose.hpp"
#include "assets/animation/rig.hpp"
#include "core/containers.hpp"
#include "formats/gltf/gltf_parts.hpp"
#include "formats/gltf/rig_writer.hpp"
#include "formats/interchange/source/document.hpp"
#include "formats/interchange/source/source_model.hpp"
#include "formats/interchange/source/sources.hpp"

namespace sconce {
namespace {

// Lines and points, and the meshes of nodes that are hidden or in other scenes.
std::set<std::pair<int, int>> undrawnPrimitivesOf(const GltfFile& file, const GltfOutline& outline) {
    std::set<std::pair<int, int>> drawn, undrawn;
    for (const GltfOutline::Part& part : outline.parts) drawn.emplace(part.node, part.primitive);
    for (int node = 0; node < countOf(file->nodes); ++node) {
        const int mesh = file->nodes[node].mesh;
        for (int i = 0; mesh != -1 && i < countOf(file.at(file->meshes, mesh, "meshes").primitives); ++i) {
            if (!drawn.contains({node, i})) undrawn.emplace(mesh, i);
        }
    }
    return undrawn;
}

// An earlier bake's light, and lamps that this one's will hold, would light the level twice.
void removeLight(Json& document) {
    for (const char* name : {kLightExtension, kHubsExtension, kLampsExtension}) {
        forEachObject(document, [&](const std::string& /*key*/, Json& object) { removeExtension(object, name); });
        unlistExtension(document, name);
    }
}

void keepNodes(const GltfFile& file, const GltfOutline& outline, const Model& model, SourceModel& source) {
    source.nodes = outline.nodes;
    source.roots = file->scenes.empty() ? parentlessNodes(file) : file->scenes[std::max(file->defaultScene, 0)].nodes;
    source.modelFromNode.resize(file->nodes.size(), glm::dmat4(1));
    for (std::size_t i = 0; i < outline.nodes.size(); ++i) {
        const Node& own = model.rig.nodes[i];
        const int node = outline.nodes[i];
        glm::dmat4 parentFromNode = localTransformOf(file, node);
        // glTF allows no shear, which Blender's objects may have. What is baked gets it back in its vertices.
        if (Json& json = source.document.json()["nodes"][node]; json.contains("matrix") && !suitsNode(parentFromNode)) {
            parentFromNode = matrixOf(own.rest);
            json.erase("matrix");
            json.update(poseJson(own));
        }
        source.modelFromNode[node] =
            own.parent < 0 ? parentFromNode : source.modelFromNode[outline.nodes[own.parent]] * parentFromNode;
    }
}

void keepParts(const GltfFile& file, const GltfOutline& outline, const Model& model, SourceModel& source) {
    std::map<int, std::shared_ptr<const Mesh>> bending;
    std::set<int> seenMaterials{-1};
    for (std::size_t i = 0; i < outline.parts.size(); ++i) {
        const GltfOutline::Part& place = outline.parts[i];
        const Prefab::Part& part = model.rig.parts[i];
        source.parts.push_back({place.node, place.primitive, place.copy, part.nodeFromMesh});
        if (bends(part) && !file->animations.empty()) {
            source.parts.back().bending = memoized(
                bending, part.mesh, [&] { return std::make_shared<const Mesh>(model.scene.meshes[part.mesh]); });
        }
        const int material = file->meshes[file->nodes[place.node].mesh].primitives[place.primitive].material;
        if (!seenMaterials.insert(material).second) continue;
        // Few engines still read specular-glossiness, so those are passed on as Sconce has converted them.
        GltfMaterial read = readGltfMaterial(file, material, [](int image) { return image; });
        if (read.material.translucency > 0) {  // With the means of its maps.
            read.material.translucency = model.scene.materials[part.material].translucency;
            read.material.translucentColor = model.scene.materials[part.material].translucentColor;
        }
        if (!read.isSpecularGlossiness) source.materials[material] = {std::move(read.material), read.uvSets[0]};
    }
}

}  // namespace

std::shared_ptr<const SourceModel> sourceOfGltf(const GltfFile& file, const GltfOutline& outline, const Model& model,
                                                const WarningSink& warn) try {
    const std::set<std::pair<int, int>> undrawn = undrawnPrimitivesOf(file, outline);
    const auto source = std::make_shared<SourceModel>(
        SourceModel{.name = utf8Of(pathFromUtf8(file.name()).stem()),
                    .document = plainCopyOf(file,
                                            [&](int mesh, int primitive) {
                                                return undrawn.contains({mesh, primitive});
                                            }),
                    .clips = outline.clips});
    removeLight(source->document.json());
    keepNodes(file, outline, model, *source);
    keepParts(file, outline, model, *source);
    return source;
} catch (const Error& error) {
    warn(std::string(error.what()) + "; an export will have only what Sconce draws of this model");
    return nullptr;
}

std::shared_ptr<const SourceModel> withMaterialsRenamed(const SourceModel& model,
                                                        const std::function<std::string(const std::string&)>& nameOf) {
    SourceModel source = model;
    source.materials.clear();
    for (Json& material : itemsOf(source.document.json(), "materials")) material["name"] = nameOf(material["name"]);
    return std::make_shared<SourceModel>(std::move(source));
}

}  // namespace sconce
