#include "import_fixture.hpp"

namespace sconce::test {
namespace {

class Mtl : public ImportFixture {
protected:
    Material read(const std::string& statements) {
        folder.write("a.mtl", "newmtl other\nKd 1 0 1\nnewmtl Material #25\n" + statements + "\n");
        scene = importText("a.obj", std::string("mtllib a.mtl\nusemtl Material #25\n") + kTriangleObj);
        return scene.materials.at(scene.instances.at(0).material);
    }

    Scene scene;
};

TEST_F(Mtl, ClassicValuesGiveBlinnPhong) {
    const Material material = read("Kd 0.1 0.2 0.3 # blue\nks 0.5\nNs 20\nKe 17 12 4\nillum 2");
    EXPECT_EQ(material.shading, Shading::BlinnPhong);
    EXPECT_TRUE(near(material.color, {0.1f, 0.2f, 0.3f}));
    EXPECT_TRUE(near(material.specular, glm::vec3(0.5f)));
    EXPECT_TRUE(near(material.emission, {17, 12, 4}));
    EXPECT_EQ(material.shininess, 20);
    EXPECT_FALSE(material.doubleSided);
    EXPECT_TRUE(scene.lights.empty()) << "an emitter takes the default sun's place";
    EXPECT_TRUE(near(read("Ks 1 1 1\nNs 0").specular, glm::vec3(0)));
}

TEST_F(Mtl, RoughnessOrMetalGivesPbr) {
    const Material material = read("Pr 0.25");
    EXPECT_EQ(material.shading, Shading::Pbr);
    EXPECT_EQ(material.roughness, 0.25f);
    EXPECT_EQ(read("Pm 1").metallic, 1);
}

TEST_F(Mtl, TrIsOneMinusD) {
    EXPECT_EQ(read("d 0.25").opacity, 0.25f);
    EXPECT_EQ(read("Tr 0.25").opacity, 0.75f);
    EXPECT_EQ(read("Tr 0.25").alphaMode, AlphaMode::Blend);
    EXPECT_EQ(read("d 0.5\nTr 0").opacity, 0.5f);
    EXPECT_EQ(read("Tr 1").alphaMode, AlphaMode::Opaque);
}

TEST_F(Mtl, MapOptionsMayComeBeforeOrAfterTheName) {
    writePng("Maps/Old Brick - 2.png", ByteImage(2, 2, {10, 20, 30, 255}));
    for (const char* line :
         {"map_Kd -s 2 3 1 -o 0.5 0.25 -clamp on Maps/Old Brick - 2.png",
          "map_Kd maps\\old brick - 2.PNG -clamp on -o 0.5 0.25 0 -s 2 3",
          "MAP_KD -s 2 3 -blendu off \"C:\\Users\\me\\Maps\\Old Brick - 2.png\" -o .5 .25 -clamp on"}) {
        const Material material = read(line);
        const Map& map = material.map(MapSlot::Color);
        ASSERT_TRUE(map) << line << warnings;
        EXPECT_EQ(scene.textures[map.texture].image.at(0, 0).b, 30);
        EXPECT_EQ(map.wrapV, Wrap::Clamp);
        // The file's (1, 1) is the mesh's (1, 0), and goes to the file's (2.5, 3.25).
        EXPECT_TRUE(near(map.transform * glm::vec3(1, 0, 1), {2.5f, 1 - 3.25f}));
        EXPECT_TRUE(near(material.color, glm::vec3(1)));
    }
}

TEST_F(Mtl, AnOpacityMapMasksOrBlendsByWhatItHolds) {
    ByteImage leaf(2, 1, {0, 255, 0, 255});
    leaf.at(0, 0).a = 0;
    writePng("leaf.png", leaf);
    writePng("haze.png", ByteImage(2, 1, {128, 128, 128, 255}));
    EXPECT_EQ(read("map_d leaf.png").map(MapSlot::Opacity).channel, 3);
    const Material cutOut = read("map_Kd leaf.png\nmap_d leaf.png");
    EXPECT_EQ(cutOut.alphaMode, AlphaMode::Mask);
    EXPECT_FALSE(cutOut.map(MapSlot::Opacity)) << "the colour's alpha would count twice";
    EXPECT_EQ(read("map_d haze.png").alphaMode, AlphaMode::Blend);
}

TEST_F(Mtl, ABumpMapMayHoldNormalsOrHeights) {
    writePng("normals.png", ByteImage(2, 2, {100, 128, 250, 255}));
    const Material direct = read("map_Bump -bm 0.5 normals.png");
    EXPECT_EQ(direct.normalScale, 0.5f);
    EXPECT_EQ(scene.textures.at(0).image.at(0, 0).r, 100);
    EXPECT_TRUE(near(scene.meshes[0].tangents.at(0), {1, 0, 0, 1}));

    ByteImage heights(64, 64);  // A ramp that rises to the right and down the image.
    for (int i = 0; i < 64 * 64; ++i) heights.pixels[i] = BytePixel(std::clamp((i % 64 + i / 64 - 60) * 30, 0, 255));
    writePng("heights.png", heights);
    read("bump heights.png");
    const BytePixel normal = scene.textures.at(0).image.at(32, 32);
    EXPECT_LT(normal.r, 124);
    EXPECT_GT(normal.g, 132);
}

TEST_F(Mtl, WhatIsMissingOrDamagedIsAWarningAndTheModelStillShows) {
    folder.write("broken.png", "not a picture");
    const Material material = read("Kd 0.5 0.5 0.5\nmap_Kd gone.png\nnorm broken.png\nNs high");
    EXPECT_TRUE(mentions(warnings, {"a.mtl: line 5", "gone.png", "broken.png", "line 7", "\"high\""}));
    EXPECT_FALSE(material.map(MapSlot::Color) || material.map(MapSlot::Normal));
    EXPECT_TRUE(scene.textures.empty());
    EXPECT_TRUE(near(material.color, glm::vec3(0.5f)));

    EXPECT_EQ(triangleCount(importText("b.obj", std::string("mtllib gone.mtl\nusemtl x\n") + kTriangleObj)), 1U);
    EXPECT_TRUE(mentions(warnings, {"b.obj", "gone.mtl", "missing"}));
}

TEST_F(Mtl, LibraryNamesMayHoldSpacesAndBackslashes) {
    folder.write("lib/my paints.mtl", "newmtl red\nKd 1 0 0\n");
    folder.write("first.mtl", "newmtl unused\n");
    for (const char* names :
         {"lib/my paints.mtl", "first.mtl lib\\\\My\\ Paints.MTL", "\"lib\\my paints.mtl\" first.mtl"}) {
        const Scene read = importText("a.obj", "mtllib " + std::string(names) + "\nusemtl red\n" + kTriangleObj);
        EXPECT_TRUE(near(read.materials.at(0).color, {1, 0, 0})) << names;
        EXPECT_EQ(warnings, "");
    }
}

TEST_F(Mtl, GlassPassesTheColourOfItsFilter) {
    const auto passed = [&](const std::string& statements) {
        const Material material = read("Kd 0.01 0.01 0.01\n" + statements);
        EXPECT_EQ(material.alphaMode, AlphaMode::Opaque) << statements;
        return material.transmission * material.color;
    };
    EXPECT_TRUE(near(passed("Tf 0.2 0.9 0.4\nillum 4"), {0.2f, 0.9f, 0.4f}));
    EXPECT_TRUE(near(passed("Tf 0.2 0.9 0.4\nd 0.25"), 0.75f * glm::vec3(0.2f, 0.9f, 0.4f)));
    EXPECT_TRUE(near(passed("Tf 0.8 0.8 0.8\nillum 6"), glm::vec3(0.8f)));
    EXPECT_TRUE(near(passed("Tf 1 1 1\nillum 7"), glm::vec3(1)));
    EXPECT_TRUE(near(passed("Tf 0.1 0.1 0.1\nillum 7"), glm::vec3(0.9f))) << "the Cornell box's glass";
    EXPECT_TRUE(near(passed("Kd 1 0 0\nd 1\nPr 0\nPcr 0.03\nTf 1 1 1"), {1, 0, 0})) << "Blender's";
}

TEST_F(Mtl, AGreyFilterThatOnlyRepeatsTheOpacityMakesNoGlass) {
    for (const char* statements :
         {"Tf 1 1 1", "d 1\nTr 0\nTf 1 1 1\nillum 2", "illum 4\nTf 1 1 1", "Tf 0 0 0", "Tr 0.7\nTf 0.3 0.3 0.3"}) {
        EXPECT_EQ(read(statements).transmission, 0) << statements;
    }
}

TEST_F(Mtl, NumbersOnTheWrongScaleAreNamed) {
    EXPECT_TRUE(near(read("Kd 230 153 204").color, {0.791f, 0.319f, 0.604f}, 1e-3f));
    EXPECT_TRUE(mentions(warnings, {"a.mtl: line 4", "230 153 204", "0 to 1", "255"}));
    EXPECT_EQ(read("d 50").opacity, 1);
    EXPECT_TRUE(mentions(warnings, {"a.mtl: line 4", "50", "0 to 1"}));
}

}  // namespace
}  // namespace sconce::test
