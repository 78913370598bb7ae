#include "world/light/probe_field.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

#include "assets/animation/door_motion.hpp"
#include "core/bilinear.hpp"
#include "core/color.hpp"
#include "scene/probe_light.hpp"
#include "sconce/baked_light.hpp"
#include "world/light/live_probes.hpp"
#include "world/light/probe_finder.hpp"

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

// A point that sees no probe is inside something. It takes the light of the nearest that does, and on a leaf of
// the nearest on its own side.
void fillUnseen(const std::vector<bool>& seen, const Leaf* leaf, LightVolume& volume) {
    glm::vec3 stretch(1);
    if (leaf != nullptr) stretch[leaf->thinAxis] = 2 * kMostPointsAlong;
    const auto placeOf = [&](std::size_t i) {
        return stretch * glm::vec3(i % volume.counts.x, i / volume.counts.x % volume.counts.y,
                                   i / volume.counts.x / volume.counts.y);
    };
    for (std::size_t i = 0; i < seen.size(); ++i) {
        float nearest = std::numeric_limits<float>::infinity();
        for (std::size_t other = 0; other < seen.size() && !seen[i]; ++other) {
            if (!seen[other] || glm::distance(placeOf(i), placeOf(other)) >= nearest) continue;
            nearest = glm::distance(placeOf(i), placeOf(other));
            volume.points[i] = volume.points[other];
        }
    }
}

}  // namespace

class ProbeField::Implementation {
public:
    explicit Implementation(const State& world) : world_(world), scene_(world.scene), live_(world) {
        if (bakedLightOf(scene_).probeGrid)
            finder_.emplace(*bakedLightOf(scene_).probeGrid, sightlines_.emplace(world));
        live_.update();
    }

    std::uint64_t revision() const { return revision_; }

    void update() {
        const State::Revisions& now = world_.revisions();
        if (live_.update() || now.doors != seen_.doors || now.staticTransforms != seen_.staticTransforms) ++revision_;
        seen_ = now;
    }

    // The mean light now, and as it usually is.
    std::pair<glm::vec3, glm::vec3> meansAt(const glm::vec3& point) {
        if (!finder_) return {planeAt(live_.plane(), point), planeAt(live_.usualPlane(), point)};
        std::pair<glm::vec3, glm::vec3> means(0, 0);
        for (const ProbeShare& share : finder_->find(point)) {
            means.first += meanLight(live_.probe(share.probe)) * share.weight;
            means.second += live_.usualAt(share.probe) * share.weight;
        }
        return means;
    }

    // Returns whether the point sees any probe.
    bool addLightAt(const glm::vec3& point, int shutDoor, float weight, ProbeSum& sum) {
        const ProbeGrid& grid = *bakedLightOf(scene_).probeGrid;
        const std::span<const ProbeShare> shares = finder_->find(point, shutDoor);
        for (const ProbeShare& share : shares) {
            sum.add(live_.probe(share.probe), glm::vec3(share.weight * weight),
                    point - positionOf(grid, grid.probes[share.probe]));
        }
        return !shares.empty();
    }

    void resample(const Bounds& bounds, const glm::mat4& worldFromObject, int actor, LightVolume& volume) {
        const float spacing = bakedLightOf(scene_).probeGrid->spacing;
        const glm::vec3 lengths = axisLengths(worldFromObject);
        const glm::vec3 halfSize = glm::max(bounds.size(), kThinnest * spacing / lengths) / 2.0f;
        const Leaf* leaf = sightlines_->leafOf(actor);
        const glm::vec3 size = 2.0f * halfSize * lengths;
        volume.bounds = {bounds.center() - halfSize, bounds.center() + halfSize};
        volume.counts = pointCounts(size, spacing);
        volume.normalOffset = leaf != nullptr ? std::min({size.x, size.y, size.z}) : kThinnest * spacing;

        volume.points.clear();
        seenPoints_.clear();
        const glm::vec3 step = 2.0f * halfSize / glm::vec3(volume.counts - 1);
        for (int i = 0; i < volume.counts.x * volume.counts.y * volume.counts.z; ++i) {
            const glm::vec3 place(i % volume.counts.x, i / volume.counts.x % volume.counts.y,
                                  i / volume.counts.x / volume.counts.y);
            const glm::vec3 local = volume.bounds.min + place * step;
            // A box's corners may poke through a wall that the object does not, so each is reached from further in.
            const glm::vec3 inner = local + glm::clamp(bounds.center() - local, -step / 2.0f, step / 2.0f);
            const glm::vec3 to = worldFromObject * glm::vec4(local, 1);
            ProbeSum sum;
            seenPoints_.push_back(
                leaf != nullptr
                    ? addDoorLight(*leaf, to, sum)
                    : addLightAt(sightlines_->reach(worldFromObject * glm::vec4(inner, 1), to), -1, 1, sum));
            volume.points.push_back(sum.total());
        }
        fillUnseen(seenPoints_, leaf, volume);
    }

private:
    glm::vec3 planeAt(const HdrImage& image, const glm::vec3& point) const {
        constexpr float kMeanOfFormula = 0.65f;  // Of 2 (max(n.y, 0) + 0.3 max(-n.y, 0)), over all normals.
        const Bounds& bounds = bakedLightOf(scene_).lightPlane->bounds;
        const glm::vec3 place = (point - bounds.min) / bounds.size();
        const glm::vec2 texel = glm::vec2(place.x, place.z) * glm::vec2(image.width, image.height);
        return glm::vec3(std::isfinite(texel.x + texel.y) ? kMeanOfFormula * brightness(bilinear(image, texel)) : 0);
    }

    // A leaf that swings is lit where it stands, and hides the probes behind it. One that slides takes its light from
    // the doorway, on the side that each point has when shut: what is inside a wall has no light of its own to show.
    bool addDoorLight(const Leaf& leaf, const glm::vec3& point, ProbeSum& sum) {
        constexpr float kInset = 0.1f;  // Of the leaf's size, which may overlap its frame.
        const Door& door = *scene_.actors[leaf.actor].door;
        const glm::mat4 motion = doorMotion(door, world_.openness(leaf.actor));
        const glm::vec3 whenShut = leaf.prefabFromWorld * glm::inverse(motion) * glm::vec4(point, 1);
        const glm::vec3 inset = kInset * leaf.bounds.size();
        glm::vec3 inDoorway = door.angle != 0 ? whenShut : glm::vec3(leaf.prefabFromWorld * glm::vec4(point, 1));
        inDoorway = glm::clamp(inDoorway, leaf.bounds.min + inset, leaf.bounds.max - inset);
        inDoorway[leaf.thinAxis] = whenShut[leaf.thinAxis];

        const glm::vec4 doorway = leaf.worldFromPrefab * glm::vec4(inDoorway, 1);
        return (door.angle != 0 && addLightAt(motion * doorway, -1, 1, sum)) || addLightAt(doorway, leaf.actor, 1, sum);
    }

    const State& world_;
    const Scene& scene_;
    LiveProbes live_;
    std::optional<Sightlines> sightlines_;
    std::optional<ProbeFinder> finder_;
    State::Revisions seen_;
    std::uint64_t revision_ = 0;
    std::vector<bool> seenPoints_;
};

ProbeField::ProbeField(const State& world) : implementation_(std::make_unique<Implementation>(world)) {}

ProbeField::~ProbeField() = default;

void ProbeField::update() {
    implementation_->update();
}

std::uint64_t ProbeField::revision() const {
    return implementation_->revision();
}

glm::vec3 ProbeField::lightAround(const glm::vec3& point) const {
    return glm::max(implementation_->meansAt(point).first, 0.0f);
}

glm::vec3 ProbeField::usualAround(const glm::vec3& point) const {
    return glm::max(implementation_->meansAt(point).second, 0.0f);
}

ProbeLight ProbeField::lightAt(const glm::vec3& point) const {
    ProbeSum sum;
    implementation_->addLightAt(point, -1, 1, sum);
    return sum.total();
}

void ProbeField::resample(const Bounds& bounds, const glm::mat4& worldFromObject, int actor,
                          LightVolume& volume) const {
    implementation_->resample(bounds, worldFromObject, actor, volume);
}

}  // namespace sconce::world
