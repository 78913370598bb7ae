#pragma once

#include "formats/common/files.hpp"
#include "formats/common/json_node.hpp"
#include "formats/gltf/gltf.hpp"

namespace sconce {

class GltfFile;

// What Sconce adds to the attributes of EXT_mesh_gpu_instancing. docs/baked-folder.md describes them.
inline constexpr const char* kRectAttribute = "_LIGHTMAP_RECT";
inline constexpr const char* kPageAttribute = "_LIGHTMAP_PAGE";
inline constexpr const char* kShearAttribute = "_SHEAR";

/// Adds a baked folder's .glb files to a scene whose lightmaps and textures are already counted. Their materials and
/// instances come from Sconce's `extras`, which hold more than glTF's own fields can.
class BakedModelReader {
public:
    BakedModelReader(Scene& scene, bool withImages, const WarningSink& warn)
        : scene_(scene), withImages_(withImages), warn_(warn) {}

    void readInstances(const NamedFile& glb, bool lightmapped);
    void readPrefabs(const NamedFile& glb);

    /// The index in the scene of the material with these keys, which is added unless its number has been seen.
    int materialOf(const JsonNode& keys);

private:
    /// For each mesh of a file, its mesh and material in the scene.
    using Surfaces = std::vector<Prefab::Part>;

    Surfaces readSurfaces(const GltfFile& file, GlbLayout layout);
    static Prefab readPrefab(const GltfFile& file, const Surfaces& surfaces, int& nextNode);

    Scene& scene_;
    bool withImages_;
    const WarningSink& warn_;
    std::map<int, int> materialsByNumber_;
};

/// The static and detail instances belong in a lightmapped model, and the dynamic in another. An actor's are in
/// neither.
bool belongsIn(GlbLayout layout, const Instance& instance);

// Each writes what `BakedModelReader` reads.
void writeBakedModel(const Scene& scene, GlbLayout layout, const std::filesystem::path& path);
void writeBakedPrefabs(const Scene& scene, GlbLayout layout, const std::filesystem::path& path);

}  // namespace sconce
