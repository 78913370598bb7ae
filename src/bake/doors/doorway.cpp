#include "bake/doors/doorway.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "bake/trace/distribution.hpp"
#include "bake/trace/sampling.hpp"
#include "bake/trace/source_finder.hpp"

namespace sconce::baking {
namespace {

constexpr int kSensorsPerSide = 48;
constexpr int kSensorLinks = 64;
constexpr int kReceiverRays = 2 * (kLeafGone + 1);  // Half to the doorway, and the rest to each pose in turn.

SurfacePoint movedBy(const glm::mat4& motion, const SurfacePoint& point) {
    return {motion * glm::vec4(point.position, 1), glm::mat3(motion) * point.normal,
            glm::mat3(motion) * point.faceNormal};
}

std::vector<Sensor> placeSensors(const Transport& transport, const Tracer& tracer, std::span<const SurfacePoint> points,
                                 std::uint32_t seed) {
    std::vector<Sensor> sensors(points.size());
    parallelFor(points.size(), [&](std::size_t index) {
        const SurfacePoint& point = points[index];
        Links links{.weight = 1.0f / kSensorLinks,
                    .unbounced = lightOfSources(transport.gatherer.emitters(), transport.gatherer.sky(), tracer, point,
                                                kSensorSourceRays, hash(seed, index, 1))};
        const glm::vec2 shift = randomPair(hash(seed, index, 2));
        for (int i = 0; i < kSensorLinks; ++i) {
            const glm::vec3 direction = frameAround(point.normal) * sampleCosine(latticePoint(i, kSensorLinks, shift));
            links.add(transport.linkTo(tracer.intersect({point.position, direction})));
        }
        sensors[index] = {point, std::move(links)};
    });
    return sensors;
}

}  // namespace

Doorway::Doorway(const Transport& transport, const PatchRooms& rooms, int door, std::vector<Index> leaf)
    : geometry_(&transport.geometry()), door_(door), leaf_(std::move(leaf)) {
    assert(!leaf_.empty() && std::ranges::is_sorted(leaf_));
    placeSideSensors(transport, measureLeaf(transport));
    for (Pose pose = 0; pose < kLeafGone; ++pose) placeLeafSensors(transport, pose);
    findReceivers(transport, rooms);
    rooms_ = rooms.roomsOf(unionOf(leaf_, receivers_));
}

Bounds Doorway::sweep() const {
    Bounds all;
    for (const Bounds& box : bounds_) all.add(box);
    return all;
}

DoorState Doorway::stateAt(Pose pose) const {
    assert(pose >= 0 && pose <= kLeafGone);
    if (pose == kLeafGone) return {door_};
    return {door_, static_cast<float>(pose + 1) / DoorCurve::kSteps};
}

// Finds its boxes and its plane, which is that of its largest face. Returns its faces.
std::vector<Index> Doorway::measureLeaf(const Transport& transport) {
    std::vector<Index> charts;
    for (const Index patch : leaf_) charts.push_back(transport.set.patches[patch].chart);
    std::vector<Index> faces;
    for (const Index chart : asSet(std::move(charts)))
        std::ranges::copy(transport.atlas.charts[chart].faces, std::back_inserter(faces));

    float largest = 0;
    float area = 0;
    for (const Index index : faces) {
        const Face& face = geometry_->faces[index];
        if (geometry_->area(face) > largest) normal_ = geometry_->normal(face);
        largest = std::max(largest, geometry_->area(face));
        area += geometry_->area(face);
        center_ += geometry_->centroid(face) * geometry_->area(face);
    }
    center_ /= area;
    for (Pose pose = 0; pose <= kLeafGone; ++pose) {
        const glm::mat4 motion = leafMotion(*geometry_, door_, stateAt(pose).openness.value_or(0));
        for (const Index face : faces) {
            for (int k = 0; k < 3; ++k)
                bounds_[pose].add(motion * glm::vec4(geometry_->corner(geometry_->faces[face], k), 1));
        }
    }
    return faces;
}

// A leaf may be one sheet with no back, so each side is found by rays that come at it from there.
void Doorway::placeSideSensors(const Transport& transport, std::span<const Index> faces) {
    Distribution areas;
    for (const Index face : faces)
        areas.add(std::abs(glm::dot(geometry_->areaVector(geometry_->faces[face]), normal_)));
    const auto isLeaf = [&](const Face& face) { return geometry_->doorOf(face) == door_; };
    const float reach = glm::length(bounds_[kLeafGone].size());
    for (int side = 0; side < 2; ++side) {
        const glm::vec3 outwards = side == 0 ? normal_ : -normal_;
        std::vector<SurfacePoint> points;
        for (int i = 0; i < kSensorsPerSide; ++i) {
            const glm::vec2 u = latticePoint(i, kSensorsPerSide, {0.5f / kSensorsPerSide, 0.3f});
            const auto [item, remainder] = areas.pick(u.x);
            const Face& face = geometry_->faces[faces[item]];
            const glm::vec3 within = interpolate(geometry_->vertices.positions, face, sampleTriangle({remainder, u.y}));
            const Hit outer = transport.tracer.findFront(segment(within + outwards * reach, within), isLeaf);
            const float height = (outer ? (1 - outer.distance) * reach : 0) + 4 * rayOffset(*geometry_, face);
            points.push_back({within + outwards * height, outwards, outwards});
        }
        sideSensors_[side] =
            placeSensors(transport, transport.tracer, points, hash(transport.settings.seed, door_, side));
    }
}

void Doorway::placeLeafSensors(const Transport& transport, Pose pose) {
    const glm::mat4 motion = leafMotion(*geometry_, door_, *stateAt(pose).openness);
    std::vector<SurfacePoint> points;
    for (const Index patch : leaf_) points.push_back(movedBy(motion, transport.set.patches[patch].center));
    leafSensors_[pose] =
        placeSensors(transport, transport.tracer.with({door_}), points, hash(transport.settings.seed, door_, 2 + pose));
}

void Doorway::findReceivers(const Transport& transport, const PatchRooms& rooms) {
    std::vector<Index> seen = leaf_;
    for (const std::vector<Sensor>& sensors : sideSensors_) {
        for (const Sensor& sensor : sensors)
            sensor.links.forEach([&](Index patch, const glm::vec3& /*tint*/) { seen.push_back(patch); });
    }
    const std::vector<Index> beside = rooms.roomsOf(seen);
    const std::vector<Index> near = unionOf(rooms.patchesIn(beside), rooms.onlookersOf(beside));
    const Tracer tracer = transport.tracer.with({door_});
    std::vector<std::uint8_t> sees(near.size());
    parallelFor(near.size(), [&](std::size_t index) {
        const Patch& patch = transport.set.patches[near[index]];
        const SurfacePoint& from = patch.center;
        // What touches the shut leaf is uncovered by it, though its middle may be too hemmed in to see so.
        const glm::vec3 onLeaf = glm::clamp(from.position, bounds_[kLeafGone].min, bounds_[kLeafGone].max);
        sees[index] = glm::distance(from.position, onLeaf) < kPatchSide * patch.texelSize ? 1 : 0;
        for (int i = 0; i < kReceiverRays && sees[index] == 0; ++i) {
            const Bounds& box = bounds_[i % 2 == 0 ? kLeafGone : i / 2];
            const glm::vec3 within(randomPair(hash(index, i)), unitFloat(hash(index, i, 2)));
            Ray ray = segment(from.position, box.min + box.size() * within);
            ray.length = std::min(clip(ray, box).first, 1.0f);
            sees[index] = glm::dot(ray.direction, from.faceNormal) > 0 && !tracer.occluded(ray) ? 1 : 0;
        }
    });
    // So few rays miss a sliver of the door, which a neighbour then finds.
    std::vector<bool> isReceiver(transport.set.patches.size());
    for (std::size_t i = 0; i < near.size(); ++i) isReceiver[near[i]] = sees[i] != 0;
    std::ranges::copy_if(near, std::back_inserter(receivers_), [&](Index patch) {
        return !std::ranges::binary_search(leaf_, patch) &&
               std::ranges::any_of(transport.neighbors[patch], [&](Index other) { return isReceiver[other]; });
    });
}

std::vector<Doorway> findDoorways(const Transport& transport, const PatchRooms& rooms, Workers& workers) {
    const Geometry& geometry = transport.geometry();
    std::map<int, std::vector<Index>> leaves;
    for (Index patch = 0; patch < transport.set.patches.size(); ++patch) {
        const Face& face = geometry.faces[transport.atlas.charts[transport.set.patches[patch].chart].faces[0]];
        if (geometry.doorOf(face) >= 0) leaves[geometry.doorOf(face)].push_back(patch);
    }
    std::vector<Doorway> doorways;
    for (auto& [door, leaf] : leaves) {
        workers.checkCancelled();
        doorways.emplace_back(transport, rooms, door, std::move(leaf));
    }
    return doorways;
}

}  // namespace sconce::baking
