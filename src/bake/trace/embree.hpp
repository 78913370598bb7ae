#pragma once

#include <algorithm>
#include <array>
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
        static const bool packets = hasPackets(scene);
        while (packets && rays.size() >= kPacketSize / 2) {
            const std::size_t count = std::min(kPacketSize, rays.size());
            occludePacket(scene, rays.first(count));
            rays = rays.subspan(count);
        }
        for (RTCRay& ray : rays) occlude(scene, ray);
    }

    RTCFilterFunctionN filter = nullptr;  ///< Sees every hit that the geometry's own filter has kept.

private:
    static constexpr std::size_t kPacketSize = 8;

    // That depends on the processor, and on how Embree was built.
    static bool hasPackets(RTCScene scene) {
        RTCDevice device = rtcGetSceneDevice(scene);
        const bool supported = rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) != 0;
        rtcReleaseDevice(device);
        return supported;
    }

    void occludePacket(RTCScene scene, std::span<RTCRay> rays) {
        RTCRay8 packet{};
        alignas(RTCRay8) std::array<int, kPacketSize> valid{};
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const RTCRay& ray = rays[i];
            packet.org_x[i] = ray.org_x, packet.org_y[i] = ray.org_y, packet.org_z[i] = ray.org_z;
            packet.dir_x[i] = ray.dir_x, packet.dir_y[i] = ray.dir_y, packet.dir_z[i] = ray.dir_z;
            packet.tnear[i] = ray.tnear, packet.tfar[i] = ray.tfar, packet.mask[i] = ray.mask, packet.id[i] = ray.id;
            valid[i] = -1;
        }
        auto options = arguments<RTCOccludedArguments>(RTC_RAY_QUERY_FLAG_COHERENT);
        rtcOccluded8(valid.data(), scene, &packet, &options);
        for (std::size_t i = 0; i < rays.size(); ++i) rays[i].tfar = packet.tfar[i];
    }

    template <class Arguments>
    Arguments arguments(RTCRayQueryFlags order = RTC_RAY_QUERY_FLAG_INCOHERENT) {
        const auto flags = static_cast<RTCRayQueryFlags>(order | RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER);
        return {flags, RTC_FEATURE_FLAG_ALL, this, filter};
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
