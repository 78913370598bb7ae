#include "assets/animation/rest_pose.hpp"
#include "import_fixture.hpp"
#include "sample_level.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::test {
namespace {

class BakedActors : public ImportFixture {
protected:
    Scene roundTrip(Target target = Target::Float) {
        level.targets = {sampleTextures(target)};
        saveBakedLevel(level, folder / "out");
        return import(folder / "out");
    }

    BakedLevel level = sampleLevelWithActors({});
    const Scene& given = level.scene;
};

TEST_F(BakedActors, PrefabsKeepTheirNodesSkinsAndClips) {
    const Scene scene = roundTrip();
    ASSERT_EQ(scene.prefabs.size(), 2U);
    const Prefab &read = scene.prefabs[1], &written = given.prefabs[1];
    EXPECT_EQ(read.name, "walker");
    ASSERT_EQ(read.nodes.size(), 2U);
    for (int i = 0; i < 2; ++i) {
        EXPECT_TRUE(read.nodes[i].name == written.nodes[i].name && read.nodes[i].parent == written.nodes[i].parent);
        EXPECT_TRUE(matrixOf(read.nodes[i].rest) == matrixOf(written.nodes[i].rest));
    }
    EXPECT_TRUE(read.skins.at(0).nodes == written.skins[0].nodes &&
                read.skins[0].nodeFromMesh == written.skins[0].nodeFromMesh);
    EXPECT_TRUE(read.parts.at(0).skin == 0 && read.parts.at(1).node == 1 &&
                read.parts[1].nodeFromMesh == written.parts[1].nodeFromMesh);
    const Mesh &bent = scene.meshes[read.parts[0].mesh], &original = given.meshes[written.parts[0].mesh];
    EXPECT_TRUE(bent.joints == original.joints && bent.weights == original.weights);
    EXPECT_EQ(read.parts[0].material, scene.instances[0].material) << "one material in two files is still one";

    ASSERT_EQ(read.clips.size(), 2U);
    EXPECT_TRUE(read.clips[0].duration == 3 && read.clips[1].name == "Still" && read.clips[1].channels.empty());
    for (int i = 0; i < 2; ++i) {
        const Channel &a = read.clips[0].channels.at(i), &b = written.clips[0].channels[i];
        EXPECT_TRUE(std::tie(a.node, a.property, a.interpolation, a.times, a.values) ==
                    std::tie(b.node, b.property, b.interpolation, b.times, b.values));
    }
}

TEST_F(BakedActors, ActorsSpawnPointsAndSettingsSurvive) {
    const Scene scene = roundTrip(Target::Desktop);
    EXPECT_EQ(warnings, "");
    const Actor &gate = scene.actors.at(0), &walker = scene.actors.at(1);
    EXPECT_TRUE(gate.name == "gate" && gate.worldFromPrefab == given.actors[0].worldFromPrefab);
    const Door door = gate.door.value();
    EXPECT_TRUE(door.slide.y == 2 && door.hinge.x == 1 && door.axis.z == 1 && door.angle == -45 &&
                door.seconds == 0.5f);
    EXPECT_TRUE(walker.prefab == 1 && walker.animation == "Walk" && !walker.dropShadow && !walker.door);
    EXPECT_TRUE(scene.spawnPoints.at(0).name == "start" && scene.spawnPoints[0].forward.x == 1);
    EXPECT_TRUE(scene.instances[0].planarReflection && !scene.instances[1].visible && scene.lights[0].level == 0.5f);
    EXPECT_TRUE(scene.probeSettings.spacing == 0.75f && scene.reflections.size == 16 && !scene.reflections.automatic);
    EXPECT_EQ(triangleCount(scene), triangleCount(given));
    EXPECT_EQ(import(folder / "out/level.glb").instances.size(), 2U);
}

TEST_F(BakedActors, AnEmitterKeepsItsMaterialOnEveryTarget) {
    level.scene.materials[0].maps = {};  // The emitter alone now shows its texture.
    for (const Target target : {Target::Float, Target::Desktop, Target::Mobile}) {
        const Scene scene = roundTrip(target);
        const ParticleEmitter& sparks = scene.emitters.at(0);
        EXPECT_TRUE(sparks.seed == UINT32_MAX && sparks.duration == 4 && sparks.life.most == 2 && sparks.lit);
        EXPECT_TRUE(sparks.colors == given.emitters[0].colors && sparks.sizes == given.emitters[0].sizes);
        const Material& material = scene.materials.at(sparks.material);
        const Texture& texture = scene.textures.at(material.map(MapSlot::Color).texture);
        EXPECT_EQ(material.name, "spark");
        EXPECT_TRUE(target == Target::Float ? texture.image.pixels == given.textures[1].image.pixels
                                            : !texture.packed.empty());
    }
}

TEST_F(BakedActors, LightKeepsThreeDigitsHoweverBrightOrFaint) {
    const Scene scene = roundTrip();
    const Probe& probe = scene.baked->probeGrid.value().probes.at(1);
    EXPECT_TRUE(probe.corner == glm::ivec3(-70000, 2, 3) && probe.level == 2 &&
                near(probe.offset, {0.1f, 0, 0}, 1e-4f));
    EXPECT_TRUE(near(probe.light.harmonics[8] / 1e6f, {1, -0.5f, 0.3f}, 1e-3f));
    EXPECT_TRUE(near(probe.light.beam, {7, 8, 9}, 0.01f) && near(probe.light.toLamp, {0, 3, 0}));
    EXPECT_TRUE(near(scene.baked->lightPlane.value().light.at(2, 1) / glm::vec4(1e5f, 1, 1, 1), {1, 2, 3, 1}, 1e-3f));
    EXPECT_TRUE(near(scene.baked->lightPlane->bounds.max, {3, 1.5f, 2}));

    const LightLayer& layer = scene.baked->layers.at(0);
    EXPECT_TRUE(layer.light == 0 && layer.relay == -1 && layer.probes == std::vector{1U});
    EXPECT_EQ(layer.doors.at(0).weights, (std::array{0.0f, 1.0f, 0.5f, 0.75f, 0.25f}));
    EXPECT_TRUE(layer.feeds.at(0).relay == 1 && layer.feeds[0].light == glm::vec3(2, -3, 4));
    EXPECT_EQ(scene.baked->layers.at(1).relay, 1);
    EXPECT_TRUE(near(layer.probeLight.at(0).harmonics[0] * 1e9f, {1, 2, -3}, 3e-3f));
    ASSERT_EQ(layer.tiles.size(), 3U);
    for (int i = 0; i < 3; ++i) {
        const LayerTile &a = layer.tiles[i], &b = level.common.layers[0].tiles[i];
        EXPECT_TRUE(std::tie(a.page, a.mip, a.place, a.scale, a.codes) ==
                    std::tie(b.page, b.mip, b.place, b.scale, b.codes));
    }
    EXPECT_TRUE(scene.baked->layers.at(1).light == -1 && scene.baked->layers[1].tiles.empty());
    const BakedCubemap& cubemap = scene.baked->cubemaps.at(0);
    EXPECT_TRUE(cubemap.faces[5].mips == level.common.cubemaps[0].faces[5].mips && near(cubemap.box.max, {4, 3, 2}));
    const std::vector<CubemapLayer> added = cubemap.layers.value_or(std::vector<CubemapLayer>());
    ASSERT_EQ(added.size(), 2U);
    EXPECT_TRUE(added[0].layer == 0 && added[0].door == -1 && added[0].tiles.size() == 2);
    EXPECT_TRUE(added[1].layer == -1 && added[1].door == 0 && added[1].firstMip == 1);
    const LayerTile& last = added[1].tiles.at(0);
    EXPECT_TRUE(last.page == 5 && last.scale == 0.5f && glm::ivec3(last.codes[0]) == glm::ivec3(1, -2, 3));
}

TEST_F(BakedActors, DamageIsAnErrorThatNamesThePlace) {
    for (const char* file :
         {"prefabs.glb", "probes.bin", "light-plane.ktx2", "cubemaps/0.ktx2", "cubemaps/0-tiles.bin",
          "cubemaps/0-codes.png", "layers/0-tiles.bin", "layers/0-codes.png", "layers/0-probes.bin"}) {
        roundTrip();
        std::filesystem::resize_file(folder / "out" / file, 35);
        EXPECT_TRUE(mentions(errorOf([&] { import(folder / "out"); }), {file}));
    }
    level.common.layers[0].probes[0] = 2;
    EXPECT_TRUE(mentions(errorOf([&] { roundTrip(); }), {"out", "light layer 0", "no probe 2"}));
}

}  // namespace
}  // namespace sconce::test
