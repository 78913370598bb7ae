// Stands in for the game's artists: writes the models and textures that its levels name.

#include <cstdio>

#include "cellar.hpp"
#include "character.hpp"
#include "finishes.hpp"
#include "house.hpp"
#include "props.hpp"
#include "workshop/files.hpp"

int main(int argc, char** argv) try {
    if (argc != 2 || argv[1][0] == '-') {
        std::fputs("Usage: corridor_art DIR\nReads DIR/plan.json, and writes models and textures to DIR/art.\n",
                   stderr);
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    const corridor::House house = corridor::buildHouse(folder / "plan.json");
    std::map<std::string, workshop::Model> models = corridor::buildProps();
    models["rooms"] = house.rooms;
    models["polished-floor"] = house.polishedFloor;
    models.merge(corridor::buildCellar());
    workshop::Palette palette = corridor::housePalette();
    corridor::addCellarFinishes(palette);
    workshop::writeModels(folder / "art", models, palette);
    corridor::writeGltf(corridor::buildZombie(), folder / "art/zombie.gltf");
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
