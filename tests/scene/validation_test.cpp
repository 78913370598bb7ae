#include "scene/validation/validation.hpp"

#include <functional>

#include <glm/gtc/matrix_transform.hpp>

#include "assets/animation/rest_pose.hpp"
#include "sconce/error.hpp"
#include "sconce/shapes.hpp"
#include "support/baked_light.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

// A door at x = 10: a unit box, skinned to a joint that is 2 m up and doubles it.
Scene sceneWithActor() {
    Scene scene{.meshes = {makeBox(glm::vec3(0), glm::vec3(1))}, .materials = {{}}, .emitters = {{}}};
    scene.meshes[0].joints.assign(scene.meshes[0].positions.size(), {0, 0, 0, 0});
    scene.meshes[0].weights.assign(scene.meshes[0].positions.size(), {1, 0, 0, 0});
    scene.prefabs = {{.parts = {{.skin = 0}},
                      .nodes = {{.rest = {.translation = {0, 2, 0}}}, {.parent = 0, .rest = {.scale = glm::vec3(2)}}},
                      .skins = {{{1}, {glm::mat4(1)}}},
                      .clips = {{"Walk", 1, {{.times = {0, 1}, .values = {{}, {}}}}}, {"Run"}}}};
    scene.actors = {{.worldFromPrefab = glm::translate(glm::mat4(1), {10, 0, 0}), .door = Door()}};
    editLight(scene).probeGrid = {.probes = {{}}};
    editLight(scene).lightPlane = {{{0, 1, 0}, {1, 1, 1}}, HdrImage(9, 8)};
    editLight(scene).layers = {{-1, -1, {{0}}, {}, {{.page = LayerTile::kLightPlane, .place = {1, 0}}}, {0}, {{}}}};
    return scene;
}

std::string faultAfter(const std::function<void(Scene&)>& damage) {
    Scene scene = sceneWithActor();
    damage(scene);
    try {
        validate(scene);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

TEST(SceneExtent, AnActorCountsOnceAndAtRest) {
    Scene scene = sceneWithActor();
    scene.instances.push_back({.kind = ObjectKind::Dynamic, .actor = 0});
    EXPECT_EQ(triangleCount(scene), 12U);
    EXPECT_TRUE(near(boundsOf(scene).min, {10, 2, 0}));
    EXPECT_TRUE(near(boundsOf(scene).max, {12, 4, 2}));
}

TEST(RestPose, AMatrixSurvivesAsAPoseThoughItMirrorsOrFlattens) {
    for (const glm::vec3& scale : {glm::vec3(1, 2, 3), glm::vec3(1, -2, 3), glm::vec3(1, 0, 3)}) {
        const glm::mat4 matrix =
            glm::scale(glm::rotate(glm::translate(glm::mat4(1), {4, 5, 6}), 2.5f, {1, 2, 3}), scale);
        for (int i = 0; i < 4; ++i) EXPECT_TRUE(near(matrixOf(poseOf(matrix))[i], matrix[i]));
    }
}

TEST(Validation, AMissingClipListsThoseThatExist) {
    EXPECT_EQ(faultAfter([](Scene& scene) { scene.actors[0].animation = "Run"; }), "");
    EXPECT_EQ(faultAfter([](Scene& scene) { scene.actors[0].animation = "Fly"; }),
              R"(actor 0: there is no clip "Fly"; choose "Walk" or "Run")");
}

TEST(Validation, NamesThePartThatIsWrong) {
    const std::vector<std::pair<std::string, void (*)(Scene&)>> cases{
        {"no prefab 1", [](Scene& scene) { scene.actors[0].prefab = 1; }},
        {"no joint 1", [](Scene& scene) { scene.meshes[0].joints[3].w = 1; }},
        {"finite weights", [](Scene& scene) { scene.meshes[0].weights.clear(); }},
        {"parent", [](Scene& scene) { scene.prefabs[0].nodes[1].parent = 1; }},
        {"no node 2", [](Scene& scene) { scene.prefabs[0].skins[0].nodes[0] = 2; }},
        {"rising", [](Scene& scene) { scene.prefabs[0].clips[0].channels[0].times[1] = 0; }},
        {"one value", [](Scene& scene) { scene.prefabs[0].clips[0].channels[0].values.pop_back(); }},
        {"door's numbers", [](Scene& scene) { scene.actors[0].door->slide.x = std::nanf(""); }},
        {"no material 1", [](Scene& scene) { scene.emitters[0].material = 1; }},
        {"power of two", [](Scene& scene) { scene.reflections.size = 100; }},
        {"squares", [](Scene& scene) { editLight(scene).cubemaps.emplace_back().faces[2].width = 4; }},
        {"no such level", [](Scene& scene) { editLight(scene).probeGrid->probes[0].level = -1; }},
        {"no probe 0", [](Scene& scene) { editLight(scene).probeGrid.reset(); }},
        {"not a door", [](Scene& scene) { scene.actors[0].door.reset(); }},
        {"outside its image", [](Scene& scene) { editLight(scene).layers[0].tiles[0].place.y = 1; }},
        {"no lightmap 0", [](Scene& scene) { editLight(scene).layers[0].tiles[0].page = 0; }}};
    for (const auto& [words, damage] : cases) EXPECT_NE(faultAfter(damage).find(words), std::string::npos) << words;
}

}  // namespace
}  // namespace sconce::test
