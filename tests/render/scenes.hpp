#pragma once

#include <functional>
#include <string>

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"
#include "support/near.hpp"

namespace sconce::test {

/// A square floor on y = 0, whose texture is upright when seen from above.
inline Mesh floorMesh(float halfSide = 1) {
    return makeQuad({-halfSide, 0, halfSide}, {2 * halfSide, 0, 0}, {0, 0, -2 * halfSide});
}

/// An unlit floor that exactly fills the picture, seen from 1 m above: +X is right, and -Z is up.
inline Scene floorScene(const Material& material = {}) {
    Scene scene;
    addObject(scene, floorMesh(), material);
    scene.camera = {.position = {0, 1, 0}, .lookAt = {0, 0, 0}, .fov = 90};
    return scene;
}

/// The pixel of `floorScene` that shows a place on the floor.
inline glm::vec3 floorAt(const HdrImage& image, float x, float z) {
    return image.at(static_cast<int>((x + 1) / 2 * image.width), static_cast<int>((z + 1) / 2 * image.height));
}

inline glm::vec3 middleColor(Scene scene, const Shot& shot = {}) {
    return middleOf(draw(std::move(scene), shot));
}

/// A sun that gives a surface facing it an irradiance / pi of `light`.
inline Light sunFrom(const glm::vec3& towardsSun, float light = 1) {
    return {.type = LightType::Directional, .intensity = light * kPi, .direction = -glm::normalize(towardsSun)};
}

inline Map addMap(Scene& scene, ByteImage image) {
    scene.textures.push_back({.image = std::move(image)});
    return {.texture = static_cast<int>(scene.textures.size()) - 1};
}

inline Map addMap(Scene& scene, const BytePixel& color) {
    return addMap(scene, ByteImage(1, 1, color));
}

inline ByteImage paint(int width, int height, const std::function<BytePixel(int x, int y)>& pixelAt) {
    ByteImage image(width, height);
    for (int i = 0; i < width * height; ++i) image.pixels[i] = pixelAt(i % width, i / width);
    return image;
}

inline BytePixel normalTexel(const glm::vec3& normal) {
    return {glm::round((glm::normalize(normal) * 0.5f + 0.5f) * 255.0f), 255};
}

inline glm::vec3 meanOf(const HdrImage& image) {
    glm::vec3 sum(0);
    for (const glm::vec4& pixel : image.pixels) sum += glm::vec3(pixel);
    return sum / static_cast<float>(image.pixels.size());
}

inline float meanDifference(const HdrImage& a, HdrImage b) {
    for (std::size_t i = 0; i < a.pixels.size(); ++i) b.pixels[i] = glm::abs(a.pixels[i] - b.pixels[i]);
    return maxComponent(meanOf(b));
}

/// For `EXPECT_TRUE`: every channel is within a share of its expected value.
inline testing::AssertionResult within(const glm::vec3& actual, const glm::vec3& expected, float share = 0.01f) {
    if (glm::all(glm::lessThanEqual(glm::abs(actual - expected), glm::abs(expected) * share + 1e-6f))) {
        return testing::AssertionSuccess();
    }
    return near(actual, expected, 0) << ", nor within " << 100 * share << "%";
}

/// Calls one of the driver's own functions.
template <class Result = void, class... Arguments>
Result callGl(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(HeadlessContext::loader()(name))(arguments...);
}

/// A suite that runs on OpenGL and on OpenGL ES.
class OnBothApis : public testing::TestWithParam<Api> {
protected:
    static Shot shot(Show show = Show::Final) { return {.show = show, .api = GetParam()}; }
};

}  // namespace sconce::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class.
#define RUN_ON_BOTH_APIS(Suite)                                            \
    class Suite : public OnBothApis {};                                    \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Api::Gl, Api::Gles), \
                             [](const auto& api) { return std::string(api.param == Api::Gl ? "gl" : "gles"); })
// NOLINTEND(bugprone-macro-parentheses)
