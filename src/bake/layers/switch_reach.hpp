#pragma once

#include "bake/gather/transport.hpp"
#include "bake/trace/lamp.hpp"

namespace sconce::baking {

/// Where a switch may shine straight, with every door shut.
struct SwitchReach {
    Bounds lit;
    std::vector<Index> patches;  ///< Those worth trying, in rising order.
};

std::vector<SwitchReach> reachOfEach(const Transport& transport, std::span<const Switch> switches);

}  // namespace sconce::baking
