#include "formats/images/image_codec.hpp"

#include <algorithm>
#include <cerrno>
#include <memory>

#include <fmt/core.h>
#include <glm/common.hpp>
#include <stb_image.h>
#include <stb_image_write.h>

#include "assets/images/pixel_source.hpp"
#include "core/color.hpp"
#include "formats/common/limits.hpp"
#include "sconce/error.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace {

constexpr int kRgba = 4;

// stb takes the end of its input as endless zeros, so it would show half a JPEG, and never finish half a Radiance
// file. This reader stops the decoding instead, and tells of it.
struct ImageStream {
    ByteSpan rest;
    bool overrun = false;

    static int read(void* self, char* out, int size) {
        auto& stream = *static_cast<ImageStream*>(self);
        if (stream.rest.empty()) {
            stream.overrun = true;
            std::fill_n(out, size, '\n');  // Ends a line of a header, and is a valid length for a run of pixels.
            return size;
        }
        const std::size_t count = std::min<std::size_t>(size, stream.rest.size());
        std::copy_n(stream.rest.begin(), count, out);
        skip(self, static_cast<int>(count));
        return static_cast<int>(count);
    }

    static void skip(void* self, int count) {
        ByteSpan& rest = static_cast<ImageStream*>(self)->rest;
        rest = rest.subspan(std::min<std::size_t>(count, rest.size()));
    }

    static int ended(void* self) { return static_cast<ImageStream*>(self)->rest.empty() ? 1 : 0; }
};

template <class Decoder>
ChannelImage runDecoder(Decoder decoder, int channels, ByteSpan file, const std::string& where) {
    const glm::ivec2 size = sizeOfImage(file, where);
    checkImageSize(size.x, size.y, where);
    // No format packs tighter than deflate's 1032 to 1 over pixels of one bit, so a bare header takes no memory.
    constexpr double kMostPixelsInByte = 1032 * 8;
    if (size.x * size.y > kMostPixelsInByte * file.size()) throw Error(where, "the image is cut off");

    ImageStream stream{file};
    const stbi_io_callbacks callbacks{ImageStream::read, ImageStream::skip, ImageStream::ended};
    ChannelImage image;
    errno = 0;
    image.values.reset(decoder(&callbacks, &stream, &image.width, &image.height, &image.channels, channels),
                       stbi_image_free);
    if (stream.overrun) throw Error(where, "the image is cut off");
    if (!image.values && errno == ENOMEM) throw std::bad_alloc();
    if (!image.values) throw Error(where, "the image is damaged or cut off");
    return image;
}

template <class Pixel, class Decoder>
Image<Pixel> decodeWith(Decoder decoder, ByteSpan file, const std::string& where) {
    const ChannelImage decoded = runDecoder(decoder, kRgba, file, where);
    Image<Pixel> image(decoded.width, decoded.height);
    std::copy_n(static_cast<const Pixel*>(decoded.values.get()), decoded.pixelCount(), image.pixels.begin());
    return image;
}

void appendBytes(void* file, void* data, int size) {
    auto& bytes = *static_cast<Bytes*>(file);
    bytes.insert(bytes.end(), static_cast<std::uint8_t*>(data), static_cast<std::uint8_t*>(data) + size);
}

}  // namespace

void checkImageSize(int width, int height, const std::string& where) {
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
        throw Error(where, fmt::format("the image is {}x{}; its sides must be 1 to {}", width, height, kMaxImageSide));
    }
}

glm::ivec2 sizeOfImage(ByteSpan file, const std::string& where) {
    glm::ivec2 size(0);
    if (stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &size.x, &size.y, nullptr) == 0) {
        throw Error(where, "is not a PNG, JPEG, TGA, BMP, GIF, PSD or Radiance image");
    }
    return {size.x, std::abs(size.y)};  // A BMP stored top row first has a negative height.
}

double pixelsToDecode(ByteSpan file) {
    glm::ivec2 size(0);
    if (stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &size.x, &size.y, nullptr) == 0) return 0;
    const glm::dvec2 sides = glm::abs(glm::dvec2(size));
    return std::max(sides.x, sides.y) <= kMaxImageSide ? sides.x * sides.y : 0;
}

ChannelImage decodeChannels(ByteSpan file, const std::string& where) {
    // stb adds an alpha channel for a PNG's colour key without counting it, unless it is told how many to give.
    int channels = 0;
    stbi_info_from_memory(file.data(), static_cast<int>(file.size()), nullptr, nullptr, &channels);
    const bool sixteenBit = stbi_is_16_bit_from_memory(file.data(), static_cast<int>(file.size())) != 0;
    ChannelImage image = sixteenBit ? runDecoder(stbi_load_16_from_callbacks, channels, file, where)
                                    : runDecoder(stbi_load_from_callbacks, channels, file, where);
    image.channels = channels;
    image.sixteenBit = sixteenBit;
    return image;
}

ByteImage decodeImage(ByteSpan file, const std::string& where) {
    return decodeWith<BytePixel>(stbi_load_from_callbacks, file, where);
}

const char* gltfMimeType(ByteSpan file) {
    if (textOf(file).starts_with("\x89PNG")) return "image/png";
    return textOf(file).starts_with("\xFF\xD8\xFF") ? "image/jpeg" : nullptr;
}

ByteImage loadImage(const std::filesystem::path& path) {
    return decodeImage(readFile(path), utf8Of(path));
}

HdrImage loadHdrImage(const std::filesystem::path& path) {
    return decodeHdrImage(readFile(path), utf8Of(path));
}

HdrImage decodeHdrImage(ByteSpan file, const std::string& where) {
    if (stbi_is_hdr_from_memory(file.data(), static_cast<int>(file.size())) != 0) {
        return decodeWith<glm::vec4>(stbi_loadf_from_callbacks, file, where);
    }
    return linearImageOf(decodeImage(file, where));
}

HdrImage linearImageOf(const ByteImage& codes) {
    HdrImage image(codes.width, codes.height);
    std::transform(codes.pixels.begin(), codes.pixels.end(), image.pixels.begin(), [](const BytePixel& code) {
        return glm::vec4(linearFromSrgb(code.r), linearFromSrgb(code.g), linearFromSrgb(code.b), code.a / 255.0f);
    });
    return image;
}

bool isWebp(ByteSpan file) {
    return file.size() >= 12 && textOf(file).starts_with("RIFF") && textOf(file).substr(8, 4) == "WEBP";
}

Bytes encodePng(const ByteImage& image) {
    Bytes file;
    if (!image.empty())
        stbi_write_png_to_func(appendBytes, &file, image.width, image.height, kRgba, image.pixels.data(), 0);
    if (file.empty()) throw Error(fmt::format("cannot make a PNG of {}x{} pixels", image.width, image.height));
    return file;
}

Bytes encodeHdr(const HdrImage& image) {
    Bytes file;
    if (!image.empty())
        stbi_write_hdr_to_func(appendBytes, &file, image.width, image.height, kRgba, &image.pixels[0].r);
    if (file.empty())
        throw Error(fmt::format("cannot make a Radiance image of {}x{} pixels", image.width, image.height));
    return file;
}

void savePng(const ByteImage& image, const std::filesystem::path& path) {
    writeFile(path, encodePng(image));
}

void decodeTexture(Texture& texture, const std::string& where, decltype(&decodeImage) decode) {
    texture.image = decode(texture.file, where);
    setSource(texture, where, [file = texture.file, where, decode] { return decode(file, where); });
}

}  // namespace sconce
