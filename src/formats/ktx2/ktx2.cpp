// The KTX File Format Specification 2.0, and the Khronos Data Format Specification 1.3 for the descriptor.

#include "formats/ktx2/ktx2.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <string_view>

#include <fmt/core.h>

#include "core/pixel_format.hpp"
#include "formats/common/limits.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

static_assert(std::endian::native == std::endian::little, "KTX2's fields are copied as they lie in memory");

using Ktx2Identifier = std::array<std::uint8_t, 12>;
constexpr Ktx2Identifier kKtx2Identifier{0xAB, 'K', 'T', 'X', ' ', '2', '0', 0xBB, '\r', '\n', 0x1A, '\n'};

struct Ktx2Header {
    Ktx2Identifier identifier = kKtx2Identifier;
    std::uint32_t vkFormat = 0;
    std::uint32_t typeSize = 1;
    std::uint32_t pixelWidth = 0;
    std::uint32_t pixelHeight = 0;
    std::uint32_t pixelDepth = 0;
    std::uint32_t layerCount = 0;
    std::uint32_t faceCount = 1;
    std::uint32_t levelCount = 0;
    std::uint32_t supercompressionScheme = 0;
    std::uint32_t dfdByteOffset = 0;
    std::uint32_t dfdByteLength = 0;
    std::uint32_t kvdByteOffset = 0;
    std::uint32_t kvdByteLength = 0;
    std::uint64_t sgdByteOffset = 0;
    std::uint64_t sgdByteLength = 0;
};
static_assert(sizeof(Ktx2Header) == 80);

struct Ktx2Mip {
    std::uint64_t byteOffset = 0;
    std::uint64_t byteLength = 0;
    std::uint64_t uncompressedByteLength = 0;
};

/// What KTX2 calls a format. The samples divide a block's bits equally, but for those of Rgb9E5.
struct Ktx2Format {
    PixelFormat format;
    std::uint32_t vkFormat;
    std::uint32_t vkFormatSrgb;  ///< 0 where there is none.
    std::uint32_t colorModel;
    std::uint32_t sampleCount;
    std::array<std::uint32_t, 4> sampleChannels;
};

constexpr std::uint32_t kAlphaSample = 15;
constexpr std::array<Ktx2Format, 15> kKtx2Formats{{
    {PixelFormat::R8, 9, 0, 1, 1, {0}},
    {PixelFormat::Rg8, 16, 0, 1, 2, {0, 1}},
    {PixelFormat::Rgba8, 37, 43, 1, 4, {0, 1, 2, kAlphaSample}},
    {PixelFormat::Rgba16F, 97, 0, 1, 4, {0, 1, 2, kAlphaSample}},
    {PixelFormat::Rgb9E5, 123, 0, 1, 6, {}},
    {PixelFormat::Bc1, 131, 132, 128, 1, {0}},
    {PixelFormat::Bc3, 137, 138, 130, 2, {kAlphaSample, 0}},
    {PixelFormat::Bc4, 139, 0, 131, 1, {0}},
    {PixelFormat::Bc5, 141, 0, 132, 2, {0, 1}},
    {PixelFormat::Astc4x4, 157, 158, 162, 1, {0}},
    {PixelFormat::Astc6x6, 165, 166, 162, 1, {0}},
    {PixelFormat::Etc2Rgb, 147, 148, 161, 1, {2}},
    {PixelFormat::Etc2Rgba, 151, 152, 161, 2, {kAlphaSample, 2}},
    {PixelFormat::EacR11, 153, 0, 161, 1, {0}},
    {PixelFormat::EacRg11, 155, 0, 161, 2, {0, 1}},
}};

// Each channel is a mantissa of its own, and then the exponent that they share.
void appendSharedExponentSamples(std::vector<std::uint32_t>& words) {
    constexpr std::uint32_t kMantissaBits = 9, kExponentBits = 5, kExponentSample = 0x20;
    constexpr std::uint32_t kMantissaUpper = 8448, kExponentBias = 15, kLargestExponent = 31;
    for (std::uint32_t channel = 0; channel < 3; ++channel) {
        words.insert(words.end(),
                     {channel * kMantissaBits | (kMantissaBits - 1) << 16 | channel << 24, 0, 0, kMantissaUpper});
        words.insert(words.end(), {3 * kMantissaBits | (kExponentBits - 1) << 16 | (channel | kExponentSample) << 24, 0,
                                   kExponentBias, kLargestExponent});
    }
}

/// The data format descriptor: its size, then one basic block.
std::vector<std::uint32_t> describeFormat(const Ktx2Format& format, bool srgb) {
    constexpr std::uint32_t kVersion = 2, kBt709Primaries = 1, kLinearTransfer = 1, kSrgbTransfer = 2;
    constexpr std::uint32_t kLinearSample = 0x10, kSignedFloatSample = 0xC0;
    constexpr std::uint32_t kMinusOneBits = 0xBF800000, kOneBits = 0x3F800000;

    const auto blockBytes = static_cast<std::uint32_t>(blockOf(format.format).bytes);
    const auto lastTexel = static_cast<std::uint32_t>(blockOf(format.format).side - 1);
    const std::uint32_t size = 24 + 16 * format.sampleCount;
    std::vector<std::uint32_t> words{
        4 + size,
        0,  // The vendor is Khronos, and the type is basic.
        kVersion | size << 16,
        format.colorModel | kBt709Primaries << 8 | (srgb ? kSrgbTransfer : kLinearTransfer) << 16,
        lastTexel | lastTexel << 8,
        blockBytes,
        0};

    if (format.format == PixelFormat::Rgb9E5) {
        appendSharedExponentSamples(words);
        return words;
    }
    const bool isFloat = format.format == PixelFormat::Rgba16F;
    const std::uint32_t bits = 8 * blockBytes / format.sampleCount;
    const std::uint32_t upper = isFloat ? kOneBits : bits == 8 ? 255 : UINT32_MAX;
    for (std::uint32_t i = 0; i < format.sampleCount; ++i) {
        std::uint32_t type = format.sampleChannels[i];
        if (srgb && type == kAlphaSample) type |= kLinearSample;
        if (isFloat) type |= kSignedFloatSample;
        words.insert(words.end(), {i * bits | (bits - 1) << 16 | type << 24, 0, isFloat ? kMinusOneBits : 0, upper});
    }
    return words;
}

void padToMultiple(Bytes& file, std::size_t alignment) {
    file.resize((file.size() + alignment - 1) / alignment * alignment);
}

void appendWriterKey(Bytes& file) {
    using namespace std::string_view_literals;
    constexpr std::string_view kKeyAndValue = "KTXwriter\0Sconce\0"sv;
    appendRecord(file, std::uint32_t{kKeyAndValue.size()});
    append(file, bytesOf(kKeyAndValue));
    padToMultiple(file, 4);
}

void checkKtx2Shape(const Ktx2Header& header, std::size_t faceCount, const std::string& where) {
    if (header.supercompressionScheme != 0) throw Error(where, "supercompressed KTX2 is not supported");
    if (header.pixelHeight == 0 || header.pixelDepth != 0 || header.layerCount != 0 || header.faceCount != faceCount) {
        throw Error(where,
                    faceCount == 1 ? "the KTX2 file is not a single 2D texture" : "the KTX2 file is not a cubemap");
    }
    const std::uint32_t longerSide = std::max(header.pixelWidth, header.pixelHeight);
    if (header.pixelWidth == 0 || longerSide > kMaxImageSide) {
        throw Error(where, fmt::format("the texture is {}x{}, but its sides must be 1 to {}", header.pixelWidth,
                                       header.pixelHeight, kMaxImageSide));
    }
    if (header.levelCount > 32 || std::uint64_t{longerSide} * 2 >> header.levelCount == 0) {
        throw Error(where, fmt::format("a {}x{} texture cannot have {} mips", header.pixelWidth, header.pixelHeight,
                                       header.levelCount));
    }
}

PackedTexture emptyTextureFor(const Ktx2Header& header, const std::string& where) {
    for (const Ktx2Format& format : kKtx2Formats) {
        const bool srgb = format.vkFormatSrgb != 0 && header.vkFormat == format.vkFormatSrgb;
        if (srgb || header.vkFormat == format.vkFormat) {
            return {format.format, srgb, static_cast<int>(header.pixelWidth), static_cast<int>(header.pixelHeight), {}};
        }
    }
    throw Error(where, fmt::format("KTX2 format {} is not supported", header.vkFormat));
}

Bytes encodeFaces(std::span<const PackedTexture> faces) {
    const PackedTexture& texture = faces.front();
    const Ktx2Format& format = *std::find_if(kKtx2Formats.begin(), kKtx2Formats.end(),
                                             [&](const Ktx2Format& entry) { return entry.format == texture.format; });
    if (texture.empty()) throw Error("a texture without pixels cannot be written as KTX2");
    if (texture.srgb && format.vkFormatSrgb == 0) throw Error("the texture's format has no sRGB form");

    Ktx2Header header{.vkFormat = texture.srgb ? format.vkFormatSrgb : format.vkFormat,
                      .typeSize = texture.format == PixelFormat::Rgba16F  ? 2U
                                  : texture.format == PixelFormat::Rgb9E5 ? 4U
                                                                          : 1U,
                      .pixelWidth = static_cast<std::uint32_t>(texture.width),
                      .pixelHeight = static_cast<std::uint32_t>(texture.height),
                      .faceCount = static_cast<std::uint32_t>(faces.size()),
                      .levelCount = static_cast<std::uint32_t>(texture.mips.size())};
    std::vector<Ktx2Mip> index(texture.mips.size());
    Bytes file(sizeof header + index.size() * sizeof(Ktx2Mip));

    const std::vector<std::uint32_t> descriptor = describeFormat(format, texture.srgb);
    header.dfdByteOffset = file.size();
    header.dfdByteLength = descriptor.front();
    append(file, bytesOf(descriptor));
    header.kvdByteOffset = file.size();
    appendWriterKey(file);
    header.kvdByteLength = file.size() - header.kvdByteOffset;

    // The index lists the largest mip first, but the smallest is stored first.
    for (std::size_t mip = index.size(); mip-- > 0;) {
        const std::size_t length = texture.mips[mip].size() * faces.size();
        padToMultiple(file, std::lcm(blockOf(texture.format).bytes, 4));
        index[mip] = {file.size(), length, length};
        for (const PackedTexture& face : faces) append(file, face.mips.at(mip));
    }
    std::memcpy(file.data(), &header, sizeof header);
    std::memcpy(file.data() + sizeof header, index.data(), index.size() * sizeof(Ktx2Mip));
    return file;
}

void decodeFaces(ByteSpan file, const std::string& where, std::span<PackedTexture> faces) {
    const auto part = [&](std::uint64_t offset, std::uint64_t length, std::string_view name) {
        if (offset > file.size() || length > file.size() - offset) {
            throw Error(where, fmt::format("the KTX2 file is cut off in {}", name));
        }
        return file.subspan(offset, length);
    };
    if (file.size() < kKtx2Identifier.size() ||
        !std::equal(kKtx2Identifier.begin(), kKtx2Identifier.end(), file.begin())) {
        throw Error(where, "not a KTX2 file");
    }
    Ktx2Header header;
    std::memcpy(&header, part(0, sizeof header, "its header").data(), sizeof header);
    checkKtx2Shape(header, faces.size(), where);
    const PackedTexture texture = emptyTextureFor(header, where);
    std::fill(faces.begin(), faces.end(), texture);
    part(header.dfdByteOffset, header.dfdByteLength, "its format descriptor");
    part(header.kvdByteOffset, header.kvdByteLength, "its keys and values");

    // A count of 0 means that only the largest mip is stored.
    for (int mip = 0; mip < std::max(static_cast<int>(header.levelCount), 1); ++mip) {
        Ktx2Mip entry;
        std::memcpy(&entry, part(sizeof header + mip * sizeof entry, sizeof entry, "its index").data(), sizeof entry);
        const std::size_t faceBytes =
            byteCount(texture.format, mipExtent(texture.width, mip), mipExtent(texture.height, mip));
        if (const std::uint64_t expected = std::uint64_t{faceBytes} * faces.size(); entry.byteLength != expected) {
            throw Error(where, fmt::format("mip {} has {} bytes instead of {}", mip, entry.byteLength, expected));
        }
        const ByteSpan stored = part(entry.byteOffset, entry.byteLength, fmt::format("mip {}", mip));
        for (std::size_t face = 0; face < faces.size(); ++face) {
            const auto bytes = stored.subspan(face * faceBytes, faceBytes);
            faces[face].mips.emplace_back(bytes.begin(), bytes.end());
        }
    }
}

}  // namespace

Bytes encodeKtx2(const PackedTexture& texture) {
    return encodeFaces({&texture, 1});
}

Bytes encodeKtx2(const CubeFaces& faces) {
    return encodeFaces(faces);
}

PackedTexture decodeKtx2(ByteSpan file, const std::string& where) {
    PackedTexture texture;
    decodeFaces(file, where, {&texture, 1});
    return texture;
}

CubeFaces decodeKtx2Cubemap(ByteSpan file, const std::string& where) {
    CubeFaces faces;
    decodeFaces(file, where, faces);
    return faces;
}

}  // namespace sconce
