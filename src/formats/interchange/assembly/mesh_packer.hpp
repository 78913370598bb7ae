#pragma once

#include <unordered_map>

#include "formats/gltf/glb_writer.hpp"

namespace sconce {

/// Adds meshes to a glTF with KHR_mesh_quantization and EXT_meshopt_compression. Positions stay floats, rounded to a
/// grid, so that no node needs another transform.
class MeshPacker {
public:
    struct Options {
        bool exact = false;       ///< Keeps every vertex and index as it is, and where it is.
        bool keepsOrder = false;  ///< Of the triangles, which shows where they are blended.
        bool polished = false;    ///< Its reflections would show coarse normals.
        bool withSecondUvs = false;
        bool skinned = false;
        float metresPerUnit = 1;
        float uvScale = 1;  ///< The most that a map's transform enlarges its UVs.
    };

    explicit MeshPacker(GlbBuilder& glb) : glb_(glb) {}

    /// Returns a primitive's `attributes`, `indices` and `targets`. The lightmap's UVs are `TEXCOORD_1`, and a second
    /// set of the material's is `TEXCOORD_2`.
    Json add(Mesh mesh, const Options& options);

    /// Compresses all that has been added.
    void finish();

private:
    struct Format {
        const char* name;  ///< Values of one kind compress best together.
        int componentType;
        int width;
        int stride;
        const char* filter = nullptr;
        const char* mode = "ATTRIBUTES";
    };
    struct Stream {
        Format format;
        int view = 0;
        Bytes bytes;
        std::unordered_multimap<std::size_t, std::pair<std::size_t, int>>
            accessors;  ///< With their offsets, by a hash.
    };

    int addAccessor(const Format& format, ByteSpan bytes, Json extra = Json::object());
    template <glm::length_t Size>
    int addFloats(const char* name, std::vector<glm::vec<Size, float>> values, float step, bool bounded = false);
    template <glm::length_t Size>
    int addShares(const char* name, const std::vector<glm::vec<Size, float>>& values);
    void addFrames(const Mesh& mesh, const Options& options, Json& attributes);
    void addUvs(const Mesh& mesh, const Options& options, Json& attributes);
    int addIndices(const Mesh& mesh, bool exact);

    GlbBuilder& glb_;
    std::map<std::string, Stream> streams_;
};

}  // namespace sconce
