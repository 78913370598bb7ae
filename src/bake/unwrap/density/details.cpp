// A chart's error falls as its texels' size does, and its cost rises as the square of their density. So the error over
// a page is least with densities in step with the cube root of each chart's error at one size.
// Sander et al., "Signal-Specialized Parametrization", 2002.

#include "bake/unwrap/density/details.hpp"

#include <algorithm>
#include <map>

namespace sconce::baking {
namespace {

// A chart as the level has it, or one of a shared mesh with that of every placement.
struct Claim {
    std::vector<Chart*> charts;
    Fingerprint print = 0;
    float area = 0;
    float error = 0;
    float rim = 0;  // Its gutters, in square metres at a detail of 1.
};

std::vector<Claim> claimsOf(const Geometry& geometry, std::span<const float> errors, float texelSize, Atlas& atlas) {
    constexpr float kGutters = 6.5f;  // Across a chart, in texels, with what it leaves of its cells.
    std::vector<Claim> claims;
    std::vector<bool> isCopy(atlas.charts.size());
    const auto add = [&](Index index, Claim& claim) {
        const float area = errors[index] > 0 ? atlas.charts[index].area : 0;
        claim.charts.push_back(&atlas.charts[index]);
        if (area > 0) claim.error = glm::mix(claim.error, errors[index], area / (claim.area + area));
        claim.area += area;
        if (area > 0) claim.rim += kGutters * texelSize * (atlas.charts[index].size.x + atlas.charts[index].size.y);
    };
    for (SharedMesh& mesh : atlas.sharedMeshes) {
        for (Index i = 0; i < mesh.charts.size(); ++i) {
            Claim& claim = claims.emplace_back(Claim{{&mesh.charts[i]}, fingerprintOf(mesh.geometry, mesh.charts[i])});
            for (const Placement& placement : mesh.placements) {
                add(placement.firstChart + i, claim);
                isCopy[placement.firstChart + i] = true;
            }
        }
    }
    for (Index i = 0; i < atlas.charts.size(); ++i) {
        if (!isCopy[i]) add(i, claims.emplace_back(Claim{{}, fingerprintOf(geometry, atlas.charts[i])}));
    }
    std::erase_if(claims, [](const Claim& claim) { return !(claim.area > 0); });
    return claims;
}

// Their mean square is about 1, so the page's density stays what it says. A thin chart pays mostly for its gutters.
std::vector<float> bestDetails(std::span<const Claim> claims) {
    constexpr float kLeast = 0.5f, kMost = 2.5f, kPower = 0.3f;  // A little under a third, as the survey is rough.
    constexpr int kRounds = 4;
    constexpr float kStepsPerOctave = 5;  // Charts that differ only by the survey's noise mostly stay alike.
    const auto largest = std::ranges::max_element(claims, {}, &Claim::area) - claims.begin();
    const auto wanted = [&](const Claim& claim, float detail) {
        return std::pow(claim.error / (2 + claim.rim / (claim.area * detail)), kPower);
    };
    std::vector<float> details(claims.size(), 1);
    for (int round = 0; round < kRounds && !claims.empty(); ++round) {
        const float usual = wanted(claims[largest], details[largest]);
        double area = 0, texels = 0;
        for (std::size_t i = 0; i < claims.size(); ++i) {
            const Claim& claim = claims[i];
            const float octaves = std::log2(wanted(claim, details[i]) / usual);
            details[i] = std::exp2(std::round(kStepsPerOctave * octaves) / kStepsPerOctave);
            area += claim.area;
            texels += claim.area * square(details[i]);
        }
        const auto scale = static_cast<float>(std::sqrt(area / texels));
        for (float& detail : details) detail = std::clamp(scale * detail, kLeast, kMost);
    }
    return details;
}

// Once the densities have been scaled to fill a page.
double errorWith(std::span<const Claim> claims, std::span<const float> details) {
    double error = 0, texels = 0;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        error += claims[i].area * claims[i].error / details[i];
        texels += (claims[i].area * details[i] + claims[i].rim) * details[i];
    }
    return error * std::sqrt(texels);
}

}  // namespace

Details chooseDetails(const Geometry& geometry, std::span<const float> errors, float texelSize, Details& earlier,
                      Atlas& atlas) {
    constexpr double kTolerated = 1.08;
    const std::vector<Claim> claims = claimsOf(geometry, errors, texelSize, atlas);
    std::vector<float> details = bestDetails(claims), kept = details;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        const auto found = std::ranges::lower_bound(earlier.charts, claims[i].print);
        if (found != earlier.charts.end() && *found == claims[i].print)
            kept[i] = earlier.values[found - earlier.charts.begin()];
    }
    if (errorWith(claims, kept) <= kTolerated * errorWith(claims, details)) {
        details = std::move(kept);
    } else {
        earlier = {};
    }

    std::map<Fingerprint, float> sorted;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        const float detail = sorted.try_emplace(claims[i].print, details[i]).first->second;
        for (Chart* chart : claims[i].charts) {
            chart->detail = detail;
            chart->fillsCells = true;
        }
    }
    Details chosen;
    for (const auto& [print, detail] : sorted) {
        chosen.charts.push_back(print);
        chosen.values.push_back(detail);
    }
    return chosen;
}

}  // namespace sconce::baking
