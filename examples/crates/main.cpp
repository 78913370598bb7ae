// Bullet's rigid bodies in any level. Space throws a crate.

#include <cstdio>

#include <sconce/app.hpp>
#include <sconce/fly_camera.hpp>
#include <sconce/renderer.hpp>

#include "bodies.hpp"
#include "workshop/shapes.hpp"

using namespace sconce;

namespace {

class Game {
public:
    Game(Window& window, const std::string& level)
        : window_(window), world_(loadLevel(level, {.support = queryTextureSupport(Window::loader())})) {
        Scene crate;
        addObject(crate, workshop::roundedBox(glm::vec3(0), glm::vec3(kSide), 0.02f), {.color = {0.55f, 0.32f, 0.14f}});
        world_.addPrefab("thrown crate", crate);
    }

    void frame() {
        const Input& input = window_.input();
        eye_.update(input);
        if (input.pressed(Key::Space)) {
            const glm::vec3 ahead = glm::normalize(eye_.camera().lookAt - eye_.camera().position);
            bodies_.add(world_, world_.spawn("thrown crate", placement(eye_.camera().position + ahead, ahead)), kSide,
                        6.0f * ahead);
        }
        bodies_.step(world_, input.seconds);
        world_.advance(input.seconds);
        renderer_.draw({.camera = eye_.camera(), .size = window_.size()});
    }

private:
    static constexpr float kSide = 0.4f;

    Window& window_;
    World world_;
    Renderer renderer_{Window::loader(), world_};
    Bodies bodies_{world_};
    FlyCamera eye_{world_.scene().camera, 3};
};

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2 || argv[1][0] == '-') {
        std::fputs("Usage: crates LEVEL\n", stderr);
        return 2;
    }
    run<Game>({.title = "Crates: Space throws one", .mouseLook = true}, std::string(argv[1]));
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
