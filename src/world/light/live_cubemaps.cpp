#include "world/light/live_cubemaps.hpp"

#include <cassert>
#include <cstring>
#include <utility>

#include <glm/gtc/packing.hpp>

#include "core/bilinear.hpp"
#include "core/color.hpp"
#include "core/pixel_format.hpp"
#include "core/shared_exponent.hpp"
#include "scene/layer_image.hpp"
#include "sconce/error.hpp"

namespace sconce::world {
namespace {

HdrImage decodedMip(const PackedTexture& face, int mip) {
    if (face.format != PixelFormat::Rgb9E5 && face.format != PixelFormat::Rgba16F)
        throw Error("a cubemap", "its faces must be in RGB9E5 or half floats");
    HdrImage image(mipExtent(face.width, mip), mipExtent(face.height, mip));
    const std::uint8_t* bytes = face.mips[mip].data();
    const auto next = [&](auto word) {
        std::memcpy(&word, bytes, sizeof word);
        bytes += sizeof word;
        return word;
    };
    for (glm::vec4& texel : image.pixels) {
        texel = face.format == PixelFormat::Rgb9E5 ? glm::vec4(unpackSharedExponent(next(std::uint32_t{})), 1)
                                                   : glm::unpackHalf4x16(next(std::uint64_t{}));
    }
    return image;
}

// Calls `visit` with each texel of a cube, and the value there of another of any size.
template <class Visitor>
void forEachTexel(Cube& cube, const Cube& other, const Visitor& visit) {
    const int side = cube[0].width;
    const float scale = static_cast<float>(other[0].width) / static_cast<float>(side);
    for (int face = 0; face < 6; ++face) {
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x)
                visit(cube[face].at(x, y), bilinear(other[face], (glm::vec2(x, y) + 0.5f) * scale));
        }
    }
}

void addLayers(const std::vector<CubemapLayer>& layers, const std::vector<glm::vec3>& weights,
               std::vector<Cube>& mips) {
    // For each first mip, the sum of the layers that start there, which the sharper mips then share.
    std::vector<Cube> firsts(mips.size());
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (weights[i] == glm::vec3(0)) continue;
        const int first = layers[i].firstMip;
        if (first > 0 && firsts[first][0].empty()) firsts[first].fill({mips[first][0].width, mips[first][0].width});
        for (const LayerTile& tile : layers[i].tiles) {
            addTile(tile, weights[i], mips[tile.mip][tile.page]);
            if (first > 0 && tile.mip == first) addTile(tile, weights[i], firsts[first][tile.page]);
        }
    }
    for (std::size_t first = 1; first < mips.size(); ++first) {
        for (std::size_t mip = 0; mip < first && !firsts[first][0].empty(); ++mip)
            forEachTexel(mips[mip], firsts[first], [](glm::vec4& texel, const glm::vec4& added) { texel += added; });
    }
}

// The light before the wall that lies in a direction, over what it was when the cubemap was captured. The point of
// capture would not do: it may lie inside something, or between two rooms.
std::optional<glm::vec3> tintTowards(const glm::vec3& direction, const BakedCubemap& cubemap,
                                     const ProbeField& probes) {
    constexpr float kMostTint = 4;  // A cubemap that was captured in the dark has little to show, however bright.
    constexpr float kLeastShare = 1e-4f;
    const glm::vec3 ways =
        glm::max((cubemap.box.min - cubemap.position) / direction, (cubemap.box.max - cubemap.position) / direction);
    for (const float share : {0.8f, 0.5f, 0.2f}) {
        const glm::vec3 point = cubemap.position - direction * (share * maxComponent(-ways));
        const glm::vec3 usual = probes.usualAround(point);
        const float least = kLeastShare * brightness(usual);
        if (least > 0) return glm::min((probes.lightAround(point) + least) / (usual + least), kMostTint);
    }
    return std::nullopt;
}

// Directions in which no probe is found have an alpha of 0, and then take the mean of the rest.
Cube tintOf(const BakedCubemap& cubemap, const ProbeField& probes) {
    constexpr int kSide = 4;
    Cube tint;
    tint.fill({kSide, kSide});
    glm::vec4 sum(0);
    for (int i = 0; i < 6 * kSide * kSide; ++i) {
        const int x = i % kSide, y = i / kSide % kSide, face = i / kSide / kSide;
        if (const auto found = tintTowards(pointOnCube(face, glm::vec2(x, y) + 0.5f, kSide), cubemap, probes))
            sum += tint[face].at(x, y) = glm::vec4(*found, 1);
    }
    for (HdrImage& face : tint) {
        for (glm::vec4& texel : face.pixels) texel = texel.a > 0 ? texel : sum.a > 0 ? sum / sum.a : glm::vec4(1);
    }
    return tint;
}

bool updateTint(const BakedCubemap& cubemap, const ProbeField& probes, std::optional<Cube>& tint) {
    constexpr float kUnseenChange = 0.005f;
    Cube now = tintOf(cubemap, probes);
    bool changed = !tint;
    if (tint) {
        forEachTexel(now, *tint, [&](const glm::vec3& texel, const glm::vec3& before) {
            changed = changed || maxComponent(glm::abs(texel - before) - kUnseenChange * before) > 0;
        });
    }
    if (changed) tint = std::move(now);
    return changed;
}

}  // namespace

LiveCubemaps::LiveCubemaps(const State& world) : world_(world), weights_(world) {
    for (const BakedCubemap& cubemap : world.baked().cubemaps)
        states_.push_back({.weights = std::vector(cubemap.layers ? cubemap.layers->size() : 0, glm::vec3(0))});
}

bool LiveCubemaps::updateWeights(const std::vector<CubemapLayer>& layers, Live& state) const {
    bool changed = false;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        glm::vec3 weight = layers[i].layer >= 0 ? weights_[layers[i].layer] : glm::vec3(1);
        if (layers[i].door >= 0) weight *= world_.openness(layers[i].door);
        changed |= std::exchange(state.weights[i], weight) != weight;
    }
    return changed;
}

std::vector<std::size_t> LiveCubemaps::update(const ProbeField* probes) {
    weights_.update();
    const bool probesChanged = probes != nullptr && !world_.baked().layers.empty() &&
                               std::exchange(probeRevision_, probes->revision()) != probes->revision();
    std::vector<std::size_t> changed;
    for (std::size_t i = 0; i < states_.size(); ++i) {
        const BakedCubemap& cubemap = world_.baked().cubemaps[i];
        if (cubemap.faces[0].empty() || cubemap.box.empty()) continue;
        if (cubemap.layers ? updateWeights(*cubemap.layers, states_[i])
                           : probesChanged && updateTint(cubemap, *probes, states_[i].tint)) {
            changed.push_back(i);
        }
    }
    return changed;
}

std::vector<Cube> LiveCubemaps::mipsOf(std::size_t index) const {
    assert(index < states_.size());
    const BakedCubemap& cubemap = world_.baked().cubemaps[index];
    const Live& state = states_[index];
    std::vector<Cube> mips(cubemap.faces[0].mips.size());
    for (std::size_t mip = 0; mip < mips.size(); ++mip) {
        for (int face = 0; face < 6; ++face) mips[mip][face] = decodedMip(cubemap.faces[face], static_cast<int>(mip));
        if (state.tint)
            forEachTexel(mips[mip], *state.tint, [](glm::vec4& texel, const glm::vec4& tint) { texel *= tint; });
    }
    if (cubemap.layers) addLayers(*cubemap.layers, state.weights, mips);
    return mips;
}

}  // namespace sconce::world
