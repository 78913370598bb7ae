#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>

#include <fmt/core.h>

#ifdef SCONCE_UTF8PROC
#include <utf8proc.h>
#endif

#include "formats/common/files.hpp"

namespace sconce {
namespace {

enum class LetterCase { Kept, Folded };

// In Unicode's form NFKC. Nothing if it is not UTF-8.
std::optional<std::string> normalizedName(std::string_view name, LetterCase letterCase) {
#ifdef SCONCE_UTF8PROC
    const int options = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | (letterCase == LetterCase::Folded ? UTF8PROC_CASEFOLD : 0);
    std::uint8_t* letters = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(bytesOf(name).data(), std::ssize(name), &letters, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(letters, std::free);
    if (length < 0) return std::nullopt;
    return std::string(letters, letters + length);
#else
    return letterCase == LetterCase::Folded ? lowerCase(name) : std::string(name);
#endif
}

}  // namespace

std::string foldedName(std::string_view name) {
    return normalizedName(name, LetterCase::Folded).value_or(lowerCase(name));
}

std::string spelledAsIn(const std::vector<std::string>& names, const std::string& name) {
    if (std::find(names.begin(), names.end(), name) != names.end()) return name;
    const std::optional<std::string> wanted = normalizedName(name, LetterCase::Kept);
    for (const std::string& known : names) {
        if (wanted && normalizedName(known, LetterCase::Kept) == wanted) return known;
    }
    return name;
}

std::string faultInFileName(std::string_view name) {
    constexpr std::string_view kControls = "\t\n\r\b\f", kEscapes = "tnrbf";
    if (const std::size_t place = name.find_first_of(kControls); place != std::string_view::npos) {
        return fmt::format(R"(; JSON reads \{} as a control character, so write a path's backslash as / or \\)",
                           kEscapes[kControls.find(name[place])]);
    }
    return normalizedName(name, LetterCase::Kept) ? ""
                                                  : "; its name is not UTF-8, so save the file that gives it as UTF-8";
}

}  // namespace sconce
