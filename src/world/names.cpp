#include "world/names.hpp"

#include <set>

#include <fmt/core.h>

#include "sconce/error.hpp"

namespace sconce::world {

void throwMissing(std::string_view what, std::string_view name, const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& other : std::set(names.begin(), names.end())) {
        if (!other.empty()) list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", other);
    }
    throw Error(fmt::format("there is no {} \"{}\"; there are {}", what, name, list.empty() ? "none" : list));
}

}  // namespace sconce::world
