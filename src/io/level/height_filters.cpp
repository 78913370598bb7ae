#include "io/level/height_filters.hpp"

#include <algorithm>
#include <array>

#include <glm/vec2.hpp>

namespace sconce {
namespace {

constexpr std::array<glm::ivec2, 4> kNeighbors{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

// The mean over a square, through running sums. Beyond an edge, the samples along it repeat.
void blurBox(const Image<float>& from, Image<float>& to, int radius) {
    const auto row = [&](int y) { return &from.at(0, std::clamp(y, 0, from.height - 1)); };
    std::vector<double> columns(from.width);
    const auto column = [&](int x) { return columns[std::clamp(x, 0, from.width - 1)]; };
    for (int y = -radius - 1; y < radius; ++y) {
        for (int x = 0; x < from.width; ++x) columns[x] += row(y)[x];
    }
    const double perSample = 1.0 / ((2 * radius + 1) * (2 * radius + 1));
    for (int y = 0; y < from.height; ++y) {
        const float *entering = row(y + radius), *leaving = row(y - radius - 1);
        for (int x = 0; x < from.width; ++x) columns[x] += double{entering[x]} - leaving[x];
        double sum = 0;
        for (int x = -radius - 1; x < radius; ++x) sum += column(x);
        for (int x = 0; x < from.width; ++x) {
            sum += column(x + radius) - column(x - radius - 1);
            to.at(x, y) = static_cast<float>(sum * perSample);
        }
    }
}

}  // namespace

// The voids are filled from their rims inwards, and then relaxed towards the mean of their neighbours.
bool fillVoids(Image<float>& samples, float missing) {
    const auto isKnown = [&](const glm::ivec2& at) {
        return samples.contains(at.x, at.y) && samples.at(at.x, at.y) != missing;
    };
    std::vector<glm::ivec2> filled;
    const auto relax = [&](const glm::ivec2& at) {
        glm::vec2 sum(0);
        for (const glm::ivec2& step : kNeighbors) {
            if (isKnown(at + step)) sum += glm::vec2(samples.at(at.x + step.x, at.y + step.y), 1);
        }
        samples.at(at.x, at.y) = sum.x / sum.y;
    };
    const auto fillAround = [&](glm::ivec2 known) {
        for (const glm::ivec2& step : kNeighbors) {
            const glm::ivec2 at = known + step;
            if (samples.contains(at.x, at.y) && !isKnown(at)) relax(filled.emplace_back(at));
        }
    };

    const Image<float> original = samples;
    for (int y = 0; y < samples.height; ++y) {
        for (int x = 0; x < samples.width; ++x) {
            if (original.at(x, y) != missing) fillAround({x, y});
        }
    }
    for (std::size_t next = 0; next < filled.size(); ++next) fillAround(filled[next]);

    constexpr std::size_t kMostSweeps = 40, kMostSteps = 20'000'000;
    for (std::size_t sweep = 0; sweep < kMostSweeps && sweep * filled.size() < kMostSteps; ++sweep) {
        std::for_each(filled.begin(), filled.end(), relax);
    }
    return samples.pixels[0] != missing;
}

void smoothTerraces(Image<float>& samples, float error) {
    // A terrace is as many samples wide as the map is fine.
    constexpr int kSamplesPerRadius = 700;
    const int radius = 1 + std::max(samples.width, samples.height) / kSamplesPerRadius;
    Image<float> once(samples.width, samples.height), twice(samples.width, samples.height);
    const auto holdNearSamples = [&](Image<float>& blurred) {
        for (std::size_t i = 0; i < samples.pixels.size(); ++i) {
            blurred.pixels[i] =
                std::min(std::max(blurred.pixels[i], samples.pixels[i] - error), samples.pixels[i] + error);
        }
    };
    blurBox(samples, once, radius);
    holdNearSamples(once);
    blurBox(once, twice, radius);
    holdNearSamples(twice);
    samples = std::move(twice);
}

}  // namespace sconce
