#pragma once

#include <string_view>

#include "../scenes.hpp"
#include "gpu/target.hpp"
#include "sconce/particles.hpp"

namespace sconce::test {

/// A loader is a plain function, so each kind of driver is a list of the functions that it replaces.
template <class Function>
void replace(void*& found, std::string_view name, std::string_view replaced, Function* function) {
    if (name == replaced) found = reinterpret_cast<void*>(function);
}

inline int mostCodesApart(const ByteImage& a, const ByteImage& b) {
    EXPECT_EQ(a.pixels.size(), b.pixels.size());
    int most = 0;
    for (std::size_t i = 0; i < std::min(a.pixels.size(), b.pixels.size()); ++i) {
        for (int k = 0; k < 4; ++k) most = std::max(most, std::abs(a.pixels[i][k] - b.pixels[i][k]));
    }
    return most;
}

inline ByteImage contentsOf(const gpu::Target& target) {
    ByteImage image;
    target.resolve();
    target.read(image);
    return image;
}

/// A floor and a wall under a sky, at a fixed exposure, in which nothing blends.
inline Scene solidScene() {
    Scene scene;
    scene.sky.type = SkyType::Gradient;
    scene.exposure = 1;
    addObject(scene, floorMesh(2), {.color = {0.5f, 0.02f, 0.002f}});
    addObject(scene, makeQuad({0.2f, 0, -1}, {1, 0.3f, 0}, {0, 1, 0}), {.color = {0.1f, 0.9f, 0.1f}});
    scene.camera = {.position = {0, 1, 3}, .lookAt = {0, 0.5f, 0}};
    return scene;
}

}  // namespace sconce::test
