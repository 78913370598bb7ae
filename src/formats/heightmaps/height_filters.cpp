#include "formats/heightmaps/height_filters.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "core/parallel.hpp"

namespace sconce {
namespace {

constexpr std::array<glm::ivec2, 4> kNeighbors{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

// Sets rows of `to` to the mean over a square of `from`, but within `error` of `held`, which may be `to` itself.
// Beyond an edge, the samples along it repeat.
void blurRows(const Image<float>& from, const Image<float>& held, Image<float>& to, int radius, float error, int first,
              int end) {
    const auto row = [&](int y) { return &from.at(0, std::clamp(y, 0, from.height - 1)); };
    std::vector<double> padded(from.width + 2 * radius + 1);
    double* columns = &padded[radius];  // Running sums.
    for (int y = first - radius - 1; y < first + radius; ++y) {
        for (int x = 0; x < from.width; ++x) columns[x] += row(y)[x];
    }
    const double perSample = 1.0 / ((2 * radius + 1) * (2 * radius + 1));
    for (int y = first; y < end; ++y) {
        const float *entering = row(y + radius), *leaving = row(y - radius - 1), *original = &held.at(0, y);
        for (int x = 0; x < from.width; ++x) columns[x] += double{entering[x]} - leaving[x];
        std::fill_n(padded.begin(), radius, columns[0]);
        std::fill_n(columns + from.width, radius, columns[from.width - 1]);
        double sum = std::accumulate(columns - radius, columns + radius + 1, 0.0);
        float* out = &to.at(0, y);
        for (int x = 0; x < from.width; ++x) {
            out[x] = glm::clamp(static_cast<float>(sum * perSample), original[x] - error, original[x] + error);
            sum += columns[x + radius + 1] - columns[x - radius];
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
    for (std::size_t next = 0; next < filled.size();) fillAround(filled[next++]);  // The list grows meanwhile.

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
    Image<float> once(samples.width, samples.height);
    runBands(samples.height, [&](int first, int end) { blurRows(samples, samples, once, radius, error, first, end); });
    runBands(samples.height, [&](int first, int end) { blurRows(once, samples, samples, radius, error, first, end); });
}

}  // namespace sconce
