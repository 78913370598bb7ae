#pragma once

#include <set>

#include "formats/import/assimp/prepare/fbx_graph.hpp"

namespace sconce {

/// The FBX file that Assimp gets, as it is put together. It has no axes, units, pivots, blend shapes or lamps, and
/// its models are named by their ids, since Assimp confuses those that share a name.
class FbxCopy {
public:
    FbxCopy(FbxFile& source, PreparedFile& file, const WarningSink& warn);

    /// Returns its bytes.
    std::string write() &&;

private:
    struct CopiedGeometry {
        std::int64_t id = 0;
        double triangles = 0;
        std::map<std::string, glm::mat4> boneFromNode;
    };

    template <class... Values>
    FbxRecord record(std::string_view name, const Values&... values) {
        return {name, {source_.spell(values)...}};
    }

    template <class... Values>
    FbxRecord property(std::string_view name, std::string_view type, const Values&... values) {
        return record("P", name, type, "", "", values...);
    }

    FbxRecord vectorProperty(std::string_view name, const glm::dvec3& vector) {
        return property(name, "Vector3D", vector.x, vector.y, vector.z);
    }

    static FbxRecord block(FbxRecord head, std::vector<FbxRecord> children) {
        return {head.name, std::move(head.values), std::move(children), true};
    }

    /// Adds an object with a new id, which it returns.
    std::int64_t add(std::string_view ofClass, std::string_view name, std::string_view type,
                     std::vector<FbxRecord> children);
    void connect(std::int64_t input, std::int64_t user, std::string_view driven = {});
    void warnOnce(const std::string& message);

    // fbx_copy.cpp
    std::set<const FbxObject*> hiddenModels() const;
    void addModel(const FbxObject& model, bool hidden);
    void addStack(const FbxObject& stack);
    /// Widens `keyed`, a first and a last tick, to take in its keys.
    std::int64_t addCurve(const FbxObject& curve, bool turns, glm::dvec2& keyed);

    // fbx_geometry.cpp
    void addSurfaces(const FbxObject& model, NodeNotes& notes);
    CopiedGeometry addGeometry(const FbxObject& geometry);
    FbxRecord layerByCorner(const FbxRecord& layer, int number, std::string_view data, std::string_view indices,
                            const std::vector<int>& corners);
    void addSkin(const FbxObject& skin, std::size_t vertexCount, CopiedGeometry& geometry);

    // fbx_materials.cpp
    std::int64_t addMaterial(const FbxObject& material);
    std::int64_t addTexture(const FbxObject& texture);
    std::string pathOf(const FbxObject& texture);

    FbxFile& source_;
    FbxGraph graph_;
    PreparedFile& file_;
    const WarningSink& warn_;
    std::set<std::string> warnings_;
    Tally triangles_, keys_;

    std::int64_t lastId_;
    std::vector<FbxRecord> objects_, connections_;
    /// By the materials and then the geometry, since Assimp gives every use of a geometry the materials of the first.
    std::map<std::vector<const FbxObject*>, CopiedGeometry> geometries_;
    std::map<const FbxObject*, std::int64_t> copies_;                     ///< Of materials and textures.
    std::map<const FbxObject*, std::vector<FbxObject::Input>> drivenBy_;  ///< What each curve node moves.
    std::map<std::string_view, const FbxObject*> videosByPath_;           ///< Those that embed their file.
};

}  // namespace sconce
