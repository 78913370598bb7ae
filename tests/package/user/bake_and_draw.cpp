// Bakes a floor under an even sky into the folder that it is given, loads that, and checks the light that it draws.
// It also exports the floor as a glTF beside the folder, and reads that back.

#include <cstdio>

#include <sconce/bake.hpp>
#include <sconce/baked_light.hpp>
#include <sconce/export.hpp>
#include <sconce/import.hpp>
#include <sconce/renderer.hpp>
#include <sconce/shapes.hpp>
#include <sconce/window.hpp>

using namespace sconce;

int main(int argc, char** argv) try {
    if (argc != 2) return 2;
    constexpr float kSky = 2, kAlbedo = 0.25f;
    Scene scene{.camera = {.position = {0, 1, 0.1f}, .lookAt = {0, 0, 0}}, .sky = {.color = glm::vec3(kSky)}};
    addObject(scene, makeQuad({-1, 0, 1}, {2, 0, 0}, {0, 0, -2}), {.color = glm::vec3(kAlbedo)});
    saveBakedLevel(bake(scene, {.atlas = 32}), argv[1]);
    const std::string exported = std::string(argv[1]) + ".glb";
    exportGltf(argv[1], exported);
    if (triangleCount(loadLevel(exported)) != 2) return 1;

    const HeadlessContext context;
    const World world(loadLevel(argv[1]));
    Renderer renderer(HeadlessContext::loader(), world, {.msaa = 4, .anisotropy = 8});
    const float drawn = renderer.captureLinear({.camera = world.scene().camera, .size = {3, 3}}).at(1, 1).g;
    std::printf("drew %g, and the answer is %g\n", drawn, kSky * kAlbedo);
    return !bakedLightOf(world.scene()).lightmaps.empty() && std::abs(drawn / (kSky * kAlbedo) - 1) < 0.02f ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
