#include "bake/trace/face_tree.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#include <oneapi/tbb/task_arena.h>

#include "bake/trace/embree.hpp"
#include "bake/trace/sampling.hpp"
#include "bake/trace/surface.hpp"
#include "sconce/error.hpp"

namespace sconce::baking {
namespace {

constexpr std::size_t kStreamSize = 32;  // At most as many rays as Embree takes down the tree together.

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
    glm::vec3 share{1};
    std::array<Index, 6> faces{};  // The last few, since Embree may report a split triangle more than once.
    std::size_t count = 0;
};

// A coloured face that a ray has passed. Embree reports them in any order, and some beyond the face that stops it.
struct TintedPane {
    unsigned ray;
    Index face;
    float distance;
    glm::vec3 tint;
};

// What a filter may know of its query. Embree hands back the address of the base.
struct Query : EmbreeCaster {
    Query(const Geometry& level, const Primitives& groups, FaceTree::Doors doors = {})
        : geometry(level), primitives(groups), goneDoors(doors) {}

    const Geometry& geometry;
    const Primitives& primitives;
    FaceTree::Doors goneDoors;
    const std::function<bool(const Hit&)>* wanted = nullptr;
    const Bulb* bulb = nullptr;
    Passage* passages = nullptr;  // By the ray's id.
    std::vector<TintedPane> panes;
};

[[gnu::always_inline]] inline Hit hitFrom(const Primitives& primitives, const RTCRay& ray, const RTCHit& hit) {
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    const Primitive& primitive = primitives[hit.geomID][hit.primID];
    const bool back = hit.Ng_x * ray.dir_x + hit.Ng_y * ray.dir_y + hit.Ng_z * ray.dir_z > 0;
    const bool onRim = std::min({hit.u, hit.v, 1 - hit.u - hit.v}) < primitive.rim;
    return {{primitive.face, {hit.u, hit.v}}, ray.tfar, back, onRim};
}

[[gnu::always_inline]] inline Hit resultOf(const Query& query, const RTCRayHit& result) {
    Hit hit = hitFrom(query.primitives, result.ray, result.hit);
    for (const TintedPane& pane : query.panes) {
        if (pane.ray == result.ray.id && pane.distance < result.ray.tfar) hit.tint *= pane.tint;
    }
    return hit;
}

template <bool (*Keeps)(Query&, const Hit&, const Ray&, unsigned id)>
void filter(const RTCFilterFunctionNArguments* arguments) {
    auto& query = static_cast<Query&>(*arguments->context);
    for (unsigned i = 0; i < arguments->N; ++i) {
        if (arguments->valid[i] == 0) continue;
        const RTCRay ray = rtcGetRayFromRayN(arguments->ray, arguments->N, i);
        const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, i);
        const Ray line{{ray.org_x, ray.org_y, ray.org_z}, {ray.dir_x, ray.dir_y, ray.dir_z}};
        if (!Keeps(query, hitFrom(query.primitives, ray, hit), line, ray.id)) arguments->valid[i] = 0;
    }
}

bool isWanted(Query& query, const Hit& hit, const Ray& /*ray*/, unsigned /*id*/) {
    return (*query.wanted)(hit);
}

bool isOutsideBulb(Query& query, const Hit& hit, const Ray& ray, unsigned /*id*/) {
    return query.bulb == nullptr || !query.bulb->holds(hit.face, ray.at(hit.distance));
}

bool stopsByChance(Query& query, const Hit& hit, const Translucency& translucency, unsigned id) {
    // The chance is a hash of the hit, so that a ray which meets a split triangle twice gets one answer.
    const auto bits = std::bit_cast<glm::uvec2>(hit.weights);
    if (unitFloat(hash(hit.face, bits.x, bits.y)) < translucency.stopped) return true;
    const auto isThis = [&](const TintedPane& pane) { return pane.ray == id && pane.face == hit.face; };
    if (translucency.tint != glm::vec3(1) && std::ranges::none_of(query.panes, isThis))
        query.panes.push_back({id, hit.face, hit.distance, translucency.tint});
    return false;
}

void dim(Passage& passage, Index face, const Translucency& translucency) {
    const std::span passed = std::span(passage.faces).first(std::min(passage.count, passage.faces.size()));
    if (std::ranges::find(passed, face) != passed.end()) return;
    passage.faces[passage.count++ % passage.faces.size()] = face;
    passage.share *= translucency.tint * (1 - translucency.stopped);
}

bool isSolid(Query& query, const Hit& hit, const Ray& ray, unsigned id) {
    if (query.wanted != nullptr) return true;
    const int door = query.geometry.doorOf(query.geometry.faces[hit.face]);
    if (door >= 0 && std::ranges::find(query.goneDoors, door) != query.goneDoors.end()) return false;
    if (!isOutsideBulb(query, hit, ray, id)) return false;
    const Translucency translucency = translucencyAt(query.geometry, hit, ray.direction);
    if (translucency.stopped <= 0 || translucency.stopped >= 1) return translucency.stopped >= 1;
    if (query.passages == nullptr) return stopsByChance(query, hit, translucency, id);
    dim(query.passages[id], hit.face, translucency);
    return false;
}

// These fill the fields in place. Copying a struct that has just been written stalls, and cost a gather 7% of its time.
void setRay(RTCRay& target, const Ray& ray, unsigned id = 0) {
    target.org_x = ray.origin.x, target.org_y = ray.origin.y, target.org_z = ray.origin.z, target.tnear = 0;
    target.dir_x = ray.direction.x, target.dir_y = ray.direction.y, target.dir_z = ray.direction.z, target.time = 0;
    target.tfar = ray.length, target.mask = ~0U, target.id = id, target.flags = 0;
}

void setRay(RTCRayHit& target, const Ray& ray, unsigned id = 0) {
    setRay(target.ray, ray, id);
    target.hit.geomID = RTC_INVALID_GEOMETRY_ID;
}

}  // namespace

struct FaceTree::Embree {
    Embree(const Geometry& level, std::shared_ptr<RTCDeviceTy> shared) : geometry(level), device(std::move(shared)) {}

    const Geometry& geometry;
    std::shared_ptr<RTCDeviceTy> device;
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{rtcNewScene(device.get()), rtcReleaseScene};
    Primitives primitives;

    void attach(Group group, std::span<const Index> faces) {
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

    Hit trace(Query& query, const Ray& ray) const {
        RTCRayHit result;
        setRay(result, ray);
        query.intersect(scene.get(), result);
        return resultOf(query, result);
    }

    void check() const {
        const RTCError error = rtcGetDeviceError(device.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) throw Error("Embree failed with error " + std::to_string(error));
    }
};

FaceTree::FaceTree(const Geometry& geometry, std::span<const Index> faces, Use use, const FaceTree* sibling)
    : embree_(std::make_unique<Embree>(
          geometry, sibling != nullptr ? sibling->embree_->device
                                       : std::shared_ptr<RTCDeviceTy>(rtcNewDevice(nullptr), rtcReleaseDevice))) {
    std::array<std::vector<Index>, GroupCount> groups;
    for (const Index index : faces) {
        const Face& face = geometry.faces[index];
        groups[isOpaque(geometry.materialOf(face)) && geometry.doorOf(face) < 0 ? Opaque : SeeThrough].push_back(index);
    }
    for (const Group group : {Opaque, SeeThrough}) embree_->attach(group, groups[group]);

    RTCScene scene = embree_->scene.get();
    rtcSetSceneFlags(scene, kCastersMayFilter);
    rtcSetSceneBuildQuality(scene, use == Use::ManyRays ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
    // The tree decides which of two coincident faces a ray meets, so it must not depend on the number of threads.
    tbb::task_arena(1).execute([&] { rtcCommitScene(scene); });
    embree_->check();
}

FaceTree::~FaceTree() = default;

Hit FaceTree::intersect(const Ray& ray, Doors gone) const {
    Query query(embree_->geometry, embree_->primitives, gone);
    return embree_->trace(query, ray);
}

// Single rays beat packets and streams here, which fall apart on curved surfaces and small charts.
void FaceTree::intersect(std::span<const Ray> rays, Doors gone, std::span<Hit> hits) const {
    assert(hits.size() == rays.size());
    Query query(embree_->geometry, embree_->primitives, gone);
    // Results are read a stream later, by when Embree's stores have settled and each primitive is in the cache.
    std::array<RTCRayHit, kStreamSize> stream;
    for (std::size_t first = 0; first < rays.size(); first += kStreamSize) {
        const auto count = static_cast<unsigned>(std::min(kStreamSize, rays.size() - first));
        query.panes.clear();
        for (unsigned i = 0; i < count; ++i) setRay(stream[i], rays[first + i], i);
        for (RTCRayHit& result : std::span(stream).first(count)) {
            query.intersect(embree_->scene.get(), result);
            if (result.hit.geomID == Opaque) __builtin_prefetch(&embree_->primitives[Opaque][result.hit.primID]);
        }
        for (unsigned i = 0; i < count; ++i) hits[first + i] = resultOf(query, stream[i]);
    }
}

bool FaceTree::occluded(const Ray& ray, Doors gone) const {
    Query query(embree_->geometry, embree_->primitives, gone);
    RTCRay result;
    setRay(result, ray);
    query.occlude(embree_->scene.get(), result);
    return result.tfar < 0;
}

Hit FaceTree::find(const Ray& ray, const std::function<bool(const Hit&)>& wanted) const {
    Query query(embree_->geometry, embree_->primitives);
    query.wanted = &wanted;
    query.filter = filter<isWanted>;
    return embree_->trace(query, ray);
}

void FaceTree::transmit(std::span<const Ray> rays, Doors gone, const Bulb* bulb, std::span<glm::vec3> shares) const {
    assert(shares.size() == rays.size());
    std::array<RTCRay, kStreamSize> stream;
    std::array<Passage, kStreamSize> passages;
    Query query(embree_->geometry, embree_->primitives, gone);
    query.passages = passages.data();
    if (bulb != nullptr && !bulb->faces.empty()) {
        query.bulb = bulb;
        query.filter = filter<isOutsideBulb>;
    }
    for (std::size_t first = 0; first < rays.size(); first += kStreamSize) {
        const auto count = static_cast<unsigned>(std::min(kStreamSize, rays.size() - first));
        for (unsigned i = 0; i < count; ++i) {
            setRay(stream[i], rays[first + i], i);
            passages[i] = {};
        }
        query.occludeCoherent(embree_->scene.get(), std::span(stream).first(count));
        for (unsigned i = 0; i < count; ++i) shares[first + i] = stream[i].tfar < 0 ? glm::vec3(0) : passages[i].share;
    }
}

}  // namespace sconce::baking
