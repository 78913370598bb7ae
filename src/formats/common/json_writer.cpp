#include "formats/common/json_writer.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

namespace sconce {

double withSameDigits(float value) {
    const std::string digits = fmt::format("{}", value);
    double number = 0;
    fast_float::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

}  // namespace sconce
