#pragma once

#include <cstddef>
#include <functional>

namespace sconce {

/// Calls `job` with each index below `count`, on all cores where there are threads.
/// If jobs throw, it throws what the one with the lowest index did, once all have ended.
void runJobs(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace sconce
