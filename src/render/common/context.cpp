#include "render/common/context.hpp"

#include <limits>

namespace sconce::render {
namespace {

// For toneMap() in output.glsl.
glm::vec4 compressionOf(const Display& display) {
    if (display.compression == 0) return {0, 1, 0, std::numeric_limits<float>::max()};
    const HighlightCurve curve(display.compression);
    return {curve.steepness * display.exposure, 1 - curve.steepness * curve.knee, std::log(2.0f) / curve.steepness,
            curve.knee};
}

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
        .add("MULTISAMPLED", context.samples > 1 && mode != Mode::Meter)
        .add("MAY_ENCODE", context.mayEncode && mode != Mode::Meter && mode != Mode::Tint);
}

void shareCamera(const Context& context, const Viewpoint& viewpoint, const Display& display) {
    const auto set = [viewpoint, display, fog = context.world.scene.fog](const gpu::Program& program) {
        program.set("uClipFromRelative", viewpoint.clipFromRelative());
        program.set("uRight", viewpoint.worldFromView()[0] * viewpoint.halfExtent().x);
        program.set("uUp", viewpoint.worldFromView()[1] * viewpoint.halfExtent().y);
        program.set("uMiddle", viewpoint.worldFromView() * glm::vec3(viewpoint.shift(), -1));
        program.set("uForward", viewpoint.forward());
        program.set("uLookingFrom", viewpoint.lookingFrom());
        program.set("uFarthest", viewpoint.depthRange().farthest);
        program.set("uFog", glm::vec4(fog.color, fog.density));
        program.set("uDisplayed", display.encodes ? 2.0f : display.enabled ? 1.0f : 0.0f);
        program.set("uExposure", display.exposure);
        program.set("uBrightest", display.brightest);
        program.set("uCompression", compressionOf(display));
    };
    context.shaders.share(SharedUniforms::Camera, set);
}

}  // namespace sconce::render
