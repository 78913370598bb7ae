#include "bake/limits.hpp"

#include <fmt/core.h>

#include "bake/probes/placement.hpp"

namespace sconce::baking {
namespace {

constexpr float kMostTexelsInPages = 1 << 26;
constexpr float kMostProbes = 1 << 20;
constexpr float kLongestLightPlane = 2048;   // In texels.
constexpr float kLeastSeenShare = 1.0f / 3;  // Of a level's surface.

void checkProbeSpacing(const ProbeSettings& settings, float area, float seenShare) {
    if (settings.type != ProbeType::Grid || !settings.spacing) return;
    if (*settings.spacing >= probeSpacingFor(area * seenShare, kMostProbes)) return;
    constexpr float kRoomForRounding = 1.05f;
    throw Error(fmt::format("a probe spacing of {} m is over the limit of 1 million probes; use {:.2g} m or more",
                            *settings.spacing, kRoomForRounding * probeSpacingFor(area, kMostProbes)));
}

void checkPlaneSpacing(const ProbeSettings& settings, const Bounds& bounds) {
    if (settings.type != ProbeType::Plane || !settings.spacing) return;
    if (std::max(bounds.size().x, bounds.size().z) / *settings.spacing <= kLongestLightPlane) return;
    throw Error(fmt::format("a probe spacing of {} m is over the limit of {} texels along the light plane",
                            *settings.spacing, kLongestLightPlane));
}

}  // namespace

void checkLimits(const Geometry& geometry, const BakeOptions& options) {
    double area = 0, staticArea = 0, detailArea = 0;  // The last two count each object's lightmap scale.
    for (const Face& face : geometry.faces) {
        const Instance& instance = geometry.instanceOf(face);
        const float own = geometry.area(face);
        area += own;
        if (face.instance == geometry.terrain) continue;
        (instance.kind == ObjectKind::Detail ? detailArea : staticArea) += own * square(instance.lightmapScale);
    }
    checkProbeSpacing(geometry.scene->probeSettings, static_cast<float>(area), kLeastSeenShare);
    checkPlaneSpacing(geometry.scene->probeSettings, geometry.bounds);
    const auto checkDensity = [](const std::optional<float>& density, double scaledArea) {
        if (density) checkTexelLimit(static_cast<float>(scaledArea) * kLeastSeenShare * square(*density), *density);
    };
    checkDensity(options.texelsPerMetre, staticArea);
    checkDensity(options.detailTexelsPerMetre ? options.detailTexelsPerMetre : options.texelsPerMetre, detailArea);
}

void checkProbeLimit(const Geometry& geometry, const Atlas& atlas) {
    float seenArea = 0;
    for (const Chart& chart : atlas.charts) {
        if (chart.frontSeen && !chart.faces.empty()) seenArea += chart.area;
    }
    checkProbeSpacing(geometry.scene->probeSettings, seenArea, 1);
}

void checkTexelLimit(float texels, float texelsPerMetre) {
    if (texels < kMostTexelsInPages) return;
    throw Error(
        fmt::format("{:g} texels per metre would take {:.0f} million texels or more; the limit is {:.0f} million",
                    texelsPerMetre, texels / 1e6f, kMostTexelsInPages / 1e6f));
}

}  // namespace sconce::baking
