#pragma once

#include <cmath>

#include "gpu/target.hpp"
#include "render/common/shader_library.hpp"
#include "render/common/viewpoint.hpp"
#include "sconce/renderer.hpp"
#include "world/state.hpp"

namespace sconce::render {

/// What all passes share while they draw one world. The rest are the quality settings, as the GPU allows them.
struct Context {
    gpu::Device& device;
    ShaderLibrary& shaders;
    const world::State& world;
    Detail detail;
    int samples;
    int anisotropy;
    int terrainAnisotropy;
    float terrainDetail;
    bool mayEncode = false;  ///< Whether shaders can do `Display::encodes`.
    int shadowMaps = 0;
};

/// What a drawing of the world writes: each of `Show`, in the same order, and then the renderer's own.
enum class Mode {
    Final,
    Lighting,
    Albedo,
    Normal,
    Depth,
    Backfaces,
    Charts,
    Texels,
    Probes,
    Meter,
    Tint,         ///< The hue that glass gives to what is behind it.
    GlassShadow,  ///< The share of a sun's light that glass and blended surfaces pass.
    DepthOnly,
};
inline constexpr int kModeCount = static_cast<int>(Mode::DepthOnly) + 1;

inline bool isLit(Mode mode) {
    return mode == Mode::Final || mode == Mode::Lighting || mode == Mode::Probes || mode == Mode::Meter;
}

/// The features that `views.glsl` and `output.glsl` need for a mode.
Features featuresFor(Mode mode, const Context& context);

// A surface names the source of its light: a lightmap page, or one of these.
inline constexpr int kRealTime = -1;  ///< Every light, and the sky.
inline constexpr int kProbes = -2;    ///< The probe grid or the light plane.

/// What a picture of depth holds. The level, doors included, seldom changes, so it can have shadow maps of its own.
/// Glass and blended surfaces count where they stop most light, but in the last two only where they stop all of it.
enum class Casters {
    All,
    Level,
    Moving,
    SolidLevel,
    Opaque,  ///< What hides things from an eye rather than from a light: only the sides that the picture shows.
};

/// One drawing of the world, from one place into the bound target.
struct Drawing {
    Mode mode;
    const Viewpoint& viewpoint;
    Casters casters = Casters::All;
    gpu::Target* target = nullptr;  ///< The bound one, where its depth may be copied.
    std::size_t triangles = 0;      ///< Each pass adds those that it draws.
};

/// What a drawing asks of its target.
struct TargetNeeds {
    bool blends = false;
    bool copiesDepth = false;
};

/// How linear values become the output.
struct Display {
    bool enabled = false;  ///< Otherwise they are written as they are.
    bool encodes = false;  ///< To sRGB, for a target that does not. Nothing can then be blended.
    float exposure = 1;
    float compression = 0;  ///< How hard the highlights are compressed. See `HighlightCurve`.
    /// Where linear values are cut off. A half float that overflows may become infinity, which filtering turns to NaN.
    /// This leaves room for as much again to be blended on top.
    float brightest = gpu::kLargestHalf / 2;
};

/// What lies above the knee follows a logarithm. As the compression goes from 0 to 1, the knee comes down from the tone
/// curve's shoulder to about middle grey.
struct HighlightCurve {
    static constexpr float kShoulder = 0.6f, kLowestKnee = 0.15f;
    static constexpr float kSteepest = 8;  ///< Any more would leave the picture flat.

    float knee;
    float steepness;

    explicit HighlightCurve(float compression)
        : knee(glm::mix(kLowestKnee, kShoulder, (1 - compression) * (1 - compression))),
          steepness(kSteepest * compression) {}

    /// For an exposed value above the knee.
    float of(float exposed) const { return knee + std::log1p((exposed - knee) * steepness) / steepness; }
};

/// Those that `toneMap` in `output.glsl` reads, for the program in use.
void setToneCurve(const gpu::Program& program, const Display& display);

/// Sets the uniforms of `camera.glsl` and `output.glsl`, for all programs from now on.
void shareCamera(const Context& context, const Viewpoint& viewpoint, const Display& display);

}  // namespace sconce::render
