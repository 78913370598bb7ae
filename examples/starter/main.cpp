// A game to start from: collect the coins. The same file builds for the desktop and for the browser.

#include <algorithm>
#include <cstdio>
#include <utility>

#include <glm/ext/matrix_transform.hpp>
#include <sconce/app.hpp>
#include <sconce/renderer.hpp>
#include <sconce/shapes.hpp>
#include <sconce/touch_controls.hpp>
#include <sconce/walker.hpp>

using namespace sconce;

namespace {

constexpr CollisionLayers kCoins = collisionLayer(2);  // A walker meets only layer 1.

class Game {
public:
    explicit Game(Window& window) : window_(window) {
        Material gold{.shading = Shading::Pbr, .color = {1, 0.7f, 0.2f}, .metallic = 1, .roughness = 0.4f};
        gold.shader = loadShader(assetPath("shine.glsl"));
        gold.shader.uniforms = {{"glint", glm::vec3(6, 3, 0.5f)}};
        Scene coin;
        addObject(coin, makeGeosphere(0.25f, 2), gold, glm::scale(glm::mat4(1), {1, 1, 0.2f}));
        const int prefab = world_.addPrefab("coin", coin);
        for (const SpawnPoint& point : world_.scene().spawnPoints) {
            if (point.name == "coin")
                world_.spawn({.prefab = prefab, .worldFromPrefab = placement(point.position), .layers = kCoins});
        }
        renderer_.prepare(view());
    }

    void frame() {
        const Input input = touch_.apply(window_.input(), window_.size());
        walk(input);
        for (const ActorId coin : world_.overlapping(walker_.capsule(), kCoins)) world_.remove(coin);
        for (const ActorId coin : world_.actors())
            world_.setTransform(coin, glm::rotate(world_.actor(coin).worldFromPrefab, 2 * input.seconds, {0, 1, 0}));
        world_.advance(input.seconds);

        const std::size_t left = world_.actors().size();
        const std::string score = left > 0 ? "Coins left: " + std::to_string(left) : "You have them all";
        if (std::exchange(score_, score) != score) window_.setTitle(score);
        const float line = 28 * window_.pixelsPerPoint();
        hud_.clear();
        hud_.text(score, glm::vec2(line / 2), {.size = line, .outline = {0, 0, 0, 0.7f}});
        touch_.draw(hud_, window_.size());
        renderer_.draw(view());
    }

private:
    void walk(const Input& input) {
        const auto axis = [&](Key more, Key less) {
            return static_cast<float>(int{input.down(more)} - int{input.down(less)});
        };
        turn_ += 0.0025f * input.look + 2 * input.seconds * input.rightStick;
        turn_.y = std::clamp(turn_.y, -1.5f, 1.5f);
        const glm::vec2 push = glm::vec2(axis(Key::D, Key::A), axis(Key::S, Key::W)) + input.leftStick;
        const glm::vec3 right(std::cos(turn_.x), 0, std::sin(turn_.x)), back(-right.z, 0, right.x);
        if (input.pressed(Key::Space)) walker_.jump(4);
        walker_.move(world_, 3.0f * (right * push.x + back * push.y) / std::max(glm::length(push), 1.0f),
                     input.seconds);
    }

    View view() const {
        const glm::vec3 eye = walker_.feet() + glm::vec3(0, 1.6f, 0);
        const glm::vec3 ahead(std::sin(turn_.x), -std::tan(turn_.y), -std::cos(turn_.x));
        return {.camera = {.position = eye, .lookAt = eye + ahead}, .size = window_.size(), .hud = &hud_};
    }

    Window& window_;
    World world_{loadLevel(assetPath("yard"), {.support = queryTextureSupport(Window::loader())})};
    Renderer renderer_{Window::loader(), world_};
    Walker walker_{world_.findSpawnPoint("player").position};
    glm::vec2 turn_{0};  // To the right and down, in radians.
    TouchControls touch_{{{Key::Space, "Jump"}}};
    Hud hud_;
    std::string score_;
};

}  // namespace

int main() try { run<Game>({.title = "Starter", .mouseLook = true}); } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
