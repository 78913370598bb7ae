#pragma once

#include <array>

#include "formats/model/model.hpp"

namespace sconce {

// glTF's words for the values of `Channel`'s enumerations.
inline constexpr std::array<std::string_view, 4> kGltfProperties{"translation", "rotation", "scale", "weights"};
inline constexpr std::array<std::string_view, 3> kGltfInterpolations{"STEP", "LINEAR", "CUBICSPLINE"};

/// How a .glb that Sconce writes is laid out.
struct GlbLayout {
    bool lightmapped = false;  ///< `TEXCOORD_1` is then the lightmap's.
    bool withImages = false;
    bool withExtras = true;  ///< Which hold each material exactly, for Sconce to read back.

    int secondUvs() const { return lightmapped ? 2 : 1; }
};

/// Reads the default scene of a .gltf or .glb file.
Model readGltf(const std::filesystem::path& path, const WarningSink& warn, const Decoders& decoders = {});

}  // namespace sconce
