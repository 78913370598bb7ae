#include "formats/common/inflate.hpp"

#include <stb_image.h>

namespace sconce {

bool inflateExactly(std::string_view packed, std::span<char> unpacked) {
    const auto size = static_cast<int>(unpacked.size());
    return stbi_zlib_decode_buffer(unpacked.data(), size, packed.data(), static_cast<int>(packed.size())) == size;
}

}  // namespace sconce
