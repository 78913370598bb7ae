#pragma once

#include <ostream>

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

namespace glm {

template <length_t Size, class Number, qualifier Q>
void PrintTo(const vec<Size, Number, Q>& vector, std::ostream* out) {
    for (length_t i = 0; i < Size; ++i) *out << (i == 0 ? "(" : ", ") << +vector[i];
    *out << ")";
}

}  // namespace glm

namespace sconce::test {

/// For `EXPECT_TRUE`: every component is within `margin` of the expected one.
template <glm::length_t Size>
testing::AssertionResult near(const glm::vec<Size, float>& actual, const glm::vec<Size, float>& expected,
                              float margin = 1e-5f) {
    if (glm::all(glm::lessThanEqual(glm::abs(actual - expected), glm::vec<Size, float>(margin)))) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << testing::PrintToString(actual) << " is not within " << margin << " of "
                                       << testing::PrintToString(expected);
}

}  // namespace sconce::test
