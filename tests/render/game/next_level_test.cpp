#include <thread>

#include "displayed.hpp"
#include "sconce/level_loader.hpp"
#include "sconce/walker.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace sconce::test {
namespace {

int liveGpuObjects() {
    constexpr unsigned kMostNames = 30'000;
    int count = 0;
    for (const char* name : {"glIsTexture", "glIsBuffer", "glIsFramebuffer", "glIsRenderbuffer", "glIsVertexArray",
                             "glIsSampler", "glIsProgram", "glIsShader"}) {
        const auto exists = reinterpret_cast<unsigned char (*)(unsigned)>(HeadlessContext::loader()(name));
        for (unsigned object = 1; object < kMostNames; ++object) count += exists(object);
    }
    return count;
}

std::size_t heapInUse() {
#ifdef __GLIBC__
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

TEST(NextLevel, LoadsOnAnotherThreadAndReportsItsFaultsWhenTaken) {
    LevelLoader loader("tests/data/baked-v1/rooms");
    while (!loader.ready()) std::this_thread::yield();
    EXPECT_EQ(triangleCount(loader.take().scene()), triangleCount(loadLevel("tests/data/baked-v1/rooms")));
    EXPECT_FALSE(loader.ready());
    EXPECT_THROW(loader.take(), Error);
    LevelLoader missing("tests/data/nowhere");
    EXPECT_THROW(missing.take(), Error);
}

TEST(NextLevel, AHundredChangesLeaveMemoryFlat) {
    const std::array levels{"tests/data/baked-v1/rooms", "tests/data/baked-v2/hut"};
    Stage stage({}, {.size = {16, 16}});
    World& world = stage.world;
    Walker walker({0, 1, 0});
    LevelLoader next(levels[0]);
    // The first ten changes warm up. The driver frees a texture some frames late, so the least of ten counts.
    std::array<int, 2> objects{};
    std::array<std::size_t, 2> heap{SIZE_MAX, SIZE_MAX};
    ByteImage first;
    for (int change = 1; change < 120; ++change) {
        world = next.take();
        if (change % 100 == 10) objects[change / 100] = liveGpuObjects();
        if (change % 100 / 10 == 1) heap[change / 100] = std::min(heap[change / 100], heapInUse());
        next = LevelLoader(levels[change % 2]);

        stage.view.camera = world.scene().camera;
        const RayHit wall = world.castRay(rayThrough(stage.view, {0.5f, 0.6f})).value();
        world.addDecal({.position = wall.position, .normal = wall.normal});
        world.addLight({.position = stage.view.camera.position, .castsShadow = true});
        world.setPost({.bloom = 0.2f});
        walker.move(world, {0, 0, 0}, 0);
        Hud hud;
        hud.sprite(std::make_shared<ByteImage>(64, 64), {{0, 0}, {4, 4}});
        stage.view.hud = &hud;
        const ByteImage picture = shown(stage);
        if (change == 1) first = picture;
        if (change % 2 == 1) {
            ASSERT_EQ(picture.pixels, first.pixels) << change;
        }
    }
    EXPECT_EQ(objects[1], objects[0]);
    constexpr std::size_t kSlack = 200'000;  // One level takes many times that.
    EXPECT_LT(heap[1], heap[0] + kSlack);
}

}  // namespace
}  // namespace sconce::test
