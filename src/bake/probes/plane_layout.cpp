#include "bake/probes/plane_layout.hpp"

#include <algorithm>

#include "bake/probes/placement.hpp"

namespace sconce::baking {
namespace {

constexpr float kUsualPlaneTexel = 0.25f;  // In metres.
constexpr float kFewestPlaneTexels = 16;
constexpr float kMostUsualPlaneTexels = 256;
constexpr int kWallRings = 3;

// Alpha marks the texels that have light.
HdrImage grownByOne(const HdrImage& image) {
    HdrImage grown = image;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            if (image.at(x, y).a > 0) continue;
            glm::vec4 sum(0);
            for (int i = 0; i < 9; ++i) {
                if (image.contains(x + i % 3 - 1, y + i / 3 - 1)) sum += image.at(x + i % 3 - 1, y + i / 3 - 1);
            }
            if (sum.a > 0) grown.at(x, y) = sum / sum.a;
        }
    }
    return grown;
}

// A Gaussian that has nearly ended at `radius`. Texels with no light do not darken the others.
HdrImage blurredAlong(const HdrImage& image, const glm::ivec2& step, float radius) {
    HdrImage blurred(image.width, image.height);
    const int reach = static_cast<int>(std::ceil(std::min<float>(radius, std::max(image.width, image.height))));
    parallelFor(image.height, [&](std::size_t y) {
        for (int x = 0; x < image.width; ++x) {
            for (int i = -reach; i <= reach; ++i) {
                const glm::ivec2 other = glm::ivec2(x, y) + step * i;
                if (!image.contains(other.x, other.y)) continue;
                blurred.at(x, static_cast<int>(y)) +=
                    image.at(other.x, other.y) * std::exp(-2 * square(static_cast<float>(i) / radius));
            }
        }
    });
    return blurred;
}

}  // namespace

PlaneLayout::PlaneLayout(const Tracer& tracer, const Atlas& atlas) : bounds_(tracer.geometry().bounds) {
    const ProbeSettings& settings = tracer.geometry().scene->probeSettings;
    const float length = std::max(bounds_.size().x, bounds_.size().z);
    texelSize_ = settings.spacing.value_or(
        std::clamp(kUsualPlaneTexel, length / kMostUsualPlaneTexels, length / kFewestPlaneTexels));
    blur_ = settings.blur / texelSize_;

    const glm::vec3 counts = glm::max(glm::ceil(bounds_.size() / texelSize_ - 1e-3f), 1.0f) * glm::vec3(1, 0, 1);
    const glm::vec3 middle(bounds_.center().x, settings.height - tracer.geometry().origin.y, bounds_.center().z);
    bounds_ = {middle - counts * (texelSize_ / 2), middle + counts * (texelSize_ / 2)};
    open_ = {static_cast<int>(counts.x), static_cast<int>(counts.z)};
    parallelFor(open_.pixels.size(),
                [&](std::size_t i) { open_.pixels[i] = isBuried(tracer, atlas, middleOf(i)) ? 0 : 1; });
    for (int i = 0; i < std::ssize(open_.pixels); ++i) {
        if (open_.pixels[i] != 0) texelOfPoint_.emplace_back(i % open_.width, i / open_.width);
    }
}

glm::vec3 PlaneLayout::middleOf(std::size_t texel) const {
    return bounds_.min +
           (glm::vec3(texel % open_.width, 0, texel / open_.width) + glm::vec3(0.5f, 0, 0.5f)) * texelSize_;
}

std::vector<glm::vec3> PlaneLayout::openPoints() const {
    std::vector<glm::vec3> points;
    for (std::size_t i = 0; i < open_.pixels.size(); ++i) {
        if (open_.pixels[i] != 0) points.push_back(middleOf(i));
    }
    return points;
}

HdrImage PlaneLayout::paint(std::span<const PointLight> light) const {
    HdrImage image(open_.width, open_.height);
    for (std::size_t i = 0; i < light.size(); ++i)
        image.at(texelOfPoint_[i].x, texelOfPoint_[i].y) = {light[i].fromAbove, 1};
    return spreadOut(std::move(image));
}

std::pair<HdrImage, glm::ivec2> PlaneLayout::paint(const LitPoints& lit) const {
    if (lit.points.empty()) return {};
    const glm::ivec2 size(open_.width, open_.height);
    glm::ivec2 first = size, last(0);
    for (const Index point : lit.points) {
        first = glm::min(first, texelOfPoint_[point]);
        last = glm::max(last, texelOfPoint_[point]);
    }
    // The light spreads half as far, and the black beyond counts in its means.
    const int margin = 2 * (static_cast<int>(std::ceil(std::min<float>(blur_, std::max(size.x, size.y)))) + kWallRings);
    first = glm::max(first - margin, 0) / LayerTile::kSide * LayerTile::kSide;
    last = glm::min(last + margin, size - 1);

    HdrImage image(last.x + 1 - first.x, last.y + 1 - first.y);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) image.at(x, y).a = open_.at(first.x + x, first.y + y);
    }
    for (std::size_t i = 0; i < lit.points.size(); ++i) {
        const glm::ivec2 texel = texelOfPoint_[lit.points[i]] - first;
        image.at(texel.x, texel.y) = {lit.light[i].fromAbove, 1};
    }
    return {spreadOut(std::move(image)), first};
}

HdrImage PlaneLayout::spreadOut(HdrImage image) const {
    if (blur_ > 0) {
        image = blurredAlong(blurredAlong(image, {1, 0}, blur_), {0, 1}, blur_);
        for (glm::vec4& pixel : image.pixels) pixel /= pixel.a > 0 ? pixel.a : 1;
    }
    for (int ring = 0; ring < kWallRings; ++ring) image = grownByOne(image);
    for (glm::vec4& pixel : image.pixels) pixel.a = 1;
    return image;
}

}  // namespace sconce::baking
