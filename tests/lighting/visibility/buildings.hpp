#pragma once

#include <random>

#include "../levels.hpp"
#include "assets/meshes/draw_plan.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"

namespace sconce::test {

inline constexpr float kPitch = 4, kWall = 0.1f;

/// Numbers that are the same with every standard library.
struct Dice {
    std::mt19937 bits;

    float between(float least, float most) { return glm::mix(least, most, static_cast<float>(bits() >> 8) * 0x1p-24f); }
    int below(std::size_t count) { return static_cast<int>(bits() % count); }
    glm::vec3 within(const Bounds& box) {
        return {between(box.min.x, box.max.x), between(box.min.y, box.max.y), between(box.min.z, box.max.z)};
    }
};

/// A wall across X at the origin, from 0 to `kPitch` along Z, with a hole in it.
inline Mesh wallAround(const glm::vec2& zs, const glm::vec2& ys) {
    Mesh wall = makeBox({-kWall, 0, 0}, {kWall, kRoomHeight, zs.x});
    append(wall, makeBox({-kWall, 0, zs.y}, {kWall, kRoomHeight, kPitch}));
    append(wall, makeBox({-kWall, ys.y, zs.x}, {kWall, kRoomHeight, zs.y}));
    if (ys.x > 0) append(wall, makeBox({-kWall, 0, zs.x}, {kWall, ys.x, zs.y}));
    return wall;
}

/// Where each inner wall of a square of rooms stands.
inline std::vector<glm::mat4> wallPlaces(int side) {
    std::vector<glm::mat4> places;
    for (int i = 1; i < side; ++i) {
        for (int j = 0; j < side; ++j) {
            const float across = kPitch * static_cast<float>(i), along = kPitch * static_cast<float>(j);
            places.push_back(placement({across, 0, along}));
            places.push_back(placement({along, 0, across}, {1, 0, 0}));
        }
    }
    return places;
}

inline Scene quicklyBaked(Scene scene, Target target = Target::Float) {
    scene.ambient = glm::vec3(0.2f);
    scene.probeSettings.type = ProbeType::None;
    scene.reflections.automatic = false;
    return baked(std::move(scene),
                 {.atlas = 256, .samples = 1, .bounces = 0, .denoiser = Denoiser::Off, .targets = {target}});
}

/// The same level with the same clusters and levels of detail, in which nothing hides anything.
inline Scene withoutOccluders(Scene scene) {
    for (Mesh& mesh : scene.meshes) {
        if (!mesh.plan) continue;
        DrawPlan plan = *mesh.plan;
        plan.occluders.clear();
        plan.corners.clear();
        setPlan(mesh, std::move(plan));
    }
    return scene;
}

/// As an earlier version baked it.
inline Scene withoutPlans(Scene scene) {
    for (Mesh& mesh : scene.meshes) mesh.plan = nullptr;
    return scene;
}

/// Two worlds in one context, to be changed and drawn alike.
struct Twins {
    Twins(Scene first, Scene second, const RenderOptions& options = {})
        : worlds{World(std::move(first)), World(std::move(second))},
          renderers{Renderer(HeadlessContext::loader(), worlds[0], options),
                    Renderer(HeadlessContext::loader(), worlds[1], options)} {}

    int differingPixels(const View& view, float tolerance = 0) {
        const HdrImage first = renderers[0].captureLinear(view), second = renderers[1].captureLinear(view);
        int count = 0;
        for (std::size_t i = 0; i < first.pixels.size(); ++i)
            count += glm::distance(first.pixels[i], second.pixels[i]) <= tolerance ? 0 : 1;
        return count;
    }
    std::size_t triangles(int which, const View& view) { return renderers[which].drawOffscreen(view).triangles; }

    HeadlessContext context;
    std::array<World, 2> worlds;
    std::array<Renderer, 2> renderers;
};

}  // namespace sconce::test
