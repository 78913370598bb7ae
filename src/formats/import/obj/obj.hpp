#pragma once

#include <set>
#include <span>

#include "formats/model/model.hpp"

namespace sconce {

/// Reads a Wavefront OBJ file with its MTL files and their textures.
Model readObj(const std::filesystem::path& path, const WarningSink& warn);

// Its steps.

/// The geometry of an OBJ file as it is written: polygons whose corners index three separate lists.
struct ObjFile {
    struct Corner {
        int position = 0;
        int uv = -1;
        int normal = -1;
    };
    struct Face {
        std::uint32_t firstCorner = 0;
        std::uint32_t cornerCount = 0;
        std::uint32_t smoothingGroup = 0;  ///< 0 is none.
    };
    /// The faces that share a name and a material.
    struct Part {
        std::string name;
        std::string material;
        std::vector<Face> faces;
    };

    std::vector<glm::vec3> positions;
    std::vector<glm::vec4> colors;   ///< Empty, or one for each position.
    std::vector<glm::vec2> uvs;      ///< Already turned to a top-left origin.
    std::vector<glm::vec3> normals;  ///< Of unit length, or zero.
    std::vector<Corner> corners;
    std::vector<Part> parts;
    std::vector<std::string> libraries;  ///< All that follows each `mtllib`.
    bool polypainted = false;            ///< The colours are ZBrush's.

    std::span<const Corner> cornersOf(const Face& face) const { return {&corners[face.firstCorner], face.cornerCount}; }
};

/// tinyobjloader would not do here: it does not join continued lines, and it reads a damaged number as zero.
ObjFile parseObj(const std::filesystem::path& path, const WarningSink& warn);

/// What a face has where its MTL file does not say: the light grey that Blender gives it.
inline constexpr glm::vec3 kDefaultObjColor(0.8f);

/// Reads the materials whose folded names are in `wanted`, and their textures, into an otherwise empty scene.
/// An MTL file never stops a model from showing: whatever is wrong with it is a warning.
Scene readMtlFiles(const std::vector<std::filesystem::path>& paths, const std::set<std::string>& wanted,
                   const WarningSink& warn);

}  // namespace sconce
