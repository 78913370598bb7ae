#include "core/wording.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "sconce/error.hpp"

namespace sconce {

std::string printable(std::string_view text) {
    std::string shown(text);
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' '; }, '?');
    return shown;
}

std::string inQuotes(std::string_view text) {
    constexpr std::size_t kLongestQuote = 200;
    return '"' + printable(text.substr(0, kLongestQuote)) + (text.size() > kLongestQuote ? "...\"" : "\"");
}

std::string listOfChoices(const std::vector<std::string>& choices) {
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (i > 0) list += i + 1 < choices.size() ? ", " : " or ";
        list += choices[i];
    }
    return list;
}

std::string noSuchName(std::string_view what, std::string_view name, const std::vector<std::string>& names) {
    constexpr std::size_t kMostNamesListed = 100;
    std::set<std::string_view> seen{""};
    std::vector<std::string> choices;
    for (const std::string& known : names) {
        if (seen.insert(known).second) choices.push_back(inQuotes(known));
    }
    if (const std::size_t count = choices.size(); count > kMostNamesListed) {
        choices.resize(kMostNamesListed);
        choices.push_back(fmt::format("one of {} more", count - kMostNamesListed));
    }
    return fmt::format("there is no {} {}; {}", what, inQuotes(name),
                       choices.empty() ? "there are none at all" : "choose " + listOfChoices(choices));
}

int indexOfName(const std::vector<std::string>& names, std::string_view name, const std::string& where,
                std::string_view what) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) throw Error(where, noSuchName(what, name, names));
    return static_cast<int>(found - names.begin());
}

}  // namespace sconce
