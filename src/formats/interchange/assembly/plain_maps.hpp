#pragma once

#include <functional>
#include <map>

#include "sconce/scene.hpp"

namespace sconce {

/// Lays materials' maps out as glTF has them, with new textures in the scene where that takes any.
class MapRewriter {
public:
    explicit MapRewriter(Scene& scene) : scene_(scene) {}

    /// Maps that glTF has no place for are removed.
    void rewrite(Material& material);

private:
    void rewriteNormals(Material& material);
    void rewriteRoughnessAndMetal(Material& material);
    void rewriteGrey(Map& map);
    int add(const Map& first, const Map& second, const std::function<BytePixel(BytePixel, BytePixel)>& merge);

    Scene& scene_;
    std::map<std::array<int, 2>, int> normals_, greys_;
    std::map<std::array<int, 4>, int> pairs_;
};

}  // namespace sconce
