#pragma once

#include <algorithm>

#include "bake/gather/bounces.hpp"

namespace sconce::baking {

/// The patches in groups that mostly see each other while every door is shut, so that a layer costs only where it
/// shines. A little light may pass from one to the next, through an archway or under a door.
/// Every list of patches or rooms here is in rising order.
class PatchRooms {
public:
    PatchRooms(const BounceSolver& solver, std::size_t patchCount);

    std::size_t count() const { return patchesOf_.size(); }
    Index roomOf(Index patch) const { return roomOf_[patch]; }
    std::size_t sizeOf(Index room) const { return patchesOf_[room].size(); }

    /// Those that hold any of the patches, which may come in any order.
    std::vector<Index> roomsOf(std::span<const Index> patches) const;
    std::vector<Index> patchesIn(std::span<const Index> rooms) const;
    /// The patches outside the rooms that see into them.
    std::vector<Index> onlookersOf(std::span<const Index> rooms) const;

private:
    std::vector<Index> roomOf_;
    std::vector<std::vector<Index>> patchesOf_;
    std::vector<std::vector<Index>> onlookersOf_;
};

/// In rising order, and each once.
std::vector<Index> asSet(std::vector<Index> numbers);

/// Of two such lists.
std::vector<Index> unionOf(std::span<const Index> a, std::span<const Index> b);

/// Where such a list has a number, or `kNone`.
inline Index placeIn(std::span<const Index> set, Index number) {
    const auto found = std::ranges::lower_bound(set, number);
    return found != set.end() && *found == number ? static_cast<Index>(found - set.begin()) : kNone;
}

}  // namespace sconce::baking
