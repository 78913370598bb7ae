#pragma once

#include <string>
#include <string_view>

#include "sconce/image.hpp"

namespace sconce {

/// How a lamp was measured to shine.
struct Photometry {
    Image<float> profile;  ///< For `Light::profile`. It is 1 in the brightest direction.
    float candela = 1;     ///< In that direction.
};

/// Reads the content of an IES file, in any edition of LM-63 from 1986 to 2019. Errors begin with `where`.
/// The angles 0, 0 lie along the light's direction. Seen from behind the light with its tangent to the right, type C's
/// horizontal angles turn anticlockwise from the tangent. Types A and B have theirs to the right, and the vertical up.
Photometry readIes(std::string_view content, const std::string& where);

}  // namespace sconce
