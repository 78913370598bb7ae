#pragma once

#include <array>
#include <string>

#include "gpu/texture.hpp"
#include "sconce/context.hpp"

namespace sconce::gpu {

inline constexpr int kTargetFormatCount = static_cast<int>(TargetFormat::Rgba32F) + 1;

struct Capabilities {
    Api api = Api::Gl;
    std::string name;     ///< The GPU's, as the driver gives it.
    std::string version;  ///< OpenGL's, and mostly the driver's own.
    bool s3tc = false;
    bool s3tcSrgb = false;
    bool rgtc = false;
    bool astc = false;
    bool etc2 = false;
    bool halfTargets = false;
    bool floatTargets = false;  ///< With blending.
    bool programBinaries = false;
    int maxTextureSide = 2048;
    std::array<int, kTargetFormatCount> maxSamples{};
    int maxSamplesOnTile = 1;
    int maxSamplesInMultiview = 0;  ///< 0 without OVR_multiview2.
    int maxAnisotropy = 1;

    int maxSamplesOf(TargetFormat format) const { return maxSamples[static_cast<int>(format)]; }
    bool resolvesOnTile(int samples) const { return samples > 1 && samples <= maxSamplesOnTile; }
    /// For a picture in linear light that a shader reads, such as a reflection.
    TargetFormat linearFormat() const { return halfTargets ? TargetFormat::Rgba16F : TargetFormat::Srgb8; }
};

/// Loads OpenGL's functions. Throws `Error` unless the context is at least OpenGL 3.3 or OpenGL ES 3.0.
Capabilities queryCapabilities(GlLoader loader);

/// One of OpenGL's numbers, such as a limit. A browser may have to ask another process, so this is not for each frame.
int queryInteger(unsigned name);

}  // namespace sconce::gpu
