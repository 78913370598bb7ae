#include "render/common/context.hpp"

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
    glm::vec4 fog;
};

}  // namespace

Features featuresFor(Mode mode, const Context& context) {
    constexpr std::array<const char*, kModeCount> kNames{
        "SHOW_FINAL",  "SHOW_LIGHTING", "SHOW_ALBEDO", "SHOW_NORMAL", "SHOW_DEPTH",   "SHOW_BACKFACES", "SHOW_CHARTS",
        "SHOW_TEXELS", "SHOW_LIGHTING", "SHOW_METER",  "SHOW_TINT",   "GLASS_SHADOW", "DEPTH_ONLY"};
    Features features;
    features.add(kNames[static_cast<int>(mode)]);
    if (mode == Mode::DepthOnly || mode == Mode::GlassShadow) return features;
    return features.add("FOG", context.world.scene.fog.density > 0)
        .add("LOW_DETAIL", context.detail == Detail::Low)
        .add("MULTISAMPLED", context.samples > 1)
        .add("MAY_ENCODE", context.mayEncode && mode != Mode::Meter && mode != Mode::Tint);
}

void writeCameraBlock(gpu::Buffer& buffer, const Viewpoint& viewpoint, const Display& display, const Fog& fog) {
    const CameraBlock block{.clipFromRelative = viewpoint.clipFromRelative(),
                            .right = viewpoint.worldFromView()[0] * viewpoint.halfExtent().x,
                            .exposure = display.exposure,
                            .up = viewpoint.worldFromView()[1] * viewpoint.halfExtent().y,
                            .displayed = display.encodes   ? 2.0f
                                         : display.enabled ? 1.0f
                                                           : 0.0f,
                            .forward = viewpoint.forward(),
                            .farthest = viewpoint.depthRange().farthest,
                            .middle = viewpoint.worldFromView() * glm::vec3(viewpoint.shift(), -1),
                            .brightest = display.brightest,
                            .lookingFrom = viewpoint.lookingFrom(),
                            .compression = display.compression,
                            .fog = {fog.color, fog.density}};
    buffer.write(&block, sizeof block);
    buffer.bindAsBlock(kCameraBinding);
}

}  // namespace sconce::render
