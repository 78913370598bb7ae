#pragma once

#include "render/common/context.hpp"
#include "world/light/live_cubemaps.hpp"

namespace sconce::render {

/// The baked cubemaps, from which each draw takes those that can show on it. See `rooms.glsl`.
class RoomCubemaps {
public:
    static constexpr std::size_t kMaxPerDraw = 12;
    /// What a shader is told of one room.
    using Row = std::array<glm::vec4, 4>;

    explicit RoomCubemaps(const Context& context);

    /// Uploads the cubemaps that the lights and doors have changed.
    void update(const world::ProbeField* probes);

    /// Whether what is in no room mirrors the sky. Where a bake has looked for no rooms, that could be anywhere.
    bool showSky() const;
    bool empty() const { return rooms_.empty(); }
    bool isIndoors(const glm::dvec3& point) const;
    /// Adds to `chosen` the rooms that can show on the surfaces in a box. If that would make a list which had some too
    /// long for one draw, it adds none and returns false.
    bool addReaching(const Box& box, bool moves, std::vector<int>& chosen) const;
    /// Those of the chosen rooms that are in view, in the order of their claims. If they are too many, the nearest.
    std::vector<int> inView(std::vector<int> chosen, const Viewpoint& viewpoint) const;
    Row rowOf(int index, const glm::dvec3& eye, bool moves) const;
    /// For `uRoomClaims`.
    static glm::vec3 claimsOf(bool moves);

    void addFeatures(Features& features) const;
    /// Needs the program in use.
    void bind(const gpu::Program& program) const;

private:
    struct Room {
        std::size_t cubemap = 0;
        Box box;  ///< Its half size is along `axes`.
        glm::mat3 axes{1};
        glm::vec3 position{0};
        int layer = 0;
        float meanBrightness = 0;
        bool outdoors = false;

        /// From the middle of the box, along its axes.
        glm::vec3 placeOf(const glm::dvec3& point) const { return glm::vec3(point - box.center) * axes; }
        float distanceTo(const glm::dvec3& point) const { return Box{{}, box.halfSize}.distanceTo(placeOf(point)); }
    };

    bool reaches(const Room& room, const Box& box, bool moves) const;

    const Context& context_;
    world::LiveCubemaps cubemaps_;
    std::vector<Room> rooms_;  ///< In the order of their claims: the smallest first, and those outdoors last.
    gpu::Texture atlases_;
    bool anyTurned_ = false;
    std::size_t side_ = 0;
    std::size_t mipCount_ = 0;
};

}  // namespace sconce::render
