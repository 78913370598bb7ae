#include "sconce/shapes.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include <glm/geometric.hpp>

namespace sconce {
namespace {

Mesh makeIcosahedron() {
    constexpr float phi = std::numbers::phi_v<float>;
    Mesh mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (int signs = 0; signs < 4; ++signs) {
            glm::vec3 corner(0);
            corner[axis] = (signs & 1) != 0 ? -1.0f : 1.0f;
            corner[(axis + 1) % 3] = (signs & 2) != 0 ? -phi : phi;
            mesh.normals.push_back(glm::normalize(corner));
        }
    }
    // Its faces are the triples of mutual neighbours, and only neighbours lie in one hemisphere.
    const auto& corners = mesh.normals;
    const auto near = [&](std::uint32_t a, std::uint32_t b) { return glm::dot(corners[a], corners[b]) > 0; };
    for (std::uint32_t a = 0; a < corners.size(); ++a) {
        for (std::uint32_t b = a + 1; b < corners.size(); ++b) {
            for (std::uint32_t c = a + 1; c < corners.size(); ++c) {
                const bool outward = glm::dot(glm::cross(corners[b], corners[c]), corners[a]) > 0.1f;
                if (outward && near(a, b) && near(b, c) && near(c, a))
                    mesh.indices.insert(mesh.indices.end(), {a, b, c});
            }
        }
    }
    return mesh;
}

void subdivideOnSphere(Mesh& mesh) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> midpoints;
    const auto midpoint = [&](std::uint32_t a, std::uint32_t b) {
        const auto [entry, added] = midpoints.try_emplace(std::minmax(a, b), mesh.normals.size());
        if (added) mesh.normals.push_back(glm::normalize(mesh.normals[a] + mesh.normals[b]));
        return entry->second;
    };
    std::vector<std::uint32_t> finer;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const std::uint32_t a = mesh.indices[i], b = mesh.indices[i + 1], c = mesh.indices[i + 2];
        const std::uint32_t ab = midpoint(a, b), bc = midpoint(b, c), ca = midpoint(c, a);
        finer.insert(finer.end(), {a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca});
    }
    mesh.indices = std::move(finer);
}

}  // namespace

Mesh makeQuad(const glm::vec3& bottomLeft, const glm::vec3& right, const glm::vec3& up) {
    Mesh mesh;
    mesh.positions = {bottomLeft, bottomLeft + right, bottomLeft + right + up, bottomLeft + up};
    mesh.normals.assign(4, glm::normalize(glm::cross(right, up)));
    mesh.tangents.assign(4, glm::vec4(glm::normalize(right), 1));
    mesh.uvs[0] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    mesh.indices = {0, 1, 2, 0, 2, 3};
    return mesh;
}

Mesh makeBox(const glm::vec3& min, const glm::vec3& max) {
    const glm::vec3 x(max.x - min.x, 0, 0), y(0, max.y - min.y, 0), z(0, 0, max.z - min.z);
    Mesh mesh;
    append(mesh, makeQuad(min + z, x, y));
    append(mesh, makeQuad(min + x + z, -z, y));
    append(mesh, makeQuad(min + x, -x, y));
    append(mesh, makeQuad(min, z, y));
    append(mesh, makeQuad(min + y + z, x, -z));
    append(mesh, makeQuad(min, x, z));
    return mesh;
}

Mesh makeGeosphere(float radius, int subdivisions) {
    Mesh mesh = makeIcosahedron();
    for (int i = 0; i < subdivisions; ++i) subdivideOnSphere(mesh);
    for (const glm::vec3& normal : mesh.normals) mesh.positions.push_back(normal * radius);
    return mesh;
}

}  // namespace sconce
