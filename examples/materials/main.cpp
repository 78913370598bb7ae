// Writes the art of scene.json, which shows wind in leaves, a dissolve and scrolling lava.

#include <cstdio>

#include <sconce/image_file.hpp>
#include <sconce/shapes.hpp>

#include "workshop/files.hpp"
#include "workshop/furniture.hpp"
#include "workshop/paint.hpp"

using namespace workshop;

int main(int argc, char** argv) try {
    if (argc != 2 || argv[1][0] == '-') {
        std::fputs("Usage: materials DIR\nWrites models and textures into a copy of examples/materials.\n", stderr);
        return 2;
    }
    std::map<std::string, Model> models{{"tree", pottedTree(1)}, {"urn", vase(1.2f, "porcelain")}};
    models["terrace"].add("plaster", sconce::makeBox({-3.5f, -0.3f, -2.5f}, {3.5f, 0, 2.5f}));
    models["terrace"].add("plaster", sconce::makeBox({-3.5f, 0, -2.5f}, {3.5f, 1, -2.2f}));
    models["terrace"].add("plaster", lathe({{1.15f, 0}, {1.15f, 0.2f}, {1, 0.2f}, {1, 0.05f}}, 40));
    models["pool"].add("plaster", lathe({{1, 0.1f}, {0, 0.1f}}, 40));
    writeModels(argv[1], models, homePalette());

    const auto blotsAt = [](glm::vec2 uv) {
        return 0.5f + 0.5f * glm::vec3(noise(uv, {8, 8}), noise(uv + 0.37f, {12, 12}), 0);
    };
    sconce::savePng(paint(256, 256, blotsAt), std::filesystem::path(argv[1]) / "noise.png");
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
