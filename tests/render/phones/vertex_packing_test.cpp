#include <random>

#include "../baked_scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(VertexPacking);

TEST_P(VertexPacking, AnyNormalAndTangentComeBack) {
    constexpr int kSide = 12;
    std::mt19937 random(17);
    const auto anyDirection = [&] {
        std::normal_distribution<float> spread;
        return glm::normalize(glm::vec3{spread(random), spread(random), spread(random)});
    };
    Scene scene = floorScene();
    Mesh& tiles = scene.meshes[0] = {};
    for (int i = 0; i < kSide * kSide; ++i) {
        constexpr float kStep = 2.0f / kSide;
        Mesh tile = makeQuad(kStep * glm::vec3(i % kSide, 0, i / kSide + 1) - glm::vec3(1, 0, 1), {kStep, 0, 0},
                             {0, 0, -kStep});
        glm::vec3 normal(0);
        normal[i % 3] = i % 2 == 0 ? 1 : -1;
        if (i >= 6) normal = anyDirection();
        tile.normals.assign(4, normal);
        tile.tangents.assign(4, {glm::normalize(glm::cross(normal, anyDirection())), i % 4 < 2 ? 1 : -1});
        append(tiles, tile);
    }
    Shot pixelATile = shot(Show::Normal);
    pixelATile.size = glm::ivec2(kSide);
    const HdrImage plain = draw(scene, pixelATile);
    const glm::vec3 bump = glm::vec3(normalTexel({0.5f, -0.3f, 0.8f})) / 127.5f - 1.0f;
    scene.materials[0].map(MapSlot::Normal) = addMap(scene, normalTexel(bump));
    const HdrImage bumped = draw(scene, pixelATile);

    for (std::size_t i = 0; i < plain.pixels.size(); ++i) {
        const glm::vec3 normal = tiles.normals[4 * i], tangent = tiles.tangents[4 * i];
        const glm::mat3 frame(tangent, glm::cross(normal, tangent) * tiles.tangents[4 * i].w, normal);
        ASSERT_TRUE(near(glm::vec3(plain.pixels[i]), normal, i < 6 ? 1e-6f : 1e-4f)) << i;
        ASSERT_TRUE(near(glm::vec3(bumped.pixels[i]), glm::normalize(frame * bump), 0.006f)) << i;
    }
}

}  // namespace
}  // namespace sconce::test
