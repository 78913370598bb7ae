#pragma once

#include "gpu/texture.hpp"
#include "render/common/shader_library.hpp"
#include "scene/layer_image.hpp"
#include "world/light/layer_weights.hpp"

namespace sconce::render {

/// The sum of one page's light layers, as a pool of tiles behind quadtrees: a sparse texture. It has tiles only where
/// a layer shines, and in the sharper mips only where one is sharp. Main memory keeps no copy of it.
/// layer_pool.glsl reads it, and describes its layout.
class LayerPool {
public:
    struct Page {
        int number = 0;  ///< As `LayerTile::page`.
        glm::ivec2 size{0};
        int mipCount = 1;
        bool needsLightOff = false;  ///< Whether shaders ask for the light of the lamps that are off.
    };

    /// If it would be too large for the GPU, it goes without its sharpest mips.
    LayerPool(const world::State& world, const Page& page, int maxTextureSide);

    /// Sums and uploads the quadtrees that the `changed` layers reach, or the first time all of them.
    void update(const world::LayerWeights& weights, std::span<const std::size_t> changed);

    void addFeatures(Features& features) const;
    /// Needs the program in use.
    void bind(const gpu::Program& program) const;

private:
    struct Node {
        std::array<int, 4> children{};  ///< Indices into its tree's nodes, or 0 for none.
        std::uint64_t layerBits = 0;    ///< Of the layers that have a tile here or below. Several may share a bit.
    };
    /// Under one tile of the last mip.
    struct Tree {
        glm::ivec2 place{0};
        std::vector<Node> nodes{Node()};
        std::vector<std::size_t> layers;  ///< With those of its neighbours, which reach the borders of its tiles.
        bool hasLightOff = false;
        int firstSlot = 0;
    };
    class TreeWriter;

    int plantTrees(const Page& page, int firstMip);
    void addToTree(const LayerTile& tile, std::size_t layer, int firstMip, Tree& tree) const;
    void upload(int firstSlot, std::span<const std::uint32_t> slots);

    const world::State& world_;
    std::vector<LayerImage> images_;          ///< For each layer.
    std::vector<glm::vec3> weightsWhileOff_;  ///< Likewise. 0 but for the switches that are off.
    int rootMip_ = 0;
    glm::vec2 rootsPerUv_{0};
    std::vector<Tree> trees_;
    Image<std::uint32_t> roots_;  ///< The entry of each tree.
    int slotsPerColumn_ = 0;
    bool anyLightOff_ = false;
    bool written_ = false;
    gpu::Texture texture_;
    glm::vec2 texel_{0};  ///< In its UVs.
};

}  // namespace sconce::render
