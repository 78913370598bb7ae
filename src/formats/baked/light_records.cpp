#include "formats/baked/light_records.hpp"

#include <cassert>
#include <cmath>

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

#include "core/math.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "sconce/error.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace {

using Half3 = std::array<std::uint16_t, 3>;

struct LightRecord {
    std::array<Half3, 9> harmonics;
    Half3 beam;
    Half3 toLamp;
    std::uint16_t padding = 0;
};

struct ProbeRecord {
    glm::ivec3 corner;
    std::uint16_t level;
    Half3 offset;
    LightRecord light;
};

struct LayerProbeRecord {
    std::uint32_t probe;
    LightRecord light;
};

struct TileRecord {
    std::int16_t page;
    std::uint16_t mip;
    std::uint16_t column;
    std::uint16_t row;
    float scale;
};
static_assert(sizeof(ProbeRecord) == 88 && sizeof(LayerProbeRecord) == 72 && sizeof(TileRecord) == 12);

constexpr float kLargestHalf = 65504;
constexpr int kZeroCode = 128;  // As a PNG holds it.

float scaleForHalves(float brightest) {
    constexpr int kTopExponent = 14, kLeastExponent = -100;
    return brightest > 0 ? std::ldexp(1.0f, std::max(std::ilogb(brightest) - kTopExponent, kLeastExponent)) : 1;
}

float brightestOf(const ProbeLight& light) {
    float brightest = maxComponent(glm::abs(light.beam));
    for (const glm::vec3& term : light.harmonics) brightest = std::max(brightest, maxComponent(glm::abs(term)));
    return brightest;
}

// A vector that is too long keeps its direction.
Half3 halvesOf(glm::vec3 vector) {
    vector /= std::max(maxComponent(glm::abs(vector)) / kLargestHalf, 1.0f);
    return {glm::packHalf1x16(vector.x), glm::packHalf1x16(vector.y), glm::packHalf1x16(vector.z)};
}

glm::vec3 floatsOf(const Half3& halves) {
    return {glm::unpackHalf1x16(halves[0]), glm::unpackHalf1x16(halves[1]), glm::unpackHalf1x16(halves[2])};
}

LightRecord recordOf(const ProbeLight& light, float scale) {
    LightRecord record{.beam = halvesOf(light.beam / scale), .toLamp = halvesOf(light.toLamp)};
    for (std::size_t i = 0; i < light.harmonics.size(); ++i) record.harmonics[i] = halvesOf(light.harmonics[i] / scale);
    return record;
}

ProbeLight lightOf(const LightRecord& record, float scale) {
    ProbeLight light{.beam = floatsOf(record.beam) * scale, .toLamp = floatsOf(record.toLamp)};
    for (std::size_t i = 0; i < light.harmonics.size(); ++i) light.harmonics[i] = floatsOf(record.harmonics[i]) * scale;
    return light;
}

template <class Record>
std::vector<Record> recordsIn(ByteSpan file, const std::string& where) {
    if (file.size() % sizeof(Record) != 0) {
        throw Error(where, fmt::format("is cut off: it must hold whole records of {} bytes", sizeof(Record)));
    }
    std::vector<Record> records(file.size() / sizeof(Record));
    std::copy(file.begin(), file.end(), reinterpret_cast<std::uint8_t*>(records.data()));
    return records;
}

// Calls `visit` with each code of each tile, and its pixel in the sheet.
template <class Tiles, class Sheet, class Visitor>
void forEachCode(Tiles& tiles, Sheet& sheet, const Visitor& visit) {
    constexpr int kSide = LayerTile::kSide;
    const int columns = sheet.width / kSide;
    for (int tile = 0; tile < static_cast<int>(tiles.size()); ++tile) {
        for (int i = 0; i < kSide * kSide; ++i) {
            visit(tiles[tile].codes[i],
                  sheet.at(tile % columns * kSide + i % kSide, tile / columns * kSide + i / kSide));
        }
    }
}

}  // namespace

ScaledFile encodeProbes(const std::vector<Probe>& probes) {
    float brightest = 0;
    for (const Probe& probe : probes) brightest = std::max(brightest, brightestOf(probe.light));
    ScaledFile file{.scale = scaleForHalves(brightest)};
    for (const Probe& probe : probes) {
        appendRecord(file.bytes, ProbeRecord{probe.corner, static_cast<std::uint16_t>(probe.level),
                                             halvesOf(probe.offset), recordOf(probe.light, file.scale)});
    }
    return file;
}

std::vector<Probe> decodeProbes(const ScaledFile& file) {
    std::vector<Probe> probes;
    probes.reserve(file.bytes.size() / sizeof(ProbeRecord));
    for (const ProbeRecord& record : recordsIn<ProbeRecord>(file.bytes, file.where)) {
        probes.push_back({record.corner, record.level, floatsOf(record.offset), lightOf(record.light, file.scale)});
    }
    return probes;
}

ScaledFile encodeLayerProbes(const LightLayer& layer) {
    float brightest = 0;
    for (const ProbeLight& light : layer.probeLight) brightest = std::max(brightest, brightestOf(light));
    ScaledFile file{.scale = scaleForHalves(brightest)};
    for (std::size_t i = 0; i < layer.probes.size(); ++i) {
        appendRecord(file.bytes, LayerProbeRecord{layer.probes[i], recordOf(layer.probeLight.at(i), file.scale)});
    }
    return file;
}

void decodeLayerProbes(const ScaledFile& file, LightLayer& layer) {
    for (const LayerProbeRecord& record : recordsIn<LayerProbeRecord>(file.bytes, file.where)) {
        layer.probes.push_back(record.probe);
        layer.probeLight.push_back(lightOf(record.light, file.scale));
    }
}

ScaledFile encodeLightPlane(const HdrImage& light) {
    float brightest = 0;
    for (const glm::vec4& pixel : light.pixels) brightest = std::max(brightest, maxComponent(glm::abs(pixel)));
    const float scale = scaleForHalves(brightest);
    PackedTexture texture{.format = PixelFormat::Rgba16F, .width = light.width, .height = light.height, .mips = {{}}};
    for (const glm::vec4& pixel : light.pixels) {
        appendRecord(texture.mips[0], glm::packHalf4x16(pixel / glm::vec4(scale, scale, scale, 1)));
    }
    return {encodeKtx2(texture), scale};
}

HdrImage decodeLightPlane(const ScaledFile& file) {
    const PackedTexture texture = decodeKtx2(file.bytes, file.where);
    if (texture.format != PixelFormat::Rgba16F) throw Error(file.where, "must hold RGBA as half floats");
    HdrImage light(texture.width, texture.height);
    const std::vector<std::uint64_t> texels = recordsIn<std::uint64_t>(texture.mips[0], file.where);
    const glm::vec4 scale(file.scale, file.scale, file.scale, 1);
    for (std::size_t i = 0; i < texels.size(); ++i) light.pixels[i] = glm::unpackHalf4x16(texels[i]) * scale;
    return light;
}

Bytes encodeTilePlaces(const std::vector<LayerTile>& tiles) {
    Bytes file;
    for (const LayerTile& tile : tiles) {
        const glm::vec<3, std::uint16_t> place(tile.mip, tile.place);
        appendRecord(file, TileRecord{static_cast<std::int16_t>(tile.page), place[0], place[1], place[2], tile.scale});
    }
    return file;
}

Bytes encodeTileCodes(const std::vector<LayerTile>& tiles) {
    assert(!tiles.empty());
    const auto columns = static_cast<int>(std::ceil(std::sqrt(tiles.size())));
    const int rows = (static_cast<int>(tiles.size()) + columns - 1) / columns;
    ByteImage sheet(columns * LayerTile::kSide, rows * LayerTile::kSide, {kZeroCode, kZeroCode, kZeroCode, 255});
    forEachCode(tiles, sheet, [](const auto& code, BytePixel& pixel) { pixel = {glm::ivec3(code) + kZeroCode, 255}; });
    return encodePng(sheet);
}

std::vector<LayerTile> decodeTiles(const NamedFile& places, const NamedFile& codes) {
    const std::vector<TileRecord> records = recordsIn<TileRecord>(places.bytes, places.where);
    const ByteImage sheet = decodeImage(codes.bytes, codes.where);
    const auto room = static_cast<std::size_t>(sheet.width / LayerTile::kSide) * (sheet.height / LayerTile::kSide);
    if (room < records.size()) {
        throw Error(codes.where, fmt::format("has room for {} of its {} tiles", room, records.size()));
    }
    std::vector<LayerTile> tiles;
    tiles.reserve(records.size());
    for (const TileRecord& record : records) {
        tiles.push_back({record.page, record.mip, {record.column, record.row}, record.scale});
    }
    forEachCode(tiles, sheet, [](auto& code, const BytePixel& pixel) { code = glm::ivec3(pixel) - kZeroCode; });
    return tiles;
}

}  // namespace sconce
