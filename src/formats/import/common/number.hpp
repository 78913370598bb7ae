#pragma once

#include <optional>
#include <string_view>

#include <fast_float/fast_float.h>

namespace sconce {

/// Nothing unless all of the word is a number, which may be infinite or NaN.
inline std::optional<double> numberInWord(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

}  // namespace sconce
