#pragma once

#include <optional>
#include <span>

#include "bake/unwrap/footprint.hpp"

namespace sconce::baking {

struct Placement {
    Index page = 0;
    glm::ivec2 cell{0};
    int turns = 0;
};

/// Places each chart, largest first, as near the top of a page of `cells` by `cells` as it goes.
/// Returns nothing if they need more than `mostPages`.
std::optional<std::vector<Placement>> pack(std::span<const Footprints> charts, int cells, std::size_t mostPages);

}  // namespace sconce::baking
