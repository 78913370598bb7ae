#pragma once

#include <unordered_map>

#include "formats/interchange/source/source_model.hpp"

namespace sconce {

/// Joins the documents of a level's models into one. The first keeps its numbers, and so whatever its extensions mean
/// by them. The others lose the extensions that they use at their top level, whose numbers cannot be followed.
class DocumentMerger {
public:
    /// What is added to a model's numbers.
    struct Offsets {
        int accessors = 0, cameras = 0, materials = 0;
        std::set<std::string> lost;  ///< The names of those extensions.
    };

    explicit DocumentMerger(GlbBuilder& glb) : glb_(glb) {}

    /// Adds all that the model's placements share, unless that is there already. The model must outlive this.
    const Offsets& addAssets(const SourceModel& model);

    /// Adds its nodes, without their meshes, and its skins. Returns the first node.
    int addNodes(const SourceModel& model);

    /// Once the nodes have their meshes. Returns the index that each animation gets, or -1 if nothing is left of it.
    std::vector<int> addAnimations(const SourceModel& model, int firstNode);

    /// A primitive of one of the model's meshes, with the new numbers.
    Json primitiveOf(const SourceModel& model, int mesh, int primitive);

private:
    void addTopLevel(Json& json, Offsets& offsets);
    void moveViews(const SourceModel& model, Json& value);
    bool retarget(Json& target, const Offsets& offsets, int firstNode);

    GlbBuilder& glb_;
    std::map<const SourceModel*, Offsets> offsets_;
    /// The pieces of a kit often each embed the same image.
    std::unordered_map<std::string_view, int> imageViews_;
    std::map<std::pair<const SourceModel*, int>, int> views_;
};

}  // namespace sconce
