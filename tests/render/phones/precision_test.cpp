#include <numbers>

#include "../baked_scenes.hpp"
#include "gpu/program.hpp"
#include "gpu/target.hpp"

// Under OpenGL ES, Mesa computes `mediump` in 16 bits, as a phone does. Under OpenGL it is 32.

namespace sconce::test {
namespace {

bool mediumpIsHalf() {
    const HeadlessContext context(Api::Gles);
    gpu::Device device(HeadlessContext::loader());
    device.beginFrame();
    const gpu::Program program(
        device, "rounding",
        "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
        "uniform mediump vec2 uBig; out vec4 color; void main() { color = vec4(uBig.x + 0.5 == uBig.y); }");
    gpu::Target target({.size = {1, 1}, .format = gpu::TargetFormat::Rgba8});
    target.bind();
    program.use();
    program.set("uBig", glm::vec2(2048));
    device.drawFullscreen({.depthTest = false});
    ByteImage pixel;
    target.read(pixel);
    return pixel.pixels[0].r == 255;
}

class HalfPrecision : public testing::Test {
protected:
    void SetUp() override {
        if (!mediumpIsHalf()) GTEST_SKIP() << "this driver computes mediump in 32 bits";
    }
};

// The most that any pixel differs, as a share of its own value.
float worstDifferenceInHalves(const Scene& scene) {
    const HdrImage whole = draw(scene, {.size = {65, 65}}), halves = draw(scene, {.size = {65, 65}, .api = Api::Gles});
    EXPECT_GT(maxComponent(meanOf(whole)), 0);
    float worst = 0;
    for (std::size_t i = 0; i < whole.pixels.size(); ++i) {
        const glm::vec3 difference = glm::abs(whole.pixels[i] - halves.pixels[i]);
        if (glm::any(glm::isnan(difference))) return std::numeric_limits<float>::infinity();
        worst = std::max(worst, maxComponent(difference) / maxComponent(glm::vec3(whole.pixels[i])));
    }
    return worst;
}

// Its maps repeat many times, far from the origin of their UVs.
void addBumpsAndColor(Scene& scene) {
    const auto wave = [](int i) { return std::sin(kPi * static_cast<float>(i) / 4); };
    scene.materials[0].map(MapSlot::Normal) = addMap(scene, paint(8, 8, [&](int x, int y) {
                                                         return normalTexel({0.2f * wave(x), 0.2f * wave(y), 1});
                                                     }));
    scene.materials[0].map(MapSlot::Color) =
        addMap(scene, paint(8, 8, [](int x, int y) { return BytePixel(100 + 20 * x, 100 + 20 * y, 200, 255); }));
    for (glm::vec2& uv : scene.meshes[0].uvs[0]) uv = 3.0f * uv + 500.0f;
}

// A half rounds a normal map's texel by up to 2^-11 along each axis, a sixteenth of its own step. The flank of a GGX
// highlight changes by 2 / alpha of itself for each radian, and the lamp's direction is rounded likewise.
TEST_F(HalfPrecision, BakedLightKeepsItsValueFromStarlightToFullSunInLux) {
    constexpr float kRoughness = 0.2f, kTurn = 1.5f * std::numbers::sqrt2_v<float> * 0x1p-11f;
    constexpr float kRounding = 0.005f, kMost = 2 * kTurn / (kRoughness * kRoughness) + kRounding;
    for (const float scale : {1e-7f, 1.0f, 1e6f}) {
        for (const float metallic : {0.0f, 1.0f}) {
            const glm::vec3 towardsLamp = 0.5f + 0.5f * glm::normalize(glm::vec3(0.3f, 1, 0.2f));
            Scene scene = bakedFloor({.scale = scale,
                                      .light = halfTexels(2, {{1, 2, 3}, {3, 2, 1}, {0.1f, 0.1f, 0.1f}, {5, 5, 5}}),
                                      .direction = halfTexels(1, {towardsLamp})},
                                     {.shading = Shading::Pbr, .metallic = metallic, .roughness = kRoughness});
            scene.sky.color = glm::vec3(scale);
            addBumpsAndColor(scene);
            EXPECT_LT(worstDifferenceInHalves(scene), kMost) << scale << ", " << metallic;
            scene.materials[0].roughness = 0.6f;
            EXPECT_LT(worstDifferenceInHalves(scene), 0.015f) << scale << ", " << metallic;
        }
    }
}

TEST_F(HalfPrecision, TheSharpestHighlightKeepsItsShapeFarFromTheOrigin) {
    for (const Material& material : {Material{.shading = Shading::Pbr, .metallic = 1, .roughness = 0.05f},
                                     Material{.specular = glm::vec3(1), .shininess = 5000}}) {
        const glm::vec3 far(3000, 0, -3000);
        Scene scene = floorScene(material);
        scene.instances[0].worldFromObject = placedAt(far);
        scene.camera = {.position = far + glm::vec3(0, 8, 0), .lookAt = far, .fov = 3};
        scene.lights = {sunFrom({0.01f, 1, 0}, 1e5f)};
        EXPECT_LT(worstDifferenceInHalves(scene), 0.01f);
    }
}

}  // namespace
}  // namespace sconce::test
