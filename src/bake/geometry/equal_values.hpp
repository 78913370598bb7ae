#pragma once

#include <cstdint>
#include <vector>

#include <meshoptimizer.h>

namespace sconce::baking {

/// For each value, a number shared by those with the same bytes, counted up in the order of first appearance.
template <class Value>
std::vector<std::uint32_t> numberEqualValues(const std::vector<Value>& values) {
    std::vector<std::uint32_t> numbers(values.size());
    meshopt_generateVertexRemap(numbers.data(), nullptr, values.size(), values.data(), values.size(), sizeof(Value));
    return numbers;
}

}  // namespace sconce::baking
