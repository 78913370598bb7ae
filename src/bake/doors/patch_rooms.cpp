#include "bake/doors/patch_rooms.hpp"

#include <algorithm>
#include <numeric>

namespace sconce::baking {
namespace {

// Each patch takes the label that most of its links end at, until few change.
// Raghavan et al., "Near Linear Time Algorithm to Detect Community Structures in Large-Scale Networks", 2007.
std::vector<Index> labelsByVote(const BounceSolver& solver, std::size_t patchCount) {
    constexpr int kMostRounds = 12;
    constexpr std::size_t kSettledOneIn = 200;
    std::vector<Index> labels(patchCount), votes(patchCount), named;
    std::iota(labels.begin(), labels.end(), 0);
    std::size_t changed = patchCount;
    for (int round = 0; round < kMostRounds && changed * kSettledOneIn > patchCount; ++round) {
        changed = 0;
        for (Index patch = 0; patch < patchCount; ++patch) {
            named.clear();
            solver.linksOf(patch).forEach([&](Index seen, const glm::vec3& /*tint*/) {
                if (votes[labels[seen]]++ == 0) named.push_back(labels[seen]);
            });
            Index best = labels[patch];
            for (const Index label : named) best = votes[label] > votes[best] ? label : best;
            for (const Index label : named) votes[label] = 0;
            changed += best != labels[patch] ? 1 : 0;
            labels[patch] = best;
        }
    }
    return labels;
}

}  // namespace

PatchRooms::PatchRooms(const BounceSolver& solver, std::size_t patchCount) : roomOf_(labelsByVote(solver, patchCount)) {
    std::vector<Index> roomOfLabel(patchCount, kNone);
    for (Index patch = 0; patch < patchCount; ++patch) {
        Index& room = roomOfLabel[roomOf_[patch]];
        if (room == kNone) {
            room = static_cast<Index>(patchesOf_.size());
            patchesOf_.emplace_back();
        }
        roomOf_[patch] = room;
        patchesOf_[room].push_back(patch);
    }
    onlookersOf_.resize(count());
    for (Index patch = 0; patch < patchCount; ++patch) {
        solver.linksOf(patch).forEach([&](Index seen, const glm::vec3& /*tint*/) {
            std::vector<Index>& others = onlookersOf_[roomOf_[seen]];
            if (roomOf_[seen] != roomOf_[patch] && (others.empty() || others.back() != patch)) others.push_back(patch);
        });
    }
}

std::vector<Index> PatchRooms::roomsOf(std::span<const Index> patches) const {
    std::vector<Index> rooms;
    for (const Index patch : patches) {
        if (rooms.empty() || rooms.back() != roomOf_[patch]) rooms.push_back(roomOf_[patch]);
    }
    return asSet(std::move(rooms));
}

std::vector<Index> PatchRooms::patchesIn(std::span<const Index> rooms) const {
    std::vector<Index> all;
    for (const Index room : rooms) all.insert(all.end(), patchesOf_[room].begin(), patchesOf_[room].end());
    return asSet(std::move(all));
}

std::vector<Index> PatchRooms::onlookersOf(std::span<const Index> rooms) const {
    const auto isOutside = [&](Index patch) { return !std::ranges::binary_search(rooms, roomOf_[patch]); };
    std::vector<Index> all;
    for (const Index room : rooms) std::ranges::copy_if(onlookersOf_[room], std::back_inserter(all), isOutside);
    return asSet(std::move(all));
}

std::vector<Index> asSet(std::vector<Index> numbers) {
    if (!std::ranges::is_sorted(numbers)) std::ranges::stable_sort(numbers);  // A merge sort suits sorted runs.
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    return numbers;
}

std::vector<Index> unionOf(std::span<const Index> a, std::span<const Index> b) {
    std::vector<Index> both;
    std::ranges::set_union(a, b, std::back_inserter(both));
    return both;
}

}  // namespace sconce::baking
