#include "render/frame.hpp"

#include <algorithm>

namespace sconce::render {
namespace {

// As in camera.glsl, in the std140 layout.
struct CameraBlock {
    glm::mat4 clipFromRelative;
    glm::vec3 right;
    float exposure;
    glm::vec3 up;
    float displayed;
    glm::vec3 forward;
    float farthest;
    glm::vec3 middle;
    float brightest;
    glm::vec3 lookingFrom;
    float compression;
};

}  // namespace

Features featuresFor(Mode mode, const Context& context) {
    constexpr std::array<const char*, kModeCount> kNames{
        "SHOW_FINAL",  "SHOW_LIGHTING", "SHOW_ALBEDO", "SHOW_NORMAL", "SHOW_DEPTH",   "SHOW_BACKFACES", "SHOW_CHARTS",
        "SHOW_TEXELS", "SHOW_LIGHTING", "SHOW_METER",  "SHOW_TINT",   "GLASS_SHADOW", "DEPTH_ONLY"};
    Features features;
    features.add(kNames[static_cast<int>(mode)]);
    if (mode == Mode::DepthOnly || mode == Mode::GlassShadow) return features;
    const Fog& fog = context.world.scene.fog;
    if (fog.density > 0) features.add("FOG").constant("FOG_COLOR_AND_DENSITY", {fog.color, fog.density});
    return features.add("LOW_DETAIL", context.detail == Detail::Low).add("MULTISAMPLED", context.samples > 1);
}

void Passes::update() {
    for (const auto& pass : passes_) pass->update();
}

std::optional<Box> Passes::casterBounds() const {
    std::optional<Box> all;
    for (const auto& pass : passes_) {
        if (const std::optional<Box> box = pass->casterBounds()) all = boxAround(all.value_or(*box), *box);
    }
    return all;
}

bool Passes::hasUnbakedSurfaces() const {
    return std::any_of(passes_.begin(), passes_.end(), [](const auto& pass) { return pass->hasUnbakedSurfaces(); });
}

void Passes::fitDepth(Viewpoint& perspective) {
    DepthRange range;
    for (const auto& pass : passes_) pass->widenDepthRange(perspective, range);
    perspective.fitDepth(range);
}

void Passes::prepare(Mode mode, const Viewpoint& viewpoint, const Lighting& lighting) {
    std::size_t triangles = 0;
    const Frame frame{mode, viewpoint, lighting, triangles, *this};
    for (const auto& pass : passes_) pass->prepare(frame);
    if (mode != Mode::Final || context_.detail == Detail::Low) return;
    for (const auto& pass : passes_) pass->drawReflection(frame);
}

std::size_t Passes::draw(Mode mode, const Viewpoint& viewpoint, const Lighting& lighting, const Display& display,
                         gpu::Target* target) {
    std::size_t triangles = 0;
    drawAll({mode, viewpoint, lighting, triangles, *this, Casters::All, target}, display);
    return triangles;
}

void Passes::drawShadows(Casters casters, const Viewpoint& viewpoint, const Lighting& lighting, const Light* spot) {
    std::size_t triangles = 0;
    drawAll({Mode::DepthOnly, viewpoint, lighting, triangles, *this, casters, nullptr, spot}, {});
}

void Passes::drawGlassShadows(const Viewpoint& viewpoint, const Lighting& lighting) {
    std::size_t triangles = 0;
    const Frame frame{Mode::GlassShadow, viewpoint, lighting, triangles, *this, Casters::Level};
    context_.device.clearToWhite();
    for (const auto& pass : passes_) pass->drawGlassShadows(frame);
}

void Passes::drawAll(const Frame& frame, const Display& display) {
    const Viewpoint& viewpoint = frame.viewpoint;
    const CameraBlock block{.clipFromRelative = viewpoint.clipFromRelative(),
                            .right = viewpoint.worldFromView()[0] * viewpoint.halfExtent().x,
                            .exposure = display.exposure,
                            .up = viewpoint.worldFromView()[1] * viewpoint.halfExtent().y,
                            .displayed = display.enabled ? 1.0f : 0.0f,
                            .forward = viewpoint.forward(),
                            .farthest = viewpoint.depthRange().farthest,
                            .middle = viewpoint.worldFromView() * glm::vec3(viewpoint.shift(), -1),
                            .brightest = display.brightest,
                            .lookingFrom = viewpoint.lookingFrom(),
                            .compression = display.compression};
    cameraBlock_.write(&block, sizeof block);
    cameraBlock_.bindAsBlock(kCameraBinding);
    context_.device.clear();

    for (const auto& pass : passes_) pass->drawOpaque(frame);
    if (frame.mode == Mode::Final) {
        for (const auto& pass : passes_) pass->drawBlended(frame);
    }
}

bool Passes::drawBlendedBehind(const Frame& frame, const Pane& pane) {
    bool drew = false;
    for (const auto& pass : passes_) drew |= pass->drawBlendedBehind(frame, pane);
    return drew;
}

}  // namespace sconce::render
