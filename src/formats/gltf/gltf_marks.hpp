#pragma once

#include "formats/gltf/gltf_file.hpp"
#include "formats/json/json_node.hpp"
#include "formats/model/model.hpp"

namespace sconce {

/// Reads what the `extras` of nodes, which are Blender's custom properties, make of them and of their children.
/// Other programs put their own keys there, so one that makes no sense is a warning.
class GltfMarks {
public:
    /// Adds movers and spawn points to `model`.
    GltfMarks(const GltfFile& file, Model& model, const WarningSink& warn)
        : file_(file), model_(model), warn_(warn), marks_(file->nodes.size()) {}

    /// Call it for parents first.
    void readNode(int node, const glm::mat4& modelFromNode);

    /// Marks the model's newest part, which `node` brought.
    void markLastPart(int node);

    /// Marks the file's light at `index`, as `node` places it.
    void markLight(int node, int index, Light& light) const;

    /// Drops the movers that got no parts, and checks the clips of the rest.
    void finish();

private:
    struct Marks {
        Instance keys;
        int mover = -1;
        int lightSwitch = -1;  ///< The nearest node that gives lights a `mode`.
    };

    void withExtras(const std::string& json, const std::string& where,
                    const std::function<void(const JsonNode&)>& read) const;
    void readMover(const JsonNode& extras, int node, const glm::mat4& modelFromNode);

    const GltfFile& file_;
    Model& model_;
    const WarningSink& warn_;
    std::vector<Marks> marks_;
};

}  // namespace sconce
