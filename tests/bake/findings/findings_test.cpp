#include <glm/ext/matrix_transform.hpp>
#include <gmock/gmock.h>

#include "bake/baked.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

using Finding = BakeReport::Finding;
using Kind = Finding::Kind;
using testing::HasSubstr;

Instance& addNamed(Scene& scene, const std::string& name, Mesh mesh) {
    Instance& instance = addObject(scene, std::move(mesh), matte(0.5f));
    instance.name = name;
    return instance;
}

// From 0 to 4 in X and Z, and 3 m high, on open ground under a sky. It has a lamp, and lacks its wall at z = 0.
Scene threeWalls(bool solid) {
    Scene scene;
    scene.sky.color = glm::vec3(1);
    scene.lights = {{.intensity = 10, .position = {2, 2.5f, 2}}};
    addNamed(scene, "ground", makeFloor({-2, -2}, {6, 6}));
    addNamed(scene, "ceiling",
             solid ? makeBox({-0.2f, 3, -0.2f}, {4.2f, 3.2f, 4.2f}) : insideOut(makeFloor({0, 0}, {4, 4}, 3)));
    addNamed(scene, "west",
             solid ? makeBox({-0.2f, 0, -0.2f}, {0, 3, 4.2f}) : makeQuad({0, 0, 4}, {0, 0, -4}, {0, 3, 0}));
    addNamed(scene, "east",
             solid ? makeBox({4, 0, -0.2f}, {4.2f, 3, 4.2f}) : makeQuad({4, 0, 0}, {0, 0, 4}, {0, 3, 0}));
    addNamed(scene, "south", solid ? makeBox({0, 0, 4}, {4, 3, 4.2f}) : makeQuad({4, 0, 4}, {-4, 0, 0}, {0, 3, 0}));
    return scene;
}

Mesh northWall(bool solid, float from = 0, float to = 4, float height = 3) {
    return solid ? makeBox({from, 0, -0.2f}, {to, height, 0})
                 : makeQuad({from, 0, 0}, {to - from, 0, 0}, {0, height, 0});
}

Scene closedRoom(bool solid = true) {
    Scene scene = threeWalls(solid);
    addNamed(scene, "north", northWall(solid));
    return scene;
}

std::vector<Finding> findingsOf(const Scene& scene, int threads = 0, std::uint32_t seed = 0,
                                std::optional<float> density = {}) {
    BakeOptions options = quickly(128);
    options.quality = Quality::Draft;
    options.samples = 1;
    options.texelsPerMetre = density;
    options.threads = threads;
    options.seed = seed;
    return bake(scene, options).report.findings;
}

std::string listOfFindings(const std::vector<Finding>& findings) {
    std::string list;
    for (const Finding& finding : findings) list += finding.object + ": " + finding.advice + "\n";
    return list;
}

Finding onlyFinding(const Scene& scene, Kind kind, const std::string& object, std::optional<float> density = {}) {
    const std::vector<Finding> findings = findingsOf(scene, 0, 0, density);
    EXPECT_TRUE(findings.size() == 1 && findings[0].kind == kind && findings[0].object == object)
        << object << " among " << listOfFindings(findings);
    return findings.at(0);
}

bool isIndoors(const glm::vec3& point) {
    return glm::clamp(point, glm::vec3(0.05f), glm::vec3(3.95f, 2.95f, 3.95f)) == point;
}

TEST(Findings, AFurnishedRoomWithAWindowAndADoorHasNone) {
    for (const bool solid : {false, true}) {
        Scene scene = threeWalls(solid);
        addNamed(scene, "north", northWall(solid, 0, 1.5f));
        addNamed(scene, "north", northWall(solid, 3, 4));
        addNamed(scene, "door", makeBox({1.51f, 0.02f, -0.04f}, {2.4f, 2.1f, 0}));
        for (int slat = 0; slat < 7; ++slat) {
            const float y = 0.4f * static_cast<float>(slat);
            addNamed(scene, "blind", makeBox({2.42f, y, -0.01f}, {2.99f, y + 0.38f, 0}));
        }
        addNamed(scene, "wardrobe", makeBox({0.02f, 0.02f, 1}, {0.6f, 2.98f, 3}));
        addNamed(scene, "screen", makeBox({1.5f, 0.02f, 3}, {3.2f, 1.8f, 3.03f}));
        addNamed(scene, "table", makeFloor({2.5f, 1}, {3.5f, 2}, 0.75f));
        EXPECT_EQ(listOfFindings(findingsOf(scene)), "") << solid;
    }
}

TEST(Findings, AWallShortOfItsCeilingLeaks) {
    for (const bool solid : {false, true}) {
        Scene scene = threeWalls(solid);
        addNamed(scene, "north", northWall(solid, 0, 4, solid ? 2.99f : 2.98f));
        const Finding gap = onlyFinding(scene, Kind::Gap, "north");
        EXPECT_TRUE(near(glm::vec2(gap.position.y, gap.position.z), {2.99f, 0}, 0.01f));
        EXPECT_THAT(gap.advice, HasSubstr(solid ? R"(10 mm between it and "ceiling")" : "20 mm"));
        EXPECT_TRUE(isIndoors(gap.eye));
    }
}

TEST(Findings, TwoWallsThatDoNotMeetLeak) {
    for (const bool solid : {false, true}) {
        Scene corner = threeWalls(solid), inLine = corner;
        addNamed(corner, "north", northWall(solid, 0, 3.97f));
        EXPECT_NEAR(onlyFinding(corner, Kind::Gap, "north").position.x, 3.985f, 0.002f);
        addNamed(inLine, "north", northWall(solid, 0, 2));
        addNamed(inLine, "north", northWall(solid, 2.02f, 4));
        EXPECT_NEAR(onlyFinding(inLine, Kind::Gap, "north").position.x, 2.01f, 0.002f);
    }
}

TEST(Findings, AGapWithNothingButDarknessBeyondIsNoLeak) {
    Scene scene = threeWalls(false);
    scene.sky.color = glm::vec3(0);
    scene.instances.erase(scene.instances.begin());
    addNamed(scene, "floor", makeFloor({0, 0}, {4, 4}));
    addNamed(scene, "north", northWall(false, 0, 4, 2.98f));
    EXPECT_EQ(listOfFindings(findingsOf(scene)), "");
}

TEST(Findings, AWallThatFacesOutIsReversedInWorldSpace) {
    Scene scene = threeWalls(false);
    addNamed(scene, "north", insideOut(northWall(false)));
    const glm::vec3 shift(1000, 0, 0);
    for (Instance& instance : scene.instances) instance.worldFromObject = glm::translate(glm::mat4(1), shift);
    scene.lights[0].position += shift;
    const Finding wall = onlyFinding(scene, Kind::ReversedFaces, "north");
    EXPECT_NEAR(wall.position.z, 0, 0.01f);
    EXPECT_TRUE(isIndoors(wall.eye - shift));
    EXPECT_THAT(wall.advice, testing::AllOf(HasSubstr("12 square metres"), HasSubstr("flip")));
}

TEST(Findings, AnInsideOutCrateIsReversedIndoorsAndOut) {
    for (const float x : {1.5f, -1.8f}) {
        Scene scene = closedRoom();
        addNamed(scene, "crate", insideOut(makeBox({x, 0.01f, 1}, {x + 0.8f, 0.8f, 1.8f})));
        EXPECT_THAT(onlyFinding(scene, Kind::ReversedFaces, "crate").advice, HasSubstr("flip"));
    }
}

TEST(Findings, APartitionOfOneFaceNeedsASecondSide) {
    Scene scene = closedRoom();
    const int material = addNamed(scene, "partition", makeQuad({0, 0, 2.3f}, {3, 0, 0}, {0, 3, 0})).material;
    EXPECT_THAT(onlyFinding(scene, Kind::ReversedFaces, "partition").advice, HasSubstr("double-sided"));
    scene.materials[material].doubleSided = true;
    EXPECT_EQ(listOfFindings(findingsOf(scene)), "");
}

TEST(Findings, AnObjectFarCoarserThanTheRestIsStarved) {
    Scene scene = closedRoom(false);
    scene.instances.back().lightmapScale = 0.1f;
    const Finding wall = onlyFinding(scene, Kind::StarvedTexels, "north");
    EXPECT_NEAR(wall.position.z, 0, 0.01f);
    EXPECT_TRUE(isIndoors(wall.eye));
}

TEST(Findings, AVastGroundStarvesTheRest) {
    Scene scene;
    scene.sky.color = glm::vec3(1);
    addNamed(scene, "ground", makeFloor({-100, -100}, {100, 100}));
    addNamed(scene, "hut", makeBox({0, 0, 0}, {4, 3, 4}));
    const std::vector<Finding> findings = findingsOf(scene);
    ASSERT_EQ(findings.size(), 2U) << listOfFindings(findings);
    EXPECT_TRUE(findings[0].kind == Kind::StarvedTexels && findings[0].object == "hut");
    EXPECT_TRUE(findings[1].kind == Kind::WastedTexels && findings[1].object == "ground");
}

TEST(Findings, TexelsThatAreBuriedOrBlackOrGutterAreWasted) {
    Scene buried = closedRoom(false), black = buried, shredded = buried;
    addNamed(buried, "hill", makeBox({9.9f, -1, -0.1f}, {18, 1, 8.1f})).lightmapScale = 0.6f;
    addNamed(buried, "road", makeFloor({9.5f, 0}, {17.5f, 8}));
    EXPECT_THAT(findingsOf(buried), testing::IsEmpty()) << "where the bake chooses the densities, it gets few";
    EXPECT_THAT(onlyFinding(buried, Kind::WastedTexels, "road", 6).advice, HasSubstr("buried"));

    addNamed(black, "cellar", insideOut(makeBox({10, 0, 0}, {13, 3, 3})));
    EXPECT_THAT(onlyFinding(black, Kind::WastedTexels, "cellar").advice, HasSubstr("no light"));

    Mesh litter;
    for (int i = 0; i < 400; ++i) {
        const glm::vec2 corner = 0.5f + 0.1f * glm::vec2(i % 20, i / 20);
        append(litter, makeFloor(corner, corner + 0.02f, 0.1f));
    }
    addNamed(shredded, "litter", litter);
    EXPECT_THAT(onlyFinding(shredded, Kind::WastedTexels, "litter").advice, HasSubstr("gutters"));
}

TEST(Findings, AMeshAlmostWhollyUnderAnotherIsWarnedOf) {
    Scene scene;
    addNamed(scene, "slab", makeBox({0.1f, -1, -1}, {5, 1, 5}));
    addNamed(scene, "rug", makeFloor({0, 0}, {4, 4}));
    EXPECT_THAT(bake(scene, quickly(64)).report.warnings, testing::ElementsAre(HasSubstr(R"("rug": almost wholly)")));
}

TEST(Findings, DependOnNeitherSeedNorThreads) {
    Scene scene = threeWalls(true);
    addNamed(scene, "north", northWall(true, 0, 3.98f, 2.98f));
    const std::vector<Finding> one = findingsOf(scene, 1), other = findingsOf(scene, 0, 7);
    ASSERT_EQ(one.size(), 2U);
    ASSERT_EQ(listOfFindings(one), listOfFindings(other));
    for (std::size_t i = 0; i < one.size(); ++i)
        EXPECT_TRUE(one[i].position == other[i].position && one[i].eye == other[i].eye);
}

}  // namespace
}  // namespace sconce::test
