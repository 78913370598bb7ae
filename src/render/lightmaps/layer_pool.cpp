#include "render/lightmaps/layer_pool.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/shared_exponent.hpp"

namespace sconce::render {
namespace {

// As in layer_pool.glsl.
constexpr int kSlotWidth = LayerTile::kSide + 2;
constexpr int kSlotHeight = kSlotWidth + 1;
constexpr std::size_t kSlotTexels = std::size_t{kSlotWidth} * kSlotHeight;
constexpr int kLightOffEntry = 4;
constexpr int kHasChildren = 1, kNegated = 2, kBiasStep = 4;
constexpr int kBiasExponentOffset = 25;

constexpr int kMostSlotsAlong = (1 << kSharedMantissaBits) - 1;  // An entry holds no larger number.

int dividedUp(int count, int by) {
    return (count + by - 1) / by;
}

std::uint64_t bitOf(std::size_t layer) {
    return std::uint64_t{1} << layer % 64;
}

bool isSwitch(const LightLayer& layer) {
    return layer.light >= 0 && layer.doors.empty();
}

// A lamp that is merely dimmed still shines from where it did.
glm::vec3 weightWhileOff(const Light& light) {
    constexpr float kNearlyOff = 0.2f;
    return light.color * (light.intensity * square(std::max(1 - light.level / kNearlyOff, 0.0f)));
}

// RGB9E5 has no sign. So a tile is negated if it reaches further below 0 than above, and is then raised by a power of
// two, which keeps black exact. Returns the flags that say so.
int packSigned(const HdrImage& tile, std::span<std::uint32_t> texels) {
    glm::vec4 least(0), most(0);
    for (const glm::vec4& pixel : tile.pixels) {
        least = glm::min(least, pixel);
        most = glm::max(most, pixel);
    }
    const float below = maxComponent(-least), above = maxComponent(most);
    const float sign = below > above ? -1 : 1;
    const float depth = std::min(below, above);
    const int exponent = std::min(std::ilogb(depth), kSharedExponentBias - 1) + 1;
    const int code = depth > 0 ? std::max(exponent + kBiasExponentOffset, 0) : 0;
    const float bias = code > 0 ? std::ldexp(1.0f, exponent) : 0;
    for (std::size_t i = 0; i < tile.pixels.size(); ++i) texels[i] = packSharedExponent(sign * tile.pixels[i] + bias);
    return code * kBiasStep + (sign < 0 ? kNegated : 0);
}

}  // namespace

// Fills the slots of one tree, and leaves out the nodes in which no layer shows just now.
class LayerPool::TreeWriter {
public:
    TreeWriter(const LayerPool& pool, const Tree& tree, const world::LayerWeights& weights) : pool_(pool), tree_(tree) {
        for (const std::size_t index : tree.layers) {
            if (weights[index] != glm::vec3(0)) {
                shown_.push_back({&pool.images_[index], weights[index]});
                shownBits_ |= bitOf(index);
            }
            const glm::vec3& whileOff = pool.weightsWhileOff_[index];
            if (tree.hasLightOff && whileOff != glm::vec3(0)) off_.push_back({&pool.images_[index], whileOff});
        }
    }

    // Returns the root's entry.
    std::uint32_t write() {
        Entries entries{};
        if (!off_.empty()) entries[kLightOffEntry] = writeSlot(off_, pool_.rootMip_, tree_.place, {});
        return writeNode(tree_.nodes[0], pool_.rootMip_, tree_.place, entries);
    }

    std::span<const std::uint32_t> slots() const { return slots_; }

private:
    using Entries = std::array<std::uint32_t, kSlotWidth>;
    using Terms = std::vector<std::pair<const LayerImage*, glm::vec3>>;

    std::uint32_t writeNode(const Node& node, int mip, const glm::ivec2& place, Entries entries) {
        if ((node.layerBits & shownBits_) == 0 && entries == Entries{}) return 0;
        for (int i = 0; i < 4; ++i) {
            if (node.children[i] == 0) continue;
            entries[i] = writeNode(tree_.nodes[node.children[i]], mip - 1, 2 * place + glm::ivec2(i % 2, i / 2), {});
        }
        return writeSlot(shown_, mip, place, entries);
    }

    std::uint32_t writeSlot(const Terms& terms, int mip, const glm::ivec2& place, const Entries& entries) {
        HdrImage sum(kSlotWidth, kSlotWidth);
        for (const auto& [image, weight] : terms) {
            const HdrImage light = image->read(mip, place * LayerTile::kSide - 1, glm::ivec2(kSlotWidth));
            for (std::size_t i = 0; i < light.pixels.size(); ++i)
                sum.pixels[i] += glm::vec4(weight, 0) * light.pixels[i];
        }
        if (&terms == &off_) {
            for (glm::vec4& light : sum.pixels) light = glm::max(light, 0.0f);
        }
        const int slot = tree_.firstSlot + static_cast<int>(slots_.size() / kSlotTexels);
        slots_.resize(slots_.size() + sum.pixels.size());
        int flags = packSigned(sum, std::span(slots_).last(sum.pixels.size()));
        if ((entries[0] | entries[1] | entries[2] | entries[3]) != 0) flags += kHasChildren;
        slots_.insert(slots_.end(), entries.begin(), entries.end());
        return packSharedExponent(glm::vec3(slot / pool_.slotsPerColumn_, slot % pool_.slotsPerColumn_ + 1, flags));
    }

    const LayerPool& pool_;
    const Tree& tree_;
    Terms shown_, off_;
    std::uint64_t shownBits_ = 0;
    std::vector<std::uint32_t> slots_;
};

LayerPool::LayerPool(const world::State& world, const Page& page, int maxTextureSide)
    : world_(world), weightsWhileOff_(world.baked().layers.size(), glm::vec3(0)) {
    for (const LightLayer& layer : world.baked().layers)
        images_.emplace_back(layer.tiles, page.number, page.size, page.mipCount);
    for (int firstMip = 0; !texture_; ++firstMip) {
        const int slots = plantTrees(page, firstMip);
        if (slots == 0) return;
        const int mostRows = std::clamp((maxTextureSide - roots_.height) / kSlotHeight, 1, kMostSlotsAlong);
        const int mostColumns = std::min(maxTextureSide / kSlotWidth, kMostSlotsAlong);
        const bool canShrink = firstMip < rootMip_ || trees_.size() > 1;
        if (slots > mostRows * mostColumns && canShrink) continue;
        // It is taller than wide, since the rows beside the roots' entries are wasted.
        const int columns = std::min(static_cast<int>(std::sqrt(slots)) / 2 + 1, mostColumns);
        slotsPerColumn_ = std::min(dividedUp(slots, columns), mostRows);
        const glm::ivec2 size(std::max(dividedUp(slots, slotsPerColumn_) * kSlotWidth, roots_.width),
                              slotsPerColumn_ * kSlotHeight + roots_.height);
        texture_ = gpu::Texture::forSharedExponents(size);
        texel_ = 1.0f / glm::vec2(size);
    }
}

// Returns how many slots they need with every layer showing.
int LayerPool::plantTrees(const Page& page, int firstMip) {
    rootMip_ = std::max(page.mipCount - 1, firstMip);
    rootsPerUv_ = glm::vec2(page.size) / static_cast<float>(LayerTile::kSide << rootMip_);
    const glm::ivec2 counts(glm::ceil(rootsPerUv_));
    const auto forEachTile = [&](const auto& visit) {
        const std::vector<LightLayer>& layers = world_.baked().layers;
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            for (const LayerTile& tile : layers[layer].tiles) {
                if (tile.page == page.number) visit(tile, layer, tile.place >> (rootMip_ - tile.mip));
            }
        }
    };

    trees_.clear();
    Image<int> treeAt(counts.x, counts.y, -1);
    forEachTile([&](const LayerTile& tile, std::size_t layer, const glm::ivec2& root) {
        int& index = treeAt.at(root.x, root.y);
        if (index < 0) index = addTo(trees_, {root});
        addToTree(tile, layer, firstMip, trees_[index]);
        if (page.needsLightOff && isSwitch(world_.baked().layers[layer]))
            trees_[index].hasLightOff = anyLightOff_ = true;
    });
    forEachTile([&](const LayerTile& /*tile*/, std::size_t layer, const glm::ivec2& root) {
        for (int i = 0; i < 9; ++i) {
            const glm::ivec2 near = root + glm::ivec2(i % 3 - 1, i / 3 - 1);
            if (!treeAt.contains(near.x, near.y) || treeAt.at(near.x, near.y) < 0) continue;
            std::vector<std::size_t>& layers = trees_[treeAt.at(near.x, near.y)].layers;
            if (layers.empty() || layers.back() != layer) layers.push_back(layer);
        }
    });

    int slots = 0;
    for (Tree& tree : trees_) {
        tree.firstSlot = slots;
        slots += static_cast<int>(tree.nodes.size()) + (tree.hasLightOff ? 1 : 0);
    }
    if (slots > 0) roots_ = {counts.x, counts.y};
    return slots;
}

void LayerPool::addToTree(const LayerTile& tile, std::size_t layer, int firstMip, Tree& tree) const {
    int node = 0;
    for (int mip = rootMip_ - 1; mip >= std::max(tile.mip, firstMip); --mip) {
        tree.nodes[node].layerBits |= bitOf(layer);
        const glm::ivec2 half = (tile.place >> (mip - tile.mip)) & 1;
        int& child = tree.nodes[node].children[2 * half.y + half.x];
        if (child == 0) child = static_cast<int>(tree.nodes.size());
        node = child;
        if (node == std::ssize(tree.nodes)) tree.nodes.emplace_back();
    }
    tree.nodes[node].layerBits |= bitOf(layer);
}

void LayerPool::update(const world::LayerWeights& weights, std::span<const std::size_t> changed) {
    const std::vector<LightLayer>& layers = world_.baked().layers;
    std::vector<bool> stale(layers.size(), !std::exchange(written_, true));
    for (const std::size_t layer : changed) stale[layer] = true;
    for (std::size_t i = 0; anyLightOff_ && i < layers.size(); ++i) {
        if (!isSwitch(layers[i])) continue;
        const glm::vec3 weight = weightWhileOff(world_.scene.lights[layers[i].light]);
        if (std::exchange(weightsWhileOff_[i], weight) != weight) stale[i] = true;
    }
    if (std::find(stale.begin(), stale.end(), true) == stale.end()) return;
    bool anyWritten = false;
    for (const Tree& tree : trees_) {
        if (std::none_of(tree.layers.begin(), tree.layers.end(), [&](std::size_t i) { return stale[i]; })) continue;
        TreeWriter writer(*this, tree, weights);
        roots_.at(tree.place.x, tree.place.y) = writer.write();
        upload(tree.firstSlot, writer.slots());
        anyWritten = true;
    }
    if (anyWritten)
        texture_.writeRectangle({0, slotsPerColumn_ * kSlotHeight}, {roots_.width, roots_.height}, roots_.pixels);
}

// Slots run down one column of the texture after another.
void LayerPool::upload(int firstSlot, std::span<const std::uint32_t> slots) {
    for (int slot = firstSlot; !slots.empty();) {
        const int row = slot % slotsPerColumn_;
        const int count = std::min(static_cast<int>(slots.size() / kSlotTexels), slotsPerColumn_ - row);
        texture_.writeRectangle({slot / slotsPerColumn_ * kSlotWidth, row * kSlotHeight},
                                {kSlotWidth, count * kSlotHeight}, slots.first(count * kSlotTexels));
        slots = slots.subspan(count * kSlotTexels);
        slot += count;
    }
}

void LayerPool::addFeatures(Features& features) const {
    features.add("LIGHT_LAYERS", !trees_.empty()).add("LIGHT_OFF", anyLightOff_);
}

void LayerPool::bind(const gpu::Program& program) const {
    if (!texture_) return;
    program.set("uLayerPool", texture_, {.mips = false});
    constexpr float kBelowOne = 0.999999f;
    program.set("uLayerRoots", glm::vec4(kBelowOne * rootsPerUv_, slotsPerColumn_ * kSlotHeight,
                                         -std::log2(rootsPerUv_.x * LayerTile::kSide)));
    program.set("uLayerTexel", texel_);
}

}  // namespace sconce::render
