#include "sconce/import.hpp"

#include "formats/import/assimp/assimp.hpp"
#include "formats/import/blend/blend.hpp"
#include "formats/import/decoders/import_decoders.hpp"
#include "formats/import/exr/exr.hpp"
#include "formats/import/obj/obj.hpp"
#include "formats/interchange/source/sources.hpp"
#include "formats/read_level.hpp"

namespace sconce {

// A new format needs a folder beside this file, with a function that reads it as a `Model`, and one more line here.
Scene importScene(const std::filesystem::path& path, const LoadOptions& options) {
    Formats formats{.decoders = kImportDecoders, .keepSource = sourceOfModel};
    formats.models[".glb"] = formats.models[".gltf"] = [](const std::filesystem::path& file, const WarningSink& warn) {
        return readGltf(file, warn, kImportDecoders, sourceOfGltf);
    };
    formats.models[".obj"] = readObj;
    formats.models[".fbx"] = readFbx;
    formats.models[".dae"] = readCollada;
    formats.models[".ply"] = readPly;
    formats.models[".stl"] = readStl;
    formats.models[".blend"] = readBlend;
    formats.skies[".exr"] = loadExr;
    formats.skies[".webp"] = loadWebpSky;
    return readLevel(path, formats, options);
}

}  // namespace sconce
