#include "assets/images/pixel_source.hpp"

#include <string_view>

#include "sconce/error.hpp"

namespace sconce {
namespace {

template <class Item>
std::size_t checksumOf(const std::vector<Item>& items) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

std::size_t checksumOf(const ByteImage& image) {
    return checksumOf(image.pixels) + image.width;
}

std::size_t checksumOf(const PackedTexture& texture) {
    std::size_t sum = texture.width;
    for (const Bytes& mip : texture.mips) sum += checksumOf(mip);
    return sum;
}

template <class Pixels>
auto makeSource(const Pixels& pixels, std::string where, std::function<Pixels()> read) {
    return std::make_shared<PixelSource<Pixels>>(
        PixelSource<Pixels>{std::move(read), std::move(where), checksumOf(pixels)});
}

template <class Pixels>
Pixels readAgain(const PixelSource<Pixels>& source) {
    Pixels pixels = source.read();
    if (checksumOf(pixels) != source.checksum)
        throw Error(source.where, "has changed since it was loaded; load the level again");
    return pixels;
}

}  // namespace

void setSource(PackedTexture& texture, std::string where, std::function<PackedTexture()> read) {
    texture.source = makeSource(texture, std::move(where), std::move(read));
}

void setSource(Texture& texture, std::string where, std::function<ByteImage()> read) {
    texture.source = makeSource(texture.image, std::move(where), std::move(read));
}

void releasePixels(PackedTexture& texture) {
    if (!texture.source || checksumOf(texture) != texture.source->checksum) return;
    for (Bytes& mip : texture.mips) mip = Bytes();
}

void releasePixels(Texture& texture) {
    releasePixels(texture.packed);
    if (!texture.source || checksumOf(texture.image) != texture.source->checksum) return;
    texture.image.pixels = std::vector<BytePixel>();
    texture.file = Bytes();
}

void restorePixels(PackedTexture& texture) {
    if (isReleased(texture)) texture.mips = readAgain(*texture.source).mips;
}

void restorePixels(Texture& texture) {
    restorePixels(texture.packed);
    if (texture.source && texture.image.empty() && texture.image.width > 0) texture.image = readAgain(*texture.source);
}

}  // namespace sconce
