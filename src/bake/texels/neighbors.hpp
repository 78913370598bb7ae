#pragma once

#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// The nearest patches that continue one patch's surface, on any chart or object, with no wall between.
/// The first is the patch itself.
struct Neighbors {
    static constexpr std::size_t kMost = 14;

    std::array<Index, kMost> patches{};
    Index count = 0;

    const Index* begin() const { return patches.data(); }
    const Index* end() const { return patches.data() + count; }
};

std::vector<Neighbors> findNeighbors(const Tracer& tracer, const Atlas& atlas, const TexelSet& set);

/// A value for each patch, averaged with those of its neighbours that face its way.
std::vector<glm::vec3> smoothed(const TexelSet& set, std::span<const Neighbors> neighbors,
                                std::span<const glm::vec3> values);

/// The same for one patch.
glm::vec3 smoothedAt(const TexelSet& set, std::span<const Neighbors> neighbors, std::span<const glm::vec3> values,
                     Index patch);

}  // namespace sconce::baking
