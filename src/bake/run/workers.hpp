#pragma once

#include <algorithm>

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "bake/run/archive.hpp"
#include "sconce/bake.hpp"

namespace sconce::baking {

using LoopBody = std::function<void(std::size_t index)>;

/// Runs `body` for every index on all threads, for work that is too short to show progress.
void parallelFor(std::size_t count, const LoopBody& body);

/// The lists that `listAt` gives for every index, made on all threads and joined in order.
template <class Function>
auto parallelJoin(std::size_t count, const Function& listAt) {
    std::vector<decltype(listAt(count))> lists(count);
    parallelFor(count, [&](std::size_t i) { lists[i] = listAt(i); });
    decltype(listAt(count)) all;
    for (auto& list : lists) std::ranges::move(list, std::back_inserter(all));
    return all;
}

/// Runs a stage's long loops, on all threads and on all the processes of a team. Each may throw `BakeCancelled`.
class Workers {
public:
    /// Passes all that a loop's body sets for one index through the archive.
    using Outputs = std::function<void(std::size_t index, Archive&)>;

    /// Keeps the parts of long loops as they end, so that a bake which is stopped can go on from there.
    class Checkpoints {
    public:
        virtual ~Checkpoints() = default;
        /// Calls `make`, or fills in its `results` from the bake that was stopped. Parts come in the same order.
        virtual void restoreOrMake(const std::function<void(Archive&)>& results, const std::function<void()>& make) = 0;
    };

    /// `advance` is told what share of a loop is done, and throws to cancel it.
    Workers(BakeTeam* team, std::function<void(float)> advance) : team_(team), advance_(std::move(advance)) {}

    /// Every member of a team runs the whole loop.
    void forEach(std::size_t count, const LoopBody& body);

    /// Each member of a team runs only its share, and gets the other outputs from the rest.
    /// All of them must come here in the same order, so never from within another loop's body.
    void share(std::size_t count, const LoopBody& body, const Outputs& outputs);

    void checkCancelled() const { advance_(0); }

    void keepCheckpointsIn(Checkpoints& checkpoints) { checkpoints_ = &checkpoints; }

private:
    void runPart(std::size_t first, std::size_t end, std::size_t count, const LoopBody& body);
    void runWithCheckpoints(std::size_t count, const LoopBody& body, const Outputs& outputs);

    Checkpoints* checkpoints_ = nullptr;
    BakeTeam* team_;
    std::function<void(float)> advance_;
};

/// The rays that each thread has cast.
using RayCounter = tbb::enumerable_thread_specific<std::uint64_t, tbb::cache_aligned_allocator<std::uint64_t>,
                                                   tbb::ets_key_per_instance>;

SCONCE_NOT_IN_KEYS(Workers);
SCONCE_NOT_IN_KEYS(RayCounter);
SCONCE_NOT_IN_KEYS(WarningSink);

}  // namespace sconce::baking
