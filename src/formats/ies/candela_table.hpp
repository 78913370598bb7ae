#pragma once

#include <vector>

#include "sconce/image.hpp"

namespace sconce {

/// The measurements of an IES file, in its own angles.
struct CandelaTable {
    /// As the file numbers them. Type C's pole is the lamp's axis. B's is level and A's upright, both across the beam.
    enum class Type { C = 1, B, A };

    Type type = Type::C;
    std::vector<double> vertical, horizontal;  ///< In degrees. Neither is empty, and neither ever falls.
    std::vector<double> values;                ///< The vertical angle varies fastest.
};

/// The table on the even grid of `Light::profile`, with the parts that its symmetry leaves out.
/// Where it can, the grid passes through all of the table's own angles, and so loses nothing.
Image<float> profileOf(const CandelaTable& table);

}  // namespace sconce
