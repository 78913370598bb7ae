#include "render/draw_scene/panes.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace sconce::render {
namespace {

Pane paneAround(std::span<const glm::dvec3> points, std::size_t firstIndex, const FlatFace* face) {
    const auto boundsAlong = [&](const glm::mat3& axes) {
        Bounds bounds;
        for (const glm::dvec3& point : points) bounds.add(glm::vec3(point - points[0]) * axes);
        return bounds;
    };
    const Bounds bounds = boundsAlong(glm::mat3(1));
    Pane pane{{firstIndex, points.size()}, {points[0] + glm::dvec3(bounds.center()), bounds.size() / 2.0f}};
    if (face == nullptr) return pane;

    pane.face = *face;
    const glm::vec3 across = normalizeOr(glm::cross(glm::vec3(0, 1, 0), face->normal), {1, 0, 0});
    const glm::mat3 axes(across, glm::cross(face->normal, across), face->normal);
    const Bounds flat = boundsAlong(axes);
    for (int i = 0; i < 4; ++i)
        pane.corners[i] = axes * glm::mix(flat.min, flat.max, glm::bvec3(i == 1 || i == 2, i > 1, 0)) - bounds.center();
    return pane;
}

}  // namespace

std::vector<Pane> panesOf(const GpuMesh& mesh, const glm::mat4& worldFromMesh) {
    const std::vector<FlatFace> faces = flatFacesOf(mesh.source(), worldFromMesh);
    if (faces.empty() || faces.front().isFloor()) return {};

    std::vector<glm::dvec3> points(mesh.allIndices().count);
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = glm::dmat4(worldFromMesh) * glm::dvec4(mesh.corner(i), 1);
    const double winding = glm::determinant(glm::mat3(worldFromMesh));
    const auto faceAt = [&](std::size_t first) {
        const glm::dvec3 &a = points[first], &b = points[first + 1], &c = points[first + 2];
        const auto found = std::find_if(faces.begin(), faces.end(), [&](const FlatFace& face) {
            return face.holds(a) && face.holds(b) && face.holds(c) &&
                   winding * glm::dot(glm::cross(b - a, c - a), glm::dvec3(face.normal)) >= 0;
        });
        return found != faces.end() ? &*found : nullptr;
    };
    std::vector<Pane> panes;
    for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
        const FlatFace* face = faceAt(first);
        while (end < points.size() && faceAt(end) == face) end += 3;
        panes.push_back(paneAround(std::span(points).subspan(first, end - first), first, face));
    }
    return panes;
}

}  // namespace sconce::render
