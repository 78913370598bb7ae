#include "bake/limits.hpp"

#include <fmt/core.h>

#include "bake/probes/placement.hpp"
#include "sconce/error.hpp"

namespace sconce::baking {
namespace {

constexpr float kMostProbes = 1 << 20;
constexpr float kLongestLightPlane = 2048;  // In texels.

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

void checkProbeLimits(const Geometry& geometry) {
    double area = 0;
    for (const Face& face : geometry.faces) area += geometry.area(face);
    checkProbeSpacing(geometry.scene->probeSettings, static_cast<float>(area), kLeastSeenShare);
    checkPlaneSpacing(geometry.scene->probeSettings, geometry.bounds);
}

void checkProbeLimit(const Geometry& geometry, const Atlas& atlas) {
    float seenArea = 0;
    for (const Chart& chart : atlas.charts) {
        if (chart.frontSeen && !chart.faces.empty()) seenArea += chart.area;
    }
    checkProbeSpacing(geometry.scene->probeSettings, seenArea, 1);
}

}  // namespace sconce::baking
