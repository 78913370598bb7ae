#include "render/terrain/layer_maps.hpp"

#include <algorithm>

#include "assets/images/mipmaps.hpp"
#include "assets/images/pixel_source.hpp"
#include "core/color.hpp"

namespace sconce::render {
namespace {

constexpr float kCodeOfMeanTone = 64;  // As in terrain_layers.glsl.

constexpr std::array kLayerSlots{MapSlot::Color, MapSlot::Normal, MapSlot::Roughness};

// 0 where there is no map, or it has no pixels.
int widthOfMap(const Map& map, const Scene& scene) {
    if (!map || !hasPixels(scene.textures[map.texture])) return 0;
    const Texture& texture = scene.textures[map.texture];
    return std::max(texture.image.width, texture.packed.width);
}

int sideOfArrays(const Scene& scene) {
    constexpr int kMostSide = 1024;
    int side = 1;
    for (const TerrainLayer& layer : scene.terrain->layers) {
        for (const MapSlot slot : kLayerSlots) {
            const int width = widthOfMap(scene.materials[layer.material].map(slot), scene);
            while (side < std::min(width, kMostSide)) side *= 2;
        }
    }
    return side;
}

// The material's colour and roughness, or its normals, as its maps make them.
ByteImage drawLayer(const Material& material, bool normals, int side, const Context& context, GpuTextures& textures) {
    Features features;
    features.add("NORMALS", normals);
    std::vector<std::pair<const char*, const gpu::Texture*>> maps;
    for (const MapSlot slot : kLayerSlots) {
        if (widthOfMap(material.map(slot), context.world.scene) == 0) continue;
        const SlotNames& names = kSlotNames[static_cast<int>(slot)];
        features.add(names.macro);
        maps.emplace_back(names.sampler, &textures.get(material, slot));
    }
    const gpu::Target target({glm::ivec2(side), normals ? gpu::TargetFormat::Rgba8 : gpu::TargetFormat::Srgb8});
    target.bind();

    const gpu::Program& program = context.shaders.use("fullscreen.vert", "terrain_layer.frag", features);
    for (const auto& map : maps)
        program.set(map.first, *map.second, {.edgeU = gpu::Edge::Repeat, .edgeV = gpu::Edge::Repeat});
    program.set("uRoughness", material.roughness);
    program.set("uRoughnessChannel", material.map(MapSlot::Roughness).channel);
    program.set("uNormalScale", material.normalScale);
    program.set("uGreenUp", material.normalYDown ? -1.0f : 1.0f);
    context.device.drawFullscreen({.depthTest = false, .depthWrite = false});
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

bool drawAlike(const Material& a, const Material& b) {
    return a.maps == b.maps && a.roughness == b.roughness && a.normalScale == b.normalScale &&
           a.normalYDown == b.normalYDown;
}

glm::vec4 uniformOf(const Band& band, float extra) {
    return {band.from, band.to, 1 / std::max(band.fade, 1e-6f), extra};
}

}  // namespace

void LayerMaps::update() {
    const Scene& scene = context_.world.scene;
    const std::vector<TerrainLayer>& layers = scene.terrain->layers;
    const auto isCurrent = [&](const Layer& layer, const TerrainLayer& source) {
        return drawAlike(layer.drawn, scene.materials[source.material]);
    };
    if (std::equal(layers_.begin(), layers_.end(), layers.begin(), layers.end(), isCurrent)) return;
    // Most terrains are drawn once, and their own maps need not stay on the GPU. One that changes may change again.
    GpuTextures temporary(context_);
    redraw(layers_.empty() ? temporary : textures_);
}

void LayerMaps::redraw(GpuTextures& textures) {
    const Scene& scene = context_.world.scene;
    const int side = sideOfArrays(scene);
    std::vector<PackedTexture> tones, normals;
    layers_.clear();
    for (const TerrainLayer& layer : scene.terrain->layers) {
        const Material& material = scene.materials[layer.material];
        ByteImage colors = drawLayer(material, false, side, context_, textures);
        layers_.push_back({material, divideByMean(colors)});
        tones.push_back(withMips(colors, {}));
        normals.push_back(withMips(drawLayer(material, true, side, context_, textures), {}));
    }
    tones_ = gpu::Texture::forLayers(tones);
    normals_ = gpu::Texture::forLayers(normals);
}

float LayerMaps::reach() const {
    constexpr float kTilesInReach = 40;  // Beyond this a tile is a few pixels wide, and shows little but its repeats.
    float tileSize = 0;
    for (const TerrainLayer& layer : context_.world.scene.terrain->layers)
        tileSize = std::max(tileSize, layer.tileSize);
    return kTilesInReach * tileSize;
}

void LayerMaps::bind(const gpu::Program& program, const gpu::Sampling& sampling) const {
    const Scene& scene = context_.world.scene;
    std::vector<glm::vec4> uniforms;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        const TerrainLayer& layer = scene.terrain->layers[i];
        uniforms.insert(uniforms.end(), {{scene.materials[layer.material].color * layers_[i].meanColor, 0},
                                         uniformOf(layer.height, 1 / layer.tileSize),
                                         uniformOf(layer.slope, 0)});
    }
    program.set("uLayers", uniforms);
    program.set("uLayerReach", reach());
    program.set("uLayerTones", tones_, sampling);
    program.set("uLayerNormals", normals_, sampling);
}

}  // namespace sconce::render
