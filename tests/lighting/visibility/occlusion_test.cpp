#include <glm/ext/matrix_transform.hpp>

#include "buildings.hpp"
#include "gpu/target.hpp"
#include "sconce/baked_files.hpp"
#include "sconce/import.hpp"
#include "sconce/particles.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

constexpr glm::vec2 kDoorwayZs{1.4f, 2.6f}, kDoorwayYs{0, 2.2f};

void addLeaf(Scene& scene, const glm::mat4& wall, float gap = 0) {
    const Mesh leaf = makeBox({-0.03f, gap, kDoorwayZs.x + gap}, {0.03f, kDoorwayYs.y, kDoorwayZs.y});
    scene.prefabs.push_back({.parts = {{static_cast<int>(scene.meshes.size()), 0}}});
    scene.meshes.push_back(leaf);
    scene.actors.push_back({.name = std::to_string(scene.actors.size()),
                            .prefab = static_cast<int>(scene.prefabs.size()) - 1,
                            .worldFromPrefab = wall,
                            .door = Door{.slide = glm::mat3(wall) * glm::vec3(0, 0, 1.2f)}});
}

enum class Build { OneMesh, Placements };

// A square of rooms with a ball in each, seen from the first room towards its doorway.
Scene furnishedRooms(int side, Build build, bool doors) {
    Scene scene;
    const float length = kPitch * static_cast<float>(side);
    addRoom(scene, {{0, 0, 0}, {length, kRoomHeight, length}});
    const auto place = [&](const Mesh& mesh, const std::vector<glm::mat4>& places) {
        if (build == Build::Placements) scene.meshes.push_back(mesh);
        for (const glm::mat4& where : places) {
            if (build == Build::OneMesh) append(scene.meshes[0], transformed(mesh, where));
            if (build == Build::Placements)
                scene.instances.push_back({"", static_cast<int>(scene.meshes.size()) - 1, 0, where});
        }
    };
    std::vector<glm::mat4> corners(static_cast<std::size_t>(side) * side);
    for (int room = 0; room < side * side; ++room)
        corners[room] = placement(kPitch * glm::vec3(room % side, 0, room / side) + glm::vec3(3.2f, 1, 3.2f));
    Mesh ball = makeGeosphere(0.3f, 2);
    ball.uvs[0].resize(ball.positions.size());
    ball.tangents.resize(ball.positions.size(), {1, 0, 0, 1});
    place(wallAround(kDoorwayZs, kDoorwayYs), wallPlaces(side));
    place(ball, corners);
    for (const glm::mat4& wall : doors ? wallPlaces(side) : std::vector<glm::mat4>()) addLeaf(scene, wall);
    scene.camera = {.position = {0.5f, 1.6f, 3.4f}, .lookAt = {4, 1, 2.4f}};
    return scene;
}

TEST(Occlusion, AFrameDrawsLittleMoreAmongManyRoomsThanAmongFour) {
    for (const auto& [build, doors] : {std::pair(Build::OneMesh, true), std::pair(Build::Placements, false)}) {
        Twins twins(quicklyBaked(furnishedRooms(2, build, doors)), quicklyBaked(furnishedRooms(5, build, doors)));
        const View view{.camera = twins.worlds[0].scene().camera, .size = {160, 90}};
        const std::size_t few = twins.triangles(0, view), many = twins.triangles(1, view);
        EXPECT_GT(few, 100);
        EXPECT_LE(2 * many, 3 * few) << doors;
    }
}

// Nine rooms, whose walls are of every kind that hides things or seems to. Each crate has a colour of its own.
Scene oddRooms(Dice& dice) {
    Scene scene;
    const Bounds inside{{0, 0, 0}, {3 * kPitch, kRoomHeight, 3 * kPitch}};
    addRoom(scene, inside);
    const Mesh sheet = makeQuad({0, 0, 0}, {0, 0, kPitch}, {0, kRoomHeight, 0});
    const Mesh solid = makeBox({-kWall, 0, 0}, {kWall, kRoomHeight, kPitch});
    std::vector<glm::mat4> places = wallPlaces(3);
    const auto next = [&] {
        std::swap(places[dice.below(places.size())], places.back());
        const glm::mat4 place = places.back();
        places.pop_back();
        return place;
    };
    addObject(scene, wallAround(kDoorwayZs, kDoorwayYs), {}, next());
    addObject(scene, wallAround({2, 2.004f}, {0.5f, 2.5f}), {}, next());
    addObject(scene, wallAround({2, 2.01f}, {1.5f, 1.51f}), {}, next());
    addObject(scene, sheet, {}, next());
    addObject(scene, sheet, {.doubleSided = true}, next());
    addObject(scene, solid, {.color = {0.9f, 1, 0.9f}, .transmission = 1}, next());
    addObject(scene, solid, {.alphaMode = AlphaMode::Mask, .opacity = 0.1f}, next());
    addObject(scene, solid, {}, glm::scale(next(), {-1, 1, 1})).castsShadow = false;
    addObject(scene, solid, {.name = "changing"}, next());
    addObject(scene, solid, {}, next()).kind = ObjectKind::Dynamic;
    for (const float gap : {0.0f, 0.005f}) {
        const glm::mat4 place = next();
        addObject(scene, wallAround(kDoorwayZs, kDoorwayYs), {}, place);
        addLeaf(scene, place, gap);
    }
    addObject(scene, makeQuad({0.01f, 0.5f, 11}, {0, 0, -10}, {0, 2, 0}),
              {.shading = Shading::Pbr, .metallic = 1, .roughness = 0})
        .planarReflection = true;
    for (int i = 0; i < 60; ++i) {
        const glm::vec3 half = dice.within({glm::vec3(0.02f), glm::vec3(0.5f)});
        addObject(scene, makeBox(-half, half), {.color = dice.within({glm::vec3(0), glm::vec3(1)})},
                  placement(dice.within(inside), dice.within({glm::vec3(-1), glm::vec3(1)})));
    }
    scene.lights = {{.type = LightType::Spot, .mode = LightMode::Dynamic, .intensity = 20, .outerCone = 60}};
    return scene;
}

// Anywhere, outside too; or in a wall or a doorway; or just before the middle of a wall, where the holes are.
Camera oddCamera(Dice& dice) {
    const Bounds around{glm::vec3(-1), {3 * kPitch + 1, kRoomHeight + 1, 3 * kPitch + 1}};
    const glm::mat4 wall = wallPlaces(3)[dice.below(12)];
    const auto at = [&](const glm::vec3& point) { return glm::vec3(wall * glm::vec4(point, 1)); };
    Camera camera{.position = dice.within(around), .lookAt = dice.within(around), .fov = dice.between(20, 120)};
    const int kind = dice.below(4);
    if (kind == 0) camera.position = at(dice.within({{-kWall, 0, 0}, {kWall, kRoomHeight, kPitch}}));
    if (kind != 1) return camera;
    const glm::vec3 hole(0, 1.505f, 2.002f);
    return {at(hole + glm::vec3(dice.between(-1, 1), 0, 0)), at(hole), {0, 1, 0}, dice.between(2, 40)};
}

void changeSomething(World& world, Dice dice) {
    const ActorId door = world.actors()[dice.below(2)];
    const std::vector<Instance>& instances = world.scene().instances;
    const auto moving = std::ranges::find(instances, ObjectKind::Dynamic, &Instance::kind) - instances.begin();
    const Bounds inside{{0, 0, 0}, {3 * kPitch, kRoomHeight, 3 * kPitch}};
    const std::array materials{Material{}, Material{.transmission = 1},
                               Material{.alphaMode = AlphaMode::Blend, .opacity = 0.5f}};
    Light spot = world.scene().lights[0];
    spot.position = dice.within(inside);
    spot.direction = glm::normalize(dice.within(inside) - spot.position);
    world.setLight(0, spot);
    world.setOpenness(door, std::array{0.0f, 0.0f, 0.004f, 0.5f, 1.0f}[dice.below(5)]);
    world.setVisible(door, dice.below(5) > 0);
    if (dice.below(100) == 0) world.breakDoor(door, {.splinters = 0});
    Material material = materials[dice.below(3)];
    material.name = "changing";
    world.setMaterial(world.findMaterial("changing"), material);
    world.setTransform(static_cast<int>(moving),
                       placement(dice.within(inside) * glm::vec3(1, 0, 1), dice.within(inside) - 6.0f));
}

// Where two faces meet within a step of the depth buffer, the order of drawing picks one. If the first twin has the
// nearer, then it has missed nothing.
int pixelsChangedByCulling(Twins& twins, View view) {
    const HdrImage culled = twins.renderers[0].captureLinear(view), whole = twins.renderers[1].captureLinear(view);
    if (culled.pixels == whole.pixels) return 0;
    view.show = Show::Depth;
    const HdrImage depths = twins.renderers[0].captureLinear(view),
                   wholeDepths = twins.renderers[1].captureLinear(view);
    int count = 0;
    for (std::size_t i = 0; i < culled.pixels.size(); ++i) {
        const float nearerBy = wholeDepths.pixels[i].x - depths.pixels[i].x;
        const bool wonTie = nearerBy > 0 && nearerBy < 1e-4f * depths.pixels[i].x;
        count += culled.pixels[i] == whole.pixels[i] || wonTie ? 0 : 1;
    }
    return count;
}

TEST(Occlusion, NoPixelChangesFromAnyEyeWhateverAGameDoes) {
    for (const unsigned seed : {1U, 2U}) {
        Dice dice{std::mt19937(seed)};
        const Scene level = quicklyBaked(oddRooms(dice));
        // One sample a pixel: where a driver puts the centroid of several may depend on what was drawn before.
        Twins twins(level, withoutOccluders(level), {.msaa = 1});
        std::array<std::size_t, 2> triangles{};
        for (int shot = 0; shot < 100; ++shot) {
            const Dice change{std::mt19937(dice.bits())};
            for (World& world : twins.worlds) changeSomething(world, change);
            const View view{.camera = oddCamera(dice), .size = {96, 64}, .exposure = 1};
            EXPECT_EQ(pixelsChangedByCulling(twins, view), 0) << "seed " << seed << ", shot " << shot;
            for (const int which : {0, 1}) triangles[which] += twins.triangles(which, view);
        }
        EXPECT_LT(3 * triangles[0], 2 * triangles[1]) << "it hid too little to prove anything";
    }
}

// A ball behind a shut door, which is placed mirrored and stretched.
Scene ballBehindDoor() {
    Scene scene = roomsInARow(2);
    addDoor(scene, 0);
    addObject(scene, makeGeosphere(0.3f, 3), {}, placement({6, 1, 0}));
    scene.instances[1].worldFromObject = glm::scale(glm::mat4(1), {1, 1, -1});
    return scene;
}

TEST(Occlusion, ADoorHidesOnlyWhileItIsShutInASavedLevelToo) {
    for (const Target target : {Target::Float, Target::Desktop}) {
        const TempFolder folder;
        saveBakedLevel(bake(ballBehindDoor(), {.atlas = 64, .samples = 1, .bounces = 0, .targets = {target}}),
                       folder / "level");
        Stage stage(importScene(folder / "level"), {.size = {320, 180}});
        const auto drawn = [&] { return stage.renderer.drawOffscreen(stage.view).triangles; };
        const ActorId door = stage.world.findDoor("0");
        EXPECT_LT(drawn(), 200);
        stage.world.setOpenness(door, 1);
        EXPECT_GT(drawn(), 400);
        stage.world.setOpenness(door, 0);
        EXPECT_LT(drawn(), 200);
        stage.world.remove(door);
        EXPECT_GT(drawn(), 400);
    }
}

TEST(Occlusion, ParticlesBehindADoorLeaveAPictureStill) {
    Scene scene = quicklyBaked(ballBehindDoor());
    scene.exposure = 1;
    Stage stage(scene, {.size = {32, 32}});
    const gpu::Target window({.size = stage.view.size});
    const auto keepsChanging = [&] {
        stage.world.advance(0.5);
        stage.renderer.draw(stage.view, {window.framebuffer()});
        stage.world.advance(0.05);
        return stage.renderer.pendingChange(stage.view) != Change::None;
    };
    Particles& particles = stage.world.particles();
    const EmitterId fire = particles.add({.rate = 100, .position = {6, 1, 0}, .speed = {0, 0}});
    EXPECT_FALSE(keepsChanging());
    const ActorId door = stage.world.findDoor("0");
    stage.world.setOpenness(door, 1);
    EXPECT_TRUE(keepsChanging());
    stage.world.setOpenness(door, 0);
    EXPECT_FALSE(keepsChanging());

    particles.move(fire, stage.view.camera.lookAt * 0.1f + stage.view.camera.position * 0.9f);
    stage.world.advance(0.05);
    EXPECT_EQ(stage.renderer.pendingChange(stage.view), Change::Moving) << "it has come into view since the frame";
}

TEST(Occlusion, WaterBehindWallsLeavesAPictureStill) {
    Scene scene = quicklyBaked(roomsInARow(1));
    scene.exposure = 1;
    for (const auto& [level, change] : {std::pair(-1.0f, Change::None), {0.2f, Change::Moving}}) {
        scene.water = Water{.level = level};
        Stage stage(scene, {.size = {32, 32}});
        const gpu::Target window({.size = stage.view.size});
        stage.renderer.draw(stage.view, {window.framebuffer()});
        stage.world.advance(0.05);
        EXPECT_EQ(stage.renderer.pendingChange(stage.view), change) << level;
    }
}

TEST(Occlusion, AMeshThatIsEditedAfterItsBakeHidesNothing) {
    Scene scene = quicklyBaked(ballBehindDoor());
    for (glm::vec3& position : scene.meshes[scene.prefabs[0].parts[0].mesh].positions) position.y *= 0.1f;
    Twins twins(scene, withoutOccluders(scene));
    EXPECT_EQ(twins.differingPixels({.camera = scene.camera, .size = {32, 32}, .show = Show::Depth}), 0);
}

}  // namespace
}  // namespace sconce::test
