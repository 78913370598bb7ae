#pragma once

#include <span>
#include <string_view>

namespace sconce {

/// Unpacks a zlib stream. False unless it fills `unpacked` exactly. Both are less than 2 GiB.
bool inflateExactly(std::string_view packed, std::span<char> unpacked);

}  // namespace sconce
