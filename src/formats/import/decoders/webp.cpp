#include <algorithm>
#include <memory>

#include <webp/decode.h>

#include "core/checks.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/import/decoders/import_decoders.hpp"

namespace sconce {

double pixelsInWebp(ByteSpan file) {
    int width = 0, height = 0;
    return WebPGetInfo(file.data(), file.size(), &width, &height) != 0 ? static_cast<double>(width) * height : 0;
}

ByteImage decodeWebp(ByteSpan file, const std::string& where) {
    WebPBitstreamFeatures header{};
    require(WebPGetFeatures(file.data(), file.size(), &header) == VP8_STATUS_OK, where, "is not a whole WebP image");
    require(header.has_animation == 0, where, "is an animated WebP, and only still ones are read");
    checkImageSize(header.width, header.height, where);
    // The library's own memory is touched only as rows arrive, so a file that is a bare header takes none.
    const std::unique_ptr<std::uint8_t, void (*)(void*)> rgba(
        WebPDecodeRGBA(file.data(), file.size(), nullptr, nullptr), WebPFree);
    require(rgba != nullptr, where, "the image is damaged or cut off");
    ByteImage image(header.width, header.height);
    std::copy_n(reinterpret_cast<const BytePixel*>(rgba.get()), image.pixels.size(), image.pixels.begin());
    return image;
}

HdrImage loadWebpSky(const std::filesystem::path& path) {
    return linearImageOf(decodeWebp(readFile(path), utf8Of(path)));
}

}  // namespace sconce
