#include "formats/interchange/assembly/node_meshes.hpp"

#include <fmt/format.h>

#include "assets/animation/rest_pose.hpp"
#include "assets/meshes/weld.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "formats/interchange/source/document.hpp"
#include "scene/reflections.hpp"

namespace sconce {
namespace {

// -1 if it had none.
int ownMeshOf(const SourceModel& model, int node) {
    return model.document.json()["nodes"][node].value("mesh", -1);
}

float uvScaleOf(const Material& material) {
    float scale = 1;
    for (const Map& map : material.maps)
        scale = std::max({scale, glm::length(map.transform[0]), glm::length(map.transform[1])});
    return scale;
}

// A normal map hides the steps in a reflection.
bool isPolished(const Material& material) {
    return mayMirror(material) && !material.map(MapSlot::Normal);
}

bool isWholePage(const PlacedSurface& surface) {
    return surface.rect == PlacedSurface().rect;
}

// Any other extension of a primitive speaks of vertices that are gone.
void keepWhatStillHolds(Json& primitive) {
    Json kept = Json::object();
    if (primitive.contains("extras")) kept["extras"] = primitive["extras"];
    if (const Json* variants = extensionOf(primitive, kVariantsExtension))
        kept["extensions"][kVariantsExtension] = *variants;
    primitive = std::move(kept);
}

}  // namespace

Json NodeMeshes::primitiveFor(const PlacedModel& placed, int own, const PlacedSurface& surface) {
    const SourceModel& model = *placed.model;
    const SourceModel::Part& part = model.parts[surface.part];
    Json json = part.primitive < 0 ? Json::object() : merger_.primitiveOf(model, ownMeshOf(model, own), part.primitive);
    const int ownMaterial =
        json.contains("material") ? json["material"].get<int>() - merger_.addAssets(model).materials : -1;
    const MaterialTable::Entry entry = materials_.use(surface.material, model, ownMaterial);
    keepWhatStillHolds(json);

    const glm::mat4& matrix = surface.copyFromMesh;
    json.update(memoized(geometries_, {surface.mesh, {&matrix[0].x, &matrix[3].w}, entry.readsSecondUvs}, [&] {
        Mesh mesh = matrix == glm::mat4(1) ? *surface.mesh : transformed(*surface.mesh, matrix);
        if (surface.page >= 0) mesh.targets.clear();
        const Material& material = scene_.materials[surface.material];
        const glm::mat3 axes = placed.worldFromPrefab * placed.prefabFromModel * glm::mat4(model.modelFromNode[own]);
        const bool skinned = surface.page < 0 && !mesh.joints.empty();
        // A skin's scale is in its joints. It is taken to make a thing about as large as a room.
        constexpr float kSkinnedSize = 4;
        const float scale = skinned ? kSkinnedSize / maxComponent(boundsOf(mesh).size())
                                    : std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
        return packer_.add(std::move(mesh), {.exact = exact_,
                                             .keepsOrder = material.alphaMode == AlphaMode::Blend,
                                             .polished = isPolished(material),
                                             .withSecondUvs = entry.readsSecondUvs,
                                             .skinned = skinned,
                                             .metresPerUnit = scale,
                                             .uvScale = uvScaleOf(material)});
    }));
    json["material"] = entry.index;
    return json;
}

// The surfaces come first among its primitives, and then any that Sconce does not draw. Returns -1 if it has none.
int NodeMeshes::meshFor(const PlacedModel& placed, int own, std::span<const PlacedSurface> surfaces) {
    const SourceModel& model = *placed.model;
    const int ownMesh = ownMeshOf(model, own);
    Json mesh = ownMesh >= 0 ? model.document.json()["meshes"][ownMesh] : Json{{"name", surfaces[0].mesh->name}};
    const int ownCount = static_cast<int>(itemsOf(mesh, "primitives").size());
    Json primitives;
    std::string pages = fmt::format("{} {}", fmt::ptr(&model), ownMesh);
    std::set<int> drawn;
    for (const PlacedSurface& surface : surfaces) {
        primitives.push_back(primitiveFor(placed, own, surface));
        drawn.insert(model.parts[surface.part].primitive);
        pages += fmt::format(" {}", isWholePage(surface) ? surface.page : -1);
    }
    const bool morphs = !surfaces.empty() && primitives[0].contains("targets");
    for (int i = 0; i < ownCount; ++i) {
        Json primitive = drawn.contains(i) ? Json() : merger_.primitiveOf(model, ownMesh, i);
        if (!primitive.contains("attributes")) continue;
        if (!surfaces.empty() && !morphs) primitive.erase("targets");
        primitives.push_back(std::move(primitive));
    }
    if (primitives.empty()) return -1;
    if (!primitives[0].contains("targets")) mesh.erase("weights");
    for (std::size_t i = 0; ownMesh < 0 && morphs && i < surfaces[0].mesh->targets.size(); ++i)
        mesh["extras"]["targetNames"].push_back(surfaces[0].mesh->targets[i].name);
    mesh["primitives"] = std::move(primitives);
    return memoized(meshes_, pages + toText(mesh, -1), [&] { return glb_.add("meshes", mesh); });
}

void NodeMeshes::attach(int mesh, const Batch& batch, Json& node) {
    const Json primitive = mesh >= 0 ? glb_.json()["meshes"][mesh]["primitives"][0] : Json::object();
    if (!primitive.contains("targets")) node.erase("weights");
    if (!primitive.contains("attributes") || !primitive["attributes"].contains("JOINTS_0")) node.erase("skin");
    if (mesh < 0) return removeExtension(node, kInstancingExtension);
    node["mesh"] = mesh;
    const auto isLit = [](const Json& lightmap) { return !lightmap.empty(); };
    if (std::any_of(batch.lightmaps.begin(), batch.lightmaps.end(), isLit))
        node["extensions"][kLightExtension]["lightmaps"] = batch.lightmaps;
}

Json NodeMeshes::childFor(const std::vector<glm::mat4>& copies) {
    if (copies.size() == 1) return {{"matrix", listOf(copies[0])}};
    std::vector<glm::vec3> translations, scales;
    std::vector<glm::vec4> rotations;
    for (const glm::mat4& copy : copies) {
        const auto [translation, turn, scale] = poseOf(copy);
        translations.push_back(translation);
        rotations.emplace_back(turn.x, turn.y, turn.z, turn.w);
        scales.push_back(scale);
    }
    Json node;
    node["extensions"][kInstancingExtension]["attributes"] = {{"TRANSLATION", glb_.addData(translations)},
                                                              {"ROTATION", glb_.addData(rotations)},
                                                              {"SCALE", glb_.addData(scales)}};
    return node;
}

Json NodeMeshes::filled(const PlacedModel& placed, int own, Json node) {
    const SourceModel& model = *placed.model;
    const auto found = placed.surfaces.find(own);
    if (found == placed.surfaces.end()) {
        attach(ownMeshOf(model, own) < 0 ? -1 : meshFor(placed, own, {}), {}, node);
        return node;
    }

    std::map<int, std::vector<PlacedSurface>> copies;
    for (const PlacedSurface& surface : found->second) copies[model.parts[surface.part].copy].push_back(surface);
    std::map<std::pair<int, std::vector<int>>, Batch> batches;
    for (auto& [copy, surfaces] : copies) {
        std::stable_sort(surfaces.begin(), surfaces.end(),
                         [](const PlacedSurface& a, const PlacedSurface& b) { return a.part < b.part; });
        std::vector<int> pages;
        for (const PlacedSurface& surface : surfaces) pages.push_back(surface.page);
        Batch& batch = batches[{meshFor(placed, own, surfaces), pages}];
        batch.copies.push_back(model.parts[surfaces[0].part].nodeFromMesh);
        batch.lightmaps.resize(surfaces.size());
        for (std::size_t i = 0; i < surfaces.size(); ++i) {
            Json& lightmap = batch.lightmaps[i];
            if (lightmap.is_null()) lightmap = pages[i] < 0 ? Json::object() : Json{{"page", pages[i]}};
            if (pages[i] >= 0 && !isWholePage(surfaces[i])) lightmap["rects"].push_back(listOf(surfaces[i].rect));
        }
    }
    if (batches.size() == 1 && copies.rbegin()->first + 1 == std::ssize(copies)) {
        attach(batches.begin()->first.first, batches.begin()->second, node);
        return node;
    }

    // The bake has given its copies different meshes or pages.
    attach(-1, {}, node);
    for (const auto& [key, batch] : batches) {
        Json child = childFor(batch.copies);
        attach(key.first, batch, child);
        node["children"].push_back(glb_.add("nodes", std::move(child)));
    }
    return node;
}

Json NodeMeshes::nodeFor(const Mesh& mesh, const Material& material, int page) {
    Json primitive = packer_.add(mesh, {});
    primitive["material"] = materials_.write(material).index;
    Json node{{"name", mesh.name}};
    attach(glb_.add("meshes", {{"name", mesh.name}, {"primitives", Json::array({primitive})}}),
           {.lightmaps = std::vector(1, page < 0 ? Json::object() : Json{{"page", page}})}, node);
    return node;
}

}  // namespace sconce
