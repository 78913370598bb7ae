#pragma once

#include "bake/texels/texels.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {

/// Aims one cosine-distributed ray from each texel of a patch. The texels lie side by side in its arrays, so that the
/// compiler works on four or more at once.
class CosineFan {
public:
    /// `sites` are as `sitesOf` gives them. Each texel's points on the disc are moved by its shift.
    CosineFan(std::span<const SurfacePoint> sites, Index texels, const std::array<glm::vec2, kPatchTexels>& shifts);

    /// Writes a ray for each texel, from its site of that number.
    void aim(Index site, const DiscPoint& point, Ray* rays) const;

private:
    using Lanes = std::array<float, kPatchTexels>;
    using Vectors = std::array<Lanes, 3>;

    struct Frames {
        std::array<Vectors, 3> axes;
        Vectors faceNormals;
    };

    std::span<const SurfacePoint> sites_;
    Index texels_;
    Lanes radiiSquared_{}, cosines_{}, sines_{};
    std::array<Frames, kSitesPerTexel> frames_{};
};

}  // namespace sconce::baking
