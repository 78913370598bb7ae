#pragma once

#include <functional>

#include "sconce/bake.hpp"

namespace sconce::app {

/// Calls `work` with the team of processes that an MPI launcher started, or with none in a plain run.
/// If it throws in any of them, all stop, and one alone throws; the rest return as if all were well.
void runInTeam(const std::function<void(BakeTeam*)>& work);

}  // namespace sconce::app
