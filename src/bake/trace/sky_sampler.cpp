#include <algorithm>

#include "bake/trace/light_samplers.hpp"
#include "core/color.hpp"

namespace sconce::baking {
namespace {

constexpr glm::ivec2 kMostCells(1024, 512);
constexpr double kWorthAiming = 8;  // The brightest part over the mean.

// The image's brightness on a coarser grid. Each cell takes in a pixel around it, as filtering spreads a sun so far.
Image<float> cellBrightness(const HdrImage& image) {
    Image<float> cells(std::min(image.width, kMostCells.x), std::min(image.height, kMostCells.y));
    for (int row = 0; row < cells.height; ++row) {
        for (int column = 0; column < cells.width; ++column) {
            float sum = 0;
            int count = 0;
            for (int y = row * image.height / cells.height - 1; y <= (row + 1) * image.height / cells.height; ++y) {
                for (int x = column * image.width / cells.width - 1; x <= (column + 1) * image.width / cells.width;
                     ++x) {
                    sum += brightness(image.at((x + image.width) % image.width, std::clamp(y, 0, image.height - 1)));
                    ++count;
                }
            }
            cells.at(column, row) = sum / static_cast<float>(count);
        }
    }
    return cells;
}

}  // namespace

const Sky& skySwitchedBy(int light, const Scene& scene) {
    static const Sky kBlack;
    const auto found = std::ranges::find(scene.lights, LightType::Sky, &Light::type);
    return light == (found != scene.lights.end() ? found - scene.lights.begin() : -1) ? scene.sky : kBlack;
}

SkySampler::SkySampler(const Sky& sky) : sky_(sky) {
    if (sky.type != SkyType::Image || sky.image.empty()) return;
    const Image<float> cells = cellBrightness(sky.image);
    const auto solidAngle = [&](int row) { return std::sin((row + 0.5) / cells.height * kPi); };

    double light = 0;
    double sphere = 0;
    for (int row = 0; row < cells.height; ++row) {
        for (int column = 0; column < cells.width; ++column) light += cells.at(column, row) * solidAngle(row);
        sphere += cells.width * solidAngle(row);
    }
    if (*std::ranges::max_element(cells.pixels) < kWorthAiming * light / sphere) return;
    for (int row = 0; row < cells.height; ++row) {
        Distribution& inRow = cellsOfRow_.emplace_back();
        for (int column = 0; column < cells.width; ++column)
            inRow.add(std::max(cells.at(column, row) - light / sphere, 0.0));
        rows_.add(inRow.total() * solidAngle(row));
    }
}

LightSample SkySampler::sample(const glm::vec3& from, const glm::vec2& u) const {
    const Distribution::Pick row = rows_.pick(u.x);
    const Distribution::Pick column = cellsOfRow_[row.item].pick(u.y);
    const glm::vec2 cell = glm::vec2(column.item, row.item) + glm::vec2(column.remainder, row.remainder);
    const glm::vec2 uv = cell / glm::vec2(cellsOfRow_[0].size(), rows_.size());
    const glm::vec3 direction = directionFromEquirect({uv.x - sky_.rotation / 360, uv.y});
    return {{from, direction}, radiance(direction), density(direction)};
}

float SkySampler::density(const glm::vec3& direction) const {
    const float sine = std::hypot(direction.x, direction.z);
    if (empty() || sine == 0) return 0;
    const glm::vec2 uv = equirectFromDirection(direction);
    const glm::uvec2 size(cellsOfRow_[0].size(), rows_.size());
    const glm::uvec2 cell =
        glm::min(glm::uvec2(glm::vec2(glm::fract(uv.x + sky_.rotation / 360), uv.y) * glm::vec2(size)), size - 1U);
    const float probability = rows_.probability(cell.y) * cellsOfRow_[cell.y].probability(cell.x);
    return probability * static_cast<float>(size.x * size.y) / (2 * kPi * kPi * sine);
}

}  // namespace sconce::baking
