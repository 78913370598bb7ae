#include "bake/trace/tracer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <embree3/rtcore.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/task_arena.h>

#include "core/random.hpp"
#include "sconce/error.hpp"

namespace sconce::baking {
namespace {

constexpr std::size_t kPacketSize = 16;

// Opaque faces are kept apart from the rest, so that only the rest pay for a filter.
enum Group : unsigned { Opaque, SeeThrough, GroupCount };
using FacesByGroup = std::array<std::vector<Index>, GroupCount>;

// What a filter may know of its query. Embree hands back the address of the base.
struct Query : RTCIntersectContext {
    Query(const Geometry& level, const FacesByGroup& groups) : geometry(level), faces(groups) {
        rtcInitIntersectContext(this);
    }

    const Geometry& geometry;
    const FacesByGroup& faces;
    const std::function<bool(const Face&)>* wanted = nullptr;
};

Hit hitFrom(const FacesByGroup& faces, const RTCHit& hit, const glm::vec3& direction, float distance) {
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    const bool back = glm::dot(glm::vec3(hit.Ng_x, hit.Ng_y, hit.Ng_z), direction) > 0;
    return {{faces[hit.geomID][hit.primID], {hit.u, hit.v}}, distance, back};
}

Hit turnToTwin(const Geometry& geometry, const Hit& hit) {
    if (!hit.back || geometry.faces[hit.face].twin == kNone) return hit;
    return {{geometry.faces[hit.face].twin, {hit.weights.y, hit.weights.x}}, hit.distance};
}

template <bool (*Keeps)(const Query&, const Hit&)>
void filter(const RTCFilterFunctionNArguments* arguments) {
    const auto& query = static_cast<const Query&>(*arguments->context);
    for (unsigned i = 0; i < arguments->N; ++i) {
        if (arguments->valid[i] == 0) continue;
        const RTCRay ray = rtcGetRayFromRayN(arguments->ray, arguments->N, i);
        const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, i);
        if (!Keeps(query, hitFrom(query.faces, hit, {ray.dir_x, ray.dir_y, ray.dir_z}, ray.tfar)))
            arguments->valid[i] = 0;
    }
}

bool isSolid(const Query& query, const Hit& hit) {
    if (query.wanted != nullptr) return true;
    const std::uint32_t chance =
        hash(hit.face, std::bit_cast<std::uint32_t>(hit.weights.x), std::bit_cast<std::uint32_t>(hit.weights.y));
    return unitFloat(chance) < coverageAt(query.geometry, hit);
}

bool isWantedFront(const Query& query, const Hit& hit) {
    const Hit turned = turnToTwin(query.geometry, hit);
    return !turned.back && (*query.wanted)(query.geometry.faces[turned.face]);
}

RTCRay embreeRay(const Ray& ray) {
    return {.org_x = ray.origin.x,
            .org_y = ray.origin.y,
            .org_z = ray.origin.z,
            .dir_x = ray.direction.x,
            .dir_y = ray.direction.y,
            .dir_z = ray.direction.z,
            .tfar = ray.length,
            .mask = ~0U};
}

// A packet with up to 16 of the rays, and the mask of the lanes in use.
struct Packet {
    explicit Packet(std::span<const Ray> rays) : size(std::min(rays.size(), kPacketSize)) {
        for (std::size_t i = 0; i < size; ++i) {
            valid[i] = -1;
            lanes.ray.org_x[i] = rays[i].origin.x;
            lanes.ray.org_y[i] = rays[i].origin.y;
            lanes.ray.org_z[i] = rays[i].origin.z;
            lanes.ray.dir_x[i] = rays[i].direction.x;
            lanes.ray.dir_y[i] = rays[i].direction.y;
            lanes.ray.dir_z[i] = rays[i].direction.z;
            lanes.ray.tfar[i] = rays[i].length;
            lanes.ray.mask[i] = ~0U;
            lanes.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        }
    }

    RTCRayHit16 lanes{};
    alignas(64) std::array<int, kPacketSize> valid{};
    std::size_t size;
};

}  // namespace

struct Tracer::Embree {
    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{rtcNewDevice(nullptr), rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{rtcNewScene(device.get()), rtcReleaseScene};
    FacesByGroup faces;
    tbb::enumerable_thread_specific<std::uint64_t, tbb::cache_aligned_allocator<std::uint64_t>,
                                    tbb::ets_key_per_instance>
        rayCounts;

    void attach(const Geometry& geometry, Group group) {
        if (faces[group].empty()) return;
        RTCGeometry mesh = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        const std::vector<glm::vec3>& positions = geometry.vertices.positions;
        void* vertices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3),
                                                 positions.size());
        void* indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                sizeof(Face::vertices), faces[group].size());
        check();
        std::ranges::copy(positions, static_cast<glm::vec3*>(vertices));
        std::ranges::transform(faces[group], static_cast<std::array<Index, 3>*>(indices),
                               [&](Index face) { return geometry.faces[face].vertices; });
        if (group == SeeThrough) {
            rtcSetGeometryIntersectFilterFunction(mesh, filter<isSolid>);
            rtcSetGeometryOccludedFilterFunction(mesh, filter<isSolid>);
        }
        rtcCommitGeometry(mesh);
        rtcAttachGeometryByID(scene.get(), mesh, group);
        rtcReleaseGeometry(mesh);
    }

    Hit trace(Query& query, const Ray& ray) {
        ++rayCounts.local();
        RTCRayHit result{.ray = embreeRay(ray), .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
        rtcIntersect1(scene.get(), &query, &result);
        return hitFrom(faces, result.hit, ray.direction, result.ray.tfar);
    }

    void check() const {
        const RTCError error = rtcGetDeviceError(device.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) throw Error("Embree failed with error " + std::to_string(error));
    }
};

Tracer::Tracer(const Geometry& geometry, Use use) : geometry_(geometry), embree_(std::make_unique<Embree>()) {
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        const Face& face = geometry.faces[i];
        const bool opaque = geometry.materialOf(face).alphaMode == AlphaMode::Opaque;
        if (i < face.twin)
            embree_->faces[opaque ? Opaque : SeeThrough].push_back(i);  // One triangle serves both twins.
    }
    embree_->attach(geometry, Opaque);
    embree_->attach(geometry, SeeThrough);

    RTCScene scene = embree_->scene.get();
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);  // Robust is watertight.
    rtcSetSceneBuildQuality(scene, use == Use::ManyRays ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
    // The tree decides which of two coincident faces a ray meets, so it must not depend on the number of threads.
    tbb::task_arena(1).execute([&] { rtcCommitScene(scene); });
    embree_->check();
}

Tracer::~Tracer() = default;

Hit Tracer::intersect(const Ray& ray) const {
    Query query(geometry_, embree_->faces);
    return settleSide(ray, embree_->trace(query, ray));
}

bool Tracer::occluded(const Ray& ray) const {
    ++embree_->rayCounts.local();
    Query query(geometry_, embree_->faces);
    RTCRay result = embreeRay(ray);
    rtcOccluded1(embree_->scene.get(), &query, &result);
    return result.tfar < 0;
}

Hit Tracer::findFront(const Ray& ray, const std::function<bool(const Face&)>& wanted) const {
    Query query(geometry_, embree_->faces);
    query.wanted = &wanted;
    query.filter = filter<isWantedFront>;
    return turnToTwin(geometry_, embree_->trace(query, ray));
}

void Tracer::intersect(std::span<const Ray> rays, std::vector<Hit>& hits) const {
    embree_->rayCounts.local() += rays.size();
    hits.resize(rays.size());
    Query query(geometry_, embree_->faces);
    for (std::size_t first = 0; first < rays.size(); first += kPacketSize) {
        Packet packet(rays.subspan(first));
        rtcIntersect16(packet.valid.data(), embree_->scene.get(), &query, &packet.lanes);
        for (unsigned i = 0; i < packet.size; ++i) {
            const Ray& ray = rays[first + i];
            const RTCHit lane = rtcGetHitFromHitN(reinterpret_cast<RTCHitN*>(&packet.lanes.hit), kPacketSize, i);
            hits[first + i] = settleSide(ray, hitFrom(embree_->faces, lane, ray.direction, packet.lanes.ray.tfar[i]));
        }
    }
}

void Tracer::occluded(std::span<const Ray> rays, std::vector<bool>& blocked) const {
    embree_->rayCounts.local() += rays.size();
    blocked.resize(rays.size());
    Query query(geometry_, embree_->faces);
    for (std::size_t first = 0; first < rays.size(); first += kPacketSize) {
        Packet packet(rays.subspan(first));
        rtcOccluded16(packet.valid.data(), embree_->scene.get(), &query, &packet.lanes.ray);
        for (std::size_t i = 0; i < packet.size; ++i) blocked[first + i] = packet.lanes.ray.tfar[i] < 0;
    }
}

std::uint64_t Tracer::takeRayCount() {
    const std::uint64_t count = embree_->rayCounts.combine(std::plus<>());
    embree_->rayCounts.clear();
    return count;
}

// Where two faces lie back to back, Embree reports either. The one that turns towards the ray is the one seen.
Hit Tracer::settleSide(const Ray& ray, const Hit& hit) const {
    const Hit turned = turnToTwin(geometry_, hit);
    if (!turned.back) return turned;

    const Face& face = geometry_.faces[hit.face];
    const glm::vec3 across = geometry_.normal(face) * rayOffset(geometry_, face);
    const glm::vec3 position = interpolate(geometry_.vertices.positions, face, hit.weights);
    Hit front = findFront(segment(position - across, position + across),
                          [&](const Face& other) { return glm::dot(geometry_.areaVector(other), ray.direction) < 0; });
    front.distance = hit.distance;
    return front ? front : hit;
}

bool areJoined(const Tracer& tracer, const SurfacePoint& a, const SurfacePoint& b, float lift) {
    const glm::vec3 from = a.position + a.faceNormal * lift;
    const glm::vec3 to = b.position + b.faceNormal * lift;
    if (!tracer.occluded(segment(from, to))) return true;

    // A convex surface hides one point from the other, so go over it, by where their tangent planes meet.
    const float height = 0.3f * glm::dot(to - from, b.faceNormal - a.faceNormal);
    if (height < lift / 2) return false;
    const glm::vec3 ridge = (from + to) / 2.0f + normalizeOr(a.faceNormal + b.faceNormal, a.faceNormal) * height;
    return !tracer.occluded(segment(from, ridge)) && !tracer.occluded(segment(ridge, to));
}

}  // namespace sconce::baking
