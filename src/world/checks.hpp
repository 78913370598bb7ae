#pragma once

#include <algorithm>
#include <cmath>

#include <glm/gtc/type_ptr.hpp>

#include "sconce/error.hpp"

// For the arguments of the public calls.

namespace sconce::world {

inline void require(bool condition, const char* call, const char* cause) {
    if (!condition) throw Error(call, cause);
}

/// Of a vector or a matrix of floats.
template <class Numbers>
bool allFinite(const Numbers& numbers) {
    const float* first = glm::value_ptr(numbers);
    return std::all_of(first, first + sizeof(Numbers) / sizeof(float), [](float x) { return std::isfinite(x); });
}

inline void requireShare(float value, const char* call) {
    require(value >= 0 && value <= 1, call, "the value must be from 0 to 1");
}

}  // namespace sconce::world
