#include "world/light/layer_sum.hpp"

#include <algorithm>
#include <tuple>

#include <glm/gtc/packing.hpp>

#include "core/color.hpp"
#include "core/math.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::world {
namespace {

auto placeOf(const LayerTile& tile) {
    return std::tuple(tile.page, tile.mip, tile.place.y, tile.place.x);
}

std::vector<LayerSum::Mip> blackMipsFor(const Scene& scene, int page) {
    if (page == LayerTile::kLightPlane)
        return {{{bakedLightOf(scene).lightPlane->light.width, bakedLightOf(scene).lightPlane->light.height}}};
    const PackedTexture& light = bakedLightOf(scene).lightmaps[page].light;
    std::vector<LayerSum::Mip> mips(light.mips.size());
    for (std::size_t i = 0; i < mips.size(); ++i)
        mips[i].image = {std::max(light.width >> i, 1), std::max(light.height >> i, 1)};
    return mips;
}

// A lamp that is merely dimmed still shines from where it did.
glm::vec3 weightSwitchedOff(const LightLayer& layer, const Scene& scene) {
    constexpr float kNearlyOff = 0.2f;
    if (layer.light < 0 || !layer.doors.empty()) return glm::vec3(0);
    const Light& light = scene.lights[layer.light];
    return light.color * (light.intensity * square(std::max(1 - light.level / kNearlyOff, 0.0f)));
}

// Tiles come row by row. One upload for each row is quicker than one for each tile.
void markChanged(std::vector<LayerSum::Rectangle>& changed, const LayerSum::Rectangle& tile) {
    if (changed.empty() || changed.back().corner.y != tile.corner.y) return changed.push_back(tile);
    changed.back().size.x = tile.corner.x + tile.size.x - changed.back().corner.x;
}

}  // namespace

LayerSum::LayerSum(const State& world)
    : scene_(world.scene),
      weights_(world),
      pages_(world.baked().lightmaps.size() + 1),
      stacksOfLayer_(world.baked().layers.size()) {
    const Scene& scene = world.scene;
    for (std::size_t layer = 0; layer < bakedLightOf(scene).layers.size(); ++layer) {
        for (const LayerTile& tile : bakedLightOf(scene).layers[layer].tiles) {
            entries_.push_back({&tile, layer});
            if (pages_[tile.page + 1].empty()) pages_[tile.page + 1] = blackMipsFor(scene, tile.page);
        }
    }
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const Entry& a, const Entry& b) { return placeOf(*a.tile) < placeOf(*b.tile); });
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        if (i == 0 || placeOf(*entries_[i].tile) != placeOf(*entries_[i - 1].tile)) stackStarts_.push_back(i);
        stacksOfLayer_[entries_[i].layer].push_back(stackStarts_.size() - 1);
    }
    stale_.assign(stackStarts_.size(), true);
    stackStarts_.push_back(entries_.size());
}

bool LayerSum::update() {
    for (std::vector<Mip>& page : pages_) {
        for (Mip& mip : page) mip.changed.clear();
    }
    const std::vector<std::size_t>& changed = weights_.update();
    if (changed.empty() && (stale_.empty() || !stale_[0])) return false;  // At first, all of them are stale.
    for (const std::size_t layer : changed) {
        for (const std::size_t stack : stacksOfLayer_[layer]) stale_[stack] = true;
    }
    for (std::size_t stack = 0; stack < stale_.size(); ++stack) {
        if (stale_[stack]) sumStack(stack);
        stale_[stack] = false;
    }
    return true;
}

void LayerSum::sumStack(std::size_t stack) {
    constexpr float kLargestHalf = 65504;
    std::array<glm::vec4, std::tuple_size_v<decltype(LayerTile::codes)>> sums{};
    for (std::size_t i = stackStarts_[stack]; i < stackStarts_[stack + 1]; ++i) {
        const LayerTile& tile = *entries_[i].tile;
        const glm::vec3 weight = weights_[entries_[i].layer];
        const glm::vec3 off = weightSwitchedOff(bakedLightOf(scene_).layers[entries_[i].layer], scene_);
        if (weight == glm::vec3(0) && off == glm::vec3(0)) continue;
        for (std::size_t k = 0; k < sums.size(); ++k) {
            const glm::vec3 value = valueOf(tile, k);
            sums[k] += glm::vec4(weight * value, std::max(brightness(off * value), 0.0f));
        }
    }

    const LayerTile& tile = *entries_[stackStarts_[stack]].tile;
    Mip& mip = pages_[tile.page + 1][tile.mip];
    const glm::ivec2 corner = tile.place * LayerTile::kSide;
    const glm::ivec2 size = glm::min(glm::ivec2(mip.image.width, mip.image.height) - corner, LayerTile::kSide);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec4 sum = glm::clamp(sums[y * LayerTile::kSide + x], -kLargestHalf, kLargestHalf);
            mip.image.at(corner.x + x, corner.y + y) = glm::packHalf(sum);
        }
    }
    markChanged(mip.changed, {corner, size});
}

}  // namespace sconce::world
