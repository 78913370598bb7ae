#pragma once

#include <filesystem>

#include "sconce/error.hpp"
#include "sconce/heightmap.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// The compressed formats that a GPU takes as they are.
struct TextureSupport {
    bool s3tc = true;      ///< BC1 and BC3.
    bool s3tcSrgb = true;  ///< The same, as sRGB.
    bool rgtc = true;      ///< BC4 and BC5.
    bool astc = true;
    bool etc2 = false;  ///< With EAC. If it is set, blocks that the GPU lacks become these, and not plain pixels.
};

struct LoadOptions {
    /// Chooses among a baked level's targets. Blocks that the GPU lacks are decoded.
    TextureSupport support;
    HeightmapOptions heightmap;  ///< For a bare heightmap.
    WarningSink warn = ignoreWarning;
    /// For `loadBakedLevel`: its `FileSource` stays valid for as long as the scene or its world, and may be asked for a
    /// file again. The textures can then leave main memory once they are on the GPU.
    bool keepFileSource = false;
};

/// Reads what a shipped game holds: a baked folder, a glTF model, a heightmap, or a scene file over those.
/// A bare model gets a camera that frames it and, unless it brings lights or emitters, a sun and a sky.
/// Throws `Error` for bad input.
Scene loadLevel(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a file of GLSL for `Material::shader`. Throws `Error` if it cannot.
Shader loadShader(const std::filesystem::path& path);

}  // namespace sconce
