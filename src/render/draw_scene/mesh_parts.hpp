#pragma once

#include <deque>
#include <map>

#include "render/draw_scene/gpu_mesh.hpp"
#include "render/materials/material_binding.hpp"

namespace sconce::render {

/// One piece of one instance, where it is now.
struct Part {
    Box box;
    GpuMesh* mesh = nullptr;
    const MeshPiece* piece = nullptr;
    int instance = 0;
    int style = 0;
    bool mirrored = false;
    bool moves = false;  ///< It is dynamic, and no door.
};

/// The visible instances of a world, as parts. The static and the dynamic ones are kept apart, so that what
/// happens to the few costs no work on the many.
class MeshParts {
public:
    explicit MeshParts(const world::State& world);

    void update();

    template <class Visitor>
    void forEach(Casters casters, const Visitor& visit) const {
        if (casters != Casters::Moving) {
            for (const Part& part : static_.parts) visit(part);
        }
        const bool levelAlone = casters == Casters::Level || casters == Casters::SolidLevel;
        for (const Part& part : dynamic_.parts) {
            if (part.moves ? !levelAlone : casters != Casters::Moving) visit(part);
        }
    }

    std::optional<Box> bounds() const;
    /// It only grows.
    const std::vector<Style>& styles() const { return styles_; }
    std::deque<GpuMesh>& meshes() { return meshes_; }

private:
    struct Member {
        int instance = 0;
        int style = 0;
    };
    struct Group {
        std::vector<Member> members;
        std::vector<Part> parts;
        std::optional<Box> bounds;
    };

    void takeNewContents();
    int styleOf(int index);
    void place(Group& group);

    const world::State& world_;
    world::State::Revisions revisions_;
    std::deque<GpuMesh> meshes_;
    std::vector<Style> styles_;
    std::map<Style, int> styleIndices_;
    Group static_;
    Group dynamic_;
};

}  // namespace sconce::render
