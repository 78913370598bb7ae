#include <fmt/core.h>

#include "core/math.hpp"
#include "model_fixture.hpp"

namespace sconce::test {
namespace {

class Collada : public ModelFixture {
protected:
    std::string errorWith(const std::string& old, const std::string& fresh) {
        return errorOfText("a.dae", editedSource("hinge.dae", {{old, fresh}}));
    }
};

TEST_F(Collada, ComesInMetresWithYUpAndSharesWhatIsInstanced) {
    for (const std::string& text : {editedSource("hinge.dae"), asSavedOnWindows(editedSource("hinge.dae"))}) {
        const Scene scene = importText("HINGE.DAE", text);
        EXPECT_EQ(warnings, "");
        EXPECT_EQ(triangleCount(scene), 6U);
        EXPECT_TRUE(spans(boundsOf(scene), {-1, 0, 0}, {1, 3, 0}));
        EXPECT_EQ(scene.instances.at(0).mesh, scene.prefabs.at(0).parts.at(0).mesh);
        EXPECT_TRUE(near(scene.camera.position, {0, 1, 5}));
        EXPECT_EQ(scene.camera.fov, 40);
        const Light& sun = scene.lights.at(0);
        EXPECT_TRUE(near(sun.color * sun.intensity, glm::vec3(1, 0.5f, 0.25f) * kPi));
        EXPECT_TRUE(near(sun.direction, {0, -1, 0}));
    }
}

TEST_F(Collada, AClipPlaysItsAnimationsTogetherFromItsStart) {
    const Scene scene = importText("a.dae", editedSource("hinge.dae"));
    const std::vector<Clip>& clips = scene.prefabs.at(0).clips;
    ASSERT_EQ(clips.size(), 2U);
    EXPECT_EQ(clips[0].name + clips[1].name, "OpenRise");
    EXPECT_EQ(clips[1].duration, 0.5f);
    EXPECT_TRUE(spans(boundsOf(posedParts(scene, 1).at(0)), {0, 0.9f, -1}, {0, 1.9f, 0}));
    EXPECT_TRUE(spans(boundsOf(posedParts(scene, 1).at(1)), {0, 2.9f, -1}, {0, 3.9f, 0}));
    EXPECT_TRUE(spans(boundsOf(posedParts(scene, 0.5f, 1).at(0)), {0, 0.45f, 0}, {1, 1.45f, 0}));
}

TEST_F(Collada, ATextureIsEmbeddedOrFoundBesideTheModel) {
    const Scene embedded = importText("a.dae", editedSource("hinge.dae"));
    const Material& paint = materialNamed(embedded, "paint & varnish");
    EXPECT_TRUE(isOpaque(paint)) << "a transparency of 0 is not taken to hide it";
    EXPECT_EQ(embedded.textures.at(paint.map(MapSlot::Color).texture).image.at(0, 0), BytePixel(255, 0, 0, 255));
    EXPECT_FALSE(materialNamed(embedded, "default").map(MapSlot::Color));

    writePng("old wood.png", ByteImage(1, 1, {9, 9, 9, 255}));
    const Scene beside = importText(
        "a.dae",
        editedSource("hinge.dae", {{"<data>", "<init_from><ref>file:///C:/Art/Old%20Wood.PNG</ref></init_from><!--"},
                                   {"</data>", "-->"},
                                   {"version=\"1.4.1\"", "version=\"1.5.0\""}}));
    EXPECT_EQ(warnings, "");
    EXPECT_EQ(beside.textures.at(0).name, "old wood.png");
}

TEST_F(Collada, AnAreaLampOfBlenderKeepsItsShapeAndPower) {
    const std::string lamp =
        R"(<point><color>8 8 8</color></point></technique_common><extra><technique profile="blender">
        <type>4</type><energy>8</energy><area_shape>1</area_shape><area_size>400</area_size><area_sizey>50</area_sizey>
        </technique></extra>)";
    const Light light =
        importText("a.dae",
                   editedSource("hinge.dae",
                                {{"<directional><color>1 0.5 0.25</color></directional></technique_common>", lamp},
                                 {"<asset>",
                                  "<asset><contributor><authoring_tool>Blender 4.2.0</authoring_tool></contributor>"}}))
            .lights.at(0);
    EXPECT_EQ(light.type, LightType::Area);
    EXPECT_TRUE(near(glm::vec3(light.size, light.intensity), {4, 0.5f, 4 / kPi}));
}

TEST_F(Collada, WhatWouldStopAssimpIsMendedOrLeftOut) {
    const Scene scene =
        importText("a.dae", editedSource("hinge.dae", {{"<polylist count=\"1\"", "<polygons count=\"5\""},
                                                       {"<vcount>4</vcount>", ""},
                                                       {"</polylist>", "</polygons>"},
                                                       {"<translate>", "<skew>45 0 1 0 1 0 0</skew><translate>"},
                                                       {"<data>", "<init_from/><!--"},
                                                       {"</data>", "-->"}}));
    EXPECT_EQ(triangleCount(scene), 6U);
    EXPECT_TRUE(mentions(warnings, {"skew of \"wall\"", "\"unnamed\" is missing"}));
}

TEST_F(Collada, AFileThatIsCutOffOrClaimsTooMuchIsRefused) {
    const std::string text = editedSource("hinge.dae");
    expectEveryCutRefused("cut.dae", text, text.size() - 2);
    EXPECT_TRUE(mentions(errorWith("<polylist count=\"1\"", "<polylist count=\"2000000000\""), {"a.dae", "faces"}));
    EXPECT_TRUE(mentions(errorWith("<p>0 0 1", "<p>0 x 1"), {"not a number"}));
    EXPECT_TRUE(mentions(errorWith("<v>0 0", "<v>7 0"), {"bone"}));
    EXPECT_TRUE(mentions(errorWith(">0 90<", ">0 1e30<"), {"spins"}));
    EXPECT_TRUE(
        mentions(errorWith("<node id=\"panel\">", R"(<node id="panel"><instance_node url="#panel"/>)"), {"nesting"}));
    EXPECT_TRUE(mentions(errorOfText("a.dae", "<COLLADA>\n<asset>"), {"a.dae", "cut off at line 2"}));
    EXPECT_TRUE(mentions(errorOfText("a.dae", "<svg/>"), {"not a COLLADA"}));

    std::string doubling = R"(<node id="d40"/>)";
    for (int level = 0; level < 40; ++level)
        doubling += fmt::format(R"(<node id="d{0}"><instance_node url="#d{1}"/><instance_node url="#d{1}"/></node>)",
                                level, level + 1);
    EXPECT_TRUE(mentions(errorWith("<node name=\"sun\">", doubling + "<node>"), {"a.dae", "1 million nodes"}));
}

}  // namespace
}  // namespace sconce::test
