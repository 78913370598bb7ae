#pragma once

#include <map>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "sconce/mesh.hpp"

namespace workshop {

using sconce::Mesh;

/// A line in the XY plane. A surface made from it faces to its right, and is smooth except at sharp turns.
using Outline = std::vector<glm::vec2>;

/// Meshes by the name of their material. Texture coordinates are in metres unless `mapped` replaces them.
struct Model {
    std::map<std::string, Mesh> parts;

    void add(const std::string& material, const Mesh& mesh, const glm::mat4& placement = glm::mat4(1));
    void add(const Model& model, const glm::mat4& placement);
};

/// Leans backwards by `pitch` degrees, turns about Y by `yaw` degrees, and moves to `position`.
glm::mat4 at(const glm::vec3& position, float yaw = 0, float pitch = 0);

/// Part of an ellipse, between two angles in degrees from +X.
Outline arc(const glm::vec2& center, const glm::vec2& radii, float from, float to, int steps);

/// A closed, round-topped opening, anticlockwise.
Outline arch(float width, float bottom, float top);

Outline reversed(Outline outline);

/// The outline turned about the Y axis.
Mesh lathe(const Outline& outline, int steps = 20);

/// The outline drawn along Z.
Mesh extrude(const Outline& outline, float back, float front);

/// The flat area, facing +Z, between two outlines whose points pair up.
Mesh band(const Outline& inner, const Outline& outer, float z);

/// The inside of a convex outline, facing +Z.
Mesh fill(const Outline& outline, float z);

/// The solid between two anticlockwise outlines whose points pair up.
Mesh frame(const Outline& inner, const Outline& outer, float back, float front);

/// A box whose edges are rounded in `2 * steps` strips.
Mesh roundedBox(const glm::vec3& center, const glm::vec3& size, float radius, int steps = 1);

/// An open tube that tapers from one radius to another.
Mesh rod(const glm::vec3& from, const glm::vec3& to, float fromRadius, float toRadius);

/// The mesh with `uvAt(position)` as its texture coordinates.
template <class Function>
Mesh mapped(Mesh mesh, const Function& uvAt) {
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) mesh.uvs[0][i] = uvAt(mesh.positions[i]);
    return mesh;
}

}  // namespace workshop
