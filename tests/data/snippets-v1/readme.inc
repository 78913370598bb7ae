#include <SDL.h>
#include <sconce/particles.hpp>
#include <sconce/renderer.hpp>
#include <sconce/walker.hpp>

using namespace sconce;

int main(int argc, char** argv) try {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window* window = SDL_CreateWindow("WASD walks, E opens, Space fires", 0, 0, 640, 400, SDL_WINDOW_OPENGL);
    if (window == nullptr || SDL_GL_CreateContext(window) == nullptr) throw Error(SDL_GetError());

    World world(loadLevel(argc > 1 ? argv[1] : "level", {.support = queryTextureSupport(SDL_GL_GetProcAddress)}));
    Renderer renderer(SDL_GL_GetProcAddress, world);
    const ActorId hero = world.findActor("hero");
    Walker walker(world.actor(hero).worldFromPrefab[3], {.self = hero});
    View view{.camera = world.scene().camera};

    while (!SDL_QuitRequested()) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
            if (key == SDLK_ESCAPE) return 0;
            if (key == SDLK_e) world.openDoor(world.findDoor("gate"));
            if (key != SDLK_SPACE) continue;
            world.particles().burst({.burst = 200,
                                     .position = walker.feet() + glm::vec3(0, 1.9f, 0),
                                     .spread = 50,
                                     .speed = {2, 4},
                                     .gravity = {0, -5, 0},
                                     .colors = {{9, 3, 0.3f, 1}}});
        }
        const Uint8* held = SDL_GetKeyboardState(nullptr);
        const glm::vec3 way(held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A], 0,
                            held[SDL_SCANCODE_S] - held[SDL_SCANCODE_W]);
        const auto seconds = static_cast<float>(SDL_GetTicks() / 1000.0 - world.time());
        walker.move(world, 2.0f * way, seconds);
        if (way != glm::vec3(0)) world.setTransform(hero, placement(walker.feet(), way));
        way != glm::vec3(0) ? world.play(hero, "Walk") : world.stop(hero);
        world.advance(seconds);

        SDL_GL_GetDrawableSize(window, &view.size.x, &view.size.y);
        renderer.draw(view);
        SDL_GL_SwapWindow(window);
    }
} catch (const std::exception& error) {
    SDL_Log("%s", error.what());
    return 1;
}
