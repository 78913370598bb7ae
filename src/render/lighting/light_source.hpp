#pragma once

#include "sconce/baked_light.hpp"
#include "sconce/scene.hpp"

namespace sconce::render {

// A surface names the source of its light: a lightmap page, or one of these.
inline constexpr int kRealTime = -1;  ///< Every light, and the sky.
inline constexpr int kProbes = -2;    ///< The probe grid or the light plane.

inline int lightSourceOf(const Scene& scene, const Instance& instance) {
    if (instance.lightmap >= 0) return instance.lightmap;
    return bakedLightOf(scene).probeGrid || bakedLightOf(scene).lightPlane ? kProbes : kRealTime;
}

/// The parts of a shader that only some draws need. Each set of them has a program of its own, which is kept.
enum LightNeeds {
    kNeedsLamps = 1,
    kNeedsMovingShadows = 2,
    kNeedsManyRooms = 4,  ///< More than one cubemap shows on the surface.
    kNeedsMirror = 8,     ///< The planar reflection takes the cubemaps' place.
    kNeedsCuts = 16,      ///< Only a slice of a blended piece is drawn.
};
inline constexpr int kLightNeedsCount = 32;

}  // namespace sconce::render
