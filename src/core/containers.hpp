#pragma once

#include <type_traits>
#include <vector>

namespace sconce {

/// The size as an int, which is what the lists of a scene are indexed with.
template <class Item>
int countOf(const std::vector<Item>& items) {
    return static_cast<int>(items.size());
}

/// Appends the item, and returns its index.
template <class Item>
int addTo(std::vector<Item>& items, std::type_identity_t<Item> item) {
    items.push_back(std::move(item));
    return countOf(items) - 1;
}

/// The value that `known` has for the key, which `make` gives the first time.
template <class AnyMap, class Make>
auto& memoized(AnyMap& known, const typename AnyMap::key_type& key, const Make& make) {
    const auto found = known.find(key);
    return (found != known.end() ? found : known.emplace(key, make()).first)->second;
}

}  // namespace sconce
