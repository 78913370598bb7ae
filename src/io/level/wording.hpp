#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sconce {

/// Text from a file, made fit for a one-line message: in quotes, cut short, and without control characters.
std::string inQuotes(std::string_view text);

/// "a", "a or b", "a, b or c".
std::string listOfChoices(const std::vector<std::string>& choices);

/// The candidate that the fewest edits turn `word` into, ignoring case. There must be at least one.
const std::string& nearestWord(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace sconce
