#pragma once

#include <gtest/gtest.h>

#include "bake/encode/light.hpp"
#include "sconce/bake.hpp"
#include "sconce/shapes.hpp"

// Builds small levels, and reads their baked light as a GPU would.

namespace sconce::test {

inline constexpr glm::vec3 kUp(0, 1, 0);

/// A rectangle at height `y` that faces up, between two corners in X and Z.
Mesh makeFloor(const glm::vec2& min, const glm::vec2& max, float y = 0);

Mesh insideOut(Mesh mesh);

Material matte(float albedo);

/// A small, quick bake for every target that is listed.
BakeOptions quickly(int atlas, std::vector<Target> targets = {Target::Float});

inline const std::vector<Target> kAllTargets{Target::Desktop, Target::Mobile, Target::Float};

/// Filtered light at points of a level, after unpacking one mip of one target. The level must outlive it.
class LightMeter {
public:
    explicit LightMeter(const BakedLevel& level, std::size_t target = 0, int mip = 0);

    /// On the face that holds `point` and turns towards `facing`. Throws if there is none.
    glm::vec3 color(const glm::vec3& point, const glm::vec3& facing = kUp) const;
    float at(const glm::vec3& point, const glm::vec3& facing = kUp) const;

    /// On the triangle whose first index is at `first`.
    glm::vec3 onTriangle(const Instance& instance, std::size_t first, const glm::vec3& weights) const;

    glm::vec3 onGround(const glm::vec2& xz) const;

private:
    glm::vec3 onPage(int page, const glm::vec2& uv, const glm::vec3& normal) const;

    const Scene& scene_;
    int sun_ = -1;
    std::vector<LightSampler> pages_;
    int lastPageSide_ = 0;
};

/// Calls `check` with a meter for each mip of each target, and names them in any failure.
void forEachMip(const BakedLevel& level, const std::function<void(const LightMeter&, int mip)>& check);

/// The texels per metre of an instance, over all its area.
float densityOf(const BakedLevel& level, const Instance& instance);

}  // namespace sconce::test

#define EXPECT_WITHIN(actual, expected, share) EXPECT_NEAR(actual, expected, (share) * (expected))
