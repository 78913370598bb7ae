#include <glm/trigonometric.hpp>

#include "scenes.hpp"
#include "sconce/import.hpp"
#include "support/files.hpp"

// The READMEs of Khronos' sample models say what a right picture shows. Places are pixels of a 400x400 front view.

namespace sconce::test {
namespace {

class Khronos : public testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_SHARED_DATA(); }
};

Scene sampleModel(const std::string& file) {
    return importScene(sharedFolder() / "data/gltf" / file);
}

// A square of `side` metres around the origin, with next to no perspective.
HdrImage frontView(Scene scene, Show show, float side) {
    scene.camera = {.position = {0, 0, 100}, .lookAt = {0, 0, 0}, .fov = glm::degrees(2 * std::atan(side / 200))};
    return draw(std::move(scene), {.show = show, .size = {400, 400}});
}

// How many pixels near a place are of one pure colour.
int countNear(const HdrImage& picture, const glm::ivec2& place, int channel) {
    constexpr int kSide = 24;
    int count = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
        const glm::vec3 pixel = picture.at(place.x + i % kSide - kSide / 2, place.y + i / kSide - kSide / 2);
        count += pixel[channel] > 0.75f * (pixel.r + pixel.g + pixel.b);
    }
    return count;
}

void expectEqualDomes(const std::string& file, const std::vector<int>& columns) {
    const HdrImage normals = frontView(sampleModel(file), Show::Normal, 3);
    for (const int x : columns) {
        for (const int y : {93, 146, 200, 253, 306}) {
            EXPECT_TRUE(near(glm::vec3(normals.at(x + 7, y)), {0.55f, 0, 0.83f}, 0.2f)) << x << ", " << y;
            EXPECT_TRUE(near(glm::vec3(normals.at(x, y - 8)), {0, 0.58f, 0.81f}, 0.2f)) << x << ", " << y;
        }
    }
}

TEST_F(Khronos, MappedDomesMatchRealOnesUnderTurnedUvs) {
    expectEqualDomes("NormalTangentTest/glTF/NormalTangentTest.gltf", {71, 114, 178, 221, 285, 328});
}

TEST_F(Khronos, MappedDomesMatchRealOnesUnderMirroredUvs) {
    expectEqualDomes("NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb",
                     {29, 72, 116, 160, 239, 282, 325, 368});
}

TEST_F(Khronos, NegativeScaleShowsOnlyGreenTicks) {
    const HdrImage albedo = frontView(sampleModel("NegativeScaleTest/glTF/NegativeScaleTest.gltf"), Show::Albedo, 12);
    for (const int x : {200, 263, 328}) {
        for (const int y : {111, 149}) {
            EXPECT_GT(countNear(albedo, {x, y}, 1), 20) << x << ", " << y;
            EXPECT_EQ(countNear(albedo, {x, y}, 0), 0) << x << ", " << y;
        }
    }
}

TEST_F(Khronos, TextureCoordinatesPutEachLabelInItsCorner) {
    const HdrImage albedo =
        frontView(sampleModel("TextureCoordinateTest/glTF/TextureCoordinateTest.gltf"), Show::Albedo, 3);
    // The chequers of the top left square lie along its top edge, and its foot is plain.
    const auto darkestAlong = [&](int y) {
        float darkest = 1;
        for (int x = 50; x < 100; ++x) darkest = std::min(darkest, albedo.at(x, y).r);
        return darkest;
    };
    EXPECT_LT(darkestAlong(51), 0.3f);
    EXPECT_GT(darkestAlong(161), 0.7f);
}

TEST_F(Khronos, TransformedArrowsPointAtTheirTicks) {
    const HdrImage albedo =
        frontView(sampleModel("TextureTransformTest/glTF/TextureTransformTest.gltf"), Show::Albedo, 3.6f);
    EXPECT_GT(countNear(albedo, {40, 105}, 1), 400);
    EXPECT_GT(countNear(albedo, {162, 105}, 2), 400);
    for (const glm::ivec2 arrowhead : {glm::ivec2(57, 291), {186, 248}, {307, 270}}) {
        EXPECT_LT(albedo.at(arrowhead.x, arrowhead.y).g, 0.1f) << arrowhead.x;
    }
}

TEST_F(Khronos, AlphaModesCutAndFadeTheSameRamp) {
    Scene scene = sampleModel("AlphaBlendModeTest/glTF/AlphaBlendModeTest.gltf");
    std::erase_if(scene.instances, [](const Instance& instance) { return !instance.name.starts_with("Test"); });
    const HdrImage picture = frontView(std::move(scene), Show::Final, 9);
    const auto coverage = [&](int x) {
        float sum = 0;
        for (int y = 0; y < picture.height; ++y) sum += picture.at(x, y).a;
        return sum;
    };
    const float opaque = coverage(72);
    ASSERT_GT(opaque, 60);
    EXPECT_NEAR(coverage(139) / opaque, 0.5f, 0.1f);
    EXPECT_NEAR(coverage(205) / opaque, 0.75f, 0.1f);
    EXPECT_NEAR(coverage(272) / opaque, 0.5f, 0.1f);
    EXPECT_NEAR(coverage(339) / opaque, 0.25f, 0.1f);
}

}  // namespace
}  // namespace sconce::test
