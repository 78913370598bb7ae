#pragma once

#include <array>
#include <string_view>

namespace sconce {

// glTF's words for the values of `Channel`'s enumerations.
inline constexpr std::array<std::string_view, 3> kGltfProperties{"translation", "rotation", "scale"};
inline constexpr std::array<std::string_view, 3> kGltfInterpolations{"STEP", "LINEAR", "CUBICSPLINE"};

}  // namespace sconce
