#include "bake/job/settings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace sconce::baking {
namespace {

template <class Number>
void checkRange(const char* name, const std::optional<Number>& value, Number least, Number most) {
    if (value && !(*value >= least && *value <= most)) {
        throw Error(fmt::format("{} is {}, and must be from {} to {}", name, *value, least, most));
    }
}

}  // namespace

QualityPreset presetFor(Quality quality) {
    if (quality == Quality::Draft) return {.samples = 12, .texelsPerMetre = 10, .largestPage = 768};
    if (quality == Quality::Final) return {.samples = 128, .texelsPerMetre = 40, .largestPage = 4096};
    return {.samples = 28, .texelsPerMetre = 20, .largestPage = 2048};
}

int samplesFor(const BakeOptions& options, std::size_t atlasTexels) {
    const QualityPreset preset = presetFor(options.quality);
    const double smallness = std::clamp(std::pow(preset.largestPage / std::sqrt(atlasTexels), 1.5), 0.5, 8.0);
    return options.samples.value_or(static_cast<int>(preset.samples * smallness));
}

void checkOptions(const BakeOptions& options) {
    checkRange("the atlas", options.atlas, 16, 4096);
    checkRange("the density", options.texelsPerMetre, 1e-6f, 1e6f);
    checkRange("the detail density", options.detailTexelsPerMetre, 1e-6f, 1e6f);
    checkRange("the number of samples", options.samples, 1, 65536);
    checkRange("the number of bounces", options.bounces, 0, 1000);
    checkRange("the number of threads", std::optional(options.threads), 0, 4096);
    if (options.targets.empty()) throw Error("a bake needs at least one target");
}

}  // namespace sconce::baking
