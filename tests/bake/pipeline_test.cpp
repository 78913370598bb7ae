// How a bake deals with its caller.

#include <algorithm>
#include <barrier>
#include <future>

#include "baked.hpp"
#include "sconce/baked_light.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

Scene stillLife() {
    Scene scene;
    scene.sky.color = {0.4f, 0.6f, 1};
    scene.lights = {{.intensity = 3, .position = {1, 2, 1}, .radius = 0.2f}};
    addObject(scene, makeFloor({-2, -2}, {2, 2}, -0.9f), {.shading = Shading::Pbr, .color = {0.8f, 0.3f, 0.2f}});
    addObject(scene, makeGeosphere(1, 4), matte(0.7f));
    addObject(scene, makeBox({1.2f, -0.9f, -1.5f}, {1.22f, 0, 1}), {.emission = glm::vec3(1), .doubleSided = true});
    return scene;
}

TEST(Pipeline, TheBytesDependOnTheSeedAndNotOnTheThreads) {
    BakeOptions options = quickly(96, kAllTargets);
    options.samples = 16;
    const BakedLevel parallel = bake(stillLife(), options);
    options.threads = 1;
    const BakedLevel serial = bake(stillLife(), options);
    EXPECT_TRUE(serial.light[0].pixels == parallel.light[0].pixels);
    for (int target = 0; target < 3; ++target) {
        EXPECT_EQ(serial.targets[target].lightmaps[0].light.mips, parallel.targets[target].lightmaps[0].light.mips);
        EXPECT_EQ(serial.targets[target].lightmaps[0].direction.mips,
                  parallel.targets[target].lightmaps[0].direction.mips);
    }

    options.seed = 1;
    EXPECT_FALSE(bake(stillLife(), options).light[0].pixels == serial.light[0].pixels);
    options.samples = 4;
    options.targets = {Target::Mobile};
    const BakedLevel other = bake(stillLife(), options);
    for (int mesh = 0; mesh < 3; ++mesh)
        EXPECT_TRUE(other.scene.meshes[mesh].lightmapUvs == serial.scene.meshes[mesh].lightmapUvs);
}

// One of two threads that stand for processes.
class ThreadTeam : public BakeTeam {
public:
    struct Table {
        std::barrier<> barrier{2};
        std::vector<Bytes> given{2};
    };

    ThreadTeam(Table& table, int rank) : table_(table), rank_(rank) {}

    int rank() const override { return rank_; }
    int size() const override { return 2; }
    std::vector<Bytes> exchange(Bytes own) override {
        table_.given[rank_] = std::move(own);
        table_.barrier.arrive_and_wait();
        std::vector<Bytes> all = table_.given;
        table_.barrier.arrive_and_wait();
        return all;
    }

private:
    Table& table_;
    int rank_;
};

TEST(Pipeline, EachMemberOfATeamGetsTheLevelOfALoneBakeWithTheCacheEmptyOrFull) {
    Scene scene = stillLife();
    scene.lights.push_back({.mode = LightMode::Switchable, .position = {-1, 2, 1}});
    scene.textures.push_back({.image = ByteImage(64, 64, {200, 100, 50, 255})});
    scene.materials[0].map(MapSlot::Color).texture = 0;
    const BakeOptions alone{.atlas = 48, .samples = 8, .threads = 1};
    const BakedLevel wanted = bake(scene, alone);

    const TempFolder folder;
    FolderStore store(folder / "cache");
    ThreadTeam::Table table;
    const auto bakeAs = [&](int rank) {
        ThreadTeam team(table, rank);
        BakeOptions options = alone;
        options.team = &team;
        options.store = &store;
        return bake(scene, options);
    };
    for (const bool full : {false, true}) {
        std::future<BakedLevel> second = std::async(std::launch::async, bakeAs, 1);
        for (const BakedLevel& level : {bakeAs(0), second.get()}) {
            EXPECT_TRUE(level.light[0].pixels == wanted.light[0].pixels);
            EXPECT_EQ(level.targets[0].materials[0].mips, wanted.targets[0].materials[0].mips);
            for (const BakeReport::Stage& stage : level.report.stages) EXPECT_EQ(stage.reused, full) << stage.name;
        }
    }
}

TEST(Pipeline, ProgressRisesToOne) {
    std::vector<float> fractions;
    BakeOptions options = quickly(64);
    options.onProgress = [&](const BakeProgress& progress) { fractions.push_back(progress.fraction); };
    const BakedLevel level = bake(stillLife(), options);
    EXPECT_GT(fractions.size(), level.report.stages.size());
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_EQ(fractions.back(), 1);
}

TEST(Pipeline, ItHandsOutAPreviewAndCanBeCancelled) {
    std::atomic<bool> cancel = false;
    Scene preview;
    BakeOptions options = quickly(64);
    options.cancel = &cancel;
    options.onPreview = [&](Scene scene) {
        preview = std::move(scene);
        cancel = true;
    };
    EXPECT_THROW(bake(stillLife(), options), BakeCancelled);

    ASSERT_EQ(preview.baked->lightmaps.size(), 1U);
    const BakedLevel soFar{.scene = preview, .targets = {{Target::Float, preview.baked->lightmaps}}};
    const glm::vec3 point(-1.5f, -0.9f, 1.5f);
    EXPECT_WITHIN(LightMeter(soFar).at(point), LightMeter(bake(stillLife(), quickly(64))).at(point), 0.1f);
}

TEST(Pipeline, APreviewShowsSwitchableLightsInRealTime) {
    Scene scene = stillLife();
    scene.lights = {{.mode = LightMode::Switchable}};
    std::vector<Light> shown;
    BakeOptions options = quickly(64);
    options.onPreview = [&](const Scene& preview) { shown = preview.lights; };
    EXPECT_EQ(bake(scene, options).scene.lights.at(0).mode, LightMode::Switchable);
    EXPECT_EQ(shown.at(0).mode, LightMode::Dynamic);
}

TEST(Pipeline, BadRequestsAreRefused) {
    EXPECT_THROW(bake(Scene()), Error);
    EXPECT_THROW(bake(stillLife(), {.atlas = 8192}), Error);
    EXPECT_THROW(bake(stillLife(), {.texelsPerMetre = 1e5f}), Error);
    EXPECT_THROW(bake(stillLife(), {.samples = 0}), Error);
    EXPECT_THROW(bake(stillLife(), {.targets = std::vector<Target>()}), Error);
    Scene broken = stillLife();
    broken.meshes[0].indices[0] = 99;
    EXPECT_THROW(bake(broken), Error);
}

}  // namespace
}  // namespace sconce::test
