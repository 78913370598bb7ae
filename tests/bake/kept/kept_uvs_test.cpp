// Bakes into the UVs that a model came with.

#include <glm/ext/matrix_transform.hpp>
#include <gmock/gmock.h>

#include "../baked.hpp"
#include "core/color.hpp"
#include "core/math.hpp"
#include "sconce/mesh_tools.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Lays a quad's texture over a rectangle of the page. Corners in the wrong order mirror it.
Mesh onIsland(Mesh quad, const glm::vec2& from, const glm::vec2& to, const std::string& name = "") {
    quad.name = name;
    for (const glm::vec2& uv : quad.uvs[0]) quad.uvs[1].push_back(glm::mix(from, to, uv));
    return quad;
}

Mesh tile(float x, const glm::vec2& from, const glm::vec2& to, const std::string& name = "") {
    return onIsland(makeFloor({x, -1}, {x + 2, 1}), from, to, name);
}

Mesh unwrappedBox(const glm::vec3& min, const glm::vec3& max) {
    Mesh box = makeBox(min, max);
    for (std::size_t i = 0; i < box.positions.size(); ++i) {
        const std::size_t side = i / 4;
        box.uvs[1].push_back((glm::vec2(side % 3, side >= 3) + 0.1f + 0.8f * box.uvs[0][i]) / glm::vec2(3, 2));
    }
    return box;
}

Mesh joined(Mesh mesh, const Mesh& other) {
    append(mesh, other);
    return mesh;
}

Scene levelOf(const std::vector<Mesh>& meshes, const Material& material = matte(0)) {
    Scene scene;
    for (const Mesh& mesh : meshes) addObject(scene, mesh, material);
    return scene;
}

BakeOptions keeping(int atlas, std::vector<Target> targets = {Target::Float}) {
    BakeOptions options = quickly(atlas, std::move(targets));
    options.keepUvs = true;
    options.samples = 64;
    return options;
}

std::string refusalOf(const Scene& scene, const BakeOptions& options = keeping(32)) {
    try {
        bake(scene, options);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

Light lampAt(const glm::vec3& position) {
    return {.type = LightType::Point, .intensity = kPi, .position = position};
}

// Of that lamp, on the plane y = 0.
float lampLight(const glm::vec3& lamp, const glm::vec3& point) {
    return std::abs(lamp.y) / std::pow(glm::distance(lamp, point), 3.0f);
}

// A lit floor and an unlit ceiling over it, whose islands are this many of 64 texels apart.
Scene litBesideDark(float gap) {
    const Mesh ceiling = insideOut(makeFloor({5, -1}, {7, 1}, 1));
    Scene scene = levelOf(
        {tile(-1, {0, 0}, {0.5f - gap / 128, 1}, "floor"), onIsland(ceiling, {0.5f + gap / 128, 0}, {1, 1}, "roof")});
    scene.lights.push_back({.type = LightType::Directional, .intensity = kPi, .direction = -kUp});
    return scene;
}

TEST(KeptUvs, ThePageHoldsTheLightAtTheModelsOwnUvs) {
    constexpr glm::vec3 kLamp(0.6f, 1.5f, -0.4f);
    Scene scene = levelOf({tile(-1, {0, 0}, {1, 1})});
    scene.lights.push_back(lampAt(kLamp));
    const BakedLevel level = bake(scene, keeping(50));
    ASSERT_EQ(level.light.size(), 1U);
    ASSERT_EQ(level.light[0].width, 50);
    EXPECT_TRUE(level.keptUvs);
    for (const glm::ivec2 texel : {glm::ivec2(0, 0), {49, 0}, {0, 49}, {49, 49}, {30, 12}}) {
        const glm::vec2 xz = (glm::vec2(texel) + 0.5f) / 25.0f - 1.0f;
        EXPECT_WITHIN(level.light[0].at(texel.x, texel.y).g, lampLight(kLamp, {xz.x, 0, xz.y}), 0.01f);
    }
}

TEST(KeptUvs, MeshesAndPlacesStayAsTheyAre) {
    Scene scene = levelOf({tile(0, {0.1f, 0.1f}, {0.9f, 0.9f})});
    scene.sky.color = glm::vec3(1);
    scene.meshes[0].indices.insert(scene.meshes[0].indices.end(), {0, 1, 1});
    scene.instances[0].origin.placement = 4;
    Instance copy = scene.instances[0];
    copy.origin.placement = 2;
    copy.worldFromObject = glm::scale(glm::translate(glm::mat4(1), {-3, 1, 0}), {-2, 1, 1});
    scene.instances.push_back(copy);
    addObject(scene, makeGeosphere(1, 0)).kind = ObjectKind::Dynamic;

    const BakedLevel level = bake(scene, keeping(16));
    EXPECT_EQ(level.light.size(), 2U);
    ASSERT_EQ(level.scene.instances.size(), 3U);
    for (int i = 0; i < 2; ++i) {
        const Instance& instance = level.scene.instances[i];
        const Mesh& mesh = level.scene.meshes[instance.mesh];
        EXPECT_EQ(instance.lightmap, 1 - i);
        EXPECT_EQ(instance.worldFromObject, scene.instances[i].worldFromObject);
        EXPECT_EQ(mesh.positions, scene.meshes[0].positions);
        EXPECT_EQ(mesh.indices, scene.meshes[0].indices);
        EXPECT_EQ(mesh.lightmapUvs, scene.meshes[0].uvs[1]);
    }
}

TEST(KeptUvs, VerticesThatWereSplitForTangentsAreJoinedAgain) {
    Scene scene = levelOf({tile(0, {0, 0}, {1, 1})});
    scene.textures.push_back({.image = ByteImage(4, 4, {128, 128, 255, 255})});
    scene.materials[0].map(MapSlot::Normal).texture = 0;
    Mesh& mesh = scene.meshes[0];
    mesh.tangents.clear();
    mesh.uvs[0][3] = mesh.uvs[0][1];  // The texture is mirrored about the diagonal.
    const Mesh original = mesh;
    makeTangents(mesh);
    ASSERT_GT(mesh.positions.size(), original.positions.size());
    const Mesh stored = bake(scene, keeping(16)).scene.meshes[0];
    EXPECT_EQ(stored.positions, original.positions);
    EXPECT_EQ(stored.indices, original.indices);

    mesh.tangents[1].w *= -1;  // These can only be an author's.
    EXPECT_EQ(bake(scene, keeping(16)).scene.meshes[0].tangents, mesh.tangents);
}

TEST(KeptUvs, MirroredAndStretchedIslandsMeetWithoutASeam) {
    constexpr glm::vec3 kLamp(0.5f, 2, 0);
    Scene scene = levelOf({tile(-2, {0.45f, 0.05f}, {0.05f, 0.95f}), tile(0, {0.6f, 0.1f}, {0.95f, 0.2f})});
    scene.lights.push_back(lampAt(kLamp));
    const BakedLevel level = bake(scene, keeping(128));
    const LightMeter meter(level);
    for (const float x : {-1.9f, -1.0f, -0.001f, 0.001f, 1.0f, 1.9f})
        EXPECT_WITHIN(meter.at({x, 0, 0.3f}), lampLight(kLamp, {x, 0, 0.3f}), 0.02f) << x;
    EXPECT_LT(level.report.seamError, level.report.unstitchedSeamError / 2);
}

TEST(KeptUvs, IslandsKeepTheirOwnLightInEveryMipThatTheirSpacingAllows) {
    for (const auto& [gap, mips] : {std::pair(1.0f, 1), {2.0f, 2}, {4.0f, 3}, {8.0f, 4}}) {
        SCOPED_TRACE(gap);
        const BakedLevel level = bake(litBesideDark(gap), keeping(64, kAllTargets));
        EXPECT_EQ(level.report.pages[0].mips, mips);
        EXPECT_THAT(level.report.warnings, IsEmpty());
        forEachMip(level, [](const LightMeter& meter, int) {
            EXPECT_NEAR(meter.at({0.999f, 0, 0}), 1, 0.03f);
            EXPECT_LT(meter.at({5.001f, 1, 0}, -kUp), 0.01f);
        });
    }
}

TEST(KeptUvs, FreeTexelsTakeTheNearestIslandsLight) {
    const HdrImage page = bake(litBesideDark(40), keeping(64)).light[0];
    EXPECT_NEAR(page.at(22, 30).g, 1, 0.01f);
    EXPECT_EQ(page.at(42, 30).g, 0);
}

TEST(KeptUvs, IslandsThatShareTexelsGetASideThatWouldDo) {
    EXPECT_THAT(bake(litBesideDark(0.3f), keeping(64)).report.warnings,
                ElementsAre(AllOf(HasSubstr("\"floor\""), HasSubstr("\"roof\""), HasSubstr("--atlas 256"))));
    EXPECT_THAT(bake(litBesideDark(0.3f), keeping(256)).report.warnings, IsEmpty());
    EXPECT_THAT(bake(litBesideDark(0), keeping(64)).report.warnings, ElementsAre(HasSubstr("no atlas is large")));
}

TEST(KeptUvs, ASwitchDoesNotLightAllOfAnIslandThatSharesTexelsWithALitOne) {
    Scene scene = litBesideDark(0);
    scene.lights[0] = lampAt({6, -0.01f, 0});  // Under the floor's plane, so that it lights only the roof.
    scene.lights[0].name = "lamp";
    scene.lights[0].mode = LightMode::Switchable;
    const BakedLevel level = bake(scene, keeping(127));  // The islands meet in the middle of a texel.
    ASSERT_THAT(level.common.layers.at(0).tiles, testing::Not(IsEmpty()));
    for (const LayerTile& tile : level.common.layers[0].tiles) EXPECT_GE((tile.place.x + 1) * LayerTile::kSide, 63);
}

TEST(KeptUvs, AnIslandMayRunOnToAnotherMesh) {
    Scene scene = levelOf({tile(0, {0, 0}, {0.5f, 1}), tile(2, {0.5f, 0}, {1, 1})});
    const BakeReport report = bake(scene, keeping(32)).report;
    EXPECT_EQ(report.charts, 1U);
    EXPECT_THAT(report.warnings, IsEmpty());
}

TEST(KeptUvs, TheBackOfATwoSidedFaceBouncesLightAsInAnOrdinaryBake) {
    Scene scene = levelOf({tile(-1, {0, 0}, {0.45f, 1})}, matte(0.8f));
    Material sheet = matte(0.8f);
    sheet.doubleSided = true;
    addObject(scene, onIsland(makeFloor({-1, -1}, {1, 1}, 1), {0.55f, 0}, {1, 1}), sheet);
    scene.lights.push_back(lampAt({0, 0.7f, 0}));
    BakeOptions options = keeping(64);
    const BakedLevel kept = bake(scene, options);
    options.keepUvs = false;
    const BakedLevel ordinary = bake(scene, options);

    EXPECT_EQ(kept.light.size(), 1U);
    EXPECT_EQ(kept.targets[0].lightmaps.size(), 1U);
    EXPECT_EQ(kept.report.triangles, 4U);
    EXPECT_EQ(LightMeter(kept).at({0, 1, 0}), 0);
    for (const glm::vec3 point : {glm::vec3(0), {0.8f, 0, 0.5f}})
        EXPECT_WITHIN(LightMeter(kept).at(point), LightMeter(ordinary).at(point), 0.03f);
}

// Walls that glow with 1 and reflect half give 1 / (1 - 0.5) everywhere.
TEST(KeptUvs, AGlowingRoomGivesTheExactLightIntoItsCorners) {
    Material glow = matte(0.5f);
    glow.emission = glm::vec3(1);
    const Scene scene = levelOf({insideOut(unwrappedBox({-2, 0, -1}, {2, 3, 1}))}, glow);
    forEachMip(bake(scene, keeping(48, kAllTargets)), [](const LightMeter& meter, int) {
        for (const glm::vec3 point : {glm::vec3(0.5f, 0, 0.2f), {1.99f, 0, 0.99f}})
            EXPECT_WITHIN(meter.at(point), 2, 0.03f);
    });
}

TEST(KeptUvs, AFaceThatIsSeenOnlyFromBehindHoldsTheLightThere) {
    constexpr glm::vec3 kLamp(0.5f, 1.5f, 0);
    Material lining = matte(0);
    lining.doubleSided = true;
    Scene scene = levelOf({unwrappedBox({-2, 0, -1}, {2, 3, 1})}, lining);
    addObject(scene, unwrappedBox({-2.1f, -0.1f, -1.1f}, {2.1f, 3.1f, 1.1f})).origin.placement = 0;
    scene.lights.push_back(lampAt(kLamp));
    const BakedLevel level = bake(scene, keeping(64));
    EXPECT_EQ(level.scene.meshes[0].indices, scene.meshes[0].indices);
    EXPECT_WITHIN(LightMeter(level).at({1, 0, 0.3f}, -kUp), lampLight(kLamp, {1, 0, 0.3f}), 0.02f);
}

TEST(KeptUvs, AFaceThatIsListedAgainFillsItsOwnTexels) {
    Scene scene = levelOf({joined(tile(0, {0, 0}, {0.4f, 1}), tile(0, {0.6f, 0}, {1, 1}))});
    scene.lights.push_back(lampAt({0.2f, 1, 0}));
    const HdrImage page = bake(scene, keeping(40)).light[0];
    EXPECT_WITHIN(page.at(24 + 3, 20).g, page.at(3, 20).g, 0.02f);
}

TEST(KeptUvs, DoorsNeedNoUvsAndTakeNoPage) {
    Scene scene = levelOf({tile(-1, {0, 0}, {1, 1})}, matte(0.5f));
    scene.meshes.push_back(makeBox({-0.5f, 0.5f, -0.5f}, {0.5f, 0.6f, 0.5f}));
    scene.prefabs.push_back({.name = "hatch", .parts = {{.mesh = 1, .material = 0}}});
    scene.actors.push_back({.name = "hatch", .prefab = 0, .door = Door{.slide = {5, 0, 0}}});
    scene.lights.push_back({.type = LightType::Directional, .intensity = kPi, .direction = -kUp});
    const BakedLevel level = bake(scene, keeping(32));

    ASSERT_EQ(level.light.size(), 1U);
    const float shade = LightMeter(level).at({0, 0, 0});
    EXPECT_GT(shade, 0.005f);  // By way of the hatch's underside.
    EXPECT_LT(shade, 0.1f);
    ASSERT_THAT(level.common.layers, testing::Not(IsEmpty()));
    EXPECT_THAT(level.common.layers[0].tiles,
                AllOf(testing::Not(IsEmpty()), testing::Each(testing::Field(&LayerTile::page, 0))));
}

TEST(KeptUvs, ATerrainHasThePageAfterTheModels) {
    Material sheet = matte(0);
    sheet.doubleSided = true;
    Scene scene = levelOf({onIsland(makeFloor({-1, -1}, {1, 1}, 1), {0, 0}, {1, 1})}, sheet);
    scene.terrain = Terrain{.heights = Image<float>(3, 3), .size = {8, 8}, .layers = {{}}};
    scene.lights.push_back({.type = LightType::Directional, .intensity = kPi, .direction = -kUp});
    const BakedLevel level = bake(scene, keeping(32));
    ASSERT_EQ(level.light.size(), 2U);
    EXPECT_EQ(level.scene.terrain->lightmap, 1);
    EXPECT_NEAR(LightMeter(level).onGround({3, 3}).g, 1, 0.01f);
    EXPECT_LT(LightMeter(level).onGround({0, 0}).g, 0.01f);
}

TEST(KeptUvs, TheCacheKnowsTheOptionTheUvsAndTheModels) {
    const TempFolder folder;
    FolderStore store(folder / "cache");
    Scene scene = litBesideDark(8);
    BakeOptions options = keeping(32);
    const auto expectAsFresh = [&] {
        BakeOptions cached = options;
        cached.store = &store;
        const BakedLevel level = bake(scene, cached), fresh = bake(scene, options);
        ASSERT_EQ(level.light.size(), fresh.light.size());
        EXPECT_EQ(level.light[0].pixels, fresh.light[0].pixels);
    };
    options.keepUvs = false;
    expectAsFresh();
    options.keepUvs = true;
    expectAsFresh();
    expectAsFresh();
    std::swap(scene.meshes[0].uvs[1], scene.meshes[1].uvs[1]);
    expectAsFresh();
    scene.instances[1].origin.placement = 0;
    expectAsFresh();
}

TEST(KeptUvs, UnusableUvsAreRefusedByTheirMesh) {
    const Mesh good = tile(4, {0, 0}, {0.1f, 0.1f}, "good");
    Mesh bare = makeFloor({0, 0}, {1, 1});
    bare.name = "bad";
    const auto expectRefusal = [&](const Mesh& bad, const char* cause) {
        EXPECT_THAT(refusalOf(levelOf({good, bad})),
                    AllOf(HasSubstr("\"bad\""), HasSubstr(cause), testing::Not(HasSubstr("good"))));
    };
    expectRefusal(bare, "missing a second UV set");
    expectRefusal(tile(0, {0.5f, 0.5f}, {1.01f, 1}, "bad"), "outside 0 to 1");
    expectRefusal(tile(0, {0.5f, 0.2f}, {0.5f, 0.9f}, "bad"), "no area");
    const Mesh half = tile(0, {0.2f, 0.2f}, {0.8f, 0.8f}, "bad");
    expectRefusal(joined(half, tile(2, {0.8f, 0.2f}, {0.2f, 0.8f})), "overlap");
    expectRefusal(joined(half, tile(9, {0.5f, 0.4f}, {0.505f, 0.405f})), "lightmap_uvs");
    Mesh folded = half;
    folded.uvs[1][3] = folded.uvs[1][1];
    expectRefusal(folded, "overlap");
}

TEST(KeptUvs, MeshesOfOneModelMayNotOverlap) {
    Scene scene = levelOf({tile(0, {0, 0}, {1, 1}, "left"), tile(3, {0, 0}, {1, 1}, "right")});
    EXPECT_THAT(refusalOf(scene), AllOf(HasSubstr("\"left\""), HasSubstr("\"right\""), HasSubstr("overlap")));
    scene.instances[1] = {.name = "copy", .worldFromObject = glm::translate(glm::mat4(1), {5, 0, 0})};
    EXPECT_THAT(refusalOf(scene), AllOf(HasSubstr("\"left\""), HasSubstr("\"copy\""), HasSubstr("used again")));
}

TEST(KeptUvs, RoundingAndSliversAreNoOverlap) {
    const Mesh sliver = tile(6, {0.2f, 0.3f}, {0.20001f, 0.6f});
    const Mesh halves = joined(tile(0, {-1e-5f, 0}, {0.5001f, 1}), tile(3, {0.5f, 0}, {1.00001f, 1}));
    EXPECT_EQ(refusalOf(levelOf({joined(halves, sliver)})), "");
}

TEST(KeptUvs, ASmallFoldGetsAWarningAndASmallMirroredIslandIsRefused) {
    const Mesh large = tile(0, {0, 0}, {0.5f, 1}, "bent");
    const auto withHem = [](const Mesh& mesh, float x, const glm::vec2& from, const glm::vec2& to) {
        return joined(mesh, onIsland(makeFloor({x, -1}, {x + 0.01f, 1}), from, to));
    };
    EXPECT_THAT(bake(levelOf({withHem(large, 2, {0.5f, 0}, {0.498f, 1})}), keeping(32)).report.warnings,
                ElementsAre(HasSubstr("\"bent\": 0.4%")));
    const Mesh small = joined(large, tile(4, {0.75f, 0.5f}, {0.765625f, 0.53125f}));
    EXPECT_THAT(refusalOf(levelOf({withHem(small, 6, {0.765625f, 0.5f}, {0.75f, 0.53125f})})), HasSubstr("overlap"));
}

TEST(KeptUvs, CollapsedFacesGetAWarning) {
    const Scene scene = levelOf({joined(tile(0, {0, 0}, {0.5f, 1}, "half"), tile(3, {0.9f, 0.5f}, {0.9f, 0.5f}))});
    EXPECT_THAT(bake(scene, keeping(32)).report.warnings, ElementsAre(HasSubstr("\"half\": 50%")));
}

TEST(KeptUvs, ADensityIsRefused) {
    BakeOptions options = keeping(32);
    options.texelsPerMetre = 4;
    EXPECT_THAT(refusalOf(litBesideDark(8), options), HasSubstr("density"));
}

}  // namespace
}  // namespace sconce::test
