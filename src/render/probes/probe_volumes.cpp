#include "render/probes/probe_volumes.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "core/color.hpp"
#include "core/math.hpp"
#include "scene/contents.hpp"
#include "scene/probe_light.hpp"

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

// The light towards +X, -X, +Y, -Y, +Z and -Z, of which any normal needs only three.
// McTaggart, "Half-Life 2 / Valve Source Shading", 2004.
ProbeTexels ambientCubeTexels(const ProbeLight& light) {
    ProbeTexels texels;
    for (int face = 0; face < 6; ++face) {
        glm::vec3 normal(0);
        normal[face / 2] = face % 2 == 0 ? 1 : -1;
        texels[face] = {lightOn(light, normal), 0};
    }
    return texels;
}

}  // namespace

ProbeTexels harmonicTexels(const ProbeLight& light) {
    const std::array<glm::vec3, 9>& h = light.harmonics;
    const auto firstBands = [&](int c) { return glm::vec4(h[1][c], h[2][c], h[3][c], h[0][c]); };
    return {firstBands(0),
            firstBands(1),
            firstBands(2),
            glm::vec4(brightness(h[4]), brightness(h[5]), brightness(h[6]), brightness(h[7])),
            glm::vec4(light.beam, brightness(h[8])),
            glm::vec4(light.toLamp, 0)};
}

int ProbeVolumes::keyOf(int instance) const {
    const int actor = context_.world.scene.instances[instance].actor;
    return actor >= 0 ? context_.world.bodies[actor].firstInstance : instance;
}

void ProbeVolumes::update() {
    for (const int instance : context_.world.changes.dynamicInstances.catchUp(instancesSeen_)) {
        if (!context_.world.scene.instances[instance].visible) volumes_.erase(instance);
    }
}

// Fits the volume to where its object is now. Returns whether that has changed.
bool ProbeVolumes::follow(int key, Volume& volume) const {
    const Scene& scene = context_.world.scene;
    std::optional<glm::mat4> worldFromFrame;
    Bounds bounds;
    const int actor = scene.instances[key].actor;
    const int count = actor >= 0 ? static_cast<int>(context_.world.prefabOf(actor).parts.size()) : 1;
    for (int index = key; index < key + count; ++index) {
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
    const world::Changes& changes = context_.world.changes;
    const int key = keyOf(instance);
    Volume& volume = volumes_[key];
    const Stamp placed = std::max(changes.staticInstances.stampOf(key), changes.dynamicInstances.stampOf(key));
    const bool moved = std::exchange(volume.placed, placed) != placed && follow(key, volume);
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
