#include "formats/import/exr/exr.hpp"

#include <array>
#include <cstdlib>
#include <memory>

#include <tinyexr.h>

#include "formats/images/image_codec.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

template <class Item>
using Malloced = std::unique_ptr<Item, decltype([](Item* items) { std::free(items); })>;

// Throws for a result other than success. tinyexr allocates its message.
void checkExr(bool succeeded, const char* message, const std::filesystem::path& path, const std::string& cause) {
    const std::string detail = message != nullptr ? message : "";
    if (message != nullptr) FreeEXRErrorMessage(message);
    if (succeeded) return;
    throw Error(utf8Of(path), detail.empty() ? cause : cause + " (" + detail.substr(0, detail.find('\n')) + ")");
}

void checkExrHeader(const Bytes& file, const std::filesystem::path& path) {
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, file.data(), file.size()) != TINYEXR_SUCCESS) {
        throw Error(utf8Of(path), "is not an OpenEXR image");
    }
    EXRHeader header;
    InitEXRHeader(&header);
    const char* message = nullptr;
    const int result = ParseEXRHeaderFromMemory(&header, &version, file.data(), file.size(), &message);
    const EXRBox2i window = header.data_window;
    FreeEXRHeader(&header);
    checkExr(result == TINYEXR_SUCCESS, message, path, "the image's header cannot be read");
    const auto extent = [](int first, int last) { return static_cast<int>(1U + last - first); };
    checkImageSize(extent(window.min_x, window.max_x), extent(window.min_y, window.max_y), utf8Of(path));
}

}  // namespace

HdrImage loadExr(const std::filesystem::path& path) {
    const Bytes file = readFile(path);
    checkExrHeader(file, path);
    HdrImage image;
    float* floats = nullptr;
    const char* message = nullptr;
    const int result = LoadEXRFromMemory(&floats, &image.width, &image.height, file.data(), file.size(), &message);
    checkExr(result == TINYEXR_SUCCESS, message, path, "the image is damaged or cut off");
    const Malloced<glm::vec4> pixels(reinterpret_cast<glm::vec4*>(floats));
    image.pixels.assign(pixels.get(), pixels.get() + static_cast<std::size_t>(image.width) * image.height);
    return image;
}

void saveExr(const HdrImage& image, const std::filesystem::path& path) {
    constexpr int kChannels = 4;
    std::array<std::vector<float>, kChannels> planes;
    std::array<unsigned char*, kChannels> planeBytes{};
    std::array<EXRChannelInfo, kChannels> channels{};
    std::array<int, kChannels> types{};
    for (int i = 0; i < kChannels; ++i) {
        channels[i].name[0] = "ABGR"[i];  // The format wants them in alphabetical order.
        types[i] = TINYEXR_PIXELTYPE_FLOAT;
        planes[i].reserve(image.pixels.size());
        for (const glm::vec4& pixel : image.pixels) planes[i].push_back(pixel[kChannels - 1 - i]);
        planeBytes[i] = reinterpret_cast<unsigned char*>(planes[i].data());
    }

    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = kChannels;
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_NONE;
    EXRImage exr;
    InitEXRImage(&exr);
    exr.num_channels = kChannels;
    exr.images = planeBytes.data();
    exr.width = image.width;
    exr.height = image.height;

    unsigned char* bytes = nullptr;
    const char* message = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&exr, &header, &bytes, &message);
    checkExr(size > 0, message, path, "cannot be encoded");
    const Malloced<unsigned char> file(bytes);
    writeFile(path, {file.get(), size});
}

}  // namespace sconce
