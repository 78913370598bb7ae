#include "sconce/mesh_tools.hpp"

#include "sconce/shapes.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

// Two quads that face +Z and share the edge at X = 0, about which their image is mirrored.
Mesh mirroredQuads() {
    Mesh mesh{.positions = {{-1, 0, 0}, {0, 0, 0}, {1, 0, 0}, {-1, 1, 0}, {0, 1, 0}, {1, 1, 0}},
              .normals = std::vector(6, glm::vec3(0, 0, 1)),
              .indices = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4}};
    mesh.uvs[0] = {{0, 1}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {0, 0}};
    return mesh;
}

TEST(Tangents, ADomeOnQuadsMirroredInULeansAwayFromItsMiddleOnBoth) {
    Mesh mesh = mirroredQuads();
    makeTangents(mesh);
    EXPECT_EQ(mesh.positions.size(), 8U) << "only the two vertices on the mirror line split";
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const std::uint32_t vertex = mesh.indices[corner];
        const glm::vec3 tangent = mesh.tangents[vertex],
                        bitangent = glm::cross(mesh.normals[vertex], tangent) * mesh.tangents[vertex].w;
        const glm::vec2 uv = mesh.uvs[0][vertex], dome(uv.x - 0.5f, 0.5f - uv.y);
        const glm::vec3 middle(corner < 6 ? -0.5f : 0.5f, 0.5f, 0);
        EXPECT_TRUE(near(tangent * dome.x + bitangent * dome.y, mesh.positions[vertex] - middle)) << corner;
    }
}

TEST(Tangents, FollowTheUvSetThatIsAskedFor) {
    Mesh mesh = makeQuad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    mesh.uvs[1] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    makeTangents(mesh, 1);
    EXPECT_TRUE(near(mesh.tangents.at(0), {0, 1, 0, 1}));
}

TEST(Tangents, DegenerateTrianglesBorrowOrTakeAnyFrame) {
    Mesh mesh = makeQuad({0, 0, 0}, {0, 1, 0}, {-1, 0, 0});
    mesh.indices.insert(mesh.indices.end(), {0, 1, 1});
    makeTangents(mesh);
    EXPECT_EQ(mesh.tangents, std::vector(4, glm::vec4(0, 1, 0, 1)));

    mesh.uvs[0].assign(4, {0.5f, 0.5f});
    makeTangents(mesh);
    for (const glm::vec4& tangent : mesh.tangents) {
        EXPECT_NEAR(glm::length(glm::vec3(tangent)), 1, 1e-6);
        EXPECT_EQ(tangent.z, 0);
    }
}

TEST(Tangents, DoNotDependOnScale) {
    for (const float scale : {1e-12f, 1e12f}) {
        Mesh mesh = makeQuad({0, 0, 0}, {0, 1, 0}, {-1, 0, 0});
        for (glm::vec3& position : mesh.positions) position *= scale;
        makeTangents(mesh);
        EXPECT_TRUE(near(mesh.tangents.at(0), {0, 1, 0, 1}));
    }
}

TEST(Normals, SmoothOnesCrossSeamsAndIgnoreHowFacesAreCut) {
    Mesh box = makeBox(glm::vec3(-1), glm::vec3(1));
    makeSmoothNormals(box);
    for (std::size_t i = 0; i < box.positions.size(); ++i)
        EXPECT_TRUE(near(box.normals[i], glm::normalize(box.positions[i])));
}

TEST(Normals, FlatOnesSplitOnlyAtCreases) {
    Mesh ball = makeGeosphere(1, 0);
    makeFlatNormals(ball);
    ASSERT_EQ(ball.positions.size(), 60U);
    const glm::vec3 sum =
        ball.positions[ball.indices[57]] + ball.positions[ball.indices[58]] + ball.positions[ball.indices[59]];
    EXPECT_TRUE(near(ball.normals[ball.indices[59]], glm::normalize(sum)));

    Mesh flat = mirroredQuads();
    makeFlatNormals(flat);
    EXPECT_EQ(flat.positions.size(), 6U);
}

}  // namespace
}  // namespace sconce::test
