#include "baked_scenes.hpp"
#include "world/collision/triangle.hpp"

// Each pixel is compared with what a ray through it meets, from back to front.

namespace sconce::test {
namespace {

const Material kVeil{.shading = Shading::Unlit, .alphaMode = AlphaMode::Blend, .opacity = 0.5f, .doubleSided = true};

Mesh colored(Mesh mesh, const glm::vec3& color) {
    mesh.colors.assign(mesh.positions.size(), {color, 1});
    return mesh;
}

glm::vec3 traced(const Scene& scene, const glm::vec3& ray) {
    std::vector<std::pair<float, glm::vec3>> hits;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const std::uint32_t* corners = &mesh.indices[i];
            const world::Triangle face{mesh.positions[corners[0]], mesh.positions[corners[1]],
                                       mesh.positions[corners[2]]};
            if (const auto way = world::crossing(face, scene.camera.position, ray, 99))
                hits.emplace_back(*way, mesh.colors[corners[0]]);
        }
    }
    std::sort(hits.begin(), hits.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
    glm::vec3 color(0);
    for (const auto& hit : hits) color = glm::mix(color, hit.second, 0.5f);
    return color;
}

// The share of the covered pixels that are wrong, over a few views.
float shareMisordered(const std::vector<Mesh>& meshes) {
    constexpr int kSide = 14;
    Scene scene;
    for (const Mesh& mesh : meshes) addObject(scene, mesh, kVeil);
    Stage stage(scene, {.size = {kSide, kSide}, .options = kOneSample});  // One ray stands for each pixel.
    float wrong = 0, covered = 0;
    for (const glm::vec3& eye : {glm::vec3(0.7f, 0.9f, 3), glm::vec3(-2, 0.3f, -2.2f), glm::vec3(2.9f, 1.6f, 0.8f)}) {
        stage.view.camera = scene.camera = {.position = eye, .lookAt = {0, 0, 0}, .fov = 40};
        const HdrImage picture = stage.draw();
        const glm::mat3 worldFromView = glm::transpose(glm::mat3(glm::lookAt(eye, {0, 0, 0}, {0, 1, 0})));
        for (int i = 0; i < kSide * kSide; ++i) {
            if (picture.pixels[i].a == 0) continue;
            const glm::vec2 place = (glm::vec2(i % kSide, i / kSide) + 0.5f) * (2.0f / kSide) - 1.0f;
            const glm::vec3 ray(place * glm::vec2(1, -1) * std::tan(glm::radians(20.0f)), -1);
            ++covered;
            if (!near(glm::vec3(picture.pixels[i]), traced(scene, worldFromView * ray), 0.01f)) ++wrong;
        }
    }
    EXPECT_GT(covered, 100);
    return wrong / covered;
}

Mesh joined(const std::vector<Mesh>& meshes) {
    Mesh all = meshes[0];
    for (std::size_t i = 1; i < meshes.size(); ++i) append(all, meshes[i]);
    return all;
}

TEST(Blending, PanesThatCrossAreInOrderInOneMeshOrInMany) {
    const std::vector<Mesh> panes{colored(makeQuad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}), {1, 0, 0}),
                                  colored(makeQuad({0.1f, -1, -1}, {0, 0, 2}, {0, 2, 0}), {0, 1, 0}),
                                  colored(makeQuad({-1, -0.3f, -1}, {2, 0.2f, 0}, {0, 0, 2}), {0, 0, 1})};
    EXPECT_EQ(shareMisordered(panes), 0);
    EXPECT_EQ(shareMisordered({joined(panes)}), 0);
}

TEST(Blending, WhatIsInABoxLiesBetweenItsSides) {
    EXPECT_EQ(shareMisordered({colored(makeBox(glm::vec3(-0.8f), glm::vec3(0.8f)), {1, 0, 0}),
                               colored(makeBox({-0.6f, -0.6f, 0.1f}, glm::vec3(0.6f)), {0, 1, 0}),
                               colored(makeGeosphere(0.5f, 1), {0, 0, 1})}),
              0);
}

TEST(Blending, TheWallsOfAVaseAreInOrderAroundWhatItHolds) {
    const Mesh outer = colored(makeGeosphere(0.9f, 1), {1, 0, 0}), inner = colored(makeGeosphere(0.8f, 1), {0, 1, 0});
    EXPECT_LT(shareMisordered({joined({outer, inner})}), 0.02f);
    EXPECT_LT(shareMisordered({colored(makeGeosphere(0.6f, 1), {0, 0, 1}), joined({inner, outer})}), 0.02f);
}

TEST(Blending, TheFoldsOfACurtainAreInOrder) {
    std::vector<Mesh> strips;
    strips.reserve(48);
    const auto hem = [](int i) { return glm::vec3(i / 24.0f - 1, -1, 0.3f * std::sin(0.7f * i)); };
    for (int i = 0; i < 48; ++i)
        strips.push_back(colored(makeQuad(hem(i), hem(i + 1) - hem(i), {0, 2, 0}), {i % 2, i % 3 == 0, i % 5 < 2}));
    EXPECT_LT(shareMisordered({joined(strips)}), 0.02f);
}

}  // namespace
}  // namespace sconce::test
