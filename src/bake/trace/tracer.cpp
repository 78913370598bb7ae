#include "bake/trace/tracer.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>

#include <embree3/rtcore.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/task_arena.h>

#include "bake/job.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr std::size_t kStreamSize = 32;  // As many rays as Embree takes down the tree together.

// Opaque faces that never open are kept apart from the rest, so that only the rest pay for a filter.
enum Group : unsigned { Opaque, SeeThrough, GroupCount };

// Each triangle is grown by a hair, so that no ray slips between two. That traces half as fast again as
// Embree's own watertight mode, which cannot split long triangles.
struct Primitive {
    Index face;
    float rim;  // At least what it has grown by, as a barycentric weight.
};
using Primitives = std::array<std::vector<Primitive>, GroupCount>;

Primitive grow(const Geometry& geometry, Index index, glm::vec3* corners) {
    const Face& face = geometry.faces[index];
    const glm::vec3 center = geometry.centroid(face);
    float radius = 0;
    for (int k = 0; k < 3; ++k) radius = std::max(radius, glm::distance(geometry.corner(face, k), center));
    const float growth = std::min(rayOffset(geometry, face) / radius, 0.1f);
    for (int k = 0; k < 3; ++k) corners[k] = geometry.corner(face, k) + (geometry.corner(face, k) - center) * growth;
    // A sliver's rim is widened to a length that rounding cannot cross, at the cost of a little of its light.
    const float sliverRim = std::min(rayOffset(geometry, face) * radius / geometry.area(face), 1e-3f);
    return {index, std::max(growth, sliverRim)};
}

// The translucent faces that a shadow ray has passed.
struct Passage {
    float share = 1;
    std::array<Index, 6> faces{};  // The last few, since Embree may report a split triangle more than once.
    std::size_t count = 0;
    std::array<float, kMostDoorsPassed> stopped{};  // What each open door would have taken, were it shut.

    float shareThrough(std::size_t doors) const {
        return std::accumulate(stopped.begin(), stopped.begin() + doors, share, std::multiplies<>());
    }
};

// What a filter may know of its query. Embree hands back the address of the base.
struct Query : RTCIntersectContext {
    Query(const Geometry& level, const Primitives& groups, std::span<const int> doors)
        : geometry(level), primitives(groups), openDoors(doors) {
        rtcInitIntersectContext(this);
    }

    const Geometry& geometry;
    const Primitives& primitives;
    std::span<const int> openDoors;
    const std::function<bool(const Face&)>* wanted = nullptr;
    Passage* passages = nullptr;  // By the ray's id.
};

[[gnu::always_inline]] inline Hit hitFrom(const Primitives& primitives, const RTCRay& ray, const RTCHit& hit) {
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    const Primitive& primitive = primitives[hit.geomID][hit.primID];
    const bool back = hit.Ng_x * ray.dir_x + hit.Ng_y * ray.dir_y + hit.Ng_z * ray.dir_z > 0;
    const bool onRim = std::min({hit.u, hit.v, 1 - hit.u - hit.v}) < primitive.rim;
    return {{primitive.face, {hit.u, hit.v}}, ray.tfar, back, onRim};
}

Hit turnToTwin(const Geometry& geometry, const Hit& hit) {
    if (!hit.back || geometry.faces[hit.face].twin == kNone) return hit;
    return {{geometry.faces[hit.face].twin, {hit.weights.y, hit.weights.x}}, hit.distance, false, hit.onRim};
}

template <bool (*Keeps)(const Query&, const Hit&, unsigned ray)>
void filter(const RTCFilterFunctionNArguments* arguments) {
    const auto& query = static_cast<const Query&>(*arguments->context);
    for (unsigned i = 0; i < arguments->N; ++i) {
        if (arguments->valid[i] == 0) continue;
        const RTCRay ray = rtcGetRayFromRayN(arguments->ray, arguments->N, i);
        const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, i);
        if (!Keeps(query, hitFrom(query.primitives, ray, hit), ray.id)) arguments->valid[i] = 0;
    }
}

bool isSolid(const Query& query, const Hit& hit, unsigned ray) {
    if (query.wanted != nullptr) return true;
    const float coverage = coverageAt(query.geometry, hit);
    const auto door = std::ranges::find(query.openDoors, query.geometry.doorOf(query.geometry.faces[hit.face]));
    if (door != query.openDoors.end()) {
        const std::size_t index = door - query.openDoors.begin();
        if (query.passages != nullptr && index < kMostDoorsPassed) {
            float& stopped = query.passages[ray].stopped[index];
            stopped += (1 - stopped) * coverage;
        }
        return false;
    }
    if (coverage <= 0 || coverage >= 1) return coverage >= 1;
    if (query.passages == nullptr) {
        // The chance is a hash of the hit, so that a ray which meets a split triangle twice gets one answer.
        const auto bits = std::bit_cast<glm::uvec2>(hit.weights);
        return unitFloat(hash(hit.face, bits.x, bits.y)) < coverage;
    }
    Passage& passage = query.passages[ray];
    const Index* end = passage.faces.data() + std::min(passage.count, passage.faces.size());
    if (std::find(passage.faces.cbegin(), end, hit.face) != end) return false;
    passage.faces[passage.count++ % passage.faces.size()] = hit.face;
    passage.share *= 1 - coverage;
    return false;
}

bool isWantedFront(const Query& query, const Hit& hit, unsigned /*ray*/) {
    const Hit turned = turnToTwin(query.geometry, hit);
    return !turned.back && (*query.wanted)(query.geometry.faces[turned.face]);
}

// These fill the fields in place. Copying a struct that has just been written stalls, and cost a gather 7% of its time.
void setRay(RTCRay& target, const Ray& ray, unsigned id = 0) {
    target.org_x = ray.origin.x, target.org_y = ray.origin.y, target.org_z = ray.origin.z, target.tnear = 0;
    target.dir_x = ray.direction.x, target.dir_y = ray.direction.y, target.dir_z = ray.direction.z, target.time = 0;
    target.tfar = ray.length, target.mask = ~0U, target.id = id, target.flags = 0;
}

void setRay(RTCRayHit& target, const Ray& ray) {
    setRay(target.ray, ray);
    target.hit.geomID = RTC_INVALID_GEOMETRY_ID;
}

}  // namespace

struct Tracer::Embree {
    using Counter = std::uint64_t;

    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{rtcNewDevice(nullptr), rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{rtcNewScene(device.get()), rtcReleaseScene};
    Primitives primitives;
    std::vector<bool> backed;  // Whether another face lies back to back with each.
    tbb::enumerable_thread_specific<Counter, tbb::cache_aligned_allocator<Counter>, tbb::ets_key_per_instance>
        rayCounts;

    void attach(const Geometry& geometry, Group group, std::span<const Index> faces) {
        if (faces.empty()) return;
        RTCGeometry mesh = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        auto* corners = static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
            mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), 3 * faces.size()));
        auto* indices = static_cast<glm::uvec3*>(rtcSetNewGeometryBuffer(
            mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(glm::uvec3), faces.size()));
        check();
        for (Index i = 0; i < faces.size(); ++i) {
            primitives[group].push_back(grow(geometry, faces[i], corners + 3 * i));
            indices[i] = 3 * i + glm::uvec3(0, 1, 2);
        }
        if (group == SeeThrough) {
            rtcSetGeometryIntersectFilterFunction(mesh, filter<isSolid>);
            rtcSetGeometryOccludedFilterFunction(mesh, filter<isSolid>);
        }
        rtcCommitGeometry(mesh);
        rtcAttachGeometryByID(scene.get(), mesh, group);
        rtcReleaseGeometry(mesh);
    }

    Hit trace(Query& query, const Ray& ray) {
        RTCRayHit result;
        setRay(result, ray);
        rtcIntersect1(scene.get(), &query, &result);
        return hitFrom(primitives, result.ray, result.hit);
    }

    void check() const {
        const RTCError error = rtcGetDeviceError(device.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) throw Error("Embree failed with error " + std::to_string(error));
    }
};

Tracer::Tracer(const Geometry& geometry, Use use) : geometry_(geometry), embree_(std::make_shared<Embree>()) {
    std::array<std::vector<Index>, GroupCount> groups;
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        const Face& face = geometry.faces[i];
        const bool opaque = geometry.materialOf(face).alphaMode == AlphaMode::Opaque && geometry.doorOf(face) < 0;
        if (i < face.twin) groups[opaque ? Opaque : SeeThrough].push_back(i);  // One triangle serves both twins.
    }
    for (const Group group : {Opaque, SeeThrough}) embree_->attach(geometry, group, groups[group]);

    RTCScene scene = embree_->scene.get();
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
    rtcSetSceneBuildQuality(scene, use == Use::ManyRays ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
    // The tree decides which of two coincident faces a ray meets, so it must not depend on the number of threads.
    tbb::task_arena(1).execute([&] { rtcCommitScene(scene); });
    embree_->check();
    findBackedFaces();
}

Tracer Tracer::withAllDoorsOpen() const {
    std::vector<int> doors(geometry_.scene->actors.size());
    std::iota(doors.begin(), doors.end(), 0);
    return withOpen(std::move(doors));
}

Tracer Tracer::withOpen(std::vector<int> doors) const {
    Tracer view = *this;
    view.openDoors_ = std::move(doors);
    view.throughDoorsOnly_ = false;
    return view;
}

Tracer Tracer::through(std::vector<int> doors) const {
    assert(doors.size() <= kMostDoorsPassed);
    Tracer view = withOpen(std::move(doors));
    view.throughDoorsOnly_ = !view.openDoors_.empty();
    return view;
}

Hit Tracer::intersect(const Ray& ray) const {
    ++embree_->rayCounts.local();
    Query query(geometry_, embree_->primitives, openDoors_);
    const Hit hit = embree_->trace(query, ray);
    return hit.back ? settleSide(hit) : hit;
}

bool Tracer::occluded(const Ray& ray) const {
    ++embree_->rayCounts.local();
    Query query(geometry_, embree_->primitives, openDoors_);
    Passage passage;
    if (throughDoorsOnly_) query.passages = &passage;
    RTCRay result;
    setRay(result, ray);
    rtcOccluded1(embree_->scene.get(), &query, &result);
    return result.tfar < 0 || (throughDoorsOnly_ && passage.shareThrough(openDoors_.size()) == 0);
}

Hit Tracer::findFront(const Ray& ray, const std::function<bool(const Face&)>& wanted) const {
    Query query(geometry_, embree_->primitives, openDoors_);
    query.wanted = &wanted;
    ++embree_->rayCounts.local();
    query.filter = filter<isWantedFront>;
    return turnToTwin(geometry_, embree_->trace(query, ray));
}

// Single rays beat packets and streams here, which fall apart on curved surfaces and small charts.
void Tracer::intersect(std::span<const Ray> rays, std::vector<Hit>& hits) const {
    embree_->rayCounts.local() += rays.size();
    hits.resize(rays.size());
    Query query(geometry_, embree_->primitives, openDoors_);
    // Results are read a stream later, by when Embree's stores have settled and each primitive is in the cache.
    std::array<RTCRayHit, kStreamSize> stream;
    for (std::size_t first = 0; first < rays.size(); first += kStreamSize) {
        const std::size_t count = std::min(kStreamSize, rays.size() - first);
        for (std::size_t i = 0; i < count; ++i) setRay(stream[i], rays[first + i]);
        for (RTCRayHit& result : std::span(stream).first(count)) {
            rtcIntersect1(embree_->scene.get(), &query, &result);
            if (result.hit.geomID == Opaque) __builtin_prefetch(&embree_->primitives[Opaque][result.hit.primID]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            Hit& hit = hits[first + i] = hitFrom(embree_->primitives, stream[i].ray, stream[i].hit);
            if (hit.back) hit = settleSide(hit);
        }
    }
}

void Tracer::transmit(std::span<const Ray> rays, std::vector<float>& shares) const {
    embree_->rayCounts.local() += rays.size();
    shares.resize(rays.size());
    std::array<RTCRay, kStreamSize> stream;
    std::array<Passage, kStreamSize> passages;
    Query query(geometry_, embree_->primitives, openDoors_);
    query.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    query.passages = passages.data();
    for (std::size_t first = 0; first < rays.size(); first += kStreamSize) {
        const auto count = static_cast<unsigned>(std::min(kStreamSize, rays.size() - first));
        for (unsigned i = 0; i < count; ++i) {
            setRay(stream[i], rays[first + i], i);
            passages[i] = {};
        }
        rtcOccluded1M(embree_->scene.get(), &query, stream.data(), count, sizeof(RTCRay));
        for (unsigned i = 0; i < count; ++i)
            shares[first + i] =
                stream[i].tfar < 0 ? 0 : passages[i].shareThrough(throughDoorsOnly_ ? openDoors_.size() : 0);
    }
}

std::uint64_t Tracer::takeRayCount() {
    const std::uint64_t count = embree_->rayCounts.combine(std::plus<>());
    embree_->rayCounts.clear();
    return count;
}

Hit Tracer::faceBehind(const FacePoint& point) const {
    const Face& face = geometry_.faces[point.face];
    const glm::vec3 normal = geometry_.normal(face);
    const glm::vec3 across = normal * rayOffset(geometry_, face);
    const glm::vec3 position = interpolate(geometry_.vertices.positions, face, point.weights);
    return findFront(segment(position - across, position + across), [&](const Face& other) {
        return &other - geometry_.faces.data() != face.twin && glm::dot(geometry_.normal(other), normal) < -0.999f;
    });
}

// Tries every face at its middle, and large ones all over, so that most hits from behind need no second ray.
void Tracer::findBackedFaces() {
    constexpr double kSpreadProbes = 20000;
    double area = 0;
    for (const Face& face : geometry_.faces) area += geometry_.area(face);
    std::vector<std::atomic<bool>> backed(geometry_.faces.size());
    parallelFor(backed.size(), [&](std::size_t face) {
        const int count =
            1 + static_cast<int>(std::min(geometry_.area(geometry_.faces[face]) / area * kSpreadProbes, 256.0));
        for (int i = 0; i < count; ++i) {
            const glm::vec2 weights =
                sampleTriangle(latticePoint(i, count, glm::vec2(0.5f / static_cast<float>(count), 0.5f)));
            if (const Hit other = faceBehind({static_cast<Index>(face), weights}))
                backed[face] = backed[other.face] = true;
        }
    });
    embree_->backed.assign(backed.begin(), backed.end());
}

// Where two faces lie back to back, Embree reports either. The one that turns towards the ray is the one seen.
Hit Tracer::settleSide(const Hit& hit) const {
    const Hit turned = turnToTwin(geometry_, hit);
    if (!turned.back || !embree_->backed[hit.face]) return turned;
    Hit front = faceBehind(hit);
    front.distance = hit.distance;
    return front ? front : hit;
}

}  // namespace sconce::baking
