#include "workshop/shapes.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace workshop {
namespace {

constexpr float kSmoothTurnCosine = 0.6f;

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv;
};

/// Winds the triangle to agree with its normals, and leaves it out if it has no area.
void addTriangle(Mesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const glm::vec3 area = glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
    if (glm::length(area) < 1e-8f) return;
    if (glm::dot(area, mesh.normals[a] + mesh.normals[b] + mesh.normals[c]) < 0) std::swap(b, c);
    mesh.indices.insert(mesh.indices.end(), {a, b, c});
}

template <class Function>
Mesh grid(std::size_t columns, std::size_t rows, const Function& vertexAt) {
    Mesh mesh;
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            const Vertex vertex = vertexAt(column, row);
            const std::uint32_t index = mesh.positions.size();
            mesh.positions.push_back(vertex.position);
            mesh.normals.push_back(vertex.normal);
            mesh.uvs[0].push_back(vertex.uv);
            if (row == 0 || column == 0) continue;
            addTriangle(mesh, index, index - 1, index - columns);
            addTriangle(mesh, index - 1, index - columns - 1, index - columns);
        }
    }
    return mesh;
}

/// A vertex for each point of the outline, or two at a sharp turn. U is the distance along it.
std::vector<Vertex> verticesOf(const Outline& outline) {
    std::vector<Vertex> vertices;
    float distance = 0;
    for (std::size_t i = 1; i < outline.size(); ++i) {
        const glm::vec2 step = outline[i] - outline[i - 1];
        const glm::vec3 normal = glm::normalize(glm::vec3(step.y, -step.x, 0));
        if (i > 1 && glm::dot(vertices.back().normal, normal) > kSmoothTurnCosine) {
            vertices.back().normal = glm::normalize(vertices.back().normal + normal);
        } else {
            vertices.push_back({{outline[i - 1], 0}, normal, {distance, 0}});
        }
        distance += glm::length(step);
        vertices.push_back({{outline[i], 0}, normal, {distance, 0}});
    }
    return vertices;
}

}  // namespace

void Model::add(const std::string& material, const Mesh& mesh, const glm::mat4& placement) {
    sconce::append(parts[material], sconce::transformed(mesh, placement));
}

void Model::add(const Model& model, const glm::mat4& placement) {
    for (const auto& [material, mesh] : model.parts) add(material, mesh, placement);
}

glm::mat4 at(const glm::vec3& position, float yaw, float pitch) {
    return glm::translate(glm::mat4(1), position) * glm::mat4_cast(glm::quat(glm::radians(glm::vec3(-pitch, yaw, 0))));
}

Outline arc(const glm::vec2& center, const glm::vec2& radii, float from, float to, int steps) {
    Outline outline;
    for (int i = 0; i <= steps; ++i) {
        const float angle = glm::radians(glm::mix(from, to, static_cast<float>(i) / steps));
        outline.push_back(center + radii * glm::vec2(std::cos(angle), std::sin(angle)));
    }
    return outline;
}

Outline arch(float width, float bottom, float top) {
    const float radius = width / 2;
    Outline outline = arc({0, top - radius}, glm::vec2(radius), 0, 180, 20);
    outline.insert(outline.begin(), {radius, bottom});
    outline.insert(outline.end(), {{-radius, bottom}, {radius, bottom}});
    return outline;
}

Outline reversed(Outline outline) {
    std::reverse(outline.begin(), outline.end());
    return outline;
}

Mesh lathe(const Outline& outline, int steps) {
    const std::vector<Vertex> vertices = verticesOf(outline);
    return grid(vertices.size(), steps + 1, [&](std::size_t i, int step) {
        const glm::mat3 turn(at({}, 360.0f * (step % steps) / steps));
        return Vertex{turn * vertices[i].position, turn * vertices[i].normal, {vertices[i].uv.x, 0.01f * step}};
    });
}

Mesh extrude(const Outline& outline, float back, float front) {
    const std::vector<Vertex> vertices = verticesOf(outline);
    return grid(vertices.size(), 2, [&](std::size_t i, std::size_t end) {
        const float z = end == 0 ? back : front;
        return Vertex{{glm::vec2(vertices[i].position), z}, vertices[i].normal, {vertices[i].uv.x, z}};
    });
}

Mesh band(const Outline& inner, const Outline& outer, float z) {
    return grid(inner.size(), 2, [&](std::size_t i, std::size_t side) {
        const glm::vec2 point = side == 0 ? outer[i] : inner[i];
        return Vertex{{point, z}, {0, 0, 1}, {point.x, -point.y}};
    });
}

Mesh fill(const Outline& outline, float z) {
    return band(Outline(outline.size(), outline.front()), outline, z);
}

Mesh frame(const Outline& inner, const Outline& outer, float back, float front) {
    Mesh mesh = band(inner, outer, back);
    sconce::flipFaces(mesh);
    sconce::append(mesh, band(inner, outer, front));
    sconce::append(mesh, extrude(outer, back, front));
    sconce::append(mesh, extrude(reversed(inner), back, front));
    return mesh;
}

Mesh roundedBox(const glm::vec3& center, const glm::vec3& size, float radius, int steps) {
    const glm::vec3 core = size / 2.0f - radius;
    Mesh mesh;
    for (int side = 0; side < 6; ++side) {
        const int facing = side / 2;
        int along = (facing + 1) % 3;
        int across = (facing + 2) % 3;
        if (size[across] > size[along]) std::swap(along, across);  // Wood grain runs along U.
        sconce::append(
            mesh, grid(2 * steps + 2, 2 * steps + 2, [&](int column, int row) {
                glm::vec3 corner(side % 2 == 0 ? -1 : 1);
                glm::vec3 outward = corner;
                for (const auto& [axis, index] : {std::pair(along, column), std::pair(across, row)}) {
                    corner[axis] = index <= steps ? -1 : 1;
                    outward[axis] = static_cast<float>(index <= steps ? index - steps : index - steps - 1) / steps;
                }
                const glm::vec3 normal = glm::normalize(outward);
                const glm::vec3 unrolled = center + corner * core + radius * outward;
                return Vertex{center + corner * core + radius * normal, normal, {unrolled[along], unrolled[across]}};
            }));
    }
    return mesh;
}

Mesh rod(const glm::vec3& from, const glm::vec3& to, float fromRadius, float toRadius) {
    const glm::quat turn(glm::vec3(0, 1, 0), glm::normalize(to - from));
    return sconce::transformed(lathe({{fromRadius, 0}, {toRadius, glm::distance(from, to)}}, 8),
                               at(from) * glm::mat4_cast(turn));
}

}  // namespace workshop
