#include "atlas_picture.hpp"

#include <cmath>

#include "bake/encode/light.hpp"
#include "core/color.hpp"

namespace sconce::app {

ByteImage pictureOf(const Lightmap& page) {
    const HdrImage light = unpackLight(page, 0);
    double stops = 0, lit = 0;
    for (const glm::vec4& texel : light.pixels) {
        if (brightness(texel) <= 0) continue;
        stops += std::log2(brightness(texel));
        ++lit;
    }
    const auto white = static_cast<float>(4 * std::exp2(stops / std::max(lit, 1.0)));
    ByteImage picture(light.width, light.height);
    for (std::size_t i = 0; i < light.pixels.size(); ++i) {
        const glm::vec3 shown = glm::vec3(light.pixels[i]) / (white + brightness(light.pixels[i]));
        picture.pixels[i] = {srgbFromLinear(shown.r), srgbFromLinear(shown.g), srgbFromLinear(shown.b), 255};
    }
    return picture;
}

}  // namespace sconce::app
