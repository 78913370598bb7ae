#pragma once

#include <sconce/scene.hpp>

namespace nightfall {

/// A small town square. Its switches are "sky", "sun", "evening sun", "windows" and "lamps".
sconce::Scene buildSquare();

}  // namespace nightfall
