#include "bake/unwrap/sides.hpp"

#include <utility>

namespace sconce::baking {

void turnSeenBacks(Geometry& geometry, std::vector<Chart>& charts) {
    std::vector<Index> backOfVertex(geometry.welds.size(), kNone);
    const auto turnOver = [&](Face face, const Chart& chart) {
        for (Index& vertex : face.vertices) {
            if (backOfVertex[vertex] == kNone) {
                backOfVertex[vertex] = geometry.addVertex(vertex, vertex, 0, geometry.welds[vertex]);
                geometry.vertices.normals.back() *= -1;
                geometry.vertices.tangents.back() *= -1;  // glTF reverses a back's whole tangent frame.
            }
            vertex = backOfVertex[vertex];
        }
        for (glm::vec2& uv : face.uvs) uv.x = chart.size.x - uv.x;
        std::swap(face.vertices[1], face.vertices[2]);
        std::swap(face.uvs[1], face.uvs[2]);
        return face;
    };

    const std::size_t count = charts.size();
    for (std::size_t i = 0; i < count; ++i) {
        if (!std::exchange(charts[i].backSeen, false)) continue;
        if (!std::exchange(charts[i].frontSeen, true)) {
            for (const Index face : charts[i].faces) geometry.faces[face] = turnOver(geometry.faces[face], charts[i]);
            continue;
        }
        Chart back = charts[i];
        for (Index& face : back.faces) {
            Face twin = turnOver(geometry.faces[face], back);
            twin.chart = static_cast<Index>(charts.size());
            twin.twin = face;
            face = geometry.faces[face].twin = static_cast<Index>(geometry.faces.size());
            geometry.faces.push_back(twin);
        }
        charts.push_back(std::move(back));
    }
}

}  // namespace sconce::baking
