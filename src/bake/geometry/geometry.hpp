#pragma once

#include <limits>
#include <optional>

#include "core/math.hpp"
#include "sconce/scene.hpp"

namespace sconce::baking {

using Index = std::uint32_t;
inline constexpr Index kNone = std::numeric_limits<Index>::max();

/// Limits that are checked before any work take this share of a level's surface to be seen, and the rest to be free.
inline constexpr float kLeastSeenShare = 1.0f / 3;

struct Face {
    std::array<Index, 3> vertices{};
    std::array<glm::vec2, 3> uvs{};  ///< In metres on its chart; once the charts are packed, in texels on its page.
    Index instance = 0;              ///< Index into `Scene::instances`.
    Index chart = 0;
    Index twin = kNone;  ///< The face that draws its other side: the same corners, with the last two swapped.
};

/// A point of a face, by the barycentric weights of the second and third corners.
struct FacePoint {
    Index face = kNone;
    glm::vec2 weights{0};
};

/// An instance of a repeated mesh. It has the mesh's vertices and faces in their order, from these on.
struct Copy {
    Index instance = 0;
    Index firstVertex = 0;
    Index firstFace = 0;
    bool mirrored = false;
};

/// Instances of one mesh, of about one size, for which it is unwrapped once.
struct Repeat {
    std::vector<Copy> copies;
    glm::vec3 scale{1};  ///< Their usual one, along the mesh's own axes.
};

/// Every static triangle of a scene, in level space: the world's, less `origin`.
struct Geometry {
    const Scene* scene = nullptr;
    glm::vec3 origin{0};  ///< Zero, unless the level is so far out that floats would be coarse there.
    Bounds bounds;
    Mesh vertices;             ///< Its indices are unused.
    std::vector<Index> welds;  ///< For each vertex, a number shared by all those at the same position.
    std::vector<Face> faces;   ///< Until any is cut, those of the terrain and then of the repeats come last.
    std::vector<Repeat> repeats;
    Index terrain = kNone;  ///< The instance that stands in for the terrain.
    /// If the bake keeps the models' UVs: the page of each instance before the door leaves, or `kNone` if it moves.
    std::optional<std::vector<Index>> keptPages;

    const Instance& instanceOf(const Face& face) const { return scene->instances[face.instance]; }
    const Material& materialOf(const Face& face) const { return scene->materials[instanceOf(face).material]; }
    /// The actor of a door's leaf, which a bake holds where it is shut, or else -1.
    int doorOf(const Face& face) const { return instanceOf(face).actor; }
    /// The page that the face's own UVs are kept on, or `kNone`. Those UVs run from 0 to 1 until they are in texels.
    Index keptPageOf(const Face& face) const {
        return keptPages && face.instance < keptPages->size() ? (*keptPages)[face.instance] : kNone;
    }
    bool keepsUvsOf(const Face& face) const { return keptPageOf(face) != kNone; }
    const glm::vec3& corner(const Face& face, int k) const { return vertices.positions[face.vertices[k]]; }
    Index weld(const Face& face, int k) const { return welds[face.vertices[k]]; }

    /// The face's normal times its area.
    glm::vec3 areaVector(const Face& face) const {
        return 0.5f * glm::cross(corner(face, 1) - corner(face, 0), corner(face, 2) - corner(face, 0));
    }
    float area(const Face& face) const { return glm::length(areaVector(face)); }
    glm::vec3 normal(const Face& face) const {
        return normalizeOr(areaVector(face), vertices.normals[face.vertices[0]]);
    }
    glm::vec3 centroid(const Face& face) const { return (corner(face, 0) + corner(face, 1) + corner(face, 2)) / 3.0f; }

    glm::dmat4 levelFromObject(Index instance) const;

    /// Adds the vertices of a mesh, without welds, and returns the number of the first.
    Index addVertices(const Mesh& mesh);
    /// Adds a vertex `t` of the way from `a` to `b`.
    Index addVertex(Index a, Index b, float t, Index weld);
};

template <class Value>
inline Value interpolate(const Value& a, const Value& b, const Value& c, const glm::vec2& weights) {
    return a + (b - a) * weights.x + (c - a) * weights.y;
}

template <class Value>
inline Value interpolate(const std::vector<Value>& attribute, const Face& face, const glm::vec2& weights) {
    return interpolate(attribute[face.vertices[0]], attribute[face.vertices[1]], attribute[face.vertices[2]], weights);
}

inline glm::vec2 uvAt(const Face& face, const glm::vec2& weights) {
    return interpolate(face.uvs[0], face.uvs[1], face.uvs[2], weights);
}

inline float uvArea(const Face& face) {
    return std::abs(cross(face.uvs[1] - face.uvs[0], face.uvs[2] - face.uvs[0])) / 2;
}

/// The second UV set of the mesh's file. A reader leaves it in `lightmapUvs` where a material's set takes its place.
inline const std::vector<glm::vec2>& keptUvsOf(const Mesh& mesh) {
    return mesh.lightmapUvs.empty() ? mesh.uvs[1] : mesh.lightmapUvs;
}

inline bool emits(const Material& material) {
    return maxComponent(material.emission) > 0;
}

inline bool emitsBy(int emissionSwitch, const Material& material) {
    return emits(material) && material.emissionSwitch == emissionSwitch;
}

/// One number for an ordered pair, such as an edge's ends.
inline std::uint64_t pairKey(Index first, Index second) {
    return std::uint64_t{first} << 32 | second;
}

/// Groups the static instances that are worth sharing one unwrapped mesh. The copies have no vertices or faces yet.
std::vector<Repeat> findRepeats(const Scene& scene);

/// Gathers the static and detail instances, less faces that have no area or are listed twice.
Geometry collectGeometry(const Scene& scene, Index terrain = kNone, std::optional<std::vector<Index>> keptPages = {});

/// A repeated mesh by itself, in its own space at the repeat's scale. Its faces name the first copy's instance.
Geometry collectRepeated(const Scene& scene, const Repeat& repeat);

/// A face of a repeated mesh as one copy has it, but with the mesh's own vertex numbers.
Face copyOf(Face face, const Copy& copy);

/// What to call an instance in a warning.
std::string describe(const Scene& scene, Index instance);

}  // namespace sconce::baking
