#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "sconce/bounds.hpp"

namespace sconce {

struct DrawPlan;

/// Another shape that a mesh can take, as what is added to its vertices. A list that is empty adds nothing.
struct MorphTarget {
    std::string name;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
};

/// Indexed triangles, counter-clockwise from the front. Positions and normals are always there;
/// every other attribute is either empty or has one value for each vertex.
struct Mesh {
    std::string name;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    /// As in glTF: `cross(normal, xyz) * w` is the way that a normal map's green points, up the image.
    std::vector<glm::vec4> tangents;
    std::array<std::vector<glm::vec2>, 2> uvs;       ///< The origin is the image's top left.
    std::vector<glm::vec2> lightmapUvs;              ///< Set by a bake.
    std::vector<glm::vec4> colors;                   ///< Linear. They multiply the material's colour and opacity.
    std::vector<glm::vec<4, std::uint16_t>> joints;  ///< Indices into a `Skin`.
    std::vector<glm::vec4> weights;                  ///< Of those joints. They sum to 1.
    std::vector<std::uint32_t> indices;
    std::vector<MorphTarget> targets;  ///< Only an actor shows them: see `Prefab::Part::morphNode`.
    /// Its levels of detail and what it can hide, as a bake found them. Ignored if the triangles have changed since.
    std::shared_ptr<const DrawPlan> plan;

    std::size_t triangleCount() const { return indices.size() / 3; }
};

/// Calls `visit` with the same attribute of each of the meshes, for every attribute in turn. That includes
/// those of the morph targets that all of them have.
template <class Visitor, class... Meshes>
void forEachAttribute(const Visitor& visit, Meshes&... meshes) {
    visit(meshes.positions...);
    visit(meshes.normals...);
    visit(meshes.tangents...);
    visit(meshes.uvs[0]...);
    visit(meshes.uvs[1]...);
    visit(meshes.lightmapUvs...);
    visit(meshes.colors...);
    visit(meshes.joints...);
    visit(meshes.weights...);
    for (std::size_t target = 0; target < std::min({meshes.targets.size()...}); ++target) {
        visit(meshes.targets[target].positions...);
        visit(meshes.targets[target].normals...);
    }
}

Bounds boundsOf(const Mesh& mesh);

/// The mesh with `transform` applied to its vertices. Fronts stay fronts under a mirroring.
Mesh transformed(Mesh mesh, const glm::dmat4& transform);

/// Turns the mesh inside out.
void flipFaces(Mesh& mesh);

/// Adds the triangles of `part` to `mesh`, which is empty or has the same attributes.
void append(Mesh& mesh, const Mesh& part);

}  // namespace sconce
