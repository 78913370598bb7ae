#include "bake/reflections/cube_layers.hpp"

#include <algorithm>

#include "bake/layers/layer_tiles.hpp"
#include "bake/reflections/prefilter.hpp"
#include "core/bilinear.hpp"
#include "core/color.hpp"
#include "core/shared_exponent.hpp"

namespace sconce::baking {
namespace {

// The light through doors has many layers, and is mostly soft, so its cubes are no larger than this.
constexpr int kSideForDoorLight = 32;
// A layer is kept where it is at least this share of the cube's mean, counting the layer and the fixed light.
constexpr float kLeastCubeShare = 0.003f;

// Finds the tiles of one light layer at a time, in the sharpest mip of the pages.
class TileIndex {
public:
    explicit TileIndex(const Atlas& atlas) {
        for (const auto& page : atlas.pages) {
            const int side = (page.side + LayerTile::kSide - 1) / LayerTile::kSide;
            tiles_.emplace_back(side, side);
        }
    }

    void select(const LightLayer& layer) {
        for (const LayerTile* tile : selected_) tiles_[tile->page].at(tile->place.x, tile->place.y) = nullptr;
        selected_.clear();
        for (const LayerTile& tile : layer.tiles) {
            if (tile.page == LayerTile::kLightPlane || tile.mip != 0) continue;
            tiles_[tile.page].at(tile.place.x, tile.place.y) = selected_.emplace_back(&tile);
        }
    }

    glm::vec3 lightAt(Index page, const glm::vec2& uv) const {
        const glm::vec2 inside = glm::max(uv - 0.5f, 0.0f);
        const glm::ivec2 low(inside);
        const glm::vec2 share = inside - glm::vec2(low);
        const auto at = [&](int dx, int dy) { return texelAt(page, low + glm::ivec2(dx, dy)); };
        return glm::mix(glm::mix(at(0, 0), at(1, 0), share.x), glm::mix(at(0, 1), at(1, 1), share.x), share.y);
    }

    bool lightsAny(std::span<const glm::ivec3> places) const {
        return std::ranges::any_of(places, [&](const glm::ivec3& place) { return tileAt(place.z, place) != nullptr; });
    }

private:
    const LayerTile* tileAt(Index page, const glm::ivec2& place) const {
        return tiles_[page].contains(place.x, place.y) ? tiles_[page].at(place.x, place.y) : nullptr;
    }

    glm::vec3 texelAt(Index page, const glm::ivec2& texel) const {
        const LayerTile* tile = tileAt(page, texel / LayerTile::kSide);
        if (tile == nullptr) return glm::vec3(0);
        const glm::vec3 code(tile->codes[texel.y % LayerTile::kSide * LayerTile::kSide + texel.x % LayerTile::kSide]);
        return tile->scale * code * glm::abs(code);
    }

    std::vector<Image<const LayerTile*>> tiles_;
    std::vector<const LayerTile*> selected_;
};

// The column, row and page of each tile that the samples lie on.
std::vector<glm::ivec3> tilesUnder(std::span<const CubeSample> samples) {
    std::vector<glm::ivec3> places;
    for (const CubeSample& sample : samples) {
        const glm::ivec3 place(glm::ivec2(sample.uv) / LayerTile::kSide, sample.page);
        if (sample.page != kNone && (places.empty() || places.back() != place)) places.push_back(place);
    }
    std::ranges::sort(places, {}, [](const glm::ivec3& place) { return std::tuple(place.z, place.y, place.x); });
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places;
}

float meanMagnitude(const Cube& cube) {
    double sum = 0;
    for (const HdrImage& face : cube) {
        for (const glm::vec4& texel : face.pixels) sum += brightness(glm::abs(texel));
    }
    return static_cast<float>(sum / static_cast<double>(cube.size() * cube[0].pixels.size()));
}

std::array<PackedTexture, 6> packedFaces(const std::vector<Cube>& mips) {
    std::array<PackedTexture, 6> faces;
    for (int face = 0; face < 6; ++face) {
        faces[face] = {.format = PixelFormat::Rgb9E5, .width = mips[0][face].width, .height = mips[0][face].height};
        for (const Cube& mip : mips) faces[face].mips.push_back(packSharedExponent(mip[face]));
    }
    return faces;
}

// `fixedMean` is in the layer's own units, in which its light has an intensity of 1.
void keepIfItShows(CubemapLayer layer, Cube radiance, float fixedMean, std::vector<CubemapLayer>& kept) {
    const float mean = meanMagnitude(radiance);
    if (mean <= kLeastCubeShare * fixedMean) return;
    int mip = layer.firstMip;
    for (const Cube& cube : prefilter(std::move(radiance), layer.firstMip)) {
        for (int face = 0; face < 6; ++face)
            cutIntoTiles(cube[face], face, mip, kLeastCubeShare * (mean + fixedMean), 1, layer.tiles);
        ++mip;
    }
    if (!layer.tiles.empty()) kept.push_back(std::move(layer));
}

bool isDoorLight(const LightLayer& layer) {
    return !layer.doors.empty() || layer.relay >= 0;
}

// Nothing says how bright a relay can get, so no fixed light counts as hiding its layers.
float fixedMeanFor(const LightLayer& layer, const Scene& scene, float fixedMean) {
    if (layer.relay >= 0) return 0;
    if (layer.light < 0) return fixedMean;
    const float strength = brightness(scene.lights[layer.light].color) * scene.lights[layer.light].intensity;
    return strength > 0 ? fixedMean / strength : 0;
}

}  // namespace

void lightCubemap(const Transport& transport, const LevelLight& light, int side, BakedCubemap& cubemap) {
    const CubeCapture sharp = captureCube(transport, cubemap, side);
    const auto fixedRadiance = [&](const CubeSample& sample) {
        if (sample.page == kNone) return sample.glow;
        return sample.glow + sample.albedo * glm::vec3(bilinear(*light.pages[sample.page], sample.uv));
    };
    Cube fixed = shadeCube(sharp.samplesByDoor.at(CubeCapture::kDoorsShut), side, fixedRadiance);
    const float fixedMean = meanMagnitude(fixed);
    cubemap.faces = packedFaces(prefilter(std::move(fixed), 0));

    std::vector<CubemapLayer>& kept = cubemap.layers.emplace();
    for (const auto& [door, samples] : sharp.samplesByDoor) {
        if (door != CubeCapture::kDoorsShut)
            keepIfItShows({.door = door}, shadeCube(samples, side, fixedRadiance), fixedMean, kept);
    }

    TileIndex index(transport.atlas);
    const auto layerRadiance = [&](const CubeSample& sample) {
        return sample.page == kNone ? glm::vec3(0) : sample.albedo * index.lightAt(sample.page, sample.uv);
    };
    const auto addLayers = [&](const CubeCapture& capture, bool ofDoorLight) {
        std::map<int, std::vector<glm::ivec3>> seen;
        for (const auto& [door, samples] : capture.samplesByDoor) seen[door] = tilesUnder(samples);
        for (int i = 0; i < std::ssize(light.layers); ++i) {
            if (isDoorLight(light.layers[i]) != ofDoorLight) continue;
            index.select(light.layers[i]);
            for (const auto& [door, samples] : capture.samplesByDoor) {
                if (!index.lightsAny(seen[door])) continue;
                keepIfItShows({.layer = i, .door = door, .firstMip = std::ilogb(side / capture.side)},
                              shadeCube(samples, capture.side, layerRadiance),
                              fixedMeanFor(light.layers[i], *transport.geometry().scene, fixedMean), kept);
            }
        }
    };
    if (!std::ranges::all_of(light.layers, isDoorLight)) addLayers(sharp, false);
    if (std::ranges::any_of(light.layers, isDoorLight))
        addLayers(captureCube(transport, cubemap, std::min(side, kSideForDoorLight)), true);
}

}  // namespace sconce::baking
