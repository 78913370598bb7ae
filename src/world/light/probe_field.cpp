#include "world/light/probe_field.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "assets/animation/door_motion.hpp"
#include "core/bilinear.hpp"
#include "core/color.hpp"

namespace sconce::world {
namespace {

constexpr int kMostPointsAlong = 16;
constexpr float kMostPoints = 1024;
constexpr float kThinnest = 0.02f;  // In probe spacings: a flat object gets a volume this thick.

glm::vec3 axisLengths(const glm::mat4& transform) {
    return glm::max(glm::vec3(glm::length(transform[0]), glm::length(transform[1]), glm::length(transform[2])), 1e-20f);
}

// Points about as far apart as the probes, and further on an object that would need too many.
glm::ivec3 pointCounts(const glm::vec3& size, float spacing) {
    for (;; spacing *= 1.25f) {
        const glm::vec3 counts = glm::clamp(glm::ceil(size / spacing) + 1.0f, 2.0f, float{kMostPointsAlong});
        if (!(counts.x * counts.y * counts.z > kMostPoints)) return glm::max(glm::ivec3(counts), 2);
    }
}

glm::vec3 placeOf(std::size_t point, const glm::ivec3& counts) {
    return {point % counts.x, point / counts.x % counts.y, point / counts.x / counts.y};
}

// A point that sees no probe is inside something. It takes the light of the nearest that does, and on a leaf of
// the nearest on its own side.
void fillUnseen(const std::vector<bool>& seen, const DoorLeaf* leaf, LightVolume& volume) {
    glm::vec3 stretch(1);
    if (leaf != nullptr) stretch[leaf->thinAxis] = 2 * kMostPointsAlong;
    for (std::size_t i = 0; i < seen.size(); ++i) {
        float nearest = std::numeric_limits<float>::infinity();
        for (std::size_t other = 0; other < seen.size() && !seen[i]; ++other) {
            if (!seen[other]) continue;
            const float distance = glm::length(stretch * (placeOf(i, volume.counts) - placeOf(other, volume.counts)));
            if (distance >= nearest) continue;
            nearest = distance;
            volume.points[i] = volume.points[other];
        }
    }
}

}  // namespace

ProbeField::ProbeField(const State& world) : world_(world), live_(world) {
    assert(world.baked().probeGrid || world.baked().lightPlane);
    if (world.baked().probeGrid) finder_.emplace(world);
    live_.update();
}

void ProbeField::update() {
    const Stamp latest = std::max(world_.changes.doors.latest(), world_.changes.staticInstances.latest());
    const bool moved = std::exchange(seen_, latest) != latest;
    if (moved && finder_) finder_->visibility.update();
    if (live_.update() || moved) ++revision_;
}

glm::vec3 ProbeField::lightAround(const glm::vec3& point) const {
    if (!finder_) return planeAt(live_.plane(), point);
    glm::vec3 sum(0);
    for (const auto& [probe, weight] : finder_->find(point)) sum += meanLight(live_.probe(probe)) * weight;
    return glm::max(sum, 0.0f);
}

glm::vec3 ProbeField::usualAround(const glm::vec3& point) const {
    if (!finder_) return planeAt(live_.usualPlane(), point);
    glm::vec3 sum(0);
    for (const auto& [probe, weight] : finder_->find(point)) sum += live_.usualAt(probe) * weight;
    return glm::max(sum, 0.0f);
}

ProbeLight ProbeField::lightAt(const glm::vec3& point) const {
    assert(finder_);
    ProbeSum sum;
    addLightAt(point, -1, sum);
    return sum.total();
}

void ProbeField::resample(const Bounds& bounds, const glm::mat4& worldFromObject, int actor,
                          LightVolume& volume) const {
    assert(finder_);
    const float spacing = world_.baked().probeGrid->spacing;
    const glm::vec3 lengths = axisLengths(worldFromObject);
    const glm::vec3 halfSize = glm::max(bounds.size(), kThinnest * spacing / lengths) / 2.0f;
    const DoorLeaf* leaf = finder_->visibility.leafOf(actor);
    const glm::vec3 size = 2.0f * halfSize * lengths;
    volume.bounds = {bounds.center() - halfSize, bounds.center() + halfSize};
    volume.counts = pointCounts(size, spacing);
    volume.normalOffset = leaf != nullptr ? std::min({size.x, size.y, size.z}) : kThinnest * spacing;

    volume.points.clear();
    std::vector<bool> seen;
    const glm::vec3 step = 2.0f * halfSize / glm::vec3(volume.counts - 1);
    for (int i = 0; i < volume.counts.x * volume.counts.y * volume.counts.z; ++i) {
        const glm::vec3 local = volume.bounds.min + placeOf(i, volume.counts) * step;
        // A box's corners may poke through a wall that the object does not, so each is reached from further in.
        const glm::vec3 inner = local + glm::clamp(bounds.center() - local, -step / 2.0f, step / 2.0f);
        const glm::vec3 from = worldFromObject * glm::vec4(inner, 1), to = worldFromObject * glm::vec4(local, 1);
        ProbeSum sum;
        seen.push_back(leaf != nullptr ? addDoorLight(*leaf, to, sum)
                                       : addLightAt(finder_->visibility.stopAtWall(from, to), -1, sum));
        volume.points.push_back(sum.total());
    }
    fillUnseen(seen, leaf, volume);
}

glm::vec3 ProbeField::planeAt(const HdrImage& image, const glm::vec3& point) const {
    constexpr float kMeanOfFormula = 0.65f;  // Of 2 (max(n.y, 0) + 0.3 max(-n.y, 0)), over all normals.
    const Bounds& bounds = world_.baked().lightPlane->bounds;
    const glm::vec3 place = (point - bounds.min) / bounds.size();
    const glm::vec2 texel = glm::vec2(place.x, place.z) * glm::vec2(image.width, image.height);
    if (!std::isfinite(texel.x + texel.y)) return glm::vec3(0);
    return glm::vec3(kMeanOfFormula * std::max(brightness(bilinear(image, texel)), 0.0f));
}

// Returns whether the point sees any probe.
bool ProbeField::addLightAt(const glm::vec3& point, int shutDoor, ProbeSum& sum) const {
    const ProbeGrid& grid = *world_.baked().probeGrid;
    const std::span<const ProbeWeight> weights = finder_->find(point, shutDoor);
    for (const auto& [probe, weight] : weights)
        sum.add(live_.probe(probe), glm::vec3(weight), point - positionOf(grid, grid.probes[probe]));
    return !weights.empty();
}

// A leaf that swings is lit where it stands, and hides the probes behind it. One that slides takes its light from
// the doorway, on the side that each point has when shut: what is inside a wall has no light of its own to show.
bool ProbeField::addDoorLight(const DoorLeaf& leaf, const glm::vec3& point, ProbeSum& sum) const {
    constexpr float kInset = 0.1f;  // Of the leaf's size, which may overlap its frame.
    const Door& door = *world_.scene.actors[leaf.actor].door;
    const glm::vec3 whenShut = leaf.now * glm::vec4(point, 1);
    const glm::vec3 inset = kInset * leaf.bounds.size();
    glm::vec3 inDoorway = door.angle != 0 ? whenShut : glm::vec3(leaf.prefabFromWorld * glm::vec4(point, 1));
    inDoorway = glm::clamp(inDoorway, leaf.bounds.min + inset, leaf.bounds.max - inset);
    inDoorway[leaf.thinAxis] = whenShut[leaf.thinAxis];

    const glm::vec4 doorway = leaf.worldFromPrefab * glm::vec4(inDoorway, 1);
    return (door.angle != 0 && addLightAt(doorMotion(door, world_.openness(leaf.actor)) * doorway, -1, sum)) ||
           addLightAt(doorway, leaf.actor, sum);
}

}  // namespace sconce::world
