#include <glm/ext/matrix_transform.hpp>

#include "core/math.hpp"
#include "sconce/shapes.hpp"
#include "support/near.hpp"

namespace sconce {
namespace {

float volumeOf(const Mesh& mesh) {
    float volume = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](int k) { return mesh.positions[mesh.indices[i + k]]; };
        volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
    return volume;
}

TEST(Shapes, AreClosedAndFaceOutwards) {
    EXPECT_NEAR(volumeOf(makeBox({1, 2, 3}, {2, 4, 6})), 6, 1e-4f);
    EXPECT_EQ(makeGeosphere(1, 0).triangleCount(), 20U);
    EXPECT_NEAR(volumeOf(makeGeosphere(2, 4)), 4 * kPi * 8 / 3, 0.1f);
}

TEST(Mesh, MirroringKeepsFrontsOutside) {
    const Mesh mirrored = transformed(makeBox({0, 0, 0}, {1, 1, 1}), glm::scale(glm::dmat4(1), {-2, 1, 1}));
    EXPECT_NEAR(volumeOf(mirrored), 2, 1e-5f);
    EXPECT_TRUE(test::near(mirrored.normals[0], {0, 0, 1}));
    EXPECT_TRUE(test::near(mirrored.tangents[0], {-1, 0, 0, -1}));
}

TEST(Mesh, NormalsStayPerpendicularUnderUnevenScale) {
    const Mesh slope = transformed(makeQuad({0, 0, 0}, {1, 0, 0}, {0, 1, -1}), glm::scale(glm::dmat4(1), {1, 3, 1}));
    EXPECT_TRUE(test::near(slope.normals[0], glm::normalize(glm::vec3(0, 1, 3))));
}

}  // namespace
}  // namespace sconce
