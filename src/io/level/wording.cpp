#include "io/level/wording.hpp"

#include <algorithm>
#include <numeric>

#include "io/level/files.hpp"

namespace sconce {
namespace {

constexpr std::size_t kLongestQuote = 200;

// Levenshtein's distance, one row at a time.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string inQuotes(std::string_view text) {
    std::string shown(text.substr(0, kLongestQuote));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' '; }, '?');
    return '"' + shown + (text.size() > kLongestQuote ? "...\"" : "\"");
}

std::string listOfChoices(const std::vector<std::string>& choices) {
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (i > 0) list += i + 1 < choices.size() ? ", " : " or ";
        list += choices[i];
    }
    return list;
}

const std::string& nearestWord(std::string_view word, const std::vector<std::string>& candidates) {
    const std::string lower = lowerCase(word.substr(0, kLongestQuote));
    return *std::min_element(candidates.begin(), candidates.end(), [&](const std::string& a, const std::string& b) {
        return editDistance(lower, a) < editDistance(lower, b);
    });
}

}  // namespace sconce
