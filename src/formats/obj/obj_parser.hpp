#pragma once

#include <filesystem>
#include <span>

#include "sconce/error.hpp"
#include "sconce/mesh.hpp"

namespace sconce {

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

}  // namespace sconce
