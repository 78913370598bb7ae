#pragma once

#include <memory>

#include <glm/vec2.hpp>

#include "formats/common/files.hpp"
#include "sconce/material.hpp"

namespace sconce {

/// Throws `Error`, naming `where`, if a file's header gives a size that is empty or over the limit.
void checkImageSize(int width, int height, const std::string& where);

/// From the file's header alone.
glm::ivec2 sizeOfImage(ByteSpan file, const std::string& where);

/// The pixels that decoding would give: none if the header is bad, or over the limit.
double pixelsToDecode(ByteSpan file);

ByteImage decodeImage(ByteSpan file, const std::string& where);
HdrImage decodeHdrImage(ByteSpan file, const std::string& where);

/// The light that an sRGB image stands for.
HdrImage linearImageOf(const ByteImage& codes);

/// An image with the channels and the precision of its file.
struct ChannelImage {
    int width = 0;
    int height = 0;
    int channels = 0;  ///< Grey, grey and alpha, RGB or RGBA.
    bool sixteenBit = false;
    std::shared_ptr<void> values;

    std::size_t pixelCount() const { return static_cast<std::size_t>(width) * height; }
    int at(std::size_t pixel, int channel) const {
        const std::size_t index = pixel * channels + channel;
        return sixteenBit ? static_cast<const std::uint16_t*>(values.get())[index]
                          : static_cast<const std::uint8_t*>(values.get())[index];
    }
};

ChannelImage decodeChannels(ByteSpan file, const std::string& where);

/// The MIME type of a PNG or JPEG file, which are the two that glTF can hold. Null for any other.
const char* gltfMimeType(ByteSpan file);

bool isWebp(ByteSpan file);

/// As a Radiance .hdr file, which has no alpha.
Bytes encodeHdr(const HdrImage& image);

/// Decodes `texture.file` into its image, which can then leave memory and be decoded again.
void decodeTexture(Texture& texture, const std::string& where, decltype(&decodeImage) decode = decodeImage);

}  // namespace sconce
