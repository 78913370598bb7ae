#include "render/shadows/shadows.hpp"

#include <utility>

namespace sconce::render {
namespace {

bool encloses(const Box& outer, const Box& inner) {
    const glm::vec3 reach = glm::abs(glm::vec3(inner.center - outer.center)) + inner.halfSize;
    return glm::all(glm::lessThanEqual(reach, outer.halfSize));
}

float halfDepthOf(const Box& bounds) {
    return 1.01f * glm::length(bounds.halfSize) + std::numeric_limits<float>::min();
}

}  // namespace

bool refit(std::optional<Box>& covered, const Box& casters, const Movers& movers, const Movers::Changes& changes) {
    constexpr float kRoomToMove = 0.05f;
    const float radius = glm::length(casters.halfSize);
    if (!changes.level && covered && encloses(*covered, casters) && glm::length(covered->halfSize) <= 2 * radius)
        return false;
    covered = Box{casters.center, casters.halfSize + (movers.everAny() ? kRoomToMove * radius : 0)};
    return true;
}

Viewpoint viewpointOfCascade(const Square& square, const glm::mat3& worldFromSun, const Box& bounds) {
    const glm::dmat3 sunFromWorld = glm::transpose(worldFromSun);
    // Rounding leaves the frame not quite orthogonal, which would show far from the origin.
    const glm::dvec3 center = glm::inverse(sunFromWorld) * glm::dvec3(square.center, (sunFromWorld * bounds.center).z);
    Viewpoint sun = Viewpoint::orthographic(center, worldFromSun, static_cast<float>(square.halfSide));
    sun.fitDepth({-halfDepthOf(bounds), halfDepthOf(bounds)});
    return sun;
}

void SunMaps::update(const glm::mat3& worldFromSun, const Viewpoint& viewpoint, const Box& bounds, bool stale,
                     Passes& passes, const Lighting& lighting) {
    const glm::dmat3 sunFromWorld = glm::transpose(worldFromSun);
    const Cascades previous = cascades_;
    cascades_ = fitCascades(viewpoint, bounds, worldFromSun, side_, previous);
    stale |= std::exchange(worldFromSun_, worldFromSun) != worldFromSun;
    if (!target_ || target_->layers() < cascades_.count) {
        target_.emplace(side_, cascades_.count, tinted_);
        stale = true;
    }

    const glm::dvec3 eye = sunFromWorld * viewpoint.eye();
    const glm::dvec3 middle = sunFromWorld * bounds.center;
    const float halfDepth = halfDepthOf(bounds);
    block_ = {.depth = {-0.5f / halfDepth, 0.5 + (middle.z - eye.z) / (2 * halfDepth), 0, 0}};

    for (int i = 0; i < cascades_.count; ++i) {
        const Square& square = cascades_.squares[i];
        const double width = 2 * square.halfSide;
        block_.scale[i] = static_cast<float>(1 / width);
        block_.x[i] = static_cast<float>((eye.x - square.center.x) / width);
        block_.y[i] = static_cast<float>((eye.y - square.center.y) / width);
        if (!stale && i < previous.count && square == previous.squares[i]) continue;
        target_->bind(i);
        const Viewpoint sun = viewpointOfCascade(square, worldFromSun, bounds);
        passes.drawShadows(casters_, sun, lighting);
        if (!tinted_) continue;
        target_->bindWithTint(i);
        passes.drawGlassShadows(sun, lighting);
    }
}

void SunMaps::clear() {
    cascades_ = {};
    block_ = {};
}

void SunMaps::bind(const gpu::Program& program, const char* sampler) const {
    if (!target_) return;
    if (tinted_) return program.set(sampler, target_->tint(), {.mips = false});
    program.set(sampler, target_->depth(), kShadowSampling);
}

}  // namespace sconce::render
