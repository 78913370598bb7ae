#pragma once

#include <array>
#include <span>
#include <vector>

#include <glm/mat4x4.hpp>

namespace sconce::render {

/// Something that blends, as much as is needed to order it.
struct BlendedShape {
    std::array<glm::vec3, 8> corners{};  ///< Of a box around it.
    glm::vec3 normal{0};                 ///< Zero unless it is flat.
};

/// Planes that keep a draw to one side of each, as `mesh.frag` takes them.
struct Cuts {
    static constexpr int kMost = 4;

    glm::mat4 planes{0};
    glm::vec4 sides{1};  ///< 1 keeps what is on or before the plane, and 0 what is behind it.
    int count = 0;
};

/// A shape, or the part of it between some planes.
struct Slice {
    std::size_t shape = 0;
    Cuts cuts;
};

/// Orders shapes from back to front. The planes of the flat ones partition space, and cut whatever crosses them:
/// Fuchs, Kedem and Naylor, "On Visible Surface Generation by A Priori Tree Structures", 1980. Curved ones go by
/// distance, and one that holds others is cut into a half behind them and a half before.
std::vector<Slice> backToFront(std::span<const BlendedShape> shapes, const glm::vec3& eye);

}  // namespace sconce::render
