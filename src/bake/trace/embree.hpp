#pragma once

#include <span>

// All that differs between Embree 4 and Embree 3.
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>

namespace sconce::baking {

inline constexpr RTCSceneFlags kCastersMayFilter = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

/// Casts rays for one thread. Filters are given its address as their context.
struct EmbreeCaster : RTCRayQueryContext {
    EmbreeCaster() : RTCRayQueryContext() { rtcInitRayQueryContext(this); }

    void intersect(RTCScene scene, RTCRayHit& ray) {
        auto options = arguments<RTCIntersectArguments>();
        rtcIntersect1(scene, &ray, &options);
    }

    void occlude(RTCScene scene, RTCRay& ray) {
        auto options = arguments<RTCOccludedArguments>();
        rtcOccluded1(scene, &ray, &options);
    }

    void occludeCoherent(RTCScene scene, std::span<RTCRay> rays) {
        for (RTCRay& ray : rays) occlude(scene, ray);
    }

    RTCFilterFunctionN filter = nullptr;  ///< Sees every hit that the geometry's own filter has kept.

private:
    template <class Arguments>
    Arguments arguments() {
        return {RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER, RTC_FEATURE_FLAG_ALL, this, filter};
    }
};

}  // namespace sconce::baking

#else
#include <embree3/rtcore.h>

namespace sconce::baking {

inline constexpr RTCSceneFlags kCastersMayFilter = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

struct EmbreeCaster : RTCIntersectContext {
    EmbreeCaster() : RTCIntersectContext() { rtcInitIntersectContext(this); }

    void intersect(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, this, &ray); }
    void occlude(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, this, &ray); }

    void occludeCoherent(RTCScene scene, std::span<RTCRay> rays) {
        flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
        rtcOccluded1M(scene, this, rays.data(), static_cast<unsigned>(rays.size()), sizeof(RTCRay));
        flags = RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    }
};

}  // namespace sconce::baking

#endif
