#include "render/particles/particle_batch.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include <glm/gtc/packing.hpp>

namespace sconce::render {
namespace {

constexpr int kDigitBits = 11;
constexpr std::uint32_t kDigitMask = (1U << kDigitBits) - 1;
constexpr int kIndexBits = 32 - kDigitBits;
static_assert(2 * Particles::kMostParticles <= 1U << kIndexBits);

// Two digits, which fall as depth rises. Positive floats are ordered as their bits are; this keeps 32 octaves of them,
// from 4 mm on, in steps of a hundred-thousandth.
std::uint32_t depthKey(float depth) {
    constexpr float kNearest = 0x1p-8f, kFarthest = 0x1.fffp23f;
    constexpr std::uint32_t kBitsOfEnd = (127 + 24) << 23;
    const float clamped = std::clamp(depth, kNearest, kFarthest);
    std::uint32_t bits = 0;
    std::memcpy(&bits, &clamped, sizeof bits);
    return (kBitsOfEnd - 1 - bits) >> (23 + 5 - 2 * kDigitBits);
}

// The fraction, in 16 bits.
std::uint16_t phaseCode(float value) {
    return static_cast<std::uint16_t>(static_cast<std::int64_t>(value * 65536));
}

using HalfLight = decltype(ParticleQuad::light);

HalfLight halvesOf(const glm::vec3& light) {
    const glm::u16vec3 halves = glm::packHalf(glm::min(light, 65000.0f));
    return {halves.r, halves.g, halves.b};
}

// Cubes on a lattice that is fixed in the world, so that the light does not swim as the system or the eye moves.
class LightCells {
public:
    LightCells(const Bounds& relative, const glm::dvec3& eye, std::size_t mostCells) {
        constexpr float kFinestPerMetre = 4;
        constexpr std::size_t kLeastCells = 8;  // The smallest system may lie across a corner.
        for (perMetre_ = kFinestPerMetre;; perMetre_ /= 2) {
            corner_ = glm::floor((eye + glm::dvec3(relative.min)) * double{perMetre_}) / double{perMetre_} - eye;
            const glm::vec3 counts = glm::floor((relative.max - corner_) * perMetre_) + 1.0f;
            if (counts.x * counts.y * counts.z > static_cast<float>(std::max(mostCells, kLeastCells))) continue;
            counts_ = glm::max(counts, 1.0f);
            return;
        }
    }

    std::size_t count() const { return counts_.x * counts_.y * counts_.z; }

    std::size_t indexOf(const glm::vec3& position) const {
        const glm::ivec3 cell = glm::clamp(glm::ivec3((position - corner_) * perMetre_), glm::ivec3(0), counts_ - 1);
        return (cell.z * counts_.y + cell.y) * counts_.x + cell.x;
    }

private:
    float perMetre_;
    glm::vec3 corner_{0};
    glm::ivec3 counts_{1};
};

// Gives each quad the light where it is. If there are more than `readings` of them, those in one cell of a coarse
// grid share the light at their mean place, which unlike the cell's middle is seldom inside a wall.
void lightQuads(std::span<ParticleQuad> quads, const glm::dvec3& eye, std::size_t readings,
                const LightAround& lightAround) {
    const auto lightAt = [&](const glm::vec3& relative) { return halvesOf(lightAround(eye + glm::dvec3(relative))); };
    if (quads.size() <= readings) {
        for (ParticleQuad& quad : quads) quad.light = lightAt(quad.position);
        return;
    }

    Bounds bounds;
    for (const ParticleQuad& quad : quads) bounds.add(quad.position);
    const LightCells cells(bounds, eye, 2 * readings);  // Many of them are empty.
    std::vector<glm::vec4> sums(cells.count(), glm::vec4(0));
    for (const ParticleQuad& quad : quads) sums[cells.indexOf(quad.position)] += glm::vec4(quad.position, 1);
    std::vector<HalfLight> lights(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
        if (sums[i].w > 0) lights[i] = lightAt(glm::vec3(sums[i]) / sums[i].w);
    }
    for (ParticleQuad& quad : quads) quad.light = lights[cells.indexOf(quad.position)];
}

}  // namespace

void ParticleBatch::build(std::span<const Source> sources, const Viewpoint& viewpoint, bool sort,
                          const LightAround& lightAround) {
    std::size_t all = 0, lit = 0;
    for (const Source& source : sources) {
        all += source.system->now().size;
        if (source.system->emitter().lit) lit += source.system->now().size;
    }
    quads_.resize(std::max(quads_.size(), all));
    keys_.resize(quads_.size());

    count_ = 0;
    for (const Source& source : sources) {
        const std::size_t first = count_;
        addSystem(source, viewpoint);
        if (!source.system->emitter().lit || count_ == first) continue;
        constexpr std::size_t kLightReadings = 512;  // For all of them together.
        lightQuads(quads().subspan(first), viewpoint.eye(), kLightReadings * (count_ - first) / lit, lightAround);
    }
    if (sort) sortByDepth();
}

void ParticleBatch::addSystem(const Source& source, const Viewpoint& viewpoint) {
    constexpr std::uint16_t kHalfOne = 0x3c00;
    const world::ParticleSystem::Now now = source.system->now();
    const glm::vec3 origin(glm::dvec3(source.system->origin()) - viewpoint.eye());
    const glm::vec4 plane = viewpoint.depthPlane();
    ParticleQuad quad{.style = static_cast<float>(source.style),
                      .light = {kHalfOne, kHalfOne, kHalfOne},
                      .sprite = static_cast<std::uint16_t>(source.sprite)};
    std::size_t count = count_;
    for (std::size_t i = 0; i < now.size; ++i) {
        quad.position = origin + glm::vec3(now.x[i], now.y[i], now.z[i]);
        quad.scale = now.scale[i];
        quad.phase = {phaseCode(now.shareOfLife[i]), phaseCode(now.turns[i])};
        const float depth = glm::dot(glm::vec3(plane), quad.position) + plane.w;
        quads_[count] = quad;
        keys_[count] = depthKey(depth);
        // The next overwrites one that is not wanted, as a branch here would often be mispredicted.
        count += static_cast<std::size_t>(now.shareOfLife[i] < 1) & static_cast<std::size_t>(depth > 0);
    }
    count_ = count;
}

// A radix sort, which is stable, so particles at one depth do not swap places from frame to frame.
void ParticleBatch::sortByDepth() {
    std::array<std::uint32_t, kDigitMask + 1> lows{}, highs{};
    for (std::size_t i = 0; i < count_; ++i) {
        ++lows[keys_[i] & kDigitMask];
        ++highs[keys_[i] >> kDigitBits];
    }
    std::exclusive_scan(lows.begin(), lows.end(), lows.begin(), 0U);
    std::exclusive_scan(highs.begin(), highs.end(), highs.begin(), 0U);

    order_.resize(keys_.size());
    for (std::uint32_t i = 0; i < count_; ++i) {
        order_[lows[keys_[i] & kDigitMask]++] = (keys_[i] >> kDigitBits << kIndexBits) | i;
    }
    for (std::size_t i = 0; i < count_; ++i) {
        keys_[highs[order_[i] >> kIndexBits]++] = order_[i] & ((1U << kIndexBits) - 1);
    }
    unsorted_.resize(quads_.size());
    quads_.swap(unsorted_);
    for (std::size_t i = 0; i < count_; ++i) quads_[i] = unsorted_[keys_[i]];
}

void limitRuns(std::span<ParticleQuad> sorted, std::size_t spriteCount) {
    constexpr std::size_t kMostRuns = 512;
    if (spriteCount < 2) return;
    std::size_t runs = 1;
    for (std::size_t i = 1; i < sorted.size() && runs <= kMostRuns; ++i)
        runs += sorted[i].sprite != sorted[i - 1].sprite;
    if (runs <= kMostRuns) return;

    const std::size_t perSlice = sorted.size() * spriteCount / kMostRuns + 1;
    std::vector<ParticleQuad> slice;
    std::vector<std::size_t> places;
    for (std::size_t first = 0; first < sorted.size(); first += perSlice) {
        slice.assign(sorted.begin() + first, sorted.begin() + std::min(first + perSlice, sorted.size()));
        places.assign(spriteCount, 0);
        for (const ParticleQuad& quad : slice) ++places[quad.sprite];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), first);
        for (const ParticleQuad& quad : slice) sorted[places[quad.sprite]++] = quad;
    }
}

}  // namespace sconce::render
