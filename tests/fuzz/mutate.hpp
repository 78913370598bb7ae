#pragma once

#include <cstdint>
#include <string>

namespace sconce::test {

/// The file with a few faults that mostly leave its syntax sound, so that they reach the code behind the parser:
/// extreme numbers, swapped names, and lost or doubled parts. The same seed gives the same faults.
std::string mutated(std::string file, std::uint32_t seed);

}  // namespace sconce::test
