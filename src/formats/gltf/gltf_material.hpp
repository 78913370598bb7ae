#pragma once

#include "formats/gltf/gltf_file.hpp"
#include "formats/json/json_node.hpp"
#include "formats/model/textures.hpp"

namespace sconce {

struct GltfMaterial {
    Material material;
    std::array<int, 2> uvSets{0, 1};  ///< The `TEXCOORD_n` that its maps mean by UV sets 0 and 1.
    bool hasTooManyUvSets = false;
};

/// Reads a file's materials as they are needed, so that an image that nothing shows is never decoded.
class GltfMaterialReader {
public:
    GltfMaterialReader(const GltfFile& file, TextureLoader& textures) : file_(file), textures_(textures) {}

    /// -1 gives glTF's default material.
    GltfMaterial read(int index);

private:
    template <class TextureInfo>
    Map readMap(const TextureInfo& info, int channel, const std::string& where);
    Map readMap(const JsonNode& info);
    Map mapOf(int textureIndex, int uvSet, const JsonNode& extensions);
    int textureOf(int imageIndex);

    const GltfFile& file_;
    TextureLoader& textures_;
    std::map<int, int> texturesByImage_;
};

}  // namespace sconce
