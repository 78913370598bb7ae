#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "core/containers.hpp"
#include "formats/import/assimp/prepare/fbx_copy.hpp"

namespace sconce {
namespace {

struct LayerKind {
    std::string_view name;
    std::string_view data;
    std::string_view indices;
    int most;
};

constexpr std::array<LayerKind, 3> kLayerKinds{{{"LayerElementNormal", "Normals", "NormalsIndex", 1},
                                                {"LayerElementColor", "Colors", "ColorIndex", 1},
                                                {"LayerElementUV", "UV", "UVIndex", 8}}};

// The last corner of a polygon has the bits of its index flipped.
int vertexOfCorner(int corner) {
    return corner < 0 ? ~corner : corner;
}

}  // namespace

void FbxCopy::addSurfaces(const FbxObject& model, NodeNotes& notes) {
    const std::vector<const FbxObject*> materials = model.parts("Material");
    for (const FbxObject* geometry : model.parts("Geometry")) {
        if (geometry->type != "Mesh") {
            warnOnce("curves and NURBS surfaces are left out; convert them to polygons on export");
            continue;
        }
        std::vector<const FbxObject*> key = materials;
        key.push_back(geometry);
        const CopiedGeometry& copy = memoized(geometries_, key, [&] { return addGeometry(*geometry); });
        if (copy.triangles == 0) continue;
        triangles_.add(copy.triangles);
        connect(copy.id, model.id);
        notes.hasFaces = true;
        for (const auto& [bone, boneFromNode] : copy.boneFromNode)
            notes.boneFromMesh[bone] = boneFromNode * notes.nodeFromMesh;
    }
    for (const FbxObject* material : materials)
        connect(memoized(copies_, material, [&] { return addMaterial(*material); }), model.id);
}

FbxCopy::CopiedGeometry FbxCopy::addGeometry(const FbxObject& geometry) {
    const FbxRecord &positions = geometry.record["Vertices"], &polygons = geometry.record["PolygonVertexIndex"];
    checkLimit(kTriangleLimit, static_cast<double>(source_.length(polygons)) / 3, file_.where);
    const std::vector<int> corners = source_.array<int>(polygons);
    const std::size_t vertexCount = source_.length(positions) / 3;
    CopiedGeometry copy;
    int inPolygon = 0;
    for (const int corner : corners) {
        file_.requireSound(static_cast<std::size_t>(vertexOfCorner(corner)) < vertexCount,
                           "a face uses a vertex that its mesh lacks");
        if (++inPolygon >= 3 && corner < 0) copy.triangles += inPolygon - 2;
        if (corner < 0) inPolygon = 0;
    }
    if (copy.triangles == 0) return copy;

    std::vector<FbxRecord> layers;
    for (const LayerKind& kind : kLayerKinds) {
        int count = 0;
        for (const FbxRecord& layer : geometry.record.children) {
            if (layer.name != kind.name || count == kind.most || source_.length(layer[kind.data]) == 0) continue;
            if (FbxRecord plain = layerByCorner(layer, count, kind.data, kind.indices, corners)) {
                layers.push_back(std::move(plain));
                ++count;
            }
        }
    }
    const FbxRecord& slots = geometry.record["LayerElementMaterial"];
    const bool hasSlots = source_.length(slots["Materials"]) > 0;
    const bool varies = hasSlots && source_.text(slots["MappingInformationType"]) == "ByPolygon";
    layers.push_back(
        block(record("LayerElementMaterial", 0), {record("MappingInformationType", varies ? "ByPolygon" : "AllSame"),
                                                  record("ReferenceInformationType", "IndexToDirect"),
                                                  hasSlots ? slots["Materials"] : record("Materials", std::array{0})}));

    FbxRecord list = block(record("Layer", 0), {});
    for (const FbxRecord& layer : layers) {
        list.children.push_back(block({"LayerElement"}, {record("Type", layer.name), {"TypedIndex", layer.values}}));
    }
    layers.insert(layers.end(), {list, positions, polygons});
    copy.id = add("Geometry", geometry.name, "Mesh", std::move(layers));

    if (const auto skins = geometry.parts("Deformer", "Skin"); !skins.empty())
        addSkin(*skins.front(), vertexCount, copy);
    if (!geometry.parts("Deformer", "BlendShape").empty())
        warnOnce("blend shapes are left out, so meshes keep their basis; a glTF or .blend file brings them");
    return copy;
}

// A layer may have a value for each corner, vertex or polygon, or one for all. Assimp is sure only of the first kind.
FbxRecord FbxCopy::layerByCorner(const FbxRecord& layer, int number, std::string_view data, std::string_view indices,
                                 const std::vector<int>& corners) {
    const std::string_view mapping = source_.text(layer["MappingInformationType"]);
    const bool byVertex = mapping.starts_with("ByVert"), byPolygon = mapping == "ByPolygon";
    FbxRecord lookup = source_.text(layer["ReferenceInformationType"]) == "Direct" ? FbxRecord() : layer[indices];
    if (byVertex || byPolygon || mapping == "AllSame") {
        const std::vector<int> given = source_.array<int>(lookup);
        std::vector<int> byCorner;
        int polygon = 0;
        for (const int corner : corners) {
            const int item = byVertex ? vertexOfCorner(corner) : byPolygon ? polygon : 0;
            if (lookup && item >= countOf(given)) return {};
            byCorner.push_back(lookup ? given[item] : item);
            if (corner < 0) ++polygon;
        }
        lookup = record(indices, byCorner);
    } else if (mapping != "ByPolygonVertex") {
        return {};
    }
    FbxRecord plain =
        block(record(layer.name, number),
              {record("Name", source_.text(layer["Name"])), record("MappingInformationType", "ByPolygonVertex"),
               record("ReferenceInformationType", lookup ? "IndexToDirect" : "Direct"), layer[data]});
    if (lookup) plain.children.push_back(std::move(lookup));
    return plain;
}

void FbxCopy::addSkin(const FbxObject& skin, std::size_t vertexCount, CopiedGeometry& geometry) {
    const std::int64_t skinId = add("Deformer", "", "Skin", {});
    connect(skinId, geometry.id);
    for (const FbxObject* cluster : skin.parts("Deformer", "Cluster")) {
        const FbxRecord &indices = cluster->record["Indexes"], &weights = cluster->record["Weights"];
        const FbxRecord& bind = cluster->record["Transform"];
        const std::vector<const FbxObject*> bones = cluster->parts("Model");
        if (bones.empty() || source_.length(indices) == 0) continue;
        file_.requireSound(source_.length(bind) == 16, "a bone has no bind matrix");
        file_.requireSound(source_.length(indices) == source_.length(weights),
                           "a bone does not have a weight for each of its vertices");
        for (const int vertex : source_.array<int>(indices))
            file_.requireSound(static_cast<std::size_t>(vertex) < vertexCount,
                               "a bone moves a vertex that its mesh lacks");
        const glm::mat4 boneFromNode = glm::make_mat4(source_.array<double>(bind).data());
        if (!geometry.boneFromNode.try_emplace(std::to_string(bones.front()->id), boneFromNode).second) continue;
        const std::int64_t id =
            add("Deformer", "", "Cluster", {indices, weights, bind, {"TransformLink", bind.values}});
        connect(id, skinId);
        connect(bones.front()->id, id);
    }
}

}  // namespace sconce
