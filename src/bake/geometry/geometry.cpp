#include "bake/geometry/geometry.hpp"

#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

#include "bake/geometry/equal_values.hpp"

namespace sconce::baking {
namespace {

glm::vec3 chooseOrigin(const Scene& scene) {
    const Bounds bounds = boundsOf(scene);
    const bool farOut = !bounds.empty() && glm::length(bounds.center()) > 4 * glm::length(bounds.size());
    return farOut ? bounds.center() : glm::vec3(0);
}

void addInstance(Geometry& geometry, Index index) {
    const Instance& instance = geometry.scene->instances[index];
    const glm::dmat4 levelFromWorld = glm::translate(glm::dmat4(1), -glm::dvec3(geometry.origin));
    const Mesh mesh =
        transformed(geometry.scene->meshes[instance.mesh], levelFromWorld * glm::dmat4(instance.worldFromObject));

    const auto first = static_cast<Index>(geometry.vertices.positions.size());
    const std::size_t end = first + mesh.positions.size();
    geometry.vertices.colors.resize(end - mesh.colors.size(), glm::vec4(1));
    const auto extend = [&](auto& all, const auto& own) {
        const void* attribute = &own;
        if (attribute == &mesh.joints || attribute == &mesh.weights) return;  // Nothing that is baked bends.
        all.insert(all.end(), own.begin(), own.end());
        all.resize(end);
    };
    forEachAttribute(extend, geometry.vertices, mesh);

    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
        const Face face{.vertices = {first + mesh.indices[i], first + mesh.indices[i + 1], first + mesh.indices[i + 2]},
                        .instance = index};
        if (std::isnormal(geometry.area(face))) geometry.faces.push_back(face);
    }
}

// A repeat in another material stays, since it may be a decal.
void dropRepeatedFaces(Geometry& geometry) {
    std::vector<std::array<Index, 4>> keys;
    for (const Face& face : geometry.faces) {
        std::array<Index, 4> key{geometry.weld(face, 0), geometry.weld(face, 1), geometry.weld(face, 2),
                                 static_cast<Index>(geometry.instanceOf(face).material)};
        const auto corners = key.begin() + 3;
        std::rotate(key.begin(), std::min_element(key.begin(), corners), corners);
        if (geometry.materialOf(face).doubleSided) std::sort(key.begin(), corners);
        keys.push_back(key);
    }
    const std::vector<Index> numbers = numberEqualValues(keys);
    Index kept = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] == kept) geometry.faces[kept++] = geometry.faces[i];
    }
    geometry.faces.resize(kept);
}

}  // namespace

Index Geometry::addVertex(Index a, Index b, float t, Index weld) {
    const auto addBetween = [&]<class Value>(std::vector<Value>& values) {
        if (!values.empty()) values.push_back(glm::mix(values[a], values[b], t));
    };
    forEachAttribute(addBetween, vertices);
    welds.push_back(weld);
    return static_cast<Index>(welds.size() - 1);
}

Geometry collectGeometry(const Scene& scene, Index terrain) {
    Geometry geometry{.scene = &scene, .origin = chooseOrigin(scene), .terrain = terrain};
    for (Index i = 0; i < scene.instances.size(); ++i) {
        if (scene.instances[i].kind != ObjectKind::Dynamic) addInstance(geometry, i);
    }
    for (glm::vec3& position : geometry.vertices.positions) position += 0.0f;  // -0 becomes 0, so that bits compare.
    geometry.welds = numberEqualValues(geometry.vertices.positions);
    dropRepeatedFaces(geometry);
    for (const Face& face : geometry.faces) {
        for (int k = 0; k < 3; ++k) geometry.bounds.add(geometry.corner(face, k));
    }
    return geometry;
}

std::string describe(const Scene& scene, Index instance) {
    const Instance& placed = scene.instances[instance];
    const std::string& name = placed.name.empty() ? scene.meshes[placed.mesh].name : placed.name;
    return name.empty() ? "mesh " + std::to_string(placed.mesh) : "mesh \"" + name + "\"";
}

}  // namespace sconce::baking
