#include "bake/doors/patch_rooms.hpp"

#include <algorithm>

#include "assets/meshes/weld.hpp"

namespace sconce::baking {

PatchRooms::PatchRooms(const BounceSolver& solver, std::size_t patchCount) : roomOf_(patchCount) {
    UnionFind sets(roomOf_.size());
    for (Index patch = 0; patch < roomOf_.size(); ++patch)
        solver.linksOf(patch).forEach([&](Index seen, const glm::vec3& /*tint*/) { sets.join(patch, seen); });
    for (Index patch = 0; patch < roomOf_.size(); ++patch) {
        const Index first = sets.find(patch);
        roomOf_[patch] = first == patch ? static_cast<Index>(patchesOf_.size()) : roomOf_[first];
        if (first == patch) patchesOf_.emplace_back();
        patchesOf_[roomOf_[patch]].push_back(patch);
    }
}

std::vector<Index> PatchRooms::around(std::span<const Index> patches) const {
    std::vector<bool> taken(patchesOf_.size());
    std::vector<Index> all;
    for (const Index patch : patches) {
        if (taken[roomOf_[patch]]) continue;
        taken[roomOf_[patch]] = true;
        all.insert(all.end(), patchesOf_[roomOf_[patch]].begin(), patchesOf_[roomOf_[patch]].end());
    }
    if (!std::ranges::is_sorted(all)) std::ranges::sort(all);
    return all;
}

}  // namespace sconce::baking
