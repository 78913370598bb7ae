#pragma once

#include "render/frame.hpp"
#include "world/light/live_cubemaps.hpp"

namespace sconce::render {

/// The baked cubemaps, from which each draw takes those that can show on it. See `reflections.glsl`.
class Rooms {
public:
    static constexpr std::size_t kMaxPerDraw = 12;

    explicit Rooms(const Context& context);

    /// Uploads the cubemaps that the lights and doors have changed.
    void update(const world::ProbeField* probes);

    /// Whether what is in no room mirrors the sky. Where a bake has looked for no rooms, that could be anywhere.
    bool showSky() const;
    /// Whether more than one cubemap can show on the surfaces in a box.
    bool manyReach(const Box& box, bool moves) const;

    void addFeatures(Features& features, bool many) const;
    /// Gives the program in use the cubemaps that can show in the box. If they are too many, the nearest to the eye.
    void bind(const gpu::Program& program, const Viewpoint& viewpoint, const Box& box, bool moves) const;

private:
    struct Room {
        std::size_t cubemap = 0;
        Box box;
        glm::vec3 position{0};
        float meanBrightness = 0;
        bool outdoors = false;
        float priority = 0;  ///< The number of larger rooms that it is in.
    };
    struct Candidate {
        float distance;
        std::size_t room;
    };

    bool reaches(const Room& room, const Box& box, bool moves) const;

    const Context& context_;
    world::LiveCubemaps cubemaps_;
    std::vector<Room> rooms_;
    gpu::Texture atlases_;
    glm::vec4 layout_{0};
    mutable std::vector<Candidate> candidates_;  // Only so that its memory is reused.
};

}  // namespace sconce::render
