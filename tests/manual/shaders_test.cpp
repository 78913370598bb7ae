#include <gtest/gtest.h>

#include "scene/snippet.hpp"
#include "sconce/renderer.hpp"
#include "sconce/shapes.hpp"
#include "sconce/window.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

std::vector<std::string> glslIn(const std::string& page) {
    const std::string fence = "```glsl\n";
    std::vector<std::string> blocks;
    for (std::size_t at = 0; (at = page.find(fence, at)) != std::string::npos;) {
        at += fence.size();
        blocks.push_back(page.substr(at, page.find("```", at) - at));
    }
    return blocks;
}

// Every uniform is a half, and every texture black.
Scene ballWith(const std::string& source) {
    Material material{.alphaMode = AlphaMode::Mask, .shader = {.source = source}};
    if (material.shader) {
        for (const Snippet::Uniform& uniform : readSnippet(material.shader).uniforms) {
            if (uniform.kind == Snippet::Uniform::Kind::Texture) {
                material.shader.textures.push_back({uniform.name, {.texture = 0}});
            } else {
                material.shader.uniforms.push_back({uniform.name, 0.5f});
            }
        }
    }
    Scene scene;
    scene.textures.push_back({.image = ByteImage(1, 1, {0, 0, 0, 255})});
    scene.ambient = glm::vec3(0.2f);
    scene.exposure = 1;
    addObject(scene, makeGeosphere(1, 2), material);
    return scene;
}

ByteImage pictureOfBall(const std::string& source) {
    const World world(ballWith(source));
    return Renderer(HeadlessContext::loader(), world)
        .capture({.camera = {.position = {0, 0, 3}, .lookAt = {0, 0, 0}}, .size = {32, 32}});
}

TEST(Manual, EachShaderCompilesAndChangesThePicture) {
    const std::vector<std::string> shaders = glslIn(readText("docs/materials.md"));
    ASSERT_FALSE(shaders.empty());
    for (const Api api : {Api::Gl, Api::Gles}) {
        const HeadlessContext context(api);
        const ByteImage plain = pictureOfBall("");
        for (const std::string& shader : shaders) EXPECT_TRUE(pictureOfBall(shader).pixels != plain.pixels) << shader;
    }
}

}  // namespace
}  // namespace sconce::test
