#include "world/light/probe_finder.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "scene/probe_light.hpp"

namespace sconce::world {
namespace {

constexpr float kLeastCornerWeight = 1e-3f;  // So that a far corner serves, if it is the only one seen.

// Corners that are half a million cells apart share a key, which only a line of sight that long could confuse.
std::uint64_t cornerKey(const glm::ivec3& corner, int level) {
    constexpr int kBits = 19;
    const glm::vec<3, std::uint64_t> bits(corner & ((1 << kBits) - 1));
    return ((static_cast<std::uint64_t>(level) << kBits | bits.z) << kBits | bits.y) << kBits | bits.x;
}

}  // namespace

ProbeFinder::ProbeFinder(const ProbeGrid& grid, const Sightlines& sightlines) : grid_(grid), sightlines_(sightlines) {
    probes_.reserve(grid.probes.size());
    for (std::uint32_t i = 0; i < grid.probes.size(); ++i) {
        probes_.emplace(cornerKey(grid.probes[i].corner, grid.probes[i].level), i);
        lastLevel_ = std::max(lastLevel_, grid.probes[i].level);
        bounds_.add(positionOf(grid, grid.probes[i]));
    }
}

const std::uint32_t* ProbeFinder::probeAt(const glm::ivec3& corner, int level) const {
    const auto found = probes_.find(cornerKey(corner, level));
    return found != probes_.end() ? &found->second : nullptr;
}

float ProbeFinder::addSeen(const glm::vec3& point, std::uint32_t probe, int shutDoor, float weight) {
    weight *= sightlines_.clearness(point, positionOf(grid_, grid_.probes[probe]), shutDoor);
    if (weight > 0) shares_.push_back({probe, weight});
    return weight;
}

// Shares `weight` out among the corners that the point sees. Returns the part of those that have no probe.
float ProbeFinder::addCell(const glm::vec3& point, int level, int shutDoor, float weight) {
    const float size = cellSizeOf(grid_, level);
    const glm::vec3 inCells = (glm::clamp(point, bounds_.min, bounds_.max) - grid_.origin) / size;
    const glm::ivec3 cell(glm::floor(inCells));
    const auto cornerOf = [&](int i) { return cell + glm::ivec3(i & 1, i >> 1 & 1, i >> 2); };
    std::array<const std::uint32_t*, 8> probes{};
    for (int i = 0; i < 8; ++i) probes[i] = probeAt(cornerOf(i), level);
    if (std::count(probes.begin(), probes.end(), nullptr) == 8) return weight;

    const std::size_t first = shares_.size();
    float seen = 0;
    float missing = 0;
    for (int i = 0; i < 8; ++i) {
        const glm::vec3 nearness = 1.0f - glm::abs(inCells - glm::vec3(cornerOf(i)));
        const float trilinear = nearness.x * nearness.y * nearness.z;
        if (probes[i] != nullptr) {
            seen += addSeen(point, *probes[i], shutDoor, trilinear + kLeastCornerWeight);
        } else if (!sightlines_.isWalled(point, grid_.origin + glm::vec3(cornerOf(i)) * size)) {
            missing += trilinear;
        }
    }
    // In a nook, the probes of the cells around are better than those of a coarser level.
    const bool inNook = seen == 0;
    for (int i = 0; i < 64 && inNook; ++i) {
        const glm::ivec3 corner = cell + glm::ivec3(i & 3, i >> 2 & 3, i >> 4) - 1;
        if (const std::uint32_t* probe = probeAt(corner, level))
            seen += addSeen(point, *probe, shutDoor, 1 / square(1 + lengthSquared(inCells - glm::vec3(corner))));
    }
    if (seen == 0) return weight;
    for (std::size_t i = first; i < shares_.size(); ++i) shares_[i].weight *= weight / (seen + missing);
    return weight * missing / (seen + missing);
}

std::span<const ProbeShare> ProbeFinder::find(const glm::vec3& point, int shutDoor) {
    constexpr float kNegligible = 0.01f;
    shares_.clear();
    if (probes_.empty() || !std::isfinite(point.x + point.y + point.z)) return {};
    float left = 1;
    for (int level = 0; level <= lastLevel_ && left > kNegligible; ++level)
        left = addCell(point, level, shutDoor, left);
    float total = 0;
    for (const ProbeShare& share : shares_) total += share.weight;
    for (ProbeShare& share : shares_) share.weight /= total;
    return shares_;
}

}  // namespace sconce::world
