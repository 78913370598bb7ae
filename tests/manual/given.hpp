#pragma once

#include <glm/mat4x4.hpp>
#include <sconce/handle.hpp>
#include <sconce/image.hpp>

// Only declared, so that a page must include the headers that it needs.
namespace sconce {
struct Camera;
class Hud;
struct Input;
class Renderer;
struct View;
class Walker;
class Window;
class World;
}  // namespace sconce

namespace sconce::test {

/// What the manual's snippets take from the game around them.
struct Given {
    World& world;
    Renderer& renderer;
    Window& window;
    Walker& walker;
    View& view;
    Hud& hud;
    const Input& input;
    const Camera& camera;
    const Image<float>& heights;
    ActorId hero, guard, gate;
    glm::vec3 eye, aim, direction;
    float seconds, x, z;
    int health;
    glm::mat4 viewFromWorld[2], clipFromView[2];
    unsigned framebuffer;
};

}  // namespace sconce::test
