// Translucent materials and objects that cast no shadow, through each format.

#include "formats/gltf_fixture.hpp"
#include "formats/interchange/assembly/portable_model.hpp"
#include "formats/sample_level.hpp"
#include "formats/scene_fixture.hpp"

namespace sconce::test {
namespace {

class TranslucentGltf : public Gltf {
protected:
    Scene importWith(const std::string& material) {
        writePng("a.png", ByteImage(1, 1, {255, 0, 0, 255}));
        writePng("b.png", ByteImage(1, 1, {128, 255, 255, 51}));
        return import(write(meshWith(R"("POSITION": 0, "TEXCOORD_0": 1)", R"(, "material": 0)") + kOneNode + R"(,
            "extensionsUsed": ["KHR_materials_diffuse_transmission"],
            "images": [{"uri": "a.png"}, {"uri": "b.png"}], "textures": [{"source": 0}, {"source": 1}],
            "materials": [{)" + material +
                                "}]",
                            R"(, {"componentType": 5126, "count": 4, "type": "VEC2"})"));
    }

    Scene importGlass(const std::string& finish) {
        return importWith(R"("extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.5}},
                             "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, )" +
                          finish + "}");
    }

    static Json exportedExtensions(const Scene& scene) {
        return portableModelOf(scene, {}, false).json().at("materials").at(0).at("extensions");
    }
};

TEST_F(TranslucentGltf, HasTheMeansOfItsMapsAndExportsThemWhole) {
    const Scene scene = importWith(R"("extensions": {"KHR_materials_diffuse_transmission": {
        "diffuseTransmissionFactor": 0.5, "diffuseTransmissionTexture": {"index": 1},
        "diffuseTransmissionColorFactor": [1, 0.5, 0], "diffuseTransmissionColorTexture": {"index": 1}}})");
    EXPECT_EQ(warnings, "");
    const Material& leaf = scene.materials.at(0);
    EXPECT_TRUE(near(glm::vec4(leaf.translucentColor.value(), leaf.translucency), {0.2159f, 0.5f, 0, 0.1f}, 1e-3f));
    EXPECT_TRUE(leaf.doubleSided);
    const Json keys = exportedExtensions(scene).at(kTranslucencyExtension);
    EXPECT_TRUE(keys.at("diffuseTransmissionFactor") == 0.5 && keys.contains("diffuseTransmissionTexture"));
}

TEST_F(TranslucentGltf, PassesWhiteUnlessItNamesItsBaseColour) {
    const std::string start = R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "extensions": {"KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.5)";
    EXPECT_EQ(importWith(start + "}}").materials.at(0).translucentColor, glm::vec3(1));
    const std::string base = R"(, "diffuseTransmissionColorTexture": {"index": 0}}})";
    EXPECT_FALSE(importWith(start + base).materials.at(0).translucentColor);
}

TEST_F(TranslucentGltf, RoughGlassIsFrostedAndIsExportedSo) {
    const Scene scene = importGlass(R"("roughnessFactor": 0.5, "metallicFactor": 0.25)");
    const Material& shade = scene.materials.at(0);
    EXPECT_TRUE(shade.translucency == 0.375f && shade.transmission == 0);
    EXPECT_TRUE(shade.doubleSided && !shade.translucentColor);
    const Json extensions = exportedExtensions(scene);
    EXPECT_FALSE(extensions.contains(kTransmissionExtension));
    EXPECT_EQ(extensions.at(kTranslucencyExtension).at("diffuseTransmissionFactor"), 0.375);
    EXPECT_TRUE(extensions.at(kTranslucencyExtension).contains("diffuseTransmissionColorTexture"));

    for (const std::string finish : {R"("roughnessFactor": 0.49)", R"("metallicRoughnessTexture": {"index": 1})"}) {
        const Material clear = importGlass(R"("metallicFactor": 0, )" + finish).materials.at(0);
        EXPECT_TRUE(clear.translucency == 0 && clear.transmission == 0.5f) << finish;
    }
}

TEST_F(SceneFile, OnlyARoughnessThatIsGivenFrostsGlass) {
    const Scene scene = read(R"("materials": {
        "a": {"translucency": 0.25, "translucent_color": [1, 0.5, 0]},
        "b": {"shading": "pbr", "transmission": 0.5, "roughness": 0.8},
        "c": {"shading": "pbr", "transmission": 0.5}},
        "objects": [{"model": "models/tri.obj", "material": "a"}, {"model": "models/tri.obj", "material": "b"},
                    {"model": "models/tri.obj", "material": "c"}])");
    EXPECT_EQ(warnings, "");
    const Material &leaf = scene.materials.at(0), &frosted = scene.materials.at(1), &clear = scene.materials.at(2);
    EXPECT_TRUE(leaf.translucency == 0.25f && leaf.translucentColor == glm::vec3(1, 0.5f, 0) && leaf.doubleSided);
    EXPECT_TRUE(frosted.translucency == 0.5f && frosted.transmission == 0 && frosted.doubleSided);
    EXPECT_TRUE(clear.translucency == 0 && clear.transmission == 0.5f && !clear.doubleSided);
    EXPECT_TRUE(mentions(errorOfKeys(R"("materials": {"a": {"translucent_color": 2}})"), {"a.translucent_color"}));
}

TEST_F(SceneFile, OnlyWhatStandsStillCanCastNoShadow) {
    const std::string start = R"("objects": [{"model": "models/tri.obj", "cast_shadows": false)";
    EXPECT_FALSE(read(start + "}]").instances.at(0).castsShadow);
    for (const char* moves : {R"(, "door": true}])", R"(, "kind": "dynamic"}])"})
        EXPECT_TRUE(mentions(errorOfKeys(start + moves), {"objects[0].cast_shadows", "always casts"}));
}

TEST_F(Gltf, ExtrasTakeTheShadowOfANodeAndItsChildren) {
    const Scene scene = import(write(kStripMesh + R"(, "nodes": [{"extras": {"cast_shadows": 0}, "children": [1, 2]},
        {"mesh": 0}, {"mesh": 0, "name": "gate", "extras": {"door": 1}}, {"mesh": 0}])"));
    EXPECT_TRUE(!scene.instances.at(0).castsShadow && scene.instances.at(1).castsShadow);
    EXPECT_TRUE(mentions(warnings, {"gate", "always casts"}));
}

TEST_F(SceneFile, ABakedFolderKeepsTranslucencyAndShadowsAsTheyAre) {
    BakedLevel level = sampleLevel({Target::Float});
    const Instance& first = level.scene.instances.at(0);
    level.scene.instances[0].castsShadow = false;
    level.scene.materials[first.material] = {.shading = Shading::Pbr,
                                             .roughness = 0.8f,
                                             .transmission = 0.5f,
                                             .translucency = 0.25f,
                                             .translucentColor = glm::vec3(1, 0.5f, 0)};
    saveBakedLevel(level, folder / "out");
    const Scene scene = loadLevel(folder / "out");
    const Material& back = scene.materials.at(scene.instances.at(0).material);
    EXPECT_FALSE(scene.instances[0].castsShadow);
    EXPECT_TRUE(back.transmission == 0.5f && back.translucency == 0.25f && !back.doubleSided);
    EXPECT_EQ(back.translucentColor, glm::vec3(1, 0.5f, 0));
}

}  // namespace
}  // namespace sconce::test
