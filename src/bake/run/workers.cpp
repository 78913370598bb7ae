#include "bake/run/workers.hpp"

#include <algorithm>
#include <cassert>

#include <oneapi/tbb/parallel_for.h>

namespace sconce::baking {

void parallelFor(std::size_t count, const LoopBody& body) {
    tbb::parallel_for(std::size_t{0}, count, body);
}

void Workers::forEach(std::size_t count, const LoopBody& body) {
    // Short runs keep the progress smooth and a cancellation prompt.
    const std::size_t run = std::clamp<std::size_t>(count / 1024, 1, 64);
    std::atomic<std::size_t> done = 0;
    const auto work = [&](const tbb::blocked_range<std::size_t>& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) body(i);
        advance_(static_cast<float>(done += range.size()) / static_cast<float>(count));
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, run), work, tbb::simple_partitioner());
}

void Workers::share(std::size_t count, const LoopBody& body, const Outputs& outputs) {
    if (team_ == nullptr) return forEach(count, body);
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
