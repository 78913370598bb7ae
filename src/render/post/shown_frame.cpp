#include "render/post/shown_frame.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "world/particles/particle_system.hpp"

namespace sconce::render {
namespace {

Stamp latestOfThings(const world::State& world) {
    const world::Changes& changes = world.changes;
    const std::vector<world::ParticleSystem>& emitters = world::State::systemsOf(world.particles);
    return std::max({changes.meshes.latest(), changes.materials.latest(), changes.lights.latest(),
                     changes.staticInstances.latest(), changes.dynamicInstances.latest(), changes.doors.latest(),
                     changes.surroundings, emitters.empty() ? 0 : static_cast<Stamp>(emitters.back().id())});
}

Stamp latestOfTextures(const world::State& world) {
    return std::max(world.changes.textures.latest(), world.changes.lightmaps.latest());
}

std::span<const Hud::Quad> quadsOf(const View& view) {
    return view.hud != nullptr ? view.hud->quads() : std::span<const Hud::Quad>();
}

bool isSameQuad(const Hud::Quad& a, const Hud::Quad& b) {
    const auto fieldsOf = [](const Hud::Quad& quad) {
        return std::tie(quad.kind, quad.place.corner, quad.place.size, quad.part.corner, quad.part.size, quad.color,
                        quad.image, quad.font, quad.glyph);
    };
    return fieldsOf(a) == fieldsOf(b);
}

std::span<const DebugLines::Line> linesOf(const View& view) {
    return view.lines != nullptr ? view.lines->lines() : std::span<const DebugLines::Line>();
}

bool isSameLine(const DebugLines::Line& a, const DebugLines::Line& b) {
    return a.from == b.from && a.to == b.to && a.style.color == b.style.color && a.style.onTop == b.style.onTop &&
           a.style.width == b.style.width;
}

bool isSameView(const View& a, const View& b) {
    if (a.size != b.size || a.show != b.show || a.exposure != b.exposure || a.post != b.post) return false;
    if (a.matrices && b.matrices) {
        return a.matrices->viewFromWorld == b.matrices->viewFromWorld &&
               a.matrices->clipFromView == b.matrices->clipFromView;
    }
    const auto fieldsOf = [](const Camera& camera) {
        return std::tie(camera.position, camera.lookAt, camera.up, camera.fov, camera.orthoHeight);
    };
    return !a.matrices && !b.matrices && fieldsOf(a.camera) == fieldsOf(b.camera);
}

}  // namespace

ShownFrame::ShownFrame(const View& view, const world::State& world)
    : view_(view),
      hud_(quadsOf(view).begin(), quadsOf(view).end()),
      lines_(linesOf(view).begin(), linesOf(view).end()),
      world_(world.id),
      things_(latestOfThings(world)),
      textures_(latestOfTextures(world)),
      time_(world.time),
      particles_(world.particles.count()) {}

Change ShownFrame::changeTo(const View& view, const world::State& world, Change withTime, bool showsParticles) const {
    const std::span<const Hud::Quad> hud = quadsOf(view);
    const bool later = world.time != time_;
    if (world.id != world_ || latestOfThings(world) != things_ || !isSameView(view, view_) ||
        !std::equal(hud.begin(), hud.end(), hud_.begin(), hud_.end(), isSameQuad) ||
        !std::equal(linesOf(view).begin(), linesOf(view).end(), lines_.begin(), lines_.end(), isSameLine) ||
        (showsParticles && (later || world.particles.count() != particles_))) {
        return Change::Moving;
    }
    return std::max(later ? withTime : Change::None,
                    latestOfTextures(world) != textures_ ? Change::Settling : Change::None);
}

}  // namespace sconce::render
