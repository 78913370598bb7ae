#include "bake/relight/sketch.hpp"

#include <algorithm>
#include <numeric>

namespace sconce::baking {
namespace {

constexpr int kSketchLampSamples = 8;
constexpr int kSketchSamples = 192;
constexpr std::uint32_t kSketchSeed = 0;

}  // namespace

Sketch::Sketch(const Tracer& tracer, const Gatherer& gatherer, const Atlas& atlas, std::vector<Light> lights,
               Workers& workers)
    : cells_(tracer.geometry(), atlas),
      charts_(fingerprintsOf(tracer.geometry(), atlas.charts)),
      neighbors_(findNeighbors(tracer, atlas, cells_.set())),
      direct_(lightDirectly(tracer, cells_.set(), std::move(lights), kSketchLampSamples, kSketchSeed, workers).all),
      solver_(tracer.geometry(), atlas, cells_.set(), neighbors_, direct_,
              findLinks(gatherer, atlas, cells_.set(), kSketchSamples, kSketchSeed, {}, workers), std::nullopt,
              ignoreWarning),
      totals_(solver_.roughLight()) {}

Fingerprint Sketch::printOf(Index cell) const {
    constexpr Fingerprint kLargeOdd = 0x9e3779b97f4a7c15;
    return charts_[cells_.set().patches[cell].chart] + kLargeOdd * cells_.placeInChart(cell);
}

SketchedLight Sketch::light() const {
    std::vector<Index> order(totals_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Index cell) { return printOf(cell); });
    SketchedLight light;
    for (const Index cell : order) {
        light.cells.push_back(printOf(cell));
        light.gathered.push_back(gatheredBy(cell));
        light.direct.push_back(brightness(direct_[cell].color));
    }
    return light;
}

std::vector<std::optional<glm::vec3>> Sketch::gainsSince(const SketchedLight& earlier) const {
    constexpr float kUnseenChange = 0.01f;
    std::vector<std::optional<glm::vec3>> gains(totals_.size());
    for (Index cell = 0; cell < gains.size(); ++cell) {
        const auto found = std::ranges::lower_bound(earlier.cells, printOf(cell));
        if (found == earlier.cells.end() || *found != printOf(cell)) continue;
        const auto place = found - earlier.cells.begin();
        const float change = std::abs(brightness(direct_[cell].color) - earlier.direct[place]);
        if (change <= kUnseenChange * brightness(totals_[cell].color))
            gains[cell] = gatheredBy(cell) - earlier.gathered[place];
    }
    return gains;
}

}  // namespace sconce::baking
