#pragma once

#include <algorithm>

#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// Shares the light on the two sides of leaves, cloth and lampshades. Each side then holds the light that would make
/// its own colour give off what it does, so that any engine draws the glow with no more than a lightmap.
class Translucence {
public:
    /// A texel or a patch of such a surface.
    struct Side {
        Index own = 0;
        Index behind = kNone;  ///< None if that side is never seen.
        float kept = 1;
        glm::vec3 passed{0};
    };

    /// `patchAt` gives the patch of an address, or `kNone`.
    Translucence(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                 const std::function<Index(Index)>& patchAt);

    bool empty() const { return patches_.empty(); }

    /// Null unless the patch is translucent.
    const Side* sideOf(Index patch) const {
        const auto found = std::ranges::lower_bound(patches_, patch, {}, &Side::own);
        return found != patches_.end() && found->own == patch ? &*found : nullptr;
    }

    /// The mixed light of one patch, where `lightAt` gives any patch's own.
    template <class LightAt>
    glm::vec3 mixedAt(Index patch, const LightAt& lightAt) const {
        const Side* side = sideOf(patch);
        if (side == nullptr) return lightAt(patch);
        return lightAt(patch) * side->kept +
               (side->behind != kNone ? lightAt(side->behind) * side->passed : glm::vec3(0));
    }

    // Each takes a value for every texel, or for every patch.
    void mixTexels(std::span<Incoming> light) const;
    void mixPatches(std::span<glm::vec3> light) const;

private:
    std::vector<Side> texels_;
    std::vector<Side> patches_;
};

}  // namespace sconce::baking
