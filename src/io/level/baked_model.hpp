#pragma once

#include <filesystem>

#include "sconce/error.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// How a baked folder's .glb is laid out.
struct BakedModelLayout {
    bool lightmapped = false;  ///< `TEXCOORD_1` is then the lightmap's.
    bool withImages = false;

    int secondUvs() const { return lightmapped ? 2 : 1; }
};

/// Adds a baked folder's .glb to a scene whose lightmaps and textures are already counted. Its materials and
/// instances come from Sconce's `extras`, which hold more than glTF's own fields can.
void readBakedModel(const std::filesystem::path& path, BakedModelLayout layout, Scene& scene, const WarningSink& warn);

}  // namespace sconce
