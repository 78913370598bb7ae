#pragma once

#include <functional>

#include "formats/common/json_node.hpp"
#include "formats/model/model.hpp"

namespace sconce {

/// The custom properties of a node or a lamp, which glTF calls extras.
struct Extras {
    std::string json;   ///< Empty where it has none.
    std::string where;  ///< Names their owner in messages.
};

/// Reads what the extras of a model's nodes make of them and of their children. Nodes are those of the model's rig.
/// Other programs put their own keys there, so one that makes no sense is a warning.
class NodeExtras {
public:
    /// Adds movers and spawn points to `model`.
    NodeExtras(Model& model, WarningSink warn) : model_(model), warn_(std::move(warn)) {}

    /// Call it for parents first.
    void readNode(int node, Extras extras, const glm::mat4& modelFromNode);

    /// Marks the model's newest part, which `node` brought.
    void markLastPart(int node);

    /// Marks a light that `node` places, and that has extras of its own.
    void markLight(int node, const Extras& own, Light& light) const;

    /// Drops the movers that got no parts, and checks the clips of the rest. `where` is the model's file.
    void finish(const std::string& where);

private:
    struct Marks {
        Instance keys;
        int mover = -1;
        int lightSwitch = -1;  ///< The nearest node that gives lights a `mode`.
        bool reflectionChosen = false;
    };

    void withExtras(const Extras& extras, const std::function<void(const JsonNode&)>& read) const;
    void readMover(const JsonNode& extras, int node, const glm::mat4& modelFromNode);

    Model& model_;
    WarningSink warn_;
    std::vector<Marks> marks_;
    std::vector<Extras> extras_;
};

}  // namespace sconce
