// A mesh that is placed many times is stored once, and lit as well as if it were not.

#include <algorithm>
#include <set>

#include <glm/ext/matrix_transform.hpp>

#include "baked.hpp"
#include "core/math.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

constexpr int kProps = 9;

glm::mat4 at(const glm::vec3& position, float turn = 0, const glm::vec3& scale = glm::vec3(1)) {
    return glm::scale(glm::rotate(glm::translate(glm::mat4(1), position), turn, {0.3f, 1, 0}), scale);
}

void place(Scene& scene, const Mesh& mesh, const Material& material, const std::vector<glm::mat4>& transforms) {
    Instance instance = addObject(scene, mesh, material);
    scene.instances.pop_back();
    for (const glm::mat4& transform : transforms) {
        instance.name = std::to_string(scene.instances.size());
        instance.worldFromObject = transform;
        scene.instances.push_back(instance);
    }
}

// Balls that are turned, mirrored and unevenly scaled, and sunk in a floor. Some run into each other.
Scene yard(bool doubleSided = false) {
    Scene scene{.probeSettings = {ProbeType::None}};
    scene.sky.color = glm::vec3(0.5f);
    scene.lights = {{.intensity = 8, .position = {-1, 2.5f, 1}, .radius = 0.5f}};
    Material material = matte(0.6f);
    material.doubleSided = doubleSided;
    std::vector<glm::mat4> transforms;
    for (int i = 0; i < kProps; ++i) {
        const auto step = static_cast<float>(i);
        const glm::vec3 position(1.1f * static_cast<float>(i % 3), 0.4f - 0.02f * step, i / 3 * 3 / 2);
        transforms.push_back(at(position, step, {i % 2 == 0 ? 1 : -1.2f, 0.9f + 0.03f * step, 1}));
    }
    place(scene, makeGeosphere(0.5f, 3), material, transforms);
    addObject(scene, makeFloor({-1, -1}, {3, 4}), material).name = "floor";
    return scene;
}

Scene withOwnMeshes(Scene scene) {
    for (Instance& instance : scene.instances) {
        scene.meshes.push_back(scene.meshes[instance.mesh]);
        instance.mesh = static_cast<int>(scene.meshes.size()) - 1;
    }
    return scene;
}

const Instance& named(const BakedLevel& level, int number) {
    return *std::ranges::find(level.scene.instances, std::to_string(number), &Instance::name);
}

std::size_t meshesOfFirst(const BakedLevel& level, int count) {
    std::set<int> meshes;
    for (int i = 0; i < count; ++i) meshes.insert(named(level, i).mesh);
    return meshes.size();
}

// The mean difference of the light on the props' upper faces, relative to that light.
float difference(const Scene& scene, const BakedLevel& a, const BakedLevel& b) {
    const LightMeter first(a), second(b);
    float sum = 0, apart = 0;
    for (int prop = 0; prop < kProps; ++prop) {
        const Mesh mesh = transformed(scene.meshes[0], scene.instances[prop].worldFromObject);
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3 * 61) {
            const auto corner = [&](int k) { return mesh.positions[mesh.indices[i + k]]; };
            const glm::vec3 point = (corner(0) + corner(1) + corner(2)) / 3.0f, normal = mesh.normals[mesh.indices[i]];
            if (point.y < 0.02f) continue;
            const float light = second.at(point, normal);
            sum += light;
            apart += std::abs(first.at(point, normal) - light);
        }
    }
    return apart / sum;
}

TEST(SharedMeshes, PropsShareOneMeshAndGetTheLightOfSeparateOnes) {
    for (const bool doubleSided : {false, true}) {
        const Scene scene = yard(doubleSided);
        BakeOptions options = quickly(128);
        options.samples = 32;
        const BakedLevel shared = bake(scene, options), separate = bake(withOwnMeshes(scene), options);
        EXPECT_EQ(meshesOfFirst(shared, kProps), 1U);
        EXPECT_EQ(shared.scene.instances.size(), scene.instances.size());  // No prop has twin faces.
        EXPECT_LT(difference(scene, shared, separate), 0.05f);
        EXPECT_GT(shared.report.texelsPerMetre, 0.85f * separate.report.texelsPerMetre);
    }
}

TEST(SharedMeshes, ATipThatIsAllThatShowsOfAPropKeepsItsLight) {
    for (const bool floorFacesDown : {false, true}) {
        Scene scene{.probeSettings = {ProbeType::None}};
        scene.sky = {.type = SkyType::Gradient, .zenith = glm::vec3(1), .horizon = glm::vec3(1), .ground = {}};
        std::vector<glm::mat4> transforms(kProps);
        for (int i = 0; i < std::ssize(transforms); ++i) transforms[i] = at({i % 3, -0.42f, i / 3});
        place(scene, makeGeosphere(0.5f, 3), matte(0.5f), transforms);
        Mesh floor = makeFloor({-1, -1}, {3, 3});
        if (floorFacesDown) flipFaces(floor);
        Material paint = matte(0.5f);
        paint.doubleSided = floorFacesDown;
        addObject(scene, floor, paint);
        const BakedLevel level = bake(scene, quickly(128));
        EXPECT_EQ(meshesOfFirst(level, kProps) == 1, !floorFacesDown);
        const LightMeter meter(level);
        const Mesh mesh = transformed(scene.meshes[0], transforms[4]);
        int count = 0;
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const auto corner = [&](int k) { return mesh.positions[mesh.indices[i + k]]; };
            const glm::vec3 point = (corner(0) + corner(1) + corner(2)) / 3.0f;
            if (point.y < 0.02f) continue;
            EXPECT_WITHIN(meter.at(point), 1, 0.1f);
            ++count;
        }
        EXPECT_GT(count, 10);
    }
}

TEST(SharedMeshes, RectanglesLieApartOnAsManyPagesAsTheDensityNeeds) {
    Scene scene = yard();
    for (int i = 0; i < kProps; ++i) scene.instances[i].kind = ObjectKind::Detail;
    const BakedLevel level = bake(scene, {.atlas = 64, .texelsPerMetre = 6, .samples = 1, .bounces = 0});
    EXPECT_EQ(meshesOfFirst(level, kProps), 1U);
    EXPECT_GT(level.light.size(), 2U);
    for (int i = 0; i < kProps; ++i) {
        const Instance& one = named(level, i);
        EXPECT_TRUE(level.report.pages[one.lightmap].detail);
        EXPECT_WITHIN(densityOf(level, one), 12, 0.15f);
        const glm::vec4& rect = one.lightmapRect;
        EXPECT_TRUE(rect.z >= 0 && rect.w >= 0 && rect.x + rect.z <= 1 && rect.y + rect.w <= 1);
        for (int j = 0; j < i; ++j) {
            const glm::vec4 gap = glm::abs(named(level, j).lightmapRect - rect);
            EXPECT_TRUE(named(level, j).lightmap != one.lightmap || gap.z >= rect.x || gap.w >= rect.y);
        }
    }
}

TEST(SharedMeshes, VeryDifferentSizesGetAMeshEach) {
    Scene scene{.probeSettings = {ProbeType::None}};
    std::vector<glm::mat4> transforms(20);
    for (int i = 0; i < std::ssize(transforms); ++i)
        transforms[i] = at({4 * i, 0, 0}, 0, glm::vec3(i % 2 == 0 ? 1 : 3));
    place(scene, makeGeosphere(0.5f, 3), matte(0.5f), transforms);
    const BakedLevel level = bake(scene, {.atlas = 128, .texelsPerMetre = 4, .samples = 1, .bounces = 0});
    EXPECT_EQ(level.scene.meshes.size(), 2U);
    EXPECT_WITHIN(densityOf(level, named(level, 0)), densityOf(level, named(level, 1)), 0.05f);
}

TEST(SharedMeshes, AMeshThatIsTooLargeForAPageIsNotShared) {
    const BakedLevel level = bake(yard(), {.atlas = 16, .texelsPerMetre = 10, .samples = 1, .bounces = 0});
    EXPECT_EQ(meshesOfFirst(level, kProps), std::size_t{kProps});
}

TEST(SharedMeshes, SheetsAreLitOnEachSide) {
    Scene scene{.probeSettings = {ProbeType::None}};
    scene.sky.color = glm::vec3(1);
    scene.lights = {{.type = LightType::Directional, .intensity = 10}};
    std::vector<glm::mat4> transforms(200);
    for (int i = 0; i < std::ssize(transforms); ++i) transforms[i] = glm::translate(glm::mat4(1), {2 * i, 0, 0});
    Material sheet = matte(0);
    sheet.doubleSided = true;
    place(scene, makeFloor({0, 0}, {1, 1}, 0.01f), sheet, transforms);
    addObject(scene, makeBox({-1, -1, -1}, {1.5f, 0.5f, 2}), matte(0));  // It hides the first.
    const BakedLevel level = bake(scene, {.atlas = 128, .samples = 16, .targets = {Target::Float}});
    EXPECT_EQ(meshesOfFirst(level, 200), 1U);
    const LightMeter meter(level);
    EXPECT_WITHIN(meter.at({102.5f, 0.01f, 0.5f}), 1 + 10 / kPi, 0.03f);
    EXPECT_WITHIN(meter.at({102.5f, 0.01f, 0.5f}, -kUp), 1, 0.03f);
}

// Floor tiles of a kit, with a closed hut on them whose walls run across some and along the joins of others.
TEST(SharedMeshes, TilesStayStitchedAndLetNoLightIntoAHut) {
    Scene scene{.probeSettings = {ProbeType::None}};
    scene.sky.color = glm::vec3(1);
    scene.lights = {{.intensity = 30, .position = {3, 2, 3}}};
    std::vector<glm::mat4> transforms(std::size_t{15} * 15);
    for (int i = 0; i < std::ssize(transforms); ++i) transforms[i] = glm::translate(glm::mat4(1), {i % 15, 0, i / 15});
    place(scene, makeFloor({0, 0}, {1, 1}), matte(0.5f), transforms);
    addObject(scene, makeBox({6.4f, -0.1f, 6.4f}, {9.02f, 2, 9.02f}), matte(0.5f));
    addObject(scene, insideOut(makeBox({6.44f, -0.05f, 6.44f}, {8.98f, 1.9f, 8.98f})), matte(0.5f));
    const BakedLevel level = bake(scene, {.atlas = 256, .samples = 8, .targets = kAllTargets});

    EXPECT_EQ(named(level, 0).mesh, named(level, 7 * 15 + 7).mesh);
    EXPECT_NE(named(level, 0).mesh, named(level, 7 * 15 + 6).mesh);  // A wall cuts it.
    forEachMip(level, [](const LightMeter& meter, int /*mip*/) {
        for (int i = 0; i <= 10; ++i) {
            const float along = 6.45f + 0.252f * static_cast<float>(i);
            for (const float across : {6.45f, 7.5f, 8.97f}) EXPECT_LT(meter.at({along, 0, across}), 0.01f);
            EXPECT_WITHIN(meter.at({3.9999f, 0, along - 5}), meter.at({4.0001f, 0, along - 5}), 0.05f);
        }
    });
}

TEST(SharedMeshes, AWallThatComesWithEveryPlacementCutsTheSharedMesh) {
    Scene scene{.probeSettings = {ProbeType::None}};
    scene.sky.color = glm::vec3(1);
    std::vector<glm::mat4> transforms(200);
    for (int i = 0; i < std::ssize(transforms); ++i)
        transforms[i] = glm::translate(glm::mat4(1), {i % 20 * 3, 0, i / 20 * 3});
    place(scene, makeFloor({0, 0}, {2, 2}), matte(0.5f), transforms);
    Mesh cover = makeBox({0.9f, -0.1f, -0.1f}, {2.1f, 1, 2.1f});
    append(cover, insideOut(makeBox({0.92f, -0.05f, -0.05f}, {2.05f, 0.95f, 2.05f})));
    place(scene, cover, matte(0.5f), transforms);
    for (int i = 200; i < 400; ++i) scene.instances[i].lightmapScale = 0.1f;
    const BakedLevel level = bake(scene, {.atlas = 256, .samples = 4, .bounces = 0, .targets = {Target::Float}});

    EXPECT_EQ(meshesOfFirst(level, 200), 1U);
    EXPECT_GT(level.scene.meshes[named(level, 0).mesh].triangleCount(), 2U);
    EXPECT_LT(LightMeter(level).at({30.93f, 0, 16}), 0.01f);
    EXPECT_GT(LightMeter(level).at({30.89f, 0, 16}), 0.3f);
}

TEST(SharedMeshes, TheCacheGivesTheSameLevel) {
    const TempFolder folder;
    FolderStore store(folder / "cache");
    BakeOptions options{.atlas = 64, .samples = 2, .store = &store};
    const Scene scene = yard();
    bake(scene, options);
    options.detailTexelsPerMetre = 3;  // The charts are reused, and laid out again.
    for (int again = 0; again < 2; ++again) {
        const BakedLevel reused = bake(scene, options), fresh = bake(scene, {.atlas = 64, .samples = 2});
        EXPECT_TRUE(reused.light[0].pixels == fresh.light[0].pixels);
        EXPECT_TRUE(reused.scene.meshes.back().lightmapUvs == fresh.scene.meshes.back().lightmapUvs);
        EXPECT_TRUE(named(reused, 4).lightmapRect == named(fresh, 4).lightmapRect);
    }
}

}  // namespace
}  // namespace sconce::test
