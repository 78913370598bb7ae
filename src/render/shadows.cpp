#include "render/shadows.hpp"

#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

#include "core/math.hpp"

namespace sconce::render {
namespace {

constexpr gpu::Sampling kShadowSampling{.mips = false, .compare = true};

Viewpoint viewpointOfSpot(const Light& spot) {
    constexpr float kWidestCone = 80;  // No flat map reaches 90 degrees. Beyond this, the light has no shadows.
    constexpr float kBorder = 1;       // Keeps the filter inside the map.
    const float tangent = std::tan(glm::radians(std::clamp(spot.outerCone, 0.0f, kWidestCone) + kBorder));
    return Viewpoint::perspective(spot.position, frameAround(-glm::normalize(spot.direction)), glm::vec2(tangent));
}

bool showTheSame(const Viewpoint& a, const Viewpoint& b) {
    return a.eye() == b.eye() && a.forward() == b.forward() && a.halfExtent() == b.halfExtent();
}

}  // namespace

void SunMaps::update(const glm::mat3& worldFromSun, const Viewpoint& viewpoint, const Box& bounds, bool stale,
                     Passes& passes, const Lighting& lighting) {
    const glm::dmat3 sunFromWorld = glm::transpose(worldFromSun);
    const Cascades previous = cascades_;
    cascades_ = fitCascades(viewpoint, bounds, worldFromSun, side_, previous);
    stale |= std::exchange(worldFromSun_, worldFromSun) != worldFromSun;
    if (!target_ || target_->layers() < cascades_.count) {
        target_.emplace(side_, cascades_.count);
        stale = true;
    }

    const glm::dvec3 eye = sunFromWorld * viewpoint.eye();
    const glm::dvec3 middle = sunFromWorld * bounds.center;
    const float halfDepth = 1.01f * glm::length(bounds.halfSize) + std::numeric_limits<float>::min();
    block_ = {.depth = {-0.5f / halfDepth, 0.5 + (middle.z - eye.z) / (2 * halfDepth), 0, 0}};

    for (int i = 0; i < cascades_.count; ++i) {
        const Square& square = cascades_.squares[i];
        const double width = 2 * square.halfSide;
        block_.scale[i] = static_cast<float>(1 / width);
        block_.x[i] = static_cast<float>((eye.x - square.center.x) / width);
        block_.y[i] = static_cast<float>((eye.y - square.center.y) / width);
        if (!stale && i < previous.count && square == previous.squares[i]) continue;

        // Rounding leaves the frame not quite orthogonal, which would show far from the origin.
        const glm::dvec3 center = glm::inverse(sunFromWorld) * glm::dvec3(square.center, middle.z);
        Viewpoint sun = Viewpoint::orthographic(center, worldFromSun, static_cast<float>(square.halfSide));
        sun.fitDepth({-halfDepth, halfDepth});
        target_->bind(i);
        passes.drawShadows(casters_, sun, lighting);
    }
}

void SunMaps::clear() {
    cascades_ = {};
    block_ = {};
}

void SunMaps::bind(const gpu::Program& program, const char* sampler) const {
    if (target_) program.set(sampler, target_->depth(), kShadowSampling);
}

void SpotShadows::update(std::span<const Light* const> spots, const Movers& movers, const Movers::Changes& changes,
                         Passes& passes, const Lighting& lighting) {
    const std::size_t count = spots.size();
    if (changes.level) layers_.clear();
    while (layers_.size() > count) layers_.pop_back();
    if (count == 0) return;
    if (!target_ || target_->layers() < static_cast<int>(count)) {
        side_ = count <= 4 ? 1024 : 512;  // At most 16 MB either way.
        target_.emplace(side_, static_cast<int>(count));
        layers_.clear();
    }

    for (std::size_t i = 0; i < count; ++i) {
        Layer layer{viewpointOfSpot(*spots[i])};
        layer.showsMovers = std::any_of(movers.boxes().begin(), movers.boxes().end(),
                                        [&](const Box& box) { return layer.viewpoint.sees(box); });
        if (i == layers_.size()) {
            layers_.push_back(layer);
        } else if (showTheSame(layers_[i].viewpoint, layer.viewpoint) &&
                   !(changes.movers && (layer.showsMovers || layers_[i].showsMovers))) {
            continue;
        }
        passes.fitDepth(layer.viewpoint);
        layers_[i] = layer;
        target_->bind(static_cast<int>(i));
        passes.drawShadows(Casters::All, layer.viewpoint, lighting);
    }
}

glm::mat4 SpotShadows::mapFromRelative(int layer, const glm::dvec3& eye) const {
    const Viewpoint& spot = layers_[layer].viewpoint;
    const glm::mat4 mapFromClip = glm::scale(glm::translate(glm::mat4(1), glm::vec3(0.5f)), glm::vec3(0.5f));
    return glm::translate(mapFromClip * spot.clipFromRelative(), glm::vec3(eye - spot.eye()));
}

float SpotShadows::texelWidth(int layer) const {
    return 2 * layers_[layer].viewpoint.halfExtent().x / static_cast<float>(side_);
}

void SpotShadows::bind(const gpu::Program& program) const {
    if (target_) program.set("uSpotShadows", target_->depth(), kShadowSampling);
}

}  // namespace sconce::render
