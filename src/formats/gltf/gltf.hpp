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
    /// They hold each material exactly, for Sconce to read back. Without them, the file is for other programs.
    bool withExtras = true;

    int secondUvs() const { return lightmapped ? 2 : 1; }
};

/// Where the things of a model lie in the file that it was read from.
struct GltfOutline {
    struct Part {
        int node = 0;
        int primitive = 0;
        int copy = 0;  ///< With EXT_mesh_gpu_instancing.
    };
    std::vector<Part> parts;
    std::vector<int> nodes;            ///< For each of the rig's.
    std::map<std::string, int> clips;  ///< The animation of each.
};

class GltfFile;
using SourceKeeper = std::shared_ptr<const SourceModel> (*)(const GltfFile&, const GltfOutline&, const Model&,
                                                            const WarningSink&);

/// Reads the default scene of a .gltf or .glb file. `keeper` makes the model's `source`.
Model readGltf(const std::filesystem::path& path, const WarningSink& warn, const Decoders& decoders = {},
               SourceKeeper keeper = nullptr);

}  // namespace sconce
