#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/wording.hpp"
#include "sconce/error.hpp"

namespace sconce::world {

/// The index of the first thing that has this name, among those whose index `counts`.
template <class Thing, class Filter>
int indexNamed(const std::vector<Thing>& things, std::string_view what, std::string_view name, const Filter& counts) {
    const int size = static_cast<int>(things.size());
    for (int i = 0; i < size; ++i) {
        if (things[i].name == name && counts(i)) return i;
    }
    std::vector<std::string> names;
    for (int i = 0; i < size; ++i) {
        if (counts(i)) names.push_back(things[i].name);
    }
    throw Error(noSuchName(what, name, names));
}

template <class Thing>
int indexNamed(const std::vector<Thing>& things, std::string_view what, std::string_view name) {
    return indexNamed(things, what, name, [](int) { return true; });
}

}  // namespace sconce::world
