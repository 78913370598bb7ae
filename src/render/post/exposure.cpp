#include "render/post/exposure.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

#include "core/math.hpp"

namespace sconce::render {
namespace {

constexpr glm::ivec2 kMeterSize{96, 64};
constexpr float kCodeOfOne = 128;  // As in meter.glsl. Code 0 is black.
constexpr float kCodesPerStop = 5;
constexpr double kSecondsPerReading = 0.5;  // Each draws all that is in view once more.

using Histogram = std::array<float, 256>;

float stopsOf(float code) {
    return (code - kCodeOfOne) / kCodesPerStop;
}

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
    return stopsOf(sum / (highRank - lowRank));
}

// The radiance that should show as white.
float whiteOf(const Histogram& whites, const Histogram& brightness) {
    const std::optional<float> white = meanBetween(whites, 0.3f, 0.95f);
    const std::optional<float> bright = meanBetween(brightness, 0.8f, 0.92f);
    constexpr float kSkyAlone = 0.5f;  // Stops below white.
    if (!white) return std::exp2(bright ? *bright + kSkyAlone : 0);

    // A bright sky or a patch of sun may darken the picture, but only so far: it is not the subject.
    constexpr float kMostDarkening = 1;
    return std::exp2(std::clamp(bright.value_or(*white), *white, *white + kMostDarkening));
}

// The least compression, from 0 to 1, that keeps highlights of this exposed value below white.
float compressionFor(float highlights) {
    constexpr float kOffWhite = 0.82f;  // The tone curve makes this a code of 223.
    if (highlights <= 1) return 0;
    const float wanted = std::max(1 / std::sqrt(highlights), kOffWhite);
    float enough = 1;
    for (int halvings = 1; halvings <= 10; ++halvings) {
        const float less = enough - std::ldexp(1.0f, -halvings);
        if (HighlightCurve(less).of(highlights) <= wanted) enough = less;
    }
    return enough;
}

// A few points in the air, each a little before a surface in view.
std::vector<glm::vec3> pointsInView(const ByteImage& picture, const Viewpoint& viewpoint, const world::State& world) {
    constexpr std::size_t kMostPoints = 23;
    constexpr float kShareOfWay = 0.8f;
    std::vector<int> surfaces;
    for (int i = 0; i < static_cast<int>(picture.pixels.size()); ++i) {
        if (picture.pixels[i].a != 0) surfaces.push_back(i);
    }
    std::vector<glm::vec3> points(std::min(surfaces.size(), kMostPoints));
    for (std::size_t i = 0; i < points.size(); ++i) {
        const int index = surfaces[(2 * i + 1) * surfaces.size() / (2 * points.size())];
        const glm::vec2 place =
            (glm::vec2(index % picture.width, index / picture.width) + 0.5f) / glm::vec2(kMeterSize);
        const glm::vec2 inView =
            viewpoint.shift() + viewpoint.halfExtent() * glm::vec2(2 * place.x - 1, 1 - 2 * place.y);
        if (viewpoint.isOrthographic()) {  // Its picture holds no depths.
            constexpr float kBefore = 0.5f;
            const glm::vec3 start = glm::vec3(viewpoint.eye()) + viewpoint.worldFromView() * glm::vec3(inView, 0);
            const auto hit =
                world.geometry().firstHit(start, viewpoint.forward(), viewpoint.depthRange().farthest, &world.cutAway);
            points[i] = start + viewpoint.forward() * (hit ? hit->share - kBefore : 0);
            continue;
        }
        const float depth = kShareOfWay * std::exp2(stopsOf(picture.pixels[index].b));
        points[i] = glm::vec3(viewpoint.eye()) + viewpoint.worldFromView() * glm::vec3(inView, -1) * depth;
    }
    return points;
}

}  // namespace

bool ExposureMeter::isDue() const {
    return !target_ || (outdated_ && !pending_ && std::abs(world_.time - measuredAt_) >= kSecondsPerReading);
}

void ExposureMeter::bindTarget() {
    gpu::fitTarget(target_, {kMeterSize, gpu::TargetFormat::Rgba8}).bind();
}

void ExposureMeter::read(const Viewpoint& viewpoint, const world::ProbeField* probes, bool settle) {
    assert(target_);
    measuredAt_ = world_.time;
    outdated_ = false;
    pending_.reset();
    target_->resolve();
    if (!settle && adaptedAt_) {
        pending_ = {gpu::Readback(*target_), viewpoint};
        return;
    }
    ByteImage picture;
    target_->read(picture);
    judge(picture, viewpoint, probes);
}

// In the picture, red is what should show as white, green the brightness and blue the depth. Alpha marks surfaces.
void ExposureMeter::judge(const ByteImage& picture, const Viewpoint& viewpoint, const world::ProbeField* probes) {
    Histogram whites{};
    Histogram brightness{};
    Histogram details{};  // The sky has little detail to lose, so it counts as a stop darker.
    for (const BytePixel& pixel : picture.pixels) {
        if (pixel.a != 0) ++whites[pixel.r];
        ++brightness[pixel.g];
        ++details[pixel.a != 0 ? pixel.g : std::max(pixel.g - static_cast<int>(kCodesPerStop), 0)];
    }
    const float white =
        limit_.raiseWhite(whiteOf(whites, brightness), pointsInView(picture, viewpoint, world_), probes);
    const std::optional<float> highlights = meanBetween(details, 0.955f, 0.985f);
    wanted_ = {-std::log2(white), highlights ? compressionFor(std::exp2(*highlights) / white) : 0};
}

Display ExposureMeter::adapt(const Post& post, const world::ProbeField* probes, bool settle) {
    const double time = world_.time;
    if (pending_ && time != measuredAt_) {
        if (const std::optional<ByteImage> picture = pending_->picture.poll()) {
            judge(*picture, pending_->viewpoint, probes);
            pending_.reset();
        }
    }
    const auto remaining = static_cast<float>(settle || !adaptedAt_ || post.adaptSeconds == 0
                                                  ? 0
                                                  : std::exp(-std::abs(time - *adaptedAt_) / post.adaptSeconds));
    if (post.leastExposure > 0) wanted_.stops = std::max(wanted_.stops, std::log2(post.leastExposure));
    wanted_.stops = std::min(wanted_.stops, std::log2(post.mostExposure));
    setting_ = {glm::mix(wanted_.stops, setting_.stops, remaining),
                glm::mix(wanted_.compression, setting_.compression, remaining)};
    constexpr float kUnseen = 0.01f;  // Less than one code of the display.
    if (std::abs(setting_.stops - wanted_.stops) + std::abs(setting_.compression - wanted_.compression) < kUnseen &&
        remaining < 1)
        setting_ = wanted_;
    adaptedAt_ = time;
    constexpr float kLeastCompression = 0.01f;  // Less would not show, and a shader's logarithm is inexact near 1.
    return {.enabled = true,
            .exposure = std::exp2(setting_.stops),
            .compression = setting_.compression < kLeastCompression ? 0 : setting_.compression};
}

}  // namespace sconce::render
