// What doors and switches cost in memory: a level with them against the same level without.
//
//     build/bench/bench_layers 2048               Two rooms on a page of that side, with one door and with one switch
//     build/bench/bench_layers 1024 level.json    Any scene, such as the corridor example's

#include <fmt/core.h>
#include <malloc.h>

#include "sconce/bake.hpp"
#include "sconce/import.hpp"
#include "sconce/renderer.hpp"
#include "sconce/shapes.hpp"
#include "support/baked_light.hpp"
#include "support/files.hpp"
#include "support/gpu_bytes.hpp"

namespace {

using namespace sconce;

// The door lights all of the second room, and takes some light from all of the first.
Scene twoRooms() {
    Scene scene{.camera = {.position = {7.8f, 1.9f, 1.8f}, .lookAt = {4, 0.8f, -0.6f}}};
    Mesh shell = makeBox({0, 0, -2}, {8, 3, 2});
    flipFaces(shell);
    addObject(scene, shell, {.color = {0.7f, 0.6f, 0.5f}, .specular = glm::vec3(0.04f)});
    Mesh wall = makeBox({3.9f, 0, -2}, {4.1f, 3, -0.6f});
    append(wall, makeBox({3.9f, 0, 0.6f}, {4.1f, 3, 2}));
    append(wall, makeBox({3.9f, 2.2f, -0.6f}, {4.1f, 3, 0.6f}));
    addObject(scene, wall, {.color = {0.5f, 0.6f, 0.7f}});
    scene.lights = {{.name = "lamp", .intensity = 10, .position = {1.5f, 2, 0.3f}}};
    return scene;
}

Scene withDoor(Scene scene) {
    scene.prefabs = {{.parts = {{.mesh = static_cast<int>(scene.meshes.size()), .material = 1}}}};
    scene.meshes.push_back(makeBox({3.97f, 0, -0.6f}, {4.03f, 2.2f, 0.6f}));
    scene.actors = {{.name = "door", .prefab = 0, .door = Door{.slide = {0, 2.2f, 0}}}};
    return scene;
}

Scene withSwitch(Scene scene) {
    scene.lights[0].mode = LightMode::Switchable;
    return scene;
}

Scene withoutLayers(Scene scene) {
    std::erase_if(scene.actors, [](const Actor& actor) { return actor.door.has_value(); });
    for (Light& light : scene.lights) {
        if (light.mode == LightMode::Switchable) light.mode = LightMode::Baked;
    }
    return scene;
}

double heapBytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

struct Memory {
    double lightmaps = 0;  // On the GPU, with the layers.
    double textures = 0;   // All that are on the GPU.
    double world = 0;      // In main memory, once it has been drawn.
    double disk = 0;
};

double textureBytesOf(const World& world) {
    Renderer(test::GpuBytes::loader, world).drawOffscreen({.camera = world.scene().camera, .size = {16, 16}});
    return static_cast<double>(test::GpuBytes::allocated);
}

// The pages, and what a renderer asks for only because of the layers.
double lightmapBytesOf(Scene level) {
    double bytes = textureBytesOf(World(level));
    for (LightLayer& layer : editLight(level).layers) layer.tiles.clear();
    bytes -= textureBytesOf(World(level));
    for (const Lightmap& page : level.baked->lightmaps) {
        for (const PackedTexture* texture : {&page.light, &page.chroma, &page.curves, &page.direction}) {
            for (const Bytes& mip : texture->mips) bytes += static_cast<double>(mip.size());
        }
    }
    return bytes;
}

Memory measure(Scene scene, int atlas) {
    const test::TempFolder folder;
    saveBakedLevel(bake(std::move(scene), {.quality = Quality::Draft, .atlas = atlas}), folder / "level");
    Memory memory;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder / "level"))
        memory.disk += file.is_regular_file() ? static_cast<double>(file.file_size()) : 0;

    const HeadlessContext context;
    memory.lightmaps = lightmapBytesOf(loadLevel(folder / "level"));
    auto world = std::make_unique<World>(loadLevel(folder / "level"));
    memory.textures = textureBytesOf(*world);
    memory.world = heapBytes();
    world.reset();
    memory.world -= heapBytes();
    return memory;
}

void print(const char* name, const Memory& with, const Memory& without) {
    fmt::print("{}\n", name);
    const auto row = [](const char* what, double bytes, double bytesWithout) {
        fmt::print("  {:<18}{:7.2f} MB against {:6.2f}: {:.2f} times\n", what, bytes / 1e6, bytesWithout / 1e6,
                   bytes / bytesWithout);
    };
    row("lightmaps on GPU", with.lightmaps, without.lightmaps);
    row("textures on GPU", with.textures, without.textures);
    row("main memory", with.world, without.world);
    row("GPU and main", with.textures + with.world, without.textures + without.world);
    row("disk", with.disk, without.disk);
}

}  // namespace

int main(int argc, char** argv) try {
    const int atlas = argc > 1 ? std::stoi(argv[1]) : 2048;
    if (argc > 2) {
        const Scene scene = importScene(argv[2]);
        print("All its doors and switches", measure(scene, atlas), measure(withoutLayers(scene), atlas));
        return 0;
    }
    const Memory plain = measure(twoRooms(), atlas);
    print("One door", measure(withDoor(twoRooms()), atlas), plain);
    print("One switch", measure(withSwitch(twoRooms()), atlas), plain);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
