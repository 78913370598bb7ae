#include "scene/winding.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "sconce/mesh_tools.hpp"
#include "sconce/shapes.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

std::string windingWarnings(const Scene& scene, const std::optional<Camera>& camera = {}) {
    std::string warnings;
    checkWinding(scene, camera, [&](const std::string& message) { warnings += message; });
    return warnings;
}

Scene sceneOfOne(Mesh mesh, const glm::mat4& transform = glm::mat4(1)) {
    Scene scene;
    mesh.name = "crate";
    addObject(scene, std::move(mesh), {}, transform);
    return scene;
}

Mesh inwardBox(float halfSide) {
    Mesh box = makeBox(glm::vec3(-halfSide), glm::vec3(halfSide));
    flipFaces(box);
    return box;
}

bool says(const std::string& warnings, const char* words) {
    return warnings.find(words) != std::string::npos;
}

TEST(Winding, RightMeshesPassEvenWhenMirroredOrRepeated) {
    Mesh box = makeBox(glm::vec3(-1), glm::vec3(1));
    EXPECT_EQ(windingWarnings(sceneOfOne(box, glm::scale(glm::mat4(1), {-1, 1, 1}))), "");
    append(box, makeQuad({-1, -1, 1}, {2, 0, 0}, {0, 2, 0}));
    EXPECT_EQ(windingWarnings(sceneOfOne(box)), "");
}

TEST(Winding, AnInsideOutSolidIsNamedWithTheRemedy) {
    const std::string warnings = windingWarnings(sceneOfOne(inwardBox(1)));
    EXPECT_TRUE(says(warnings, "\"crate\" is inside out") && says(warnings, "\"flip\": true")) << warnings;
    EXPECT_NE(windingWarnings(sceneOfOne(inwardBox(5)), Camera{.position = {0, 0, 20}}), "");
}

TEST(Winding, ASolidIsJudgedWholeAcrossItsMaterials) {
    Mesh front = inwardBox(1), rest = front;
    front.indices.resize(18);
    rest.indices.erase(rest.indices.begin(), rest.indices.begin() + 18);
    Scene scene = sceneOfOne(front);
    EXPECT_EQ(windingWarnings(scene), "");
    addObject(scene, rest).name = "crate";
    EXPECT_TRUE(says(windingWarnings(scene), "inside out"));
}

TEST(Winding, ARoomIsNotInsideOut) {
    EXPECT_EQ(windingWarnings(sceneOfOne(inwardBox(1.5f))), "");
    const Scene small = sceneOfOne(inwardBox(1));
    EXPECT_EQ(windingWarnings(small, Camera{.position = {0, 0, 0.5f}}), "");
    Scene lit = small, furnished = small, glowing = small;
    lit.lights.emplace_back();
    addObject(furnished, makeGeosphere(0.2f, 0));
    glowing.materials[0].emission = glm::vec3(1);
    for (const Scene& room : {lit, furnished, glowing}) EXPECT_EQ(windingWarnings(room), "");

    Mesh open = inwardBox(1);
    open.indices.resize(30);
    EXPECT_EQ(windingWarnings(sceneOfOne(open)), "");
}

TEST(Winding, OneReversedTriangleInASolidIsNoticedUnlessBothSidesShow) {
    Mesh ball = makeGeosphere(1, 3);
    std::swap(ball.indices[30], ball.indices[31]);
    makeFlatNormals(ball);
    Scene scene = sceneOfOne(ball);
    EXPECT_TRUE(says(windingWarnings(scene), "\"crate\" has inconsistent winding"));
    scene.materials[0].doubleSided = true;
    EXPECT_EQ(windingWarnings(scene), "");
}

TEST(Winding, FacesAgainstTheirNormalsAreNoticedAndRewindingKeepsTheNormals) {
    const Mesh right = makeQuad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    Mesh quad = right;
    quad.indices = {0, 2, 1, 0, 3, 2};
    EXPECT_TRUE(says(windingWarnings(sceneOfOne(quad)), "against its own normals"));
    const Mesh fixed = rewound(quad);
    EXPECT_EQ(fixed.indices, right.indices);
    EXPECT_EQ(fixed.normals, right.normals);
    EXPECT_EQ(fixed.tangents, right.tangents);
}

}  // namespace
}  // namespace sconce::test
