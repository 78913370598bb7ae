#include <fmt/core.h>

#include "core/math.hpp"
#include "model_fixture.hpp"

namespace sconce::test {
namespace {

std::string numbers(const std::string& name, const std::string& values) {
    const bool vector = values.find(',') != std::string::npos;
    return fmt::format("P: \"{}\", \"{}\", \"\", \"A\",{}\n", name, vector ? "Vector3D" : "Number", values);
}

std::string object(const std::string& head, const std::string& properties = {}) {
    return head + " {\nProperties70: {\n" + properties + "}\n}\n";
}

std::string model(int id, const std::string& name, const std::string& properties = {}) {
    return object(fmt::format(R"(Model: {}, "Model::{}", "Mesh")", id, name), properties);
}

std::string texture(int id, const std::string& path, const std::string& properties = {}) {
    return fmt::format("Texture: {}, \"\", \"\" {{\nRelativeFilename: \"{}\"\nProperties70: {{\n{}}}\n}}\n", id, path,
                       properties);
}

// Each link is an input's id and its user's, and maybe a property: `4,3,"Bump"`. Object 100 is a triangle.
std::string fbxOf(const std::string& objects, std::initializer_list<std::string> links,
                  const std::string& settings = numbers("UnitScaleFactor", "100")) {
    std::string text = "FBXHeaderExtension: {\nFBXVersion: 7500\n}\n" + object("GlobalSettings:", settings) +
                       R"(Objects: {
        Geometry: 100, "Geometry::", "Mesh" {
            Vertices: *9 { a: 1,0,0, 0,2,0, 0,0,3 }
            PolygonVertexIndex: *3 { a: 0,1,-3 }
            LayerElementUV: 0 { Name: "first" MappingInformationType: "AllSame" UV: *2 { a: 0,0 } }
            LayerElementUV: 1 { Name: "second" MappingInformationType: "AllSame" UV: *2 { a: 0.5,1 } }
        }
        )" + objects + "}\nConnections: {\n";
    for (const std::string& link : links)
        text += fmt::format("C: \"{}\",{}\n", link.ends_with('"') ? "OP" : "OO", link);
    return text + "}\n";
}

class Fbx : public ModelFixture {
protected:
    Scene withMaterial(const std::string& properties, const std::string& textures = {},
                       const std::string& link = "0,0") {
        return importText("a.fbx",
                          fbxOf(model(1, "a") + object(R"(Material: 2, "Material::m", "")", properties) + textures,
                                {"100,1", "2,1", link}));
    }

    Light lampWith(const std::string& properties) {
        const std::string lamp = model(2, "lamp", numbers("Lcl Translation", "0.5,11,1.5")) +
                                 object(R"(NodeAttribute: 3, "", "Light")", properties);
        return importText("a.fbx", fbxOf(model(1, "a") + lamp, {"100,1", "3,2"})).lights.at(0);
    }
};

TEST_F(Fbx, EachSampleHasTheTrianglesOfItsObjTwin) {
    SKIP_WITHOUT_SHARED_DATA();
    struct Twin {
        std::string name, ending, object;
        glm::mat3 metresFromTwin;
    };
    constexpr float kInch = 0.0254f;
    const std::vector<Twin> twins{
        {"blender_282_suzanne", "_7400_binary", "", glm::mat3(1)},
        {"blender_340_z_up", "_7400_binary", "Cube", glm::mat3(1)},  // The FBX also has a cone, which its twin lacks.
        {"max_geometry_transform", "_7700_binary", "", glm::mat3(1, 0, 0, 0, 0, -1, 0, 1, 0) * kInch},
        {"maya_pivots", "_7500_ascii", "", glm::mat3(0.01f)}};
    for (const Twin& twin : twins) {
        const std::filesystem::path samples = sharedFolder() / "formats/fbx";
        const std::vector<glm::vec3> wanted = cornersOf(import(samples / (twin.name + ".obj")));
        const std::vector<glm::vec3> read =
            cornersOf(import(samples / (twin.name + twin.ending + ".fbx")), twin.object);
        EXPECT_EQ(warnings, "");
        ASSERT_EQ(read.size(), wanted.size()) << twin.name;
        const float margin = 1e-4f * glm::length(twin.metresFromTwin[0]);
        for (std::size_t corner = 0; corner < read.size(); ++corner)
            ASSERT_TRUE(near(read[corner], twin.metresFromTwin * wanted[corner], margin)) << twin.name << " " << corner;
    }
}

TEST_F(Fbx, TheCharacterStandsOnTheGroundAndRuns) {
    SKIP_WITHOUT_SHARED_DATA();
    const Scene scene = import(sharedFolder() / "formats/fbx/maya_kenney_character_7700_binary.fbx");
    EXPECT_EQ(scene.actors.at(0).animation, "Take 001");
    const Mesh start = posedParts(scene, 0).at(0);
    float stride = 0;
    for (const float time : {0.1f, 0.2f, 0.4f, 0.6f}) {
        const Mesh posed = posedParts(scene, time).at(0);
        EXPECT_NEAR(boundsOf(posed).min.y, 0.15f, 0.25f);
        EXPECT_NEAR(boundsOf(posed).max.y, 3.7f, 0.25f);
        for (std::size_t i = 0; i < posed.positions.size(); ++i)
            stride = std::max(stride, glm::distance(posed.positions[i], start.positions[i]));
    }
    EXPECT_NEAR(stride, 1.75f, 0.75f);
}

TEST_F(Fbx, EveryAxisSettingAndUnitGivesMetresWithYUp) {
    std::array<int, 3> axes{0, 1, 2};
    do {
        for (int signs = 0; signs < 8; ++signs) {
            std::string settings = numbers("UnitScaleFactor", "2.54");
            glm::mat3 expected(0);
            for (int row = 0; row < 3; ++row) {
                const std::string name = std::array{"CoordAxis", "UpAxis", "FrontAxis"}[row];
                const int sign = (signs >> row & 1) != 0 ? -1 : 1;
                settings += numbers(name, std::to_string(axes[row])) + numbers(name + "Sign", std::to_string(sign));
                expected[axes[row]][row] = sign * 0.0254f;
            }
            const glm::mat3 read(
                importText("a.fbx", fbxOf(model(1, "a"), {"100,1"}, settings)).instances.at(0).worldFromObject);
            for (int axis = 0; axis < 3; ++axis) EXPECT_TRUE(near(read[axis], expected[axis])) << settings;
        }
    } while (std::next_permutation(axes.begin(), axes.end()));
}

TEST_F(Fbx, ANodeTurnsAboutItsPivotAndBendsItsSkin) {
    for (const std::string& text : {editedSource("hinge.fbx"), asSavedOnWindows(editedSource("hinge.fbx"))}) {
        const Scene scene = importText("HINGE.FBX", text);
        EXPECT_EQ(warnings, "");
        EXPECT_EQ(scene.actors.at(0).animation, "Open");
        EXPECT_TRUE(spans(boundsOf(posedParts(scene, 0).at(0)), {0, 0.5f, 0}, {1, 1.5f, 0}));
        EXPECT_TRUE(spans(boundsOf(posedParts(scene, 0.5f).at(0)), {0.2929f, 0.5f, 0}, {1, 1.5f, 0.7071f}));
        const Mesh flag = posedParts(scene, 1).at(1);
        EXPECT_TRUE(near(flag.positions.at(0), {1, 2, 1}));
        EXPECT_TRUE(near(flag.positions.at(1), {1, 2, 0.9f}));
        EXPECT_TRUE(near(flag.positions.at(2), {0, 0.1f, 0})) << "a vertex with no bone stays with its mesh";
    }
}

TEST_F(Fbx, AClipKeepsTheTurnsAroundAMirroredNodesOwn) {
    const std::string turns = numbers("PreRotation", "90,0,0") + numbers("PostRotation", "0,90,0") +
                              numbers("Lcl Scaling", "1,-2,1") + numbers("ScalingPivot", "0,30,0") + "P: \"Geometric";
    const Scene moving = importText("a.fbx", editedSource("hinge.fbx", {{"P: \"Geometric", turns}}));
    const Scene still =
        importText("a.fbx", editedSource("hinge.fbx", {{"P: \"Geometric", numbers("Lcl Rotation", "0,0,90") + turns},
                                                       {"C: \"OO\",11,10", ""}}));
    const std::vector<glm::vec3> corners = cornersOf(still, "flap");
    const Mesh posed = posedParts(moving, 1).at(0);
    for (std::size_t i = 0; i < corners.size(); ++i)
        EXPECT_TRUE(near(posed.positions.at(posed.indices.at(i)), corners[i]));
    // (0, 0, 50) is scaled to (0, 90, 50), lies at (-100, 90, 50) from the pivot, and turns to (-90, 100, -50).
    EXPECT_TRUE(near(corners.at(0), {0.1f, -0.5f, -1}));
}

TEST_F(Fbx, AClipIsTheRangeOfItsStackThoughNoKeyLiesInIt) {
    const std::string range = "Open\", \"\" {\nProperties70: {\n" + numbers("LocalStart", "11546539500") +
                              numbers("LocalStop", "23093079000") + "}";
    const Scene scene = importText(
        "a.fbx", editedSource("hinge.fbx", {{"Open\", \"\" {", range}, {"\"Lcl Rotation", "\"Lcl Translation"}}));
    EXPECT_EQ(scene.prefabs.at(0).clips.at(0).duration, 0.25f);
    EXPECT_NEAR(boundsOf(posedParts(scene, 0).at(0)).min.y, 0.725f, 1e-4f);
    EXPECT_NEAR(boundsOf(posedParts(scene, 0.25f).at(0)).min.y, 0.95f, 1e-4f);
}

TEST_F(Fbx, AnActionOnAnObjectThatItWasNotMadeForDoesNotPlayFirst) {
    const Scene scene =
        importText("a.fbx", editedSource("hinge.fbx", {{"flap|Open\", \"\" {",
                                                        "post|flapAction\", \"\" {\n}\n"
                                                        "AnimationStack: 20, \"AnimStack::flap|flapAction\", \"\" {"},
                                                       {"C: \"OO\",11,10", "C: \"OO\",11,10\nC: \"OO\",11,20"}}));
    EXPECT_EQ(scene.prefabs.at(0).clips.size(), 2U);
    EXPECT_EQ(scene.actors.at(0).animation, "flap|flapAction");
}

TEST_F(Fbx, AClipThatMovesNothingLeavesTheModelToBeBaked) {
    const Scene scene = importText("a.fbx", editedSource("hinge.fbx", {{"a: 0,90", "a: 0,0"}}));
    EXPECT_TRUE(scene.actors.empty());
    EXPECT_EQ(scene.instances.size(), 2U);
}

TEST_F(Fbx, AChildTakesItsParentsScaleInOneOfThreeWays) {
    const auto tipWith = [&](const char* type) {
        const std::string child =
            numbers("Lcl Translation", "1,0,0") + numbers("Lcl Rotation", "0,0,90") + numbers("InheritType", type);
        const std::string objects = model(1, "same", numbers("Lcl Scaling", "2,3,1")) + model(2, "same", child);
        return cornersOf(importText("a.fbx", fbxOf(objects, {"2,1", "100,2"}))).at(0);
    };
    EXPECT_TRUE(near(tipWith("1"), {2, 3, 0}));
    EXPECT_TRUE(near(tipWith("0"), {2, 2, 0}));
    EXPECT_TRUE(near(tipWith("2"), {2, 1, 0}));
}

TEST_F(Fbx, InstancesShareAMeshAndKeepTheirOwnMaterials) {
    const std::string objects = model(1, "a") + model(2, "a", numbers("Lcl Scaling", "-1,1,1")) + model(3, "c") +
                                model(4, "hidden", numbers("Visibility", "0")) +
                                object(R"(Material: 5, "Material::red", "")") +
                                object(R"(Material: 6, "Material::blue", "")");
    const Scene scene = importText("a.fbx", fbxOf(objects, {"100,1", "100,2", "100,3", "100,4", "5,1", "5,2", "6,3"}));
    EXPECT_TRUE(mentions(warnings, {"a.fbx", "hidden"}));
    ASSERT_EQ(scene.instances.size(), 3U);
    EXPECT_EQ(scene.instances[0].mesh, scene.instances[1].mesh);
    EXPECT_LT(glm::determinant(scene.instances[1].worldFromObject), 0);
    EXPECT_EQ(scene.materials[scene.instances[1].material].name, "red");
    EXPECT_EQ(scene.materials[scene.instances[2].material].name, "blue");
}

TEST_F(Fbx, AnEmbeddedTextureShowsThoughItsColourIsBlackAndItIsLinkedToTransparency) {
    const Scene scene = importText("a.fbx", editedSource("hinge.fbx"));
    const Material& paint = materialNamed(scene, "paint");
    EXPECT_EQ(paint.color, glm::vec3(1));
    EXPECT_TRUE(isOpaque(paint));
    EXPECT_EQ(scene.textures.at(paint.map(MapSlot::Color).texture).image.at(1, 0), BytePixel(0, 0, 255, 255));
    EXPECT_TRUE(near(posedParts(scene, 0).at(0).uvs[0].at(1), {1, 0.75f}));
}

TEST_F(Fbx, ATextureOfAnotherMachineIsFoundBesideTheModel) {
    const std::string wood =
        texture(3, R"(C:\Users\Ann\Art\WOOD.PNG)",
                numbers("Scaling", "2,4,1") + numbers("WrapModeV", "1") + R"(P: "UVSet", "KString", "", "", "second")");
    EXPECT_FALSE(withMaterial("", wood, R"(3,2,"DiffuseColor")").materials.at(0).map(MapSlot::Color));
    EXPECT_TRUE(mentions(warnings, {"a.fbx", "WOOD.PNG", "missing"}));

    writePng("textures/wood.png", ByteImage(1, 1, {9, 9, 9, 255}));
    const Scene scene = withMaterial("", wood, R"(3,2,"DiffuseColor")");
    EXPECT_EQ(warnings, "");
    const Map& map = scene.materials.at(0).map(MapSlot::Color);
    EXPECT_EQ(map.uvSet, 1);
    EXPECT_EQ(map.wrapV, Wrap::Clamp);
    EXPECT_TRUE(near(map.transform * glm::vec3(scene.meshes.at(0).uvs[1].at(0), 1), {1, -3}));
}

TEST_F(Fbx, ReadsTheMaterialsOfMayaAndMax) {
    const Material phong = withMaterial(numbers("DiffuseColor", "1,0.5,0") + numbers("DiffuseFactor", "0.8") +
                                        numbers("SpecularColor", "1,1,1") + numbers("SpecularFactor", "0.25") +
                                        numbers("ShininessExponent", "32") + numbers("Opacity", "0.5"))
                               .materials.at(0);
    EXPECT_TRUE(near(glm::vec4(phong.color, phong.opacity), {0.8f, 0.4f, 0, 0.5f}));
    EXPECT_TRUE(near(glm::vec4(phong.specular, phong.shininess), {0.25f, 0.25f, 0.25f, 32}));
    EXPECT_EQ(phong.alphaMode, AlphaMode::Blend);
    EXPECT_TRUE(isOpaque(
        withMaterial(numbers("TransparentColor", "1,1,1") + numbers("TransparencyFactor", "1")).materials.at(0)));

    writePng("rough.png", ByteImage(1, 1, {9, 9, 9, 255}));
    const Material standard =
        withMaterial(numbers("Maya|baseColor", "1,0,0") + numbers("Maya|base", "0.5") + numbers("Maya|metalness", "1") +
                         numbers("Maya|emissionColor", "1,1,1") + numbers("Maya|emission", "0"),
                     texture(3, "rough.png"), R"(3,2,"Maya|specularRoughness")")
            .materials.at(0);
    EXPECT_EQ(standard.shading, Shading::Pbr);
    EXPECT_TRUE(near(glm::vec4(standard.color, standard.metallic), {0.5f, 0, 0, 1}));
    EXPECT_TRUE(near(glm::vec4(standard.emission, standard.roughness), {0, 0, 0, 1}));
    EXPECT_TRUE(standard.map(MapSlot::Roughness));

    const Material physical =
        withMaterial(numbers("3dsMax|Parameters|base_color", "0,1,0") + numbers("3dsMax|Parameters|roughness", "0.75") +
                     numbers("3dsMax|Parameters|roughness_inv", "1") + numbers("3dsMax|Parameters|transparency", "0.5"))
            .materials.at(0);
    EXPECT_TRUE(near(glm::vec3(physical.color.g, physical.roughness, physical.transmission), {1, 0.25f, 0.5f}));
}

TEST_F(Fbx, ALampAtFullStrengthShowsWhiteAsWhite) {
    const Light sun = lampWith(numbers("LightType", "1") + numbers("Intensity", "50"));
    EXPECT_EQ(sun.type, LightType::Directional);
    EXPECT_TRUE(near(sun.direction * sun.intensity, {0, -kPi / 2, 0}));
    EXPECT_NEAR(lampWith("").intensity, kPi * 100, 0.01f) << "with no decay, at the model, ten metres away";
    EXPECT_NEAR(lampWith(numbers("DecayType", "2") + numbers("DecayStart", "2")).intensity, kPi * 4, 0.01f);
}

TEST_F(Fbx, ReadsWhatBlenderWrites) {
    const Scene scene = import("tests/data/source/hatch.fbx");
    EXPECT_EQ(warnings, "");
    EXPECT_TRUE(spans(boundsOf(scene), {0, 3, -3}, {2, 3, -1}));
    const Material& brass = materialNamed(scene, "Brass");
    EXPECT_TRUE(near(glm::vec3(brass.metallic, brass.roughness, brass.opacity), {0.75f, 0.25f, 0.5f}));
    EXPECT_TRUE(near(brass.emission, {3, 1.5f, 0}));
    const Mesh& mesh = scene.meshes.at(0);
    EXPECT_EQ(mesh.positions.size(), 4U);
    EXPECT_EQ(mesh.uvs[1].size(), 4U);
    EXPECT_TRUE(near(mesh.colors.at(0), {0.2f, 0.5f, 1, 1}, 0.005f));

    EXPECT_EQ(scene.actors.at(0).name, "Hatch");
    EXPECT_TRUE(near(scene.actors.at(0).door.value_or(Door()).slide, {0, 2, 0}));
    EXPECT_TRUE(near(scene.spawnPoints.at(0).forward, {0, 0, 1}));
    EXPECT_TRUE(near(glm::normalize(scene.camera.lookAt - scene.camera.position), {0, 0, -1}));
    EXPECT_NEAR(scene.camera.fov, 22.9f, 0.01f);

    const Light &spot = scene.lights.at(0), &area = scene.lights.at(1);
    EXPECT_EQ(spot.mode, LightMode::Switchable);
    EXPECT_TRUE(near(glm::vec4(spot.direction, spot.outerCone), {0, -1, 0, 30}, 1e-3f));
    EXPECT_NEAR(spot.intensity, 100 / (4 * kPi), 1e-3f);
    EXPECT_EQ(area.type, LightType::Area);
    EXPECT_TRUE(near(glm::vec3(area.size, area.intensity), {2, 0.5f, 50.0f / 4}, 1e-3f));
}

TEST_F(Fbx, TheUserPropertiesOfMaxMarkAnObject) {
    const std::string marks = R"(P: "UDP3DSMAX", "KString", "", "U", "kind = detail&cr;&lf;lightmap_scale=2&cr;&lf;")";
    const Instance instance = importText("a.fbx", fbxOf(model(1, "a", marks), {"100,1"})).instances.at(0);
    EXPECT_EQ(instance.kind, ObjectKind::Detail);
    EXPECT_EQ(instance.lightmapScale, 2);
}

TEST_F(Fbx, AFileThatIsCutOffOrClaimsTooMuchIsRefused) {
    const std::string text = editedSource("hinge.fbx"), binary = editedSource("hatch.fbx");
    expectEveryCutRefused("text.fbx", text, text.size() - 2);
    expectEveryCutRefused("binary.fbx", binary, binary.rfind("Takes"));

    std::string huge = binary;
    huge.replace(huge.find("Verticesd") + 9, 4, "\xFF\xFF\xFF\x7F");
    EXPECT_TRUE(mentions(errorOfText("a.fbx", huge), {"a.fbx", "damaged"}));
    const auto errorWith = [&](const std::string& old, const std::string& fresh) {
        return errorOfText("a.fbx", editedSource("hinge.fbx", {{old, fresh}}));
    };
    EXPECT_TRUE(mentions(errorWith("*12", "*3000000000"), {"a.fbx", "line 25"}));
    EXPECT_TRUE(mentions(errorWith("0,1,2,-4", "0,1,9,-4"), {"vertex"}));
    EXPECT_TRUE(mentions(errorWith("a: 0,1\n", "a: 0,3\n"), {"bone", "vertex"}));
    EXPECT_TRUE(mentions(errorWith("a: 0,90", "a: 0,1e30"), {"spins"}));
    EXPECT_TRUE(mentions(errorWith("\"OO\",1,0", "\"OO\",1,1"), {"ancestor"}));
    EXPECT_TRUE(mentions(errorWith("7400", "6100"), {"FBX 6.1", "export it again"}));
    EXPECT_TRUE(mentions(errorOfText("a.fbx", editedSource("sail.stl")), {"not an FBX"}));
}

}  // namespace
}  // namespace sconce::test
