#pragma once

#include "bake/probes/point_gather.hpp"

namespace sconce::baking {

/// Where the texels of a level's light plane lie.
class PlaneLayout {
public:
    explicit PlaneLayout(const Tracer& tracer, const Atlas& atlas);

    /// In level space.
    const Bounds& bounds() const { return bounds_; }

    /// The middles of the texels that are not inside walls.
    std::vector<glm::vec3> openPoints() const;

    /// The plane's image, from the light at those points. Walls take the light beside them, and then it is blurred.
    HdrImage paint(std::span<const PointLight> light) const;

    /// The same where only some of the points have light: a part of the image that begins at a tile's corner.
    std::pair<HdrImage, glm::ivec2> paint(const LitPoints& lit) const;

private:
    glm::vec3 middleOf(std::size_t texel) const;
    HdrImage spreadOut(HdrImage image) const;

    Bounds bounds_;
    float texelSize_ = 0;
    float blur_ = 0;  ///< In texels.
    Image<std::uint8_t> open_;
    std::vector<glm::ivec2> texelOfPoint_;
};

}  // namespace sconce::baking
