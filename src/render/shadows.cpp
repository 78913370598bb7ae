#include "render/shadows.hpp"

#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

#include "core/math.hpp"

namespace sconce::render {
namespace {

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

void SunShadows::update(const glm::vec3& direction, const Viewpoint& viewpoint, bool castersChanged, Passes& passes,
                        const Lighting& lighting) {
    const Box casters = passes.casterBounds().value_or(Box{.halfSize = glm::vec3(1)});
    const glm::mat3 worldFromSun = frameAround(-glm::normalize(direction));
    const glm::dmat3 sunFromWorld = glm::transpose(worldFromSun);
    const Cascades previous = cascades_;
    cascades_ = fitCascades(viewpoint, casters, worldFromSun, side_, previous);

    bool stale = castersChanged || direction != direction_;
    direction_ = direction;
    if (!target_ || target_->layers() < cascades_.count) {
        target_.emplace(side_, cascades_.count);
        stale = true;
    }

    const glm::dvec3 eye = sunFromWorld * viewpoint.eye();
    const glm::dvec3 middle = sunFromWorld * casters.center;
    const float halfDepth = 1.01f * glm::length(casters.halfSize) + std::numeric_limits<float>::min();
    block_.sunFromRelative = glm::translate(glm::mat4(1), {0, 0, 0.5 + (middle.z - eye.z) / (2 * halfDepth)}) *
                             glm::scale(glm::mat4(1), {1, 1, -0.5f / halfDepth}) * glm::mat4(sunFromWorld);
    block_.cascadeEnds = glm::vec4(std::numeric_limits<float>::max());

    for (int i = 0; i < cascades_.count; ++i) {
        const Square& square = cascades_.squares[i];
        const double width = 2 * square.halfSide;
        block_.cascadeEnds[i] = cascades_.ends[i];
        block_.cascades[i] = {(glm::dvec2(eye) - square.center) / width + 0.5, 1 / width, width / side_};
        if (!stale && i < previous.count && square == previous.squares[i]) continue;

        // Rounding leaves the frame not quite orthogonal, which would show far from the origin.
        const glm::dvec3 center = glm::inverse(sunFromWorld) * glm::dvec3(square.center, middle.z);
        Viewpoint sun = Viewpoint::orthographic(center, worldFromSun, static_cast<float>(square.halfSide));
        sun.fitDepth({-halfDepth, halfDepth});
        target_->bind(i);
        passes.draw(Mode::DepthOnly, sun, lighting);
    }
}

void SpotShadows::update(std::span<const Light* const> spots, bool castersChanged, Passes& passes,
                         const Lighting& lighting) {
    const int count = static_cast<int>(spots.size());
    if (castersChanged) drawnFrom_.clear();
    if (count == 0) return;
    if (!target_ || target_->layers() < count) {
        side_ = count <= 4 ? 1024 : 512;  // At most 16 MB either way.
        target_.emplace(side_, count);
        drawnFrom_.clear();
    }

    for (int layer = 0; layer < count; ++layer) {
        const Viewpoint viewpoint = viewpointOfSpot(*spots[layer]);
        if (layer == static_cast<int>(drawnFrom_.size())) {
            drawnFrom_.push_back(viewpoint);
        } else if (showTheSame(drawnFrom_[layer], viewpoint)) {
            continue;
        }
        drawnFrom_[layer] = viewpoint;
        passes.fitDepth(drawnFrom_[layer]);
        target_->bind(layer);
        passes.draw(Mode::DepthOnly, drawnFrom_[layer], lighting);
    }
}

glm::mat4 SpotShadows::mapFromRelative(int layer, const glm::dvec3& eye) const {
    const Viewpoint& spot = drawnFrom_[layer];
    const glm::mat4 mapFromClip = glm::scale(glm::translate(glm::mat4(1), glm::vec3(0.5f)), glm::vec3(0.5f));
    return glm::translate(mapFromClip * spot.clipFromRelative(), glm::vec3(eye - spot.eye()));
}

float SpotShadows::texelWidth(int layer) const {
    return 2 * drawnFrom_[layer].halfExtent().x / static_cast<float>(side_);
}

}  // namespace sconce::render
