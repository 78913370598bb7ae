#include "bake/reflections/reflections.hpp"

#include <algorithm>
#include <cassert>

#include "assets/images/prefilter.hpp"
#include "bake/cache/scene_fields.hpp"
#include "bake/layers/layer_tiles.hpp"
#include "bake/reflections/capture.hpp"
#include "bake/reflections/rooms.hpp"
#include "core/bilinear.hpp"
#include "core/color.hpp"
#include "core/shared_exponent.hpp"
#include "scene/layer_image.hpp"

namespace sconce::baking {
namespace {

// The light through doors has many layers, and is mostly soft, so its cubes are no larger than this.
constexpr int kSideForDoorLight = 32;
// A layer is kept where it is at least this share of the cube's mean, counting the layer and the fixed light.
constexpr float kLeastCubeShare = 0.003f;

int faceSide(const Scene& scene, Quality quality) {
    const bool sharp = std::ranges::any_of(scene.materials, [](const Material& material) {
        return material.shading == Shading::Pbr ? material.roughness < 0.2f : material.reflectivity > 0;
    });
    const int usual = quality == Quality::Draft ? 32 : quality == Quality::Final ? 128 : 64;
    return scene.reflections.size.value_or(sharp ? 2 * usual : usual);
}

void shift(BakedCubemap& cubemap, const glm::vec3& by) {
    cubemap.position += by;
    cubemap.box = {cubemap.box.min + by, cubemap.box.max + by};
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

void addSample(const CubeSample& sample, const glm::vec3& radiance, Cube& cube) {
    cube[sample.texel.z].at(sample.texel.x, sample.texel.y) += glm::vec4(radiance, 0);
}

// The samples that lie on one tile, so that a layer is decoded once for all of them. Their UVs are from its corner.
struct TileSamples {
    Index page = 0;
    int mip = 0;
    glm::ivec2 corner{0};
    std::vector<CubeSample> samples;
};

std::vector<TileSamples> groupByTile(std::span<const CubeSample> samples, const Atlas& atlas, bool inLastMip) {
    std::map<std::tuple<Index, int, int>, std::size_t> indices;
    std::vector<TileSamples> tiles;
    for (CubeSample sample : samples) {
        if (sample.page == kNone) continue;
        const int mip = inLastMip ? atlas.pages[sample.page].grid.mips - 1 : 0;
        sample.uv /= 1 << mip;
        const glm::ivec2 corner = glm::ivec2(glm::max(sample.uv - 0.5f, 0.0f)) / LayerTile::kSide * LayerTile::kSide;
        sample.uv -= corner;
        const auto [entry, isNew] = indices.try_emplace({sample.page, corner.x, corner.y}, tiles.size());
        if (isNew) tiles.push_back({sample.page, mip, corner});
        tiles[entry->second].samples.push_back(sample);
    }
    return tiles;
}

// Empty if the layer lights none of the tiles.
Cube shadeByLayer(std::span<const TileSamples> tiles, std::span<const LayerImage> pages, int side) {
    Cube cube;
    for (const TileSamples& tile : tiles) {
        const HdrImage light = pages[tile.page].read(tile.mip, tile.corner, glm::ivec2(LayerTile::kSide + 1));
        if (light.empty()) continue;
        if (cube[0].empty()) cube.fill({side, side});
        for (const CubeSample& sample : tile.samples)
            addSample(sample, sample.albedo * glm::vec3(bilinear(light, sample.uv)), cube);
    }
    return cube;
}

// The one that a switch's own glow belongs to, or the end.
auto layerOfGlow(std::span<const LightLayer> layers, int light) {
    return std::ranges::find_if(layers,
                                [&](const LightLayer& layer) { return layer.light == light && !isDoorLight(layer); });
}

// The samples of each switched sky or emitter, by the layer that they belong to.
std::map<int, std::vector<CubeSample>> glowsByLayer(std::span<const CubeSample> samples,
                                                    std::span<const LightLayer> layers) {
    std::map<int, std::vector<CubeSample>> bySwitch, byLayer;
    for (const CubeSample& sample : samples) {
        if (sample.glowSwitch >= 0) bySwitch[sample.glowSwitch].push_back(sample);
    }
    for (auto& [light, own] : bySwitch)
        byLayer[static_cast<int>(layerOfGlow(layers, light) - layers.begin())] = std::move(own);
    return byLayer;
}

// Sets the faces and the layers of a cubemap that is in level space.
void lightCubemap(const Tracer& tracer, const Atlas& atlas, std::span<const LightMips> pages,
                  std::span<const LightLayer> layers, int side, BakedCubemap& cubemap) {
    const CubeCapture sharp = captureCube(tracer, atlas, cubemap, side);
    const auto shadeByFixedLight = [&](std::span<const CubeSample> samples) {
        Cube cube;
        cube.fill({side, side});
        for (const CubeSample& sample : samples) {
            if (sample.glowSwitch >= 0) continue;
            const glm::vec3 light =
                sample.page == kNone ? glm::vec4(0) : bilinear(pages[sample.page].light[0], sample.uv);
            addSample(sample, sample.glow + sample.albedo * light, cube);
        }
        return cube;
    };
    Cube fixed = shadeByFixedLight(sharp.samplesByDoor.at(CubeCapture::kDoorsShut));
    const float fixedMean = meanMagnitude(fixed);
    cubemap.faces = packedFaces(prefilter(std::move(fixed), 0));

    std::vector<CubemapLayer>& kept = cubemap.layers.emplace();
    for (const auto& [door, samples] : sharp.samplesByDoor) {
        if (door != CubeCapture::kDoorsShut) keepIfItShows({.door = door}, shadeByFixedLight(samples), fixedMean, kept);
    }

    const auto addLayers = [&](const CubeCapture& capture, bool ofDoorLight) {
        std::map<int, std::vector<TileSamples>> tilesByDoor;
        std::map<int, std::map<int, std::vector<CubeSample>>> glowsByDoor;
        for (const auto& [door, samples] : capture.samplesByDoor) {
            tilesByDoor[door] = groupByTile(samples, atlas, ofDoorLight);
            glowsByDoor[door] = glowsByLayer(samples, layers);
        }
        for (int i = 0; i < std::ssize(layers); ++i) {
            if (isDoorLight(layers[i]) != ofDoorLight) continue;
            std::vector<LayerImage> images;
            for (const Page& page : atlas.pages)
                images.emplace_back(layers[i].tiles, images.size(), glm::ivec2(page.side), page.grid.mips);
            for (const auto& [door, tiles] : tilesByDoor) {
                Cube radiance = shadeByLayer(tiles, images, capture.side);
                for (const CubeSample& sample : glowsByDoor[door][i]) {
                    if (radiance[0].empty()) radiance.fill({capture.side, capture.side});
                    addSample(sample, sample.glow, radiance);
                }
                if (radiance[0].empty()) continue;
                keepIfItShows({.layer = i, .door = door, .firstMip = std::ilogb(side / capture.side)},
                              std::move(radiance), fixedMeanFor(layers[i], *tracer.geometry().scene, fixedMean), kept);
            }
        }
    };
    if (!std::ranges::all_of(layers, isDoorLight)) addLayers(sharp, false);
    if (std::ranges::any_of(layers, isDoorLight))
        addLayers(captureCube(tracer, atlas, cubemap, std::min(side, kSideForDoorLight)), true);
}

}  // namespace

std::vector<BakedCubemap> captureReflections(const Transport& transport, std::span<const LightMips> pages,
                                             std::vector<LightLayer>& layers, Quality quality, Workers& workers) {
    assert(pages.size() == transport.atlas.pages.size());
    const Geometry& geometry = transport.geometry();
    std::vector<BakedCubemap> cubemaps;
    for (const Cubemap& place : geometry.scene->reflections.cubemaps) {
        BakedCubemap& cubemap =
            cubemaps.emplace_back(BakedCubemap{.position = place.position, .box = place.box, .turn = place.turn});
        shift(cubemap, -geometry.origin);
        if (cubemap.box.empty())
            cubemap = roomAround(transport.tracer, cubemap.position,
                                 place.turn != 0 ? std::optional(place.turn) : std::nullopt);
    }
    if (geometry.scene->reflections.automatic)
        addRoomCubemaps(transport.tracer, transport.atlas, transport.set, cubemaps);

    for (int light = 0; !cubemaps.empty() && light < std::ssize(geometry.scene->lights); ++light) {
        const std::span<const LightLayer> known = layers;
        if (!isLamp(geometry.scene->lights[light]) && layerOfGlow(known, light) == known.end())
            layers.push_back({.light = light});
    }

    const int side = faceSide(*geometry.scene, quality);
    workers.share(
        cubemaps.size(),
        [&](std::size_t i) { lightCubemap(transport.tracer, transport.atlas, pages, layers, side, cubemaps[i]); },
        [&](std::size_t i, Archive& archive) { archive(cubemaps[i].faces, cubemaps[i].layers); });
    for (BakedCubemap& cubemap : cubemaps) shift(cubemap, geometry.origin);
    return cubemaps;
}

}  // namespace sconce::baking
