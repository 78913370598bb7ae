#include <set>

#include <glm/ext/matrix_transform.hpp>

#include "scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Maps);

constexpr float kSrgb128 = 0.2158605f;
const BytePixel kRed(255, 0, 0, 255), kGreen(0, 255, 0, 255), kBlue(0, 0, 255, 255), kWhite(255);

Scene quadrantFloor() {
    Scene scene = floorScene();
    Map& map = scene.materials[0].map(MapSlot::Color);
    map = addMap(scene, paint(2, 2, [](int x, int y) { return std::array{kRed, kGreen, kBlue, kWhite}[2 * y + x]; }));
    map.nearest = true;
    return scene;
}

TEST_P(Maps, ColorIsUprightAndSrgb) {
    const HdrImage picture = draw(quadrantFloor(), shot(Show::Albedo));
    EXPECT_TRUE(near(floorAt(picture, -0.1f, -0.1f), {1, 0, 0}, 0.002f));
    EXPECT_TRUE(near(floorAt(picture, 0.1f, -0.1f), {0, 1, 0}, 0.002f));
    EXPECT_TRUE(near(floorAt(picture, -0.1f, 0.1f), {0, 0, 1}, 0.002f));

    Scene scene = floorScene({.color = {1, 0.5f, 1}});
    scene.materials[0].map(MapSlot::Color) = addMap(scene, BytePixel(128));
    scene.meshes[0].colors.assign(4, {1, 1, 0.25f, 1});
    EXPECT_TRUE(within(middleColor(scene, shot(Show::Albedo)), glm::vec3(1, 0.5f, 0.25f) * kSrgb128));
}

TEST_P(Maps, EachScalesItsOwnTerm) {
    Scene scene = floorScene({.emission = {1, 0, 0}, .specular = {0, 1, 1}, .shininess = 50});
    scene.lights = {sunFrom({3, 4, 0})};
    scene.ambient = glm::vec3(1);
    Material& material = scene.materials[0];
    material.map(MapSlot::Emission) = addMap(scene, BytePixel(128));
    material.map(MapSlot::Specular) = addMap(scene, {0, 255, 128, 255});
    const Map numbers = addMap(scene, {204, 51, 102, 153});
    int channel = 0;
    for (const MapSlot slot : {MapSlot::Gloss, MapSlot::Shininess, MapSlot::Roughness, MapSlot::Occlusion}) {
        material.map(slot) = numbers;
        material.map(slot).channel = channel++;
    }
    const float highlight = 0.8f * (1 - 0.4f) * std::pow(glm::normalize(glm::vec3(0.6f, 1.8f, 0)).y, 50 * 0.2f);
    EXPECT_TRUE(within(middleColor(scene, shot()), 0.6f + 0.8f + glm::vec3(kSrgb128, highlight, highlight * kSrgb128)));
}

TEST_P(Maps, MetallicAndRoughnessMatchTheirFactors) {
    Scene scene = floorScene({.shading = Shading::Pbr, .color = {1, 0.5f, 0.2f}, .metallic = 0.8f, .roughness = 0.4f});
    scene.lights = {sunFrom({1, 4, 0})};
    const glm::vec3 expected = middleColor(scene, shot());
    Material& material = scene.materials[0];
    material.metallic = material.roughness = 1;
    material.map(MapSlot::Roughness) = material.map(MapSlot::Metallic) = addMap(scene, {0, 102, 204, 255});
    material.map(MapSlot::Roughness).channel = 1;
    material.map(MapSlot::Metallic).channel = 2;
    EXPECT_TRUE(within(middleColor(scene, shot()), expected));
}

TEST_P(Maps, NormalsTiltRightAndUpTheImage) {
    Scene scene = floorScene();
    scene.materials[0].map(MapSlot::Normal) = addMap(scene, normalTexel({2, 3, 6}));
    EXPECT_TRUE(near(middleColor(scene, shot(Show::Normal)), glm::vec3(2, 6, -3) / 7.0f, 0.01f));
    scene.materials[0].normalYDown = true;
    EXPECT_TRUE(near(middleColor(scene, shot(Show::Normal)), glm::vec3(2, 6, 3) / 7.0f, 0.01f));
    scene.instances[0].worldFromObject = glm::scale(glm::mat4(1), {-3, 1, 1});
    EXPECT_TRUE(near(middleColor(scene, shot(Show::Normal)), glm::vec3(-2, 6, 3) / 7.0f, 0.01f));
    scene.materials[0].normalScale = 0;
    EXPECT_TRUE(near(middleColor(scene, shot(Show::Normal)), {0, 1, 0}, 0.001f));
}

ByteImage domeNormals() {
    return paint(32, 32, [](int x, int y) { return normalTexel({x - 15.5f, 15.5f - y, 16}); });
}

TEST_P(Maps, MirroredDomesAreBothBrightTowardsTheLamp) {
    Scene scene = floorScene();
    Mesh& mesh = scene.meshes[0] = makeQuad({-1, 0, 1}, {1, 0, 0}, {0, 0, -2});
    Mesh mirrored = makeQuad({0, 0, 1}, {1, 0, 0}, {0, 0, -2});
    for (glm::vec2& uv : mirrored.uvs[0]) uv.x = 1 - uv.x;
    append(mesh, mirrored);
    mesh.tangents.clear();
    scene.materials[0].map(MapSlot::Normal) = addMap(scene, domeNormals());
    scene.lights = {sunFrom({1, 1, -1})};
    const HdrImage picture = draw(scene, shot());
    for (const float x : {-0.5f, 0.5f}) {
        EXPECT_GT(floorAt(picture, x + 0.3f, 0).r, 2 * floorAt(picture, x - 0.3f, 0).r);
        EXPECT_GT(floorAt(picture, x, -0.6f).r, 2 * floorAt(picture, x, 0.6f).r);
    }
}

TEST(Map, WrapsRepeatMirrorOrClamp) {
    const auto redAt = [](Wrap wrap, float u) {
        Scene scene = quadrantFloor();
        scene.materials[0].map(MapSlot::Color).wrapU = wrap;
        scene.meshes[0].uvs[0].assign(4, {u, 0.25f});
        return middleColor(scene, {.show = Show::Albedo}).r > 0.5f;
    };
    EXPECT_TRUE(redAt(Wrap::Repeat, 1.25f));
    EXPECT_FALSE(redAt(Wrap::Mirror, 1.25f));
    EXPECT_TRUE(redAt(Wrap::Mirror, 1.75f));
    EXPECT_FALSE(redAt(Wrap::Clamp, 1.75f));
    EXPECT_FALSE(redAt(Wrap::Clamp, 2.25f));
}

TEST(Map, EachHasItsOwnUvSetAndTransform) {
    Scene scene = quadrantFloor();
    Material& material = scene.materials[0];
    scene.ambient = material.emission = glm::vec3(1);
    scene.meshes[0].uvs = {std::vector(4, glm::vec2(0.25f)), std::vector(4, glm::vec2(0.25f, 0.75f))};
    material.map(MapSlot::Emission) = material.map(MapSlot::Color);
    material.map(MapSlot::Emission).uvSet = 1;
    material.map(MapSlot::Color).transform[2] = {0.5f, 0};
    EXPECT_TRUE(near(middleColor(scene), {0, 1, 1}, 0.002f));
}

TEST(Map, DistantChequersAverageInLinearLight) {
    Scene scene = floorScene();
    scene.materials[0].map(MapSlot::Color) =
        addMap(scene, paint(256, 256, [](int x, int y) { return BytePixel((x + y) % 2 * 255); }));
    EXPECT_TRUE(within(middleColor(scene, {.show = Show::Albedo}), glm::vec3(0.5f), 0.02f));
}

TEST(Map, AnisotropyKeepsStripesSharpAtASlant) {
    Scene scene = floorScene();
    scene.materials[0].map(MapSlot::Color) =
        addMap(scene, paint(64, 64, [](int x, int) { return BytePixel((x + 2) / 4 % 2 * 255); }));
    scene.camera = {.position = {0, 0.3f, 3}, .lookAt = {0, 0, 0}, .fov = 20};
    EXPECT_GT(middleColor(scene, {.show = Show::Albedo, .options = {.anisotropy = 1}}).r, 0.4f);
    EXPECT_LT(middleColor(scene, {.show = Show::Albedo, .options = {.anisotropy = 16}}).r, 0.2f);
}

TEST(Map, MasksCutByColorAlphaOrAnOpacityMap) {
    for (const MapSlot slot : {MapSlot::Color, MapSlot::Opacity}) {
        Scene scene = floorScene({.alphaMode = AlphaMode::Mask});
        scene.materials[0].map(slot) =
            addMap(scene, paint(8, 1, [](int x, int) { return BytePixel(x < 4 ? 100 : 160); }));
        const HdrImage picture = draw(scene);
        EXPECT_EQ(picture.at(8, 16).a, 0);
        EXPECT_EQ(picture.at(24, 16).a, 1);
    }
}

constexpr int kRepeats = 6;
constexpr int kPixelsPerRepeat = 32;

HdrImage drawTurned(MapSlot slot, const ByteImage& image, Show show, bool greenDown = false) {
    Scene scene = floorScene({.normalYDown = greenDown, .hideTiling = true});
    scene.materials[0].map(slot) = addMap(scene, image);
    for (glm::vec2& uv : scene.meshes[0].uvs[0]) uv = uv * static_cast<float>(kRepeats) - 3.0f;
    return draw(scene, {.show = show, .size = glm::ivec2(kRepeats * kPixelsPerRepeat)});
}

TEST(HiddenTiling, TurnsRepeatsEveryWayWithNoJoins) {
    const HdrImage picture =
        drawTurned(MapSlot::Color,
                   paint(32, 32,
                         [](int x, int y) {
                             const auto wave = [](int i) { return 128 + 100 * std::sin(i * kPi / 16); };
                             return BytePixel(wave(x), wave(y), 0, 255);
                         }),
                   Show::Albedo);
    std::set<std::pair<bool, bool>> turns;
    for (int i = 0; i < kRepeats * kRepeats; ++i) {
        const glm::vec4 pixel = picture.at(i % kRepeats * kPixelsPerRepeat + 8, i / kRepeats * kPixelsPerRepeat + 8);
        turns.emplace(pixel.r > 0.3f, pixel.g > 0.3f);
    }
    EXPECT_EQ(turns.size(), 4);

    float largestStep = 0;
    for (int y = 1; y < picture.height; ++y) {
        for (int x = 1; x < picture.width; ++x) {
            largestStep = std::max({largestStep, std::abs(picture.at(x, y).r - picture.at(x - 1, y).r),
                                    std::abs(picture.at(x, y).r - picture.at(x, y - 1).r)});
        }
    }
    EXPECT_LT(largestStep, 0.2f);  // A hard join would step by 0.75.
}

TEST(HiddenTiling, TurnsNormalsWithTheirRepeat) {
    for (const bool greenDown : {false, true}) {
        ByteImage dome = domeNormals();
        for (BytePixel& texel : dome.pixels) texel.g = greenDown ? 255 - texel.g : texel.g;
        const HdrImage picture = drawTurned(MapSlot::Normal, dome, Show::Normal, greenDown);
        for (int i = 0; i < kRepeats * kRepeats; ++i) {
            const glm::vec3 normal =
                picture.at(i % kRepeats * kPixelsPerRepeat + 24, i / kRepeats * kPixelsPerRepeat + 12);
            EXPECT_TRUE(near(normal, glm::normalize(glm::vec3(8.5f, 16, -3.5f)), 0.02f));
        }
    }
}

}  // namespace
}  // namespace sconce::test
