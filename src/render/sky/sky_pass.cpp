#include "render/sky/sky_pass.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "render/common/texture_upload.hpp"
#include "render/lighting/lamps.hpp"
#include "scene/contents.hpp"

namespace sconce::render {
namespace {

// As in sky.frag.
std::vector<glm::vec4> sunDiscsOf(const std::vector<Light>& lights) {
    std::vector<glm::vec4> discs;
    constexpr std::size_t kMaxDiscs = 4;    // Every pixel of the sky pays for each.
    constexpr float kSmallestAngle = 0.5f;  // Our own sun's, so that a sun of no size still shows.
    for (const Light& light : lights) {
        if (light.type != LightType::Directional || discs.size() == 2 * kMaxDiscs) continue;
        const float chord = 2 * std::sin(glm::radians(std::clamp(light.angle, kSmallestAngle, 180.0f)) / 4);
        const float solidAngle = kPi * square(chord);
        discs.emplace_back(-glm::normalize(light.direction), chord);
        discs.emplace_back(strengthOf(light) / solidAngle, 0);
    }
    return discs;
}

}  // namespace

void SkyPass::draw(const Drawing& drawing) {
    const Sky& sky = context_.world.scene.sky;
    if (std::exchange(skySeen_, context_.world.changes.sky) != context_.world.changes.sky) image_ = {};
    if (drawing.mode != Mode::Final && drawing.mode != Mode::Meter) return;
    if (sky.type == SkyType::Color && sky.color == glm::vec3(0)) return;  // The target was cleared to that.

    if (sky.type == SkyType::Image && !sky.image.empty() && !image_)
        image_ = uploadFitted(sky.image, context_.device.capabilities());
    const bool gradient = sky.type == SkyType::Gradient;
    std::vector<glm::vec4> discs;  // A mirror has its own highlights.
    if (gradient && !drawing.viewpoint.isMirrored()) discs = sunDiscsOf(context_.world.scene.lights);

    Features features = featuresFor(drawing.mode, context_);
    features.add("SKY_IMAGE", static_cast<bool>(image_))
        .add("SKY_GRADIENT", gradient)
        .define("DISC_COUNT", discs.size() / 2);
    const gpu::Program& program = context_.shaders.use("sky.vert", "sky.frag", features);
    const glm::vec3 scale = sky.intensity * gainOfSky(context_.world.scene);
    program.set("uZenith", sky.zenith * scale);
    program.set("uHorizon", sky.horizon * scale);
    program.set("uGround", sky.ground * scale);
    program.set("uSkyImage", image_, {.edgeU = gpu::Edge::Repeat, .mips = false});
    program.set("uSkyImageTurns", sky.rotation / 360);
    program.set("uSkyImageScale", scale);
    program.set("uDiscs", discs);
    context_.device.drawFullscreen({.depthWrite = false});
}

}  // namespace sconce::render
