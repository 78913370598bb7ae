#pragma once

#include "formats/import/assimp/prepare/prepared.hpp"
#include "formats/import/assimp/prepare/xml.hpp"

// Each of these checks a part of a COLLADA file, and changes it to what Assimp reads safely.

namespace sconce {

/// The lists of numbers and names below one element.
class ColladaSources {
public:
    struct Source {
        XmlElement* array = nullptr;  ///< For as long as the owner keeps it.
        bool holdsNumbers = false;
        std::size_t count = 0;   ///< Of its items.
        std::size_t width = 0;   ///< Of an item, in numbers or names.
        std::size_t stride = 0;  ///< From one item to the next.
        std::size_t offset = 0;
    };

    /// Those of different owners may share an id, so each gets a new one that starts with `prefix`.
    ColladaSources(XmlElement& owner, const std::string& prefix, const PreparedFile& file);

    /// The source of an input, which must hold numbers, or else names.
    const Source& of(const XmlElement& input, bool numbers = true) const;

private:
    const PreparedFile& file_;
    std::map<std::string, Source> sources_;  ///< By URL.
};

/// The child `input` that has this meaning, or else an element with no name.
const XmlElement& inputOf(const XmlElement& owner, std::string_view semantic);

struct ColladaMesh {
    std::size_t vertexCount = 0;
    int partCount = 0;  ///< Each part has one material.
    double triangles = 0;
};

/// Points and lines are removed.
ColladaMesh checkColladaMesh(XmlElement& mesh, const std::string& prefix, const PreparedFile& file);

/// `idOfJoint` gives the id of the node that the skin knows by a name.
void checkColladaSkin(XmlElement& skin, const ColladaMesh& mesh, const std::string& prefix,
                      const std::function<std::string(const std::string&)>& idOfJoint, const PreparedFile& file);

}  // namespace sconce
