#pragma once

#include <filesystem>
#include <map>

#include "sconce/error.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// Collects the images that a file's materials name, and then decodes them together on all cores.
/// One that is missing or damaged is a warning, and its maps are left out.
class TextureLoader {
public:
    TextureLoader(Scene& scene, WarningSink warn) : scene_(scene), warn_(std::move(warn)) {}

    /// Each returns an index into `Scene::textures`. `where` is the place that names or holds the image.
    int addFile(const std::filesystem::path& folder, const std::string& name, const std::string& where);
    int addEmbedded(std::string name, Bytes file, std::string where);

    /// Call it once the materials are in the scene. `where` is the file that they come from.
    void decodeAll(const std::string& where);

private:
    struct Source {
        int texture;
        std::string where;
        std::filesystem::path path;  ///< Empty if it is embedded.
    };

    int add(Texture texture, std::string where, std::filesystem::path path);

    Scene& scene_;
    WarningSink warn_;
    std::vector<Source> sources_;
    std::map<std::filesystem::path, int> texturesByPath_;
};

/// Makes the material's opacity map read the image's alpha, where it has any, rather than its red.
void preferAlphaChannel(Map& map, const std::vector<Texture>& textures);

/// The mode that a material's opacity calls for, in formats that do not say. Cut-outs such as leaves are masked.
AlphaMode inferAlphaMode(const Material& material, const std::vector<Texture>& textures);

/// Drops an opacity map that repeats the colour map's alpha, which would otherwise count twice.
void dropRepeatedAlpha(Material& material);

}  // namespace sconce
