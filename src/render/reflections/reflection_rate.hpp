#pragma once

#include <map>

#include "render/draw_scene/draw_scene.hpp"
#include "render/reflections/room_cubemaps.hpp"

namespace sconce::render {

/// Finds the parts of a level whose triangles are finer than the blur of what they mirror. Their vertices can look up
/// the rooms, which spares each pixel a third of its work.
class ReflectionRate {
public:
    ReflectionRate(const Context& context, const RoomCubemaps& rooms) : context_(context), rooms_(rooms) {}

    /// Forgets the meshes that have changed.
    void update();
    bool isPerVertex(const DrawInstance& instance, const Gloss& gloss);

private:
    struct Grain {
        float edge = 0;   ///< Most of the surface lies in triangles with none longer.
        float girth = 0;  ///< Its area over its length.
    };

    static Grain grainOf(const Mesh& mesh);

    const Context& context_;
    const RoomCubemaps& rooms_;
    std::map<int, Grain> grains_;  ///< By mesh.
    Stamp meshesSeen_ = 0;
};

}  // namespace sconce::render
