#include "core/color.hpp"
#include "formats/gltf_fixture.hpp"

namespace sconce::test {
namespace {

class SpecularGlossiness : public Gltf {
protected:
    Scene importWith(const std::string& keys) {
        return import(write(meshWith(R"("POSITION": 0, "TEXCOORD_0": 1)", R"(, "material": 0)") + kOneNode + R"(,
            "extensionsRequired": ["KHR_materials_pbrSpecularGlossiness"],
            "images": [{"uri": "d.png"}, {"uri": "s.png"}], "textures": [{"source": 0}, {"source": 1}],
            "materials": [{"extensions": {"KHR_materials_pbrSpecularGlossiness": {)" +
                                keys + "}}}]",
                            R"(, {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"})"));
    }
};

TEST_F(SpecularGlossiness, FactorsGiveBackTheMetalThatTheyStandFor) {
    // Half metal with the base colour (0.8, 0.4, 0.2): specular is 0.02 + base / 2, and diffuse 0.48 * base / 0.58.
    const Material material = importWith(R"("diffuseFactor": [0.66207, 0.33103, 0.16552, 0.5],
        "specularFactor": [0.42, 0.22, 0.12], "glossinessFactor": 0.7)")
                                  .materials.at(0);
    EXPECT_EQ(warnings, "");
    EXPECT_TRUE(near(material.color, {0.8f, 0.4f, 0.2f}, 0.002f));
    EXPECT_TRUE(near(glm::vec3(material.metallic, material.roughness, material.opacity), {0.5f, 0.3f, 0.5f}, 0.002f));
}

TEST_F(SpecularGlossiness, ADiffuseMapStaysWhereThereIsNoMetal) {
    writePng("d.png", ByteImage(1, 1, {200, 100, 50, 255}));
    const Scene scene = importWith(R"("diffuseTexture": {"index": 0}, "specularFactor": [0, 0, 0])");
    ASSERT_EQ(scene.textures.size(), 1U);
    EXPECT_FALSE(scene.textures[0].file.empty());
    EXPECT_EQ(scene.materials.at(0).metallic, 0);
}

TEST_F(SpecularGlossiness, MapsAreConvertedTexelByTexel) {
    const std::uint8_t dielectric = srgbFromLinear(0.04f);
    ByteImage diffuse(2, 1, {0, 0, 0, 255}), finish(2, 1, {255, 200, 100, 204});  // Gold, beside red paint.
    diffuse.at(1, 0) = {200, 30, 30, 128};
    finish.at(1, 0) = {dielectric, dielectric, dielectric, 51};
    writePng("d.png", diffuse);
    writePng("s.png", finish);
    const Scene scene = importWith(R"("diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1})");
    const Material& material = scene.materials.at(0);
    const auto texel = [&](MapSlot slot, int x) {
        return glm::vec4(scene.textures.at(material.map(slot).texture).image.at(x, 0));
    };
    const auto finishAt = [&](int x) {
        const auto value = [&](MapSlot slot) { return texel(slot, x)[material.map(slot).channel] / 255; };
        return glm::vec2(material.metallic * value(MapSlot::Metallic), material.roughness * value(MapSlot::Roughness));
    };
    EXPECT_TRUE(near(texel(MapSlot::Color, 0), {255, 200, 100, 255}, 1));
    EXPECT_TRUE(near(texel(MapSlot::Color, 1), {200, 30, 30, 128}, 1));
    EXPECT_TRUE(near(finishAt(0), {1, 0.2f}, 0.01f));
    EXPECT_TRUE(near(finishAt(1), {0, 0.8f}, 0.01f));
    EXPECT_EQ(scene.textures.size(), 2U);
}

TEST_F(Gltf, ARequiredMaterialExtensionFallsBackToTheBaseMaterial) {
    for (const std::string name :
         {"KHR_materials_clearcoat", "KHR_materials_variants", "ADOBE_materials_thin_transparency"}) {
        std::string body = meshWith(R"("POSITION": 0)", R"(, "material": 0)") + kOneNode;
        body.append(R"(, "extensionsRequired": [")").append(name);
        body += R"("], "materials": [{"pbrMetallicRoughness": {"roughnessFactor": 0.5}}])";
        const Scene scene = import(write(body));
        EXPECT_EQ(scene.materials.at(0).roughness, 0.5f);
        EXPECT_TRUE(mentions(warnings, {name, "base material"}));
    }
}

TEST_F(Gltf, AHiddenNodeHidesAllBelowIt) {
    const Scene scene = import(write(kStripMesh + R"(, "extensionsRequired": ["KHR_node_visibility"], "nodes": [
        {"mesh": 0, "children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"children": [2]},
        {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}}, {"mesh": 0, "name": "shown"}])"));
    ASSERT_EQ(scene.instances.size(), 1U);
    EXPECT_EQ(scene.instances[0].name, "shown");
}

TEST_F(Gltf, APointerToANodesTransformIsPlayedAndOthersAreNot) {
    const auto channel = [](const std::string& pointer) {
        return R"({"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" +
               pointer + R"("}}}})";
    };
    const Scene scene = import(write(
        kStripMesh + "," + kOneNode + R"(, "extensionsRequired": ["KHR_animation_pointer"],
        "animations": [{"samplers": [{"input": 1, "output": 0}], "channels": [)" +
            channel("/materials/0/emissiveFactor") + "," + channel("/nodes/0/scale") + "]}]",
        R"(, {"bufferView": 1, "componentType": 5126, "count": 4, "type": "SCALAR"})", packed<float>({0, 1, 2, 3})));
    const std::vector<Channel>& channels = scene.prefabs.at(0).clips.at(0).channels;
    ASSERT_EQ(channels.size(), 1U);
    EXPECT_EQ(channels[0].property, Channel::Property::Scale);
    EXPECT_TRUE(mentions(warnings, {"only those are played"}));
    EXPECT_EQ(std::count(warnings.begin(), warnings.end(), '\n'), 1);
}

}  // namespace
}  // namespace sconce::test
