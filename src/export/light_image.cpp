#include "export/light_image.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/math.hpp"

namespace sconce::exporting {
namespace {

constexpr std::size_t kMostLevels = 20'000;

// The brightest channel of texels from all over the page, black ones left out.
void addLevelsOf(const HdrImage& page, std::vector<float>& levels) {
    const std::size_t stride = page.pixels.size() / kMostLevels | 1;
    for (std::size_t i = 0; i < page.pixels.size(); i += stride) {
        if (const float level = maxComponent(page.pixels[i]); level > 0) levels.push_back(level);
    }
}

// Squared, since one clipped patch shows more than a little rounding everywhere.
double errorUnder(float white, const std::vector<float>& levels, float floor) {
    double error = 0;
    for (const float level : levels) {
        error += square((white * linearFromSrgb(srgbFromLinear(level / white)) - level) / (level + floor));
    }
    return error;
}

float whiteFor(const HdrImage& page) {
    std::vector<float> levels;
    addLevelsOf(page, levels);
    float brightest = 0;
    for (const glm::vec4& texel : page.pixels) brightest = std::max(brightest, maxComponent(texel));
    if (levels.empty()) return brightest > 0 ? brightest : 1;

    std::sort(levels.begin(), levels.end());
    const float floor = 0.1f * levels[levels.size() / 2];  // No exposure shows detail far below the median.
    constexpr int kMostStops = 16;
    float best = brightest;
    double leastError = errorUnder(best, levels, floor);
    for (int stops = 1; stops <= kMostStops; ++stops) {
        const float white = std::ldexp(brightest, -stops);
        if (const double error = errorUnder(white, levels, floor); error < leastError) {
            best = white;
            leastError = error;
        }
    }
    return best;
}

}  // namespace

LightImage lightImageOf(const HdrImage& page) {
    LightImage image{{page.width, page.height}, whiteFor(page)};
    std::transform(page.pixels.begin(), page.pixels.end(), image.srgb.pixels.begin(), [&](const glm::vec4& texel) {
        const glm::vec3 share = glm::vec3(texel) / std::max(image.intensity, maxComponent(texel));  // Keeps the hue.
        return BytePixel(srgbFromLinear(share.r), srgbFromLinear(share.g), srgbFromLinear(share.b), 255);
    });
    return image;
}

float exposureFor(const std::vector<HdrImage>& pages) {
    std::vector<float> levels;
    for (const HdrImage& page : pages) addLevelsOf(page, levels);
    if (levels.empty()) return 1;
    std::sort(levels.begin(), levels.end());
    return 1 / levels[levels.size() * 2 / 3];
}

}  // namespace sconce::exporting
