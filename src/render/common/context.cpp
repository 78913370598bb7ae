#include "render/common/context.hpp"

#include <algorithm>
#include <limits>

#include <glm/ext/matrix_transform.hpp>

namespace sconce::render {
namespace {

// For toneMap() in output.glsl.
glm::vec4 compressionOf(const Display& display) {
    if (display.compression == 0) return {0, 1, 0, std::numeric_limits<float>::max()};
    const HighlightCurve curve(display.compression);
    return {curve.steepness * display.exposure, 1 - curve.steepness * curve.knee, std::log(2.0f) / curve.steepness,
            curve.knee};
}

constexpr std::size_t kColumnsOfEye = 8;

// As in camera.glsl, for positions that are relative to `origin`.
std::array<glm::vec4, kColumnsOfEye> columnsOf(const Viewpoint& eye, const glm::dvec3& origin) {
    const glm::vec3 offset = eye.eye() - origin;
    const glm::mat4 clip = glm::translate(eye.clipFromRelative(), -offset);
    const glm::mat3& axes = eye.worldFromView();
    return {clip[0],
            clip[1],
            clip[2],
            clip[3],
            glm::vec4(axes[0] * eye.skyTangents().x, 0),
            glm::vec4(axes[1] * eye.skyTangents().y, 0),
            glm::vec4(axes * glm::vec3(eye.shift(), -1), 0),
            glm::vec4(offset + eye.lookingFrom(), 0)};
}

}  // namespace

Features featuresFor(Mode mode, const Context& context) {
    constexpr std::array<const char*, kModeCount> kNames{
        "SHOW_FINAL",  "SHOW_LIGHTING", "SHOW_ALBEDO", "SHOW_NORMAL", "SHOW_DEPTH",   "SHOW_BACKFACES", "SHOW_CHARTS",
        "SHOW_TEXELS", "SHOW_LIGHTING", "SHOW_METER",  "SHOW_TINT",   "GLASS_SHADOW", "DEPTH_ONLY"};
    Features features;
    features.add(kNames[static_cast<int>(mode)]);
    if (mode == Mode::DepthOnly || mode == Mode::GlassShadow) return features;
    return features.add("FOG", context.world.hasHadFog)
        .add("LOW_DETAIL", context.detail == Detail::Low)
        .add("MULTISAMPLED", context.samples > 1 && mode != Mode::Meter)
        .add("MAY_ENCODE", context.mayEncode && mode != Mode::Meter && mode != Mode::Tint);
}

void setToneCurve(const gpu::Program& program, const Display& display) {
    program.set("uExposure", display.exposure);
    program.set("uCompression", compressionOf(display));
}

void shareCamera(const Context& context, const Viewpoint& viewpoint, const Display& display) {
    const auto set = [viewpoint, display, fog = context.world.scene.fog](const gpu::Program& program) {
        std::array<glm::vec4, 2 * kColumnsOfEye> eyes{};
        auto column = eyes.begin();
        for (const Viewpoint& eye : viewpoint.eyes())
            column = std::copy_n(columnsOf(eye, viewpoint.eye()).begin(), kColumnsOfEye, column);
        program.set("uEyes", eyes);
        program.set("uClipFromRelative", glm::mat4(eyes[0], eyes[1], eyes[2], eyes[3]));
        program.set("uRight", glm::vec3(eyes[4]));
        program.set("uUp", glm::vec3(eyes[5]));
        program.set("uMiddle", glm::vec3(eyes[6]));
        program.set("uLookingFrom", glm::vec3(eyes[7]));
        program.set("uForward", viewpoint.forward());
        program.set("uEye", glm::vec3(viewpoint.eye()));
        program.set("uOrthographic", viewpoint.isOrthographic() ? 1 : 0);
        program.set("uFarthest", viewpoint.depthRange().farthest);
        program.set("uFog", glm::vec4(fog.color, fog.density));
        program.set("uDisplayed", display.encodes ? 2.0f : display.enabled ? 1.0f : 0.0f);
        program.set("uBrightest", display.brightest);
        setToneCurve(program, display);
    };
    context.shaders.share(SharedUniforms::Camera, set);
}

}  // namespace sconce::render
