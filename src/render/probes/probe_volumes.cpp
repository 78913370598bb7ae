#include "render/probes/probe_volumes.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "core/math.hpp"
#include "render/draw_scene/movers.hpp"
#include "render/probes/probe_texels.hpp"
#include "scene/contents.hpp"

namespace sconce::render {
namespace {

// So that the two sides of a flat thing have light of their own.
constexpr float kLeastHalfThickness = 0.01f;

glm::mat4 withoutScale(const glm::mat4& transform) {
    const glm::vec3 x = normalizeOr(transform[0], {1, 0, 0});
    const glm::vec3 z = normalizeOr(glm::cross(x, glm::vec3(transform[1])), frameAround(x)[0]);
    return {glm::vec4(x, 0), glm::vec4(glm::cross(z, x), 0), glm::vec4(z, 0), transform[3]};
}

// A character that only sways on the spot can keep its volume.
bool nearlyTheSame(const Bounds& a, const Bounds& b) {
    constexpr float kTolerance = 0.1f;
    const glm::vec3 difference = glm::max(glm::abs(a.min - b.min), glm::abs(a.max - b.max));
    return glm::all(glm::lessThanEqual(difference, a.size() * kTolerance));
}

}  // namespace

int ProbeVolumes::keyOf(int instance) const {
    const int actor = context_.world.scene.instances[instance].actor;
    return actor >= 0 ? actor : -1 - instance;
}

void ProbeVolumes::groupInstances() {
    const std::vector<Instance>& instances = context_.world.scene.instances;
    for (auto& keyed : volumes_) {
        keyed.second.instances.clear();
        keyed.second.transformRevision.reset();
    }
    for (int i = 0; i < static_cast<int>(instances.size()); ++i) {
        if (instances[i].lightmap < 0) volumes_[keyOf(i)].instances.push_back(i);
    }
}

// Fits the volume to where its object is now. Returns whether that has changed.
bool ProbeVolumes::follow(Volume& volume) const {
    const Scene& scene = context_.world.scene;
    std::optional<glm::mat4> worldFromFrame;
    Bounds bounds;
    for (const int index : volume.instances) {
        const Instance& instance = scene.instances[index];
        if (!instance.visible) continue;
        if (!worldFromFrame) {
            const bool whole = instance.actor < 0 || isDoor(scene, instance);
            worldFromFrame =
                withoutScale(whole ? instance.worldFromObject : scene.actors[instance.actor].worldFromPrefab);
        }
        const glm::dmat4 frameFromObject =
            glm::inverse(glm::dmat4(*worldFromFrame)) * glm::dmat4(instance.worldFromObject);
        bounds.add(transformed(context_.world.localBounds(index), frameFromObject));
    }
    if (!worldFromFrame) return false;
    bounds.add({bounds.center() - kLeastHalfThickness, bounds.center() + kLeastHalfThickness});
    if (*worldFromFrame == volume.worldFromFrame && nearlyTheSame(bounds, volume.bounds)) return false;
    volume.worldFromFrame = *worldFromFrame;
    volume.bounds = bounds;
    return true;
}

void ProbeVolumes::refresh(int instance, const world::ProbeField& probes) {
    const world::State::Revisions& now = context_.world.revisions();
    if (std::exchange(contentRevision_, now.contents) != now.contents) groupInstances();
    Volume& volume = volumes_[keyOf(instance)];
    const bool moved = std::exchange(volume.transformRevision, now.transforms) != now.transforms && follow(volume);
    const bool relit = std::exchange(volume.lightRevision, probes.revision()) != probes.revision();
    if (!moved && !relit) return;
    probes.resample(volume.bounds, volume.worldFromFrame, context_.world.scene.instances[instance].actor, sampled_);
    upload(volume);
}

// Each of a point's texels is in a copy of the grid of its own, and the copies follow each other along Z.
void ProbeVolumes::upload(Volume& volume) {
    const std::size_t count = sampled_.points.size();
    constexpr int kCopies = std::tuple_size_v<ProbeTexels>;
    texels_.resize(count * kCopies);
    for (std::size_t i = 0; i < count; ++i) {
        const ProbeLight& light = sampled_.points[i];
        const ProbeTexels texels = context_.detail == Detail::High ? harmonicTexels(light) : ambientCubeTexels(light);
        for (int k = 0; k < kCopies; ++k)
            texels_[k * count + i] = glm::clamp(texels[k], -gpu::kLargestHalf, gpu::kLargestHalf);
    }
    volume.counts = sampled_.counts;
    volume.normalOffset = sampled_.normalOffset;
    volume.texture.writeVolume(volume.counts * glm::ivec3(1, 1, kCopies), texels_);
    const glm::dvec3 cellsPerMetre = glm::dvec3(volume.counts - 1) / glm::dvec3(sampled_.bounds.size());
    volume.cellFromWorld = glm::translate(glm::scale(glm::dmat4(1), cellsPerMetre), glm::dvec3(-sampled_.bounds.min)) *
                           glm::inverse(glm::dmat4(volume.worldFromFrame));
}

void ProbeVolumes::bind(const gpu::Program& program, int instance, const glm::dvec3& eye) const {
    const Volume& volume = volumes_.at(keyOf(instance));
    program.set("uProbeCellFromRelative", glm::mat4(glm::translate(volume.cellFromWorld, eye)));
    program.set("uProbeCounts", glm::vec3(volume.counts));
    program.set("uProbeLift", volume.normalOffset);
    program.set("uProbeVolume", volume.texture, {.mips = false});
}

}  // namespace sconce::render
