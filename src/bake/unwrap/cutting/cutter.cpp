#include "bake/unwrap/cutting/cutter.hpp"

#include <algorithm>
#include <cassert>

#include "bake/unwrap/charting/charts.hpp"

namespace sconce::baking {
namespace {

// The corners of edge k, lower weld first, so that every face computes the same point on it.
std::pair<int, int> orderedEnds(const Geometry& geometry, const Face& face, int k) {
    const int next = (k + 1) % 3;
    return geometry.weld(face, k) < geometry.weld(face, next) ? std::pair(k, next) : std::pair(next, k);
}

}  // namespace

std::optional<Index> Cutter::cut(Index chart, const Field& field, float tolerance) {
    assert(!charts_[chart].shared);
    applySplits(chart);
    for (const Index index : charts_[chart].faces) {
        const Face& face = geometry_.faces[index];
        for (int k = 0; k < 3; ++k) {
            const auto [low, high] = orderedEnds(geometry_, face, k);
            const float a = field(face, low);
            const float b = field(face, high);
            if (std::min(a, b) >= -tolerance || std::max(a, b) <= tolerance) continue;
            // New welds count down from the top, clear of those that the vertices came with.
            const Split split{a / (a - b), static_cast<Index>(kNone - 1 - splits_.size())};
            splits_.try_emplace(pairKey(geometry_.weld(face, low), geometry_.weld(face, high)), split);
            if (!mayEndSplit(geometry_.weld(face, low))) endsSplit_[geometry_.weld(face, low)] = true;
        }
    }
    applySplits(chart);

    std::vector<Index>& faces = charts_[chart].faces;
    const auto positive = std::stable_partition(faces.begin(), faces.end(), [&](Index index) {
        const Face& face = geometry_.faces[index];
        return field(face, 0) + field(face, 1) + field(face, 2) <= 0;
    });
    if (positive == faces.begin() || positive == faces.end()) return std::nullopt;

    Chart other = charts_[chart];
    other.faces.assign(positive, faces.end());
    faces.erase(positive, faces.end());
    const auto added = static_cast<Index>(charts_.size());
    for (const Index face : other.faces) geometry_.faces[face].chart = added;
    charts_.push_back(std::move(other));
    squareUp(geometry_, charts_[chart]);
    squareUp(geometry_, charts_[added]);
    return added;
}

void Cutter::closeCracks() {
    for (Index chart = 0; chart < charts_.size() && !splits_.empty(); ++chart) {
        if (!charts_[chart].shared) applySplits(chart);
    }
}

void Cutter::applySplits(Index chart) {
    const std::vector<Index>& faces = charts_[chart].faces;
    for (std::size_t i = 0; i < faces.size();) {
        if (!splitOnce(faces[i])) ++i;
    }
}

bool Cutter::splitOnce(Index index) {
    Face& face = geometry_.faces[index];
    for (int k = 0; k < 3; ++k) {
        const auto [low, high] = orderedEnds(geometry_, face, k);
        if (!mayEndSplit(geometry_.weld(face, low))) continue;
        const auto found = splits_.find(pairKey(geometry_.weld(face, low), geometry_.weld(face, high)));
        if (found == splits_.end()) continue;

        const Split split = found->second;
        const auto [middle, isNew] = middles_.try_emplace(pairKey(face.vertices[low], face.vertices[high]));
        if (isNew) middle->second = geometry_.addVertex(face.vertices[low], face.vertices[high], split.t, split.weld);
        Face other = face;
        face.uvs[low] = other.uvs[high] = glm::mix(face.uvs[low], face.uvs[high], split.t);
        face.vertices[low] = other.vertices[high] = middle->second;
        charts_[other.chart].faces.push_back(static_cast<Index>(geometry_.faces.size()));
        geometry_.faces.push_back(other);
        return true;
    }
    return false;
}

}  // namespace sconce::baking
