#include "bake/run/workers.hpp"

#include <algorithm>
#include <cassert>

#include <oneapi/tbb/parallel_for.h>

namespace sconce::baking {

void parallelFor(std::size_t count, const LoopBody& body) {
    tbb::parallel_for(std::size_t{0}, count, body);
}

void Workers::forEach(std::size_t count, const LoopBody& body) {
    runPart(0, count, count, body);
}

void Workers::runPart(std::size_t first, std::size_t end, std::size_t count, const LoopBody& body) {
    // Short runs keep the progress smooth and a cancellation prompt.
    const std::size_t run = std::clamp<std::size_t>(count / 1024, 1, 64);
    std::atomic<std::size_t> done = first;
    const auto work = [&](const tbb::blocked_range<std::size_t>& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) body(i);
        advance_(static_cast<float>(done += range.size()) / static_cast<float>(count));
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>(first, end, run), work, tbb::simple_partitioner());
}

void Workers::runWithCheckpoints(std::size_t count, const LoopBody& body, const Outputs& outputs) {
    constexpr std::size_t kMostParts = 16;
    constexpr std::size_t kShortestPart = 1024;  // Threads wait for each other at the end of one.
    const std::size_t length = std::max(count / kMostParts + 1, kShortestPart);
    for (std::size_t first = 0; first < count; first += length) {
        const std::size_t end = std::min(first + length, count);
        const auto results = [&](Archive& archive) {
            for (std::size_t i = first; i < end; ++i) outputs(i, archive);
        };
        checkpoints_->restoreOrMake(results, [&] { runPart(first, end, count, body); });
    }
}

void Workers::share(std::size_t count, const LoopBody& body, const Outputs& outputs) {
    if (team_ == nullptr)
        return checkpoints_ != nullptr ? runWithCheckpoints(count, body, outputs) : forEach(count, body);
    assert(team_->rank() >= 0 && team_->rank() < team_->size());

    // Runs are dealt out in turn: neighbours share their part of the level, and the costly regions go to everyone.
    const auto members = static_cast<std::size_t>(team_->size());
    const std::size_t run = std::clamp<std::size_t>(count / (64 * members), 1, 256);
    const auto shareOf = [&](std::size_t rank) {
        std::vector<std::size_t> indices;
        for (std::size_t first = rank * run; first < count; first += members * run) {
            for (std::size_t i = first; i < std::min(first + run, count); ++i) indices.push_back(i);
        }
        return indices;
    };
    const std::vector<std::size_t> own = shareOf(team_->rank());
    forEach(own.size(), [&](std::size_t i) { body(own[i]); });

    ArchiveWriter writer;
    for (const std::size_t index : own) outputs(index, writer);
    const std::vector<Bytes> all = team_->exchange(std::move(writer.bytes));
    for (int rank = 0; rank < team_->size(); ++rank) {
        if (rank == team_->rank()) continue;
        ArchiveReader reader(all[rank]);
        for (const std::size_t index : shareOf(rank)) outputs(index, reader);
    }
}

}  // namespace sconce::baking
