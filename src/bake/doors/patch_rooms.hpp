#pragma once

#include "bake/gather/bounces.hpp"

namespace sconce::baking {

/// The patches in groups that light each other while every door is shut, so that a layer costs only where it shines.
class PatchRooms {
public:
    PatchRooms(const BounceSolver& solver, std::size_t patchCount);

    /// All the patches that share a room with any of these, in rising order.
    std::vector<Index> around(std::span<const Index> patches) const;

private:
    std::vector<Index> roomOf_;
    std::vector<std::vector<Index>> patchesOf_;
};

}  // namespace sconce::baking
