#pragma once

#include "sconce/renderer.hpp"
#include "sconce/window.hpp"

// A suite that includes this links Sconce::runtime and Sconce::platform.

namespace sconce::test {

/// For a test that works out what lies under each pixel's centre. It says why it needs that.
inline constexpr RenderOptions kOneSample{.msaa = 1, .anisotropy = 8};

struct Shot {
    Show show = Show::Final;
    glm::ivec2 size{33, 33};  ///< Odd, so that the middle pixel lies on the view axis.
    Api api = Api::Gl;
    RenderOptions options{.msaa = 4, .anisotropy = 8};  ///< What a real GPU gets by default.
};

/// A scene, ready to be drawn several times with no display. Only the latest one made may be used.
struct Stage {
    explicit Stage(Scene scene, const Shot& shot = {})
        : context(shot.api),
          world(std::move(scene)),
          renderer(HeadlessContext::loader(), world, shot.options),
          view{.camera = world.scene().camera, .size = shot.size, .show = shot.show} {}

    HdrImage draw() { return renderer.captureLinear(view); }

    HeadlessContext context;
    World world;
    Renderer renderer;
    View view;
};

/// The linear picture from the scene's camera.
inline HdrImage draw(Scene scene, const Shot& shot = {}) {
    return Stage(std::move(scene), shot).draw();
}

template <class Pixel>
Pixel middleOf(const Image<Pixel>& image) {
    return image.at(image.width / 2, image.height / 2);
}

}  // namespace sconce::test
