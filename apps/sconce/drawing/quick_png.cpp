#include "quick_png.hpp"

#include <png.h>

#include "formats/common/files.hpp"
#include "sconce/error.hpp"

namespace sconce::app {

void savePngQuickly(const ByteImage& image, const std::filesystem::path& path) {
    png_image header{.version = PNG_IMAGE_VERSION,
                     .width = static_cast<png_uint_32>(image.width),
                     .height = static_cast<png_uint_32>(image.height),
                     .format = PNG_FORMAT_RGBA,
                     .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
    Bytes file(size);
    if (png_image_write_to_memory(&header, file.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
        throw Error(utf8Of(path), header.message);
    }
    file.resize(size);
    writeFile(path, file);
}

}  // namespace sconce::app
