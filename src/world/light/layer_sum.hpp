#pragma once

#include <span>

#include "world/light/layer_weights.hpp"

namespace sconce::world {

/// What the light layers add to each lightmap page and to the light plane, as images for the GPU.
/// A change of a light or a door costs only the tiles that it has.
class LayerSum {
public:
    /// Half floats. RGB may be negative. Alpha is the brightness that the switches which are off would give.
    using Halves = glm::vec<4, std::uint16_t>;

    struct Rectangle {
        glm::ivec2 corner{0};
        glm::ivec2 size{0};
    };
    struct Mip {
        Image<Halves> image;
        std::vector<Rectangle> changed;  ///< By the last `update`.
    };

    /// The images start black.
    explicit LayerSum(const State& world);

    /// Catches up with the world. Returns whether anything has changed.
    bool update();

    /// As many as the page has, or none if no layer touches it. `page` may be `LayerTile::kLightPlane`.
    std::span<const Mip> mipsOf(int page) const { return pages_[page + 1]; }

private:
    struct Entry {
        const LayerTile* tile;
        std::size_t layer;
    };

    void sumStack(std::size_t stack);

    const Scene& scene_;
    LayerWeights weights_;
    std::vector<std::vector<Mip>> pages_;  ///< The light plane is the first.
    std::vector<Entry> entries_;           ///< By place, so that the tiles of one place are a stack.
    std::vector<std::size_t> stackStarts_;
    std::vector<std::vector<std::size_t>> stacksOfLayer_;
    std::vector<bool> stale_;
};

}  // namespace sconce::world
