#include "core/noise.hpp"

#include <cassert>

#include "core/math.hpp"
#include "core/random.hpp"

namespace sconce {
namespace {

struct CellPlace {
    int cell;
    float within;
    float weight;  ///< Of the cell's far side.
};

CellPlace placeInCells(int pixel, int cells, int side) {
    const float place = (static_cast<float>(pixel) + 0.5f) * static_cast<float>(cells) / static_cast<float>(side);
    const float t = glm::fract(place);
    return {static_cast<int>(place), t, t * t * t * (t * (t * 6 - 15) + 10)};
}

// Perlin, "Improving Noise", 2002.
void addOctave(Image<float>& image, int cells, float amplitude, bool ridged, std::uint32_t seed) {
    Image<glm::vec2> slopes(cells + 1, cells + 1);
    for (int y = 0; y <= cells; ++y) {
        for (int x = 0; x <= cells; ++x) {
            const std::uint32_t bits = hash(seed, cells, x % cells, y % cells);
            slopes.at(x, y) = glm::vec2(unitFloat(bits), unitFloat(hash(bits))) - 0.5f;
        }
    }
    std::vector<CellPlace> places(image.width);
    for (int i = 0; i < image.width; ++i) places[i] = placeInCells(i, cells, image.width);

    // Blending two rows of corners leaves one line at each border between cells, which a row of pixels shares.
    std::vector<glm::vec2> lines(cells + 1);
    for (int y = 0; y < image.height; ++y) {
        const CellPlace down = places[y];
        for (int x = 0; x <= cells; ++x) {
            lines[x] = glm::mix(slopes.at(x, down.cell) * glm::vec2(1, down.within),
                                slopes.at(x, down.cell + 1) * glm::vec2(1, down.within - 1), down.weight);
        }
        for (int x = 0; x < image.width; ++x) {
            const auto [cell, within, weight] = places[x];
            const float value = glm::mix(lines[cell].x * within + lines[cell].y,
                                         lines[cell + 1].x * (within - 1) + lines[cell + 1].y, weight);
            image.at(x, y) += amplitude * (ridged ? -std::abs(value) : value);
        }
    }
}

}  // namespace

Image<float> fractalNoise(int side, const Octaves& octaves, std::uint32_t seed) {
    assert(octaves.firstCells > 0 && octaves.firstCells <= octaves.lastCells);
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
