#include "bake/geometry/geometry.hpp"

#include <algorithm>
#include <cassert>

#include <glm/ext/matrix_transform.hpp>

#include "assets/meshes/weld.hpp"
#include "core/random.hpp"

namespace sconce::baking {
namespace {

glm::vec3 chooseOrigin(const Scene& scene) {
    const Bounds bounds = boundsOf(scene);
    const bool farOut = !bounds.empty() && glm::length(bounds.center()) > 4 * glm::length(bounds.size());
    return farOut ? bounds.center() : glm::vec3(0);
}

// `mesh` is the instance's, in place.
void addFaces(Geometry& geometry, const Mesh& mesh, Index instance) {
    const Index first = geometry.addVertices(mesh);
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
        Face face{.vertices = {first + mesh.indices[i], first + mesh.indices[i + 1], first + mesh.indices[i + 2]},
                  .instance = instance};
        for (int k = 0; k < 3 && geometry.keepsUvsOf(face); ++k) face.uvs[k] = keptUvsOf(mesh)[mesh.indices[i + k]];
        if (std::isnormal(geometry.area(face))) geometry.faces.push_back(face);
    }
}

// A face that is listed again in another material stays, since it may be a decal. So does one with other texels to
// fill, by kept UVs.
void weldAndDropDoubledFaces(Geometry& geometry) {
    geometry.welds = weldPositions(geometry.vertices.positions);
    std::vector<std::array<Index, 5>> keys;
    for (const Face& face : geometry.faces) {
        Index place = geometry.keptPageOf(face);
        for (const glm::vec2& uv : face.uvs) place += hash(bitsOf(uv).x, bitsOf(uv).y);
        std::array<Index, 5> key{geometry.weld(face, 0), geometry.weld(face, 1), geometry.weld(face, 2),
                                 static_cast<Index>(geometry.instanceOf(face).material), place};
        const auto corners = key.begin() + 3;
        std::rotate(key.begin(), std::min_element(key.begin(), corners), corners);
        if (geometry.materialOf(face).doubleSided) std::sort(key.begin(), corners);
        keys.push_back(key);
    }
    const std::vector<Index> first = firstEqual(keys);
    Index kept = 0;
    for (Index i = 0; i < first.size(); ++i) {
        if (first[i] == i) geometry.faces[kept++] = geometry.faces[i];
    }
    geometry.faces.resize(kept);
}

void addCopiedFaces(Geometry& geometry, Repeat& repeat) {
    const Geometry repeated = collectRepeated(*geometry.scene, repeat);
    for (Copy& copy : repeat.copies) {
        copy.firstFace = static_cast<Index>(geometry.faces.size());
        for (const Face& face : repeated.faces) {
            for (Index& vertex : geometry.faces.emplace_back(copyOf(face, copy)).vertices) vertex += copy.firstVertex;
        }
    }
}

}  // namespace

glm::dmat4 Geometry::levelFromObject(Index instance) const {
    return glm::translate(glm::dmat4(1), -glm::dvec3(origin)) * glm::dmat4(scene->instances[instance].worldFromObject);
}

Index Geometry::addVertices(const Mesh& mesh) {
    const auto first = static_cast<Index>(vertices.positions.size());
    const std::size_t end = first + mesh.positions.size();
    vertices.colors.resize(end - mesh.colors.size(), glm::vec4(1));
    const auto extend = [&](auto& all, const auto& own) {
        const void* attribute = &own;
        if (attribute == &mesh.joints || attribute == &mesh.weights) return;  // Nothing that is baked bends.
        all.insert(all.end(), own.begin(), own.end());
        all.resize(end);
    };
    forEachAttribute(extend, vertices, mesh);
    return first;
}

Index Geometry::addVertex(Index a, Index b, float t, Index weld) {
    assert(a < welds.size() && b < welds.size() && t >= 0 && t <= 1);
    const auto addBetween = [&]<class Value>(std::vector<Value>& values) {
        if (!values.empty()) values.push_back(glm::mix(values[a], values[b], t));
    };
    forEachAttribute(addBetween, vertices);
    welds.push_back(weld);
    return static_cast<Index>(welds.size() - 1);
}

Geometry collectGeometry(const Scene& scene, Index terrain, std::optional<std::vector<Index>> keptPages) {
    assert(terrain == kNone || terrain + 1 == scene.instances.size());
    Geometry geometry{
        .scene = &scene, .origin = chooseOrigin(scene), .terrain = terrain, .keptPages = std::move(keptPages)};
    if (!geometry.keptPages) geometry.repeats = findRepeats(scene);
    std::vector<Copy*> copies(scene.instances.size());
    for (Repeat& repeat : geometry.repeats) {
        for (Copy& copy : repeat.copies) copies[copy.instance] = &copy;
    }
    for (Index i = 0; i < scene.instances.size(); ++i) {
        if (scene.instances[i].kind == ObjectKind::Dynamic) continue;
        const Mesh mesh = transformed(scene.meshes[scene.instances[i].mesh], geometry.levelFromObject(i));
        if (copies[i] != nullptr) {
            copies[i]->firstVertex = geometry.addVertices(mesh);
        } else {
            addFaces(geometry, mesh, i);
        }
    }
    weldAndDropDoubledFaces(geometry);
    for (Repeat& repeat : geometry.repeats) addCopiedFaces(geometry, repeat);
    for (const Face& face : geometry.faces) {
        for (int k = 0; k < 3; ++k) geometry.bounds.add(geometry.corner(face, k));
    }
    return geometry;
}

Geometry collectRepeated(const Scene& scene, const Repeat& repeat) {
    const Index instance = repeat.copies[0].instance;
    const glm::dmat4 scaling = glm::scale(glm::dmat4(1), glm::dvec3(repeat.scale));
    Geometry geometry{.scene = &scene};
    addFaces(geometry, transformed(scene.meshes[scene.instances[instance].mesh], scaling), instance);
    weldAndDropDoubledFaces(geometry);
    return geometry;
}

Face copyOf(Face face, const Copy& copy) {
    face.instance = copy.instance;
    if (!copy.mirrored) return face;
    std::swap(face.vertices[1], face.vertices[2]);
    std::swap(face.uvs[1], face.uvs[2]);
    return face;
}

std::string describe(const Scene& scene, Index instance) {
    const Instance& placed = scene.instances[instance];
    const std::string& name = placed.name.empty() ? scene.meshes[placed.mesh].name : placed.name;
    return name.empty() ? "mesh " + std::to_string(placed.mesh) : "mesh \"" + name + "\"";
}

}  // namespace sconce::baking
