#include "render/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/math.hpp"

namespace sconce::render {
namespace {

constexpr glm::ivec2 kMeterSize{96, 64};
constexpr float kCodeOfOne = 128;  // As in output.glsl. Code 0 is black.
constexpr float kCodesPerStop = 5;
constexpr double kSecondsPerReading = 0.5;  // Reading the picture back stalls the GPU.
constexpr double kSecondsToAdapt = 0.6;

using Histogram = std::array<float, 256>;

// The mean, in stops, of the values between two ranks from 0 to 1. Black is left out.
std::optional<float> meanBetween(const Histogram& histogram, float lowRank, float highRank) {
    const float total = std::accumulate(histogram.begin() + 1, histogram.end(), 0.0f);
    if (total == 0) return std::nullopt;
    float below = 0;
    float sum = 0;
    for (int code = 1; code < 256; ++code) {
        const float above = below + histogram[code] / total;
        sum += static_cast<float>(code) * (std::clamp(above, lowRank, highRank) - std::clamp(below, lowRank, highRank));
        below = above;
    }
    return (sum / (highRank - lowRank) - kCodeOfOne) / kCodesPerStop;
}

// In the picture, red is the level that should show as white, green is the brightness, and alpha marks surfaces.
float stopsFor(const ByteImage& picture) {
    Histogram whites{};
    Histogram brightness{};
    for (const BytePixel& pixel : picture.pixels) {
        if (pixel.a != 0) ++whites[pixel.r];
        ++brightness[pixel.g];
    }
    const std::optional<float> white = meanBetween(whites, 0.3f, 0.95f);
    const std::optional<float> highlights = meanBetween(brightness, 0.8f, 0.92f);
    constexpr float kSkyAlone = 0.5f;  // Stops below white.
    if (!white) return highlights ? -*highlights - kSkyAlone : 0;

    // A bright sky or a patch of sun may darken the picture, but only so far: it is not the subject.
    constexpr float kMostDarkening = 1.5f;
    return -std::clamp(highlights.value_or(*white), *white, *white + kMostDarkening);
}

// Far below what its weakest light gives, all that a baked level holds is what seeps through cracks, and rounding.
float mostStopsFor(const Scene& scene) {
    constexpr float kDimmestOfSun = 1.0f / 1024, kDimmestOfLamp = 1.0f / 128;
    constexpr float kNone = std::numeric_limits<float>::infinity();
    if (scene.lightmaps.empty()) return kNone;
    const float usualWay = maxComponent(boundsOf(scene).size()) / 4;
    float dimmest = kNone;
    for (const Light& light : scene.lights) {
        const float share = light.type == LightType::Directional ? kDimmestOfSun : kDimmestOfLamp / square(usualWay);
        const float level = maxComponent(light.color) * light.intensity / kPi * share;
        if (level > 0) dimmest = std::min(dimmest, level);
    }
    return dimmest == kNone ? kNone : -std::log2(dimmest);
}

}  // namespace

ExposureMeter::ExposureMeter(const Scene& scene) : mostStops_(mostStopsFor(scene)) {}

float ExposureMeter::measureStops(const Viewpoint& viewpoint, Passes& passes, const Lighting& lighting) {
    if (!target_) target_.emplace(gpu::Target::Layout{.size = kMeterSize, .format = gpu::TargetFormat::Rgba8});
    target_->bind();
    passes.draw(Mode::Meter, viewpoint, lighting);
    target_->read(picture_);
    return std::min(stopsFor(picture_), mostStops_);
}

float ExposureMeter::exposureFor(const Viewpoint& viewpoint, Passes& passes, const Lighting& lighting, double time,
                                 bool settle) {
    settle = settle || !target_;
    if (settle || std::abs(time - measuredAt_) >= kSecondsPerReading) {
        wantedStops_ = measureStops(viewpoint, passes, lighting);
        measuredAt_ = time;
    }
    const double remaining = settle ? 0 : std::exp(-std::abs(time - adaptedAt_) / kSecondsToAdapt);
    stops_ = wantedStops_ + (stops_ - wantedStops_) * static_cast<float>(remaining);
    adaptedAt_ = time;
    return std::exp2(stops_);
}

}  // namespace sconce::render
