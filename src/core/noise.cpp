#include "core/noise.hpp"

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"

namespace sconce {
namespace {

// Perlin, "Improving Noise", 2002.
void addOctave(Image<float>& image, int cells, float amplitude, bool ridged, std::uint32_t seed) {
    Image<glm::vec2> slopes(cells + 1, cells + 1);
    for (int y = 0; y <= cells; ++y) {
        for (int x = 0; x <= cells; ++x) {
            const std::uint32_t bits = hash(seed, cells, x % cells, y % cells);
            slopes.at(x, y) = glm::vec2(unitFloat(bits), unitFloat(hash(bits))) - 0.5f;
        }
    }
    const float cellsPerPixel = static_cast<float>(cells) / static_cast<float>(image.width);
    runBands(image.height, [&](int first, int end) {
        for (int y = first; y < end; ++y) {
            for (int x = 0; x < image.width; ++x) {
                const glm::vec2 place = (glm::vec2(x, y) + 0.5f) * cellsPerPixel;
                const glm::ivec2 cell(place);
                const glm::vec2 within = place - glm::vec2(cell);
                const glm::vec2 weight = within * within * within * (within * (within * 6.0f - 15.0f) + 10.0f);
                const auto from = [&](int dx, int dy) {
                    return glm::dot(slopes.at(cell.x + dx, cell.y + dy), within - glm::vec2(dx, dy));
                };
                const float value = glm::mix(glm::mix(from(0, 0), from(1, 0), weight.x),
                                             glm::mix(from(0, 1), from(1, 1), weight.x), weight.y);
                image.at(x, y) += amplitude * (ridged ? -std::abs(value) : value);
            }
        }
    });
}

}  // namespace

Image<float> fractalNoise(int side, const Octaves& octaves, std::uint32_t seed) {
    Image<float> image(side, side);
    float amplitude = 1;
    for (int cells = octaves.firstCells; cells <= octaves.lastCells; cells *= 2) {
        addOctave(image, cells, amplitude, octaves.ridged, seed);
        amplitude *= octaves.gain;
    }
    glm::dvec2 moments(0);
    for (const float value : image.pixels) moments += glm::dvec2(value, value * value);
    moments /= static_cast<double>(image.pixels.size());
    const double scale = 1 / std::sqrt(moments.y - moments.x * moments.x);
    for (float& value : image.pixels) value = static_cast<float>((value - moments.x) * scale);
    return image;
}

glm::vec2 tiledGradient(const Image<float>& image, int x, int y) {
    const auto before = [](int index, int count) { return (index == 0 ? count : index) - 1; };
    const auto after = [](int index, int count) { return index + 1 == count ? 0 : index + 1; };
    return {(image.at(after(x, image.width), y) - image.at(before(x, image.width), y)) / 2,
            (image.at(x, after(y, image.height)) - image.at(x, before(y, image.height))) / 2};
}

}  // namespace sconce
