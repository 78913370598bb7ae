#include "render/sky/sky_pass.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "render/common/texture_upload.hpp"
#include "render/lighting/lamps.hpp"

namespace sconce::render {

const gpu::Program& SkyPass::programFor(Mode mode, std::size_t discCount) {
    const gpu::Program*& program = programs_[{mode, discCount}];
    if (program == nullptr) {
        const Sky& sky = context_.world.scene.sky;
        if (sky.type == SkyType::Image && !sky.image.empty() && !image_)
            image_ = uploadFitted(sky.image, context_.device.capabilities());
        Features features = featuresFor(mode, context_);
        features.add("SKY_IMAGE", static_cast<bool>(image_)).define("DISC_COUNT", std::to_string(discCount));
        if (sky.type == SkyType::Gradient) {
            features.add("SKY_GRADIENT")
                .constant("ZENITH", {sky.zenith * sky.intensity, 0})
                .constant("HORIZON", {sky.horizon * sky.intensity, 0})
                .constant("GROUND", {sky.ground * sky.intensity, 0});
        }
        program = &context_.shaders.program("sky.vert", "sky.frag", features);
    }
    return *program;
}

void SkyPass::listSunDiscs() {
    constexpr std::size_t kMaxDiscs = 4;    // Every pixel of the sky pays for each.
    constexpr float kSmallestAngle = 0.5f;  // Our own sun's, so that a sun of no size still shows.
    for (const Light& light : context_.world.scene.lights) {
        if (light.type != LightType::Directional || discs_.size() == 2 * kMaxDiscs) continue;
        const float chord = 2 * std::sin(glm::radians(std::clamp(light.angle, kSmallestAngle, 180.0f)) / 4);
        const float solidAngle = kPi * square(chord);
        discs_.emplace_back(-glm::normalize(light.direction), chord);
        discs_.emplace_back(strengthOf(light) / solidAngle, 0);
    }
}

void SkyPass::drawOpaque(const Frame& frame) {
    const Sky& sky = context_.world.scene.sky;
    if (frame.mode != Mode::Final && frame.mode != Mode::Meter) return;
    if (sky.type == SkyType::Color && sky.color == glm::vec3(0)) return;  // The target was cleared to that.

    discs_.clear();
    if (sky.type == SkyType::Gradient && !frame.viewpoint.isMirrored())
        listSunDiscs();  // A mirror has its own highlights.
    const gpu::Program& program = programFor(frame.mode, discs_.size() / 2);
    program.use();
    program.set("uSkyImage", image_, {.edgeU = gpu::Edge::Repeat, .mips = false});
    program.set("uSkyImageTurns", sky.rotation / 360);
    program.set("uSkyImageScale", sky.intensity);
    program.set("uDiscs", discs_);
    context_.device.setState({.depthWrite = false});
    context_.device.drawFullscreen();
}

}  // namespace sconce::render
