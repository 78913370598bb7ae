#include "world/light/probe_finder.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "scene/probe_light.hpp"

namespace sconce::world {
namespace {

constexpr float kLeastCornerWeight = 1e-3f;  // So that a far corner serves, if it is the only one seen.

// Corners that are half a million cells apart share a key, which only a line of sight that long could confuse.
std::uint64_t cornerKey(const glm::ivec3& corner, int tier) {
    constexpr int kBits = 19;
    const glm::vec<3, std::uint64_t> bits(corner & ((1 << kBits) - 1));
    return ((static_cast<std::uint64_t>(tier) << kBits | bits.z) << kBits | bits.y) << kBits | bits.x;
}

}  // namespace

ProbeFinder::ProbeFinder(const State& world) : visibility(world), grid_(*world.baked().probeGrid) {
    probes_.reserve(grid_.probes.size());
    for (std::uint32_t i = 0; i < grid_.probes.size(); ++i) {
        probes_.emplace(cornerKey(grid_.probes[i].corner, grid_.probes[i].level), i);
        lastTier_ = std::max(lastTier_, grid_.probes[i].level);
        bounds_.add(positionOf(grid_, grid_.probes[i]));
    }
}

const std::uint32_t* ProbeFinder::probeAt(const glm::ivec3& corner, int tier) const {
    const auto found = probes_.find(cornerKey(corner, tier));
    return found != probes_.end() ? &found->second : nullptr;
}

float ProbeFinder::addSeen(const glm::vec3& point, std::uint32_t probe, int shutDoor, float weight) {
    weight *= visibility.between(point, positionOf(grid_, grid_.probes[probe]), shutDoor);
    if (weight > 0) weights_.push_back({probe, weight});
    return weight;
}

// Shares `weight` out among the corners that the point sees. Returns the part of those that have no probe.
float ProbeFinder::addCell(const glm::vec3& point, int tier, int shutDoor, float weight) {
    const float size = cellSizeOf(grid_, tier);
    const glm::vec3 inCells = (glm::clamp(point, bounds_.min, bounds_.max) - grid_.origin) / size;
    const glm::ivec3 cell(glm::floor(inCells));
    const auto cornerOf = [&](int i) { return cell + glm::ivec3(i & 1, i >> 1 & 1, i >> 2); };
    std::array<const std::uint32_t*, 8> probes{};
    for (int i = 0; i < 8; ++i) probes[i] = probeAt(cornerOf(i), tier);
    if (std::count(probes.begin(), probes.end(), nullptr) == 8) return weight;

    const std::size_t first = weights_.size();
    float seen = 0;
    float missing = 0;
    for (int i = 0; i < 8; ++i) {
        const glm::vec3 nearness = 1.0f - glm::abs(inCells - glm::vec3(cornerOf(i)));
        const float trilinear = nearness.x * nearness.y * nearness.z;
        if (probes[i] != nullptr) {
            seen += addSeen(point, *probes[i], shutDoor, trilinear + kLeastCornerWeight);
        } else if (!visibility.hitsWall(point, grid_.origin + glm::vec3(cornerOf(i)) * size)) {
            missing += trilinear;
        }
    }
    // In a nook, the probes of the cells around are better than those of a coarser tier.
    const bool inNook = seen == 0;
    for (int i = 0; i < 64 && inNook; ++i) {
        const glm::ivec3 corner = cell + glm::ivec3(i & 3, i >> 2 & 3, i >> 4) - 1;
        if (const std::uint32_t* probe = probeAt(corner, tier))
            seen += addSeen(point, *probe, shutDoor, 1 / square(1 + lengthSquared(inCells - glm::vec3(corner))));
    }
    if (seen == 0) return weight;
    for (std::size_t i = first; i < weights_.size(); ++i) weights_[i].weight *= weight / (seen + missing);
    return weight * missing / (seen + missing);
}

std::span<const ProbeWeight> ProbeFinder::find(const glm::vec3& point, int shutDoor) {
    constexpr float kNegligible = 0.01f;
    weights_.clear();
    if (probes_.empty() || !std::isfinite(point.x + point.y + point.z)) return {};
    float left = 1;
    for (int tier = 0; tier <= lastTier_ && left > kNegligible; ++tier) left = addCell(point, tier, shutDoor, left);
    float total = 0;
    for (const ProbeWeight& each : weights_) total += each.weight;
    for (ProbeWeight& each : weights_) each.weight /= total;
    return weights_;
}

}  // namespace sconce::world
