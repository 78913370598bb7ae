#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace sconce::packed {

/// The edges that have a triangle on one side only, as a mesh is built one triangle after another. Most triangles join
/// on at one of the latest, and then close another. Vertices that are in one place count as one point here.
class MeshFront {
public:
    static constexpr int kNone = -1;
    using Triple = std::array<int, 3>;

    /// An open edge, in the direction that the next triangle would have it, and then the corner across from it.
    struct Gate {
        Triple points;
        Triple vertices;
    };

    /// The latest come last.
    const std::vector<Gate>& gates() const { return gates_; }

    /// The points that would close another edge, as the third of a triangle at this gate. Some may be `kNone`.
    std::array<int, 4> closersOf(const Gate& gate) const {
        const Links &first = links_[gate.points[0]], &second = links_[gate.points[1]];
        return {second.from[0], first.to[0], second.from[1], first.to[1]};
    }

    void add(const Triple& points, const Triple& vertices) {
        links_.resize(std::max<std::size_t>(links_.size(), *std::max_element(points.begin(), points.end()) + 1));
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3, k = (i + 2) % 3, start = points[i], end = points[j];
            const auto isThis = [&](const Gate& gate) { return gate.points[0] == start && gate.points[1] == end; };
            const auto gate = std::find_if(gates_.rbegin(), gates_.rend(), isThis);
            bool closes = gate != gates_.rend();
            if (closes) gates_.erase(std::next(gate).base());
            closes |= forget(links_[end].to, start);
            closes |= forget(links_[start].from, end);
            if (closes) continue;
            remember(links_[start].to, end);
            remember(links_[end].from, start);
            gates_.push_back({{end, start, points[k]}, {vertices[j], vertices[i], vertices[k]}});
        }
        if (gates_.size() > 2 * kGatesKept) gates_.erase(gates_.begin(), gates_.end() - kGatesKept);
    }

private:
    static constexpr int kGatesKept = 32;

    /// The other ends of a point's open edges, latest first.
    struct Links {
        Triple to{kNone, kNone, kNone};
        Triple from{kNone, kNone, kNone};
    };

    static void remember(Triple& ends, int point) { ends = {point, ends[0], ends[1]}; }

    static bool forget(Triple& ends, int point) {
        const auto kept = std::remove(ends.begin(), ends.end(), point) - ends.begin();
        std::fill(ends.begin() + kept, ends.end(), kNone);
        return kept < std::ssize(ends);
    }

    std::vector<Gate> gates_;
    std::vector<Links> links_;
};

}  // namespace sconce::packed
