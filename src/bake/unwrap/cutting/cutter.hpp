#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "bake/geometry/atlas.hpp"

namespace sconce::baking {

/// Cuts charts in two, through their faces. Every face on a split edge is split with it, so that no crack opens.
class Cutter {
public:
    /// A signed distance in metres at a corner of a face. The cut runs where it is zero.
    using Field = std::function<float(const Face& face, int corner)>;

    Cutter(Geometry& geometry, std::vector<Chart>& charts)
        : geometry_(geometry), charts_(charts), endsSplit_(geometry.welds.size()) {}

    /// Moves the positive side to a new chart and returns it, unless the cut misses.
    /// A corner within `tolerance` of the cut counts as on it.
    std::optional<Index> cut(Index chart, const Field& field, float tolerance);

    /// Splits the faces beside those that were cut, unless they are of a shared mesh. Call it after the last cut.
    void closeCracks();

private:
    // A point on an edge, `t` of the way from its lower weld to its higher.
    struct Split {
        float t;
        Index weld;
    };

    void applySplits(Index chart);
    bool mayEndSplit(Index weld) const { return weld >= endsSplit_.size() || endsSplit_[weld]; }
    bool splitOnce(Index index);

    Geometry& geometry_;
    std::vector<Chart>& charts_;
    std::vector<bool> endsSplit_;  ///< Whether each weld is the lower end of a split. It spares most edges a search.
    std::unordered_map<std::uint64_t, Split> splits_;   ///< By the edge's welds, lower first.
    std::unordered_map<std::uint64_t, Index> middles_;  ///< The vertex made between two vertices.
};

}  // namespace sconce::baking
