#pragma once

#include <array>

#include "sconce/image.hpp"

// The 2/10 wavelet: Haar's means and differences, with each difference predicted from the four means around it. Unlike
// JPEG 2000's, its coarse half is the plain mean of each square of texels, so what arrives first is a true mip.

namespace sconce::packed {

using Plane = Image<std::int16_t>;

/// The differences across, down and both ways. Each is as large as the half that they refine.
using Details = std::array<Plane, 3>;

/// An odd side repeats its last texel.
inline int halfOf(int side) {
    return (side + 1) / 2;
}

/// Halves the plane, and returns what that has taken out.
Details split(Plane& plane);

/// Undoes `split` exactly, given the size that the plane had.
Plane joined(const Plane& half, const Details& details, int width, int height);

}  // namespace sconce::packed
