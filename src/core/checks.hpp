#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "sconce/error.hpp"

namespace sconce {

/// For input that may be bad. A fault that only Sconce's own code could have is an assertion.
inline void require(bool holds, std::string_view where, const char* otherwise) {
    if (!holds) throw Error(std::string(where), otherwise);
}

/// Whether it lies between the two, which NaN does not.
inline bool isWithin(float value, float least, float most = std::numeric_limits<float>::max()) {
    return value >= least && value <= most;
}

inline void requireShare(float value, const char* call) {
    require(value >= 0 && value <= 1, call, "the value must be from 0 to 1");
}

inline bool isFinite(float value) {
    return std::isfinite(value);
}

/// For GLM's vectors and matrices.
template <class Floats>
bool isFinite(const Floats& floats) {
    for (int i = 0; i < Floats::length(); ++i) {
        if (!isFinite(floats[i])) return false;
    }
    return true;
}

/// For a colour or a light, as three floats.
template <class Color>
bool isRadiance(const Color& color) {
    return isWithin(color[0], 0) && isWithin(color[1], 0) && isWithin(color[2], 0);
}

template <class Values>
bool allFinite(const Values& values) {
    return std::all_of(values.begin(), values.end(), [](const auto& value) { return isFinite(value); });
}

}  // namespace sconce
