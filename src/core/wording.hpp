#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sconce {

/// Without control characters, which could break a message's line or steer a terminal.
std::string printable(std::string_view text);

/// Text from a file, made fit for a one-line message: in quotes, cut short, and printable.
std::string inQuotes(std::string_view text);

/// "a", "a or b", "a, b or c".
std::string listOfChoices(const std::vector<std::string>& choices);

/// Says that there is no `what` called `name`, and lists the `names` that there are, each once.
std::string noSuchName(std::string_view what, std::string_view name, const std::vector<std::string>& names);

template <class Item>
std::vector<std::string> namesOf(const std::vector<Item>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.name);
    return names;
}

/// The position of `name` among `names`. Throws `Error` at `where`, with `noSuchName`, if it is not one of them.
int indexOfName(const std::vector<std::string>& names, std::string_view name, const std::string& where,
                std::string_view what);

}  // namespace sconce
