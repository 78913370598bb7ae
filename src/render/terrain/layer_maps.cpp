#include "render/terrain/layer_maps.hpp"

#include <algorithm>

#include "assets/images/mipmaps.hpp"
#include "core/color.hpp"
#include "gpu/target.hpp"
#include "render/draw_scene/material_textures.hpp"

namespace sconce::render {
namespace {

constexpr float kCodeOfMeanTone = 64;  // As in terrain_layers.glsl.

struct LayerSlot {
    MapSlot slot;
    const char* feature;
    const char* sampler;
};
constexpr std::array<LayerSlot, 3> kLayerSlots{{{MapSlot::Color, "COLOR_MAP", "uColorMap"},
                                                {MapSlot::Normal, "NORMAL_MAP", "uNormalMap"},
                                                {MapSlot::Roughness, "ROUGHNESS_MAP", "uRoughnessMap"}}};

// 0 where there is no map, or it has no pixels.
int widthOfMap(const Map& map, const Scene& scene) {
    if (!map) return 0;
    const Texture& texture = scene.textures[map.texture];
    return std::max(texture.image.width, texture.packed.width);
}

int sideOfArrays(const Scene& scene) {
    constexpr int kMostSide = 1024;
    int side = 1;
    for (const TerrainLayer& layer : scene.terrain->layers) {
        for (const LayerSlot& entry : kLayerSlots) {
            const int width = widthOfMap(scene.materials[layer.material].map(entry.slot), scene);
            while (side < std::min(width, kMostSide)) side *= 2;
        }
    }
    return side;
}

// The material's colour and roughness, or its normals, as its maps make them.
ByteImage drawLayer(const Material& material, bool normals, int side, const Context& context,
                    MaterialTextures& textures) {
    Features features;
    features.add("NORMALS", normals);
    std::vector<std::pair<const char*, const gpu::Texture*>> maps;
    for (const LayerSlot& entry : kLayerSlots) {
        if (widthOfMap(material.map(entry.slot), context.world.scene) == 0) continue;
        features.add(entry.feature);
        maps.emplace_back(entry.sampler, &textures.get(material, entry.slot));
    }
    const gpu::Target target({glm::ivec2(side), normals ? gpu::TargetFormat::Rgba8 : gpu::TargetFormat::Srgb8});
    target.bind();

    const gpu::Program& program = context.shaders.program("fullscreen.vert", "terrain_layer.frag", features);
    program.use();
    for (const auto& map : maps)
        program.set(map.first, *map.second, {.edgeU = gpu::Edge::Repeat, .edgeV = gpu::Edge::Repeat});
    program.set("uRoughness", material.roughness);
    program.set("uRoughnessChannel", material.map(MapSlot::Roughness).channel);
    program.set("uNormalScale", material.normalScale);
    program.set("uGreenUp", material.normalYDown ? -1.0f : 1.0f);
    context.device.setState({.depthTest = false, .depthWrite = false});
    context.device.drawFullscreen();
    ByteImage image;
    target.read(image);
    return image;
}

// Turns sRGB colours into their ratios to the mean, which it returns. The smallest mip then changes nothing.
glm::vec3 divideByMean(ByteImage& image) {
    const auto linear = [](const BytePixel& code) {
        return glm::vec3(linearFromSrgb(code.r), linearFromSrgb(code.g), linearFromSrgb(code.b));
    };
    glm::dvec3 sum(0);
    for (const BytePixel& pixel : image.pixels) sum += glm::dvec3(linear(pixel));
    const glm::vec3 mean = sum / static_cast<double>(image.pixels.size());
    constexpr float kBlack = 1e-6f;
    for (BytePixel& pixel : image.pixels) {
        pixel = {glm::min((linear(pixel) + kBlack) / (mean + kBlack) * kCodeOfMeanTone + 0.5f, 255.0f), pixel.a};
    }
    return mean;
}

glm::vec4 constantOf(const Band& band, float extra) {
    return {band.from, band.to, 1 / std::max(band.fade, 1e-6f), extra};
}

}  // namespace

LayerMaps::LayerMaps(const Context& context) {
    const Scene& scene = context.world.scene;
    const int side = sideOfArrays(scene);
    MaterialTextures textures(scene, context.device.capabilities());
    std::vector<PackedTexture> tones, normals;
    for (const TerrainLayer& layer : scene.terrain->layers) {
        const Material& material = scene.materials[layer.material];
        ByteImage colors = drawLayer(material, false, side, context, textures);
        const glm::vec3 albedo = material.color * divideByMean(colors);
        tones.push_back(withMips(colors, {}));
        normals.push_back(withMips(drawLayer(material, true, side, context, textures), {}));
        constants_.insert(constants_.end(),
                          {{albedo, 0}, constantOf(layer.height, 1 / layer.tileSize), constantOf(layer.slope, 0)});

        constexpr float kTilesInReach =
            40;  // Beyond this a tile is a few pixels wide, and shows little but its repeats.
        reach_ = std::max(reach_, kTilesInReach * layer.tileSize);
    }
    tones_ = gpu::Texture::forLayers(tones);
    normals_ = gpu::Texture::forLayers(normals);
}

void LayerMaps::addFeatures(Features& features) const {
    features.define("LAYER_COUNT", std::to_string(constants_.size() / 3)).constant("LAYERS", constants_);
}

void LayerMaps::bind(const gpu::Program& program, const gpu::Sampling& sampling) const {
    program.set("uLayerTones", tones_, sampling);
    program.set("uLayerNormals", normals_, sampling);
}

}  // namespace sconce::render
