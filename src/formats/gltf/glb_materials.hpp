#pragma once

#include <map>

#include "formats/baked/baked_model.hpp"
#include "formats/gltf/glb_builder.hpp"

namespace sconce {

/// Writes each material twice: as near as glTF's own fields come, for other programs, and exactly in its `extras`.
class GlbMaterialWriter {
public:
    GlbMaterialWriter(GlbBuilder& glb, const Scene& scene, BakedModelLayout layout)
        : glb_(glb), scene_(scene), layout_(layout) {}

    /// The file's index for one of the scene's materials.
    int indexOf(int material);

private:
    Json standardFields(const Material& material);
    void addTextures(const Material& material, Json& json);
    Json textureInfo(const Map& map, int image);
    int imageOf(int texture);
    int addImage(const Texture& texture, Json json);
    void addExtension(Json& owner, const char* name, Json content);

    GlbBuilder& glb_;
    const Scene& scene_;
    BakedModelLayout layout_;
    std::map<int, int> materials_;
    std::map<int, int> imagesByTexture_;
};

}  // namespace sconce
