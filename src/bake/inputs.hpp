#pragma once

#include "bake/denoise/denoise.hpp"
#include "bake/unwrap/unwrap.hpp"

// What the stages take from the options and the scene.

namespace sconce::baking {

struct LightSettings {
    Quality quality = Quality::Standard;
    int samples = 0;
    std::uint32_t seed = 0;
    std::optional<int> bounces;
    Denoiser denoiser = Denoiser::Builtin;
    OidnLibrary oidn;
    bool directional = false;  ///< It was asked for, and a material can show it.
};
SCONCE_FIELDS(LightSettings, quality, samples, seed, bounces, denoiser, oidn, directional);

/// Throws `Error` for an option out of its range.
void checkOptions(const BakeOptions& options);

/// A quality's samples suit its largest page. A smaller atlas gets up to eight times as many, and a larger one half.
int samplesFor(const BakeOptions& options, std::size_t atlasTexels);

UnwrapSettings unwrapSettings(const BakeOptions& options);
LightSettings lightSettings(const BakeOptions& options, const Scene& scene, const Atlas& atlas,
                            const OidnLibrary& oidn);
StageCosts stageCosts(const BakeOptions& options, int samples);

/// Adds the doors' leaves and a mesh for the terrain to the scene, and gathers its static triangles.
Geometry geometryToBake(Scene& scene, const BakeOptions& options, const WarningSink& warn);

/// Throws `Error` if the surfaces that are seen would get too many probes.
void checkProbeLimit(const Geometry& geometry, const Atlas& atlas);

/// The key has all that bears on the light, besides the shape and the colours of the geometry.
Keyed<const Scene&> keyedByLighting(const Scene& scene, const Cache& cache);

}  // namespace sconce::baking
