#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

// Small steps through text and bytes. Each `take` removes what it returns from the front of its argument.

namespace sconce {

inline void skipSpaces(std::string_view& text) {
    while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
}

/// As many as there are, up to `count`.
inline std::string_view takeBytes(std::string_view& bytes, std::size_t count) {
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(taken.size());
    return taken;
}

/// The next run of letters between white space, which is empty only at the end.
inline std::string_view takeWord(std::string_view& text) {
    skipSpaces(text);
    const auto isSpace = [](unsigned char letter) { return letter <= ' '; };
    return takeBytes(text, std::find_if(text.begin(), text.end(), isSpace) - text.begin());
}

inline std::string_view withoutSpacesAround(std::string_view text) {
    skipSpaces(text);
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// The value that lies at the start of `bytes`, which are enough.
template <class Value>
Value valueAtStart(std::string_view bytes) {
    Value value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

template <class Value>
void appendValue(std::string& bytes, Value value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace sconce
