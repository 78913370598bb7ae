#include "render/sky_pass.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "render/lighting.hpp"

namespace sconce::render {

const gpu::Program& SkyPass::programFor(Mode mode) {
    const gpu::Program*& program = programs_[static_cast<int>(mode)];
    if (program == nullptr) {
        const Sky& sky = context_.world.scene().sky;
        if (sky.type == SkyType::Image && !sky.image.empty() && !image_) image_ = gpu::Texture(sky.image);
        Features features = featuresFor(mode, context_);
        features.add("SKY_IMAGE", static_cast<bool>(image_)).add("SKY_CUBES", sky.type == SkyType::Gradient);
        program = &context_.shaders.program("fullscreen.vert", "sky.frag", features);
    }
    return *program;
}

void SkyPass::setSunDiscs(const gpu::Program& program) const {
    constexpr int kMaxDiscs = 4;            // As in sky.frag.
    constexpr float kSmallestAngle = 0.5f;  // Our own sun's, so that a sun of no size still shows.
    std::array<glm::vec4, 2 * kMaxDiscs> discs{};
    int count = 0;
    for (const Light& light : context_.world.scene().lights) {
        if (light.type != LightType::Directional || count == kMaxDiscs) continue;
        const float chord = 2 * std::sin(glm::radians(std::clamp(light.angle, kSmallestAngle, 180.0f)) / 4);
        const float solidAngle = kPi * square(chord);
        discs[2 * count] = {-glm::normalize(light.direction), chord};
        discs[2 * count + 1] = {light.color * light.intensity / solidAngle, 0};
        ++count;
    }
    program.set("uDiscCount", count);
    program.set("uDiscs", discs);
}

void SkyPass::drawOpaque(const Frame& frame) {
    const Sky& sky = context_.world.scene().sky;
    if (frame.mode != Mode::Final && frame.mode != Mode::Meter) return;
    if (sky.type == SkyType::Color && sky.color == glm::vec3(0)) return;  // The target was cleared to that.

    const gpu::Program& program = programFor(frame.mode);
    program.use();
    frame.lighting.bindTextures(program);
    program.set("uSkyImage", image_, {.edgeU = gpu::Edge::Repeat, .mips = false});
    program.set("uSkyImageTurns", sky.rotation / 360);
    program.set("uSkyImageScale", sky.intensity);
    if (sky.type == SkyType::Gradient) setSunDiscs(program);
    if (frame.viewpoint.isMirrored()) program.set("uDiscCount", 0);  // A mirror has its own highlights.
    context_.device.setState({.depthWrite = false});
    context_.device.drawFullscreen();
}

}  // namespace sconce::render
