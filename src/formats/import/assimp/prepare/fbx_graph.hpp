#pragma once

#include <map>

#include <glm/vec3.hpp>

#include "formats/import/assimp/prepare/fbx_file.hpp"
#include "formats/import/assimp/prepare/prepared.hpp"

namespace sconce {

/// The named settings of an object. Those that it lacks come from the file's template for its class.
class FbxProperties {
public:
    /// A property's record holds its name, two names of its type, its flags, and then its values.
    static constexpr std::size_t kFlags = 3, kFirstValue = 4;

    FbxProperties(const FbxFile& file, const FbxRecord& owner, const FbxRecord& defaults);

    const std::map<std::string_view, const FbxRecord*>& all() const { return records_; }
    double number(std::string_view name, double otherwise) const;
    glm::dvec3 vector(std::string_view name, double otherwise) const;
    std::string_view text(std::string_view name) const;

private:
    const FbxFile& file_;
    std::map<std::string_view, const FbxRecord*> records_;
};

struct FbxObject {
    struct Input {
        const FbxObject* object;
        std::string_view property;  ///< The one that it drives, if any.
    };

    const FbxRecord& record;  ///< Its name is the object's class, such as "Model" or "Deformer".
    std::int64_t id;          ///< Its place in the file, from 1.
    std::string name;
    std::string_view type;  ///< Within its class, such as "Skin".
    std::vector<Input> inputs;
    const FbxObject* parent = nullptr;  ///< Of a model.

    /// The inputs of that class, and of that type if one is given, that drive no property.
    std::vector<const FbxObject*> parts(std::string_view ofClass, std::string_view ofType = {}) const;
};

/// The objects of an FBX file, joined by its connections. Its models form trees, within the limits.
class FbxGraph {
public:
    FbxGraph(const FbxFile& file, const std::string& where);
    FbxGraph(const FbxGraph&) = delete;
    FbxGraph& operator=(const FbxGraph&) = delete;

    const FbxFile& file() const { return file_; }
    std::size_t size() const { return objects_.size(); }
    std::vector<const FbxObject*> all(std::string_view ofClass) const;

    /// `className` is the SDK's, such as "FbxLight".
    FbxProperties propertiesOf(const FbxRecord& owner, std::string_view className = {}) const;

private:
    const FbxFile& file_;
    std::deque<FbxObject> objects_;
    std::map<std::string_view, const FbxRecord*> templates_;
};

// The notes that are taken from it.

/// Whether a model's order of rotation counts, and its turns before and after that.
bool hasOwnRotationSpace(const FbxProperties& model);

glm::dmat4 readFbxAxesAndUnit(const FbxGraph& graph, const PreparedFile& file);

/// All but what depends on the model's geometry. `file` must have its axes and unit.
NodeNotes readFbxNode(const FbxGraph& graph, const FbxObject& model, const PreparedFile& file);

}  // namespace sconce
