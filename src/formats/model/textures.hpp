#pragma once

#include <filesystem>
#include <map>

#include "formats/model/decoders.hpp"
#include "sconce/error.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// Collects the images that a file's materials name, and then decodes them together on all cores.
/// One that is missing or damaged is a warning, and its maps are left out.
class TextureLoader {
public:
    TextureLoader(Scene& scene, WarningSink warn, const ImageDecoder& webp = {})
        : scene_(scene), warn_(std::move(warn)), webp_(webp) {}

    /// Each returns an index into `Scene::textures`. `where` is the place that names or holds the image.
    int addFile(const std::filesystem::path& folder, const std::string& name, const std::string& where);
    /// Without a `path` to read it from, the texture must hold its file.
    int add(Texture texture, std::string where, std::filesystem::path path = {});

    /// Call it once the materials are in the scene. `where` is the file that they come from.
    void decodeAll(const std::string& where);

private:
    struct Source {
        int texture;
        std::string where;
        std::filesystem::path path;  ///< Empty if it is embedded.
    };

    double pixelCountOf(ByteSpan file) const;
    void decode(Texture& texture, const std::string& where) const;

    Scene& scene_;
    WarningSink warn_;
    ImageDecoder webp_;
    std::vector<Source> sources_;
    std::map<std::filesystem::path, int> texturesByPath_;
};

/// Chooses what a file has not given: an opacity map reads its image's alpha, where that has any, rather than its red,
/// and the alpha mode is the one that the opacity calls for.
void settleOpacity(Material& material, const std::vector<Texture>& textures, bool channelGiven, bool modeGiven = false);

}  // namespace sconce
