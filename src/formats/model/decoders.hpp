#pragma once

#include <map>

#include "formats/common/files.hpp"

// The compressions that only a level's making reads. Their libraries are linked with formats/import/, which hands them
// to the readers that the runtime shares. Each throws `Error` at `where` for bad input.

namespace sconce {

struct ImageDecoder {
    /// From the file's header alone: none if that is bad.
    double (*pixelCount)(ByteSpan file) = nullptr;
    ByteImage (*decode)(ByteSpan file, const std::string& where) = nullptr;
};

/// A buffer view of EXT_meshopt_compression or KHR_meshopt_compression.
struct MeshoptStream {
    enum class Mode { Attributes, Triangles, Indices };
    enum class Filter { None, Octahedral, Quaternion, Exponential, Color };

    ByteSpan bytes;
    std::size_t count = 0;
    std::size_t stride = 0;
    Mode mode = Mode::Attributes;
    Filter filter = Filter::None;
};

/// What a primitive of KHR_draco_mesh_compression holds.
struct DracoMesh {
    struct Attribute {
        Bytes values;  ///< With no gaps between them.
        int components = 0;
        int componentType = 0;  ///< As in a glTF accessor.
        bool normalized = false;
    };

    std::size_t vertexCount = 0;
    std::map<std::uint32_t, Attribute> attributes;  ///< By their ids.
    std::vector<std::uint32_t> indices;
};

/// All are null in the runtime.
struct Decoders {
    ImageDecoder webp;
    Bytes (*meshopt)(const MeshoptStream& stream, const std::string& where) = nullptr;
    /// A stream that claims more than `most` triangles or vertices is taken to be damaged.
    DracoMesh (*draco)(ByteSpan stream, std::uint64_t most, const std::string& where) = nullptr;
};

/// Ends the message for a file that needs a decoder which is null.
inline constexpr const char* kNotForLoadLevel =
    ", which loadLevel does not read: run `sconce bake` on the level and load the baked folder, or call importScene";

}  // namespace sconce
