#include "formats/import/assimp/prepare/scan.hpp"

#include <cstdlib>

namespace sconce {

std::optional<double> numberInWord(std::string_view word) {
    const std::string text(word);
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    return !text.empty() && end == text.c_str() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace sconce
