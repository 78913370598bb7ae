#pragma once

#include <cstddef>
#include <functional>

namespace sconce {

/// Calls `job` with each index below `count`, on all cores where there are threads.
/// If jobs throw, it throws what the one with the lowest index did, once all have ended.
void runJobs(std::size_t count, const std::function<void(std::size_t)>& job);

/// Shares the rows of an image out in the same way, and calls `job` with the first of each band and the one after it.
void runBands(int rows, const std::function<void(int first, int end)>& job);

}  // namespace sconce
