#include "gltf_fixture.hpp"

namespace sconce::test {
namespace {

TEST_F(Gltf, StripsAndFansFaceOneWayAndGetFlatNormals) {
    const Mesh strip = import(write(kStripMesh + "," + kOneNode)).meshes.at(0);
    const Mesh fan =
        import(write(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 6}]}],)" +
                         kOneNode,
                     R"(, {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"})",
                     packed<char>({0, 1, 3, 2})))
            .meshes.at(0);
    for (const Mesh& mesh : {strip, fan}) {
        ASSERT_EQ(mesh.triangleCount(), 2U);
        EXPECT_TRUE(near(areaOfTriangle(mesh, 0) + areaOfTriangle(mesh, 1), {0, 0, 1}));
        EXPECT_EQ(mesh.normals, std::vector(4, glm::vec3(0, 0, 1)));
    }
}

TEST_F(Gltf, NodesNestAndShareTheirMesh) {
    const Scene scene =
        import(write(kStripMesh + R"(, "scene": 1, "scenes": [{"nodes": [3]}, {"nodes": [0, 2]}], "nodes": [
        {"translation": [10, 0, 0], "rotation": [0, 0.7071068, 0, 0.7071068], "children": [1]},
        {"name": "child", "mesh": 0, "scale": [2, 2, 2]}, {"mesh": 0}, {"mesh": 0}])"));
    ASSERT_EQ(scene.instances.size(), 2U);
    EXPECT_EQ(scene.meshes.size(), 1U);
    EXPECT_EQ(scene.instances[0].name, "child");
    EXPECT_TRUE(near(scene.instances[0].worldFromObject * glm::vec4(1, 0, 0, 1), {10, 0, -2, 1}));
}

TEST_F(Gltf, QuantisedAndSparseAccessorsAreExpanded) {
    const Mesh mesh = import(write(R"("extensionsRequired": ["KHR_mesh_quantization"],)" +
                                       meshWith(R"("POSITION": 1, "TEXCOORD_0": 2, "COLOR_0": 3)") + kOneNode,
                                   R"(,
        {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
         "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 1, "byteOffset": 16}}},
        {"bufferView": 1, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC2"},
        {"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"})",
                                   packed<std::int16_t>({3, 0, 32767, -32768, 0, 0, 0, 0}) + packed<float>({2, 2, 0})))
                          .meshes.at(0);
    EXPECT_TRUE(near(mesh.positions.at(3), {2, 2, 0}));
    EXPECT_TRUE(near(mesh.uvs[0].at(1), {1, -1}));
    EXPECT_TRUE(near(mesh.colors.at(1), {0, 1, 127 / 255.0f, 1}));
}

TEST_F(Gltf, ASkinIsPlacedByItsJointsAndNotByItsNode) {
    const Scene scene = import(write(
        meshWith(R"("POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2)") +
            R"("skins": [{"joints": [1]}], "nodes": [{"mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {"translation": [0, 5, 0]}])",
        R"(,
        {"componentType": 5121, "count": 4, "type": "VEC4"},
        {"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"})",
        packed<std::uint32_t>({255, 255, 255, 255})));
    EXPECT_TRUE(near(boundsOf(scene).min, {0, 5, 0}));
}

TEST_F(Gltf, MorphTargetsTakeTheirDefaultWeights) {
    const Scene scene = import(write(meshWith(R"("POSITION": 0)", R"(, "targets": [{"POSITION": 0}])") +
                                     R"("nodes": [{"mesh": 0, "weights": [0.5]}])"));
    EXPECT_TRUE(near(boundsOf(scene).max, {1.5f, 1.5f, 0}));
}

TEST_F(Gltf, MaterialsKeepTheirMapsAndExtensions) {
    writePng("my map.png", ByteImage(2, 2, {1, 2, 3, 4}));
    const Scene scene = import(write(
        meshWith(R"("POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_2": 2)", R"(, "material": 0)") + kOneNode + R"(,
        "images": [{"uri": "my%20map.png"}, {"uri": "gone.png"}], "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
        "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 1},
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
            "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}, "baseColorTexture": {"index": 0, "extensions":
                {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.5707963, "scale": [2, 3], "texCoord": 2}}}}}])",
        R"(, {"componentType": 5126, "count": 4, "type": "VEC2"}, {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"})"));
    const Material& material = scene.materials.at(0);
    const Map& color = material.map(MapSlot::Color);
    EXPECT_EQ(material.shading, Shading::Pbr);
    EXPECT_EQ(material.alphaMode, AlphaMode::Mask);
    EXPECT_TRUE(near(material.emission, {4, 2, 0}));
    EXPECT_TRUE(color.wrapU == Wrap::Clamp && color.wrapV == Wrap::Mirror && color.nearest);
    EXPECT_TRUE(near(color.transform * glm::vec3(1, 1, 1), {3, -1}));
    EXPECT_TRUE(near(scene.meshes[0].uvs[color.uvSet].at(1), {0, 1}));
    EXPECT_EQ(material.map(MapSlot::Metallic).channel, 2);
    EXPECT_EQ(scene.textures.size(), 1U);
    EXPECT_FALSE(scene.textures[0].file.empty());
    EXPECT_FALSE(material.map(MapSlot::Normal));
    EXPECT_TRUE(mentions(warnings, {"a.gltf", "gone.png", "missing"}));
}

TEST_F(Gltf, LampsAndCamerasFollowTheirNodes) {
    const std::string body =
        kStripMesh + R"(, "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5235988, "znear": 1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 7, "spot": {"outerConeAngle": 0.5235988}}]}},
        "nodes": [{"mesh": 0}, {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}, "translation": )";
    const Scene scene = import(write(body + "[0, 0, 5]}]"));
    ASSERT_EQ(scene.lights.size(), 1U);
    EXPECT_EQ(scene.lights[0].intensity, 7);
    EXPECT_NEAR(scene.lights[0].outerCone, 30, 1e-4);
    EXPECT_TRUE(near(scene.lights[0].direction, {0, 0, -1}));
    EXPECT_TRUE(near(scene.camera.position, {0, 0, 5}));
    EXPECT_NEAR(scene.camera.fov, 30, 1e-4);
    EXPECT_TRUE(near(import(write(body + "[0, 0, -5]}]")).camera.lookAt, {0.5f, 0.5f, 0})) << "its camera looks away";
}

TEST_F(Gltf, ARequiredExtensionThatIsLackingIsRefusedByName) {
    EXPECT_TRUE(mentions(errorOfFile(write(R"("extensionsRequired": ["VENDOR_mesh_compression"],)" +
                                               meshWith(R"("POSITION": 0)", R"(, "indices": 1)") + kOneNode,
                                           R"(, {"componentType": 5123, "count": 3, "type": "SCALAR"})")),
                         {"a.gltf", "VENDOR_mesh_compression"}));
}

TEST_F(Gltf, EveryIndexAndSizeIsChecked) {
    const std::string indexed = meshWith(R"("POSITION": 0)", R"(, "indices": 1)") + kOneNode;
    const auto bytes = [](int count) {
        return R"(, {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": )" + std::to_string(count) +
               "}";
    };
    EXPECT_TRUE(
        mentions(errorOfFile(write(indexed, bytes(3), packed<char>({0, 1, 4, 0}))), {"accessors[1]", "index 4"}));
    EXPECT_TRUE(mentions(errorOfFile(write(indexed, bytes(6))), {"accessors[1]", "past the end"}));
    EXPECT_TRUE(mentions(errorOfFile(write(meshWith(R"("POSITION": 9)") + kOneNode)), {"accessors[9]"}));
    EXPECT_TRUE(
        mentions(errorOfFile(write(meshWith(R"("POSITION": 0)", R"(, "material": 2)") + kOneNode)), {"materials[2]"}));
    EXPECT_TRUE(
        mentions(errorOfFile(write(kStripMesh + R"(, "scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}])")),
                 {"nodes[0]", "ancestor"}));
    const std::filesystem::path path = write(kStripMesh + "," + kOneNode);
    folder.write("a b+c.bin", "short");
    EXPECT_TRUE(mentions(errorOfFile(path), {"a.gltf", "a b+c.bin", "cut off"}));
    std::filesystem::remove(folder / "a b+c.bin");
    EXPECT_TRUE(mentions(errorOfFile(path), {"a.gltf", "a b+c.bin", "missing"}));
}

TEST_F(Gltf, EachExtensionThatIsNotHonouredGetsOneWarning) {
    import(write(R"("extensionsUsed": ["KHR_materials_sheen", "KHR_texture_transform", "KHR_materials_sheen"],)" +
                 kStripMesh + "," + kOneNode));
    EXPECT_TRUE(mentions(warnings, {"a.gltf", "KHR_materials_sheen"}));
    EXPECT_EQ(std::ranges::count(warnings, '\n'), 1) << warnings;
}

TEST_F(Gltf, GlassHasItsTransmissionAndItsMap) {
    writePng("clear.png", ByteImage(2, 2, {200, 0, 0, 255}));
    const Scene scene =
        import(write(meshWith(R"("POSITION": 0, "TEXCOORD_1": 1)", R"(, "material": 0)") + kOneNode + R"(,
        "extensionsRequired": ["KHR_materials_transmission"], "images": [{"uri": "clear.png"}], "textures": [{"source": 0}],
        "materials": [{"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.75, "transmissionTexture":
            {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}}}}}])",
                     R"(, {"componentType": 5126, "count": 4, "type": "VEC2"})"));
    const Map& map = scene.materials.at(0).map(MapSlot::Transmission);
    EXPECT_EQ(scene.materials[0].transmission, 0.75f);
    EXPECT_EQ(scene.textures.at(map.texture).image.at(0, 0)[map.channel], 200);
    EXPECT_EQ(map.uvSet, 1);
    EXPECT_EQ(map.transform[2].x, 0.5f);
    EXPECT_EQ(warnings, "");
}

TEST_F(Gltf, ANodeDrawsEachOfItsGpuInstances) {
    const auto instanced = [&](const std::string& attributes) {
        return write(kStripMesh + R"(, "nodes": [{"mesh": 0, "translation": [0, 0, 7], "extensions":
                         {"EXT_mesh_gpu_instancing": {"attributes": {)" +
                         attributes + "}}}}]",
                     R"(, {"bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3"},
            {"bufferView": 1, "byteOffset": 24, "componentType": 5120, "normalized": true, "count": 2, "type": "VEC4"},
            {"componentType": 5126, "count": 5000000, "type": "VEC3"})",
                     packed<float>({1, 1, 1, 2, 3, 4}) + packed<std::int8_t>({0, 0, 0, 127, 0, 0, 90, 90}));
    };
    const Scene scene = import(instanced(R"("TRANSLATION": 1, "ROTATION": 2, "SCALE": 1)"));
    ASSERT_EQ(scene.instances.size(), 2U);
    EXPECT_EQ(scene.meshes.size(), 1U);
    EXPECT_TRUE(near(scene.instances[0].worldFromObject * glm::vec4(1, 0, 0, 1), {2, 1, 8, 1}));
    EXPECT_TRUE(near(scene.instances[1].worldFromObject * glm::vec4(1, 0, 0, 1), {2, 5, 11, 1}));
    EXPECT_TRUE(mentions(errorOfFile(instanced(R"("TRANSLATION": 1, "SCALE": 0)")), {"nodes[0]", "differ in count"}));
    EXPECT_TRUE(mentions(errorOfFile(instanced(R"("TRANSLATION": 3)")), {"limit of 4 million placed parts"}));
}

TEST_F(Gltf, TheHeaviestJointsAreKeptFromSetsOfAnyNumberAndRepeatsAddUp) {
    std::string data;
    for (int vertex = 0; vertex < 4; ++vertex) data += packed<std::uint8_t>({0, 1, 2, 3});
    for (int vertex = 0; vertex < 4; ++vertex) data += packed<std::uint8_t>({4, 4, 5, 0});
    for (int vertex = 0; vertex < 4; ++vertex) data += packed<std::uint8_t>({30, 30, 25, 21});
    for (int vertex = 0; vertex < 4; ++vertex) data += packed<std::uint8_t>({20, 20, 100, 0});
    const Scene scene = import(write(
        meshWith(R"("POSITION": 0, "JOINTS_0": 1, "JOINTS_2": 2, "WEIGHTS_0": 3, "WEIGHTS_2": 4)") +
            R"("nodes": [{"mesh": 0, "skin": 0}, {}, {}, {}, {}, {"translation": [10, 0, 0]}, {"translation": [0, 10, 0]}],
            "skins": [{"joints": [1, 2, 3, 4, 5, 6]}])",
        R"(, {"bufferView": 1, "componentType": 5121, "count": 4, "type": "VEC4"},
        {"bufferView": 1, "byteOffset": 16, "componentType": 5121, "count": 4, "type": "VEC4"},
        {"bufferView": 1, "byteOffset": 32, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"},
        {"bufferView": 1, "byteOffset": 48, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"})",
        data));
    EXPECT_TRUE(near(boundsOf(scene).min, {10 * 40 / 200.0f, 10 * 100 / 200.0f, 0}));
}

TEST_F(Gltf, AMaterialMayUseAnyTwoUvSets) {
    writePng("a.png", ByteImage(1, 1));
    const auto importWith = [&](const std::string& more) {
        return import(write(
            meshWith(R"("POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 1, "TEXCOORD_2": 2)", R"(, "material": 0)") +
                kOneNode + R"(, "images": [{"uri": "a.png"}], "textures": [{"source": 0}], "materials": [{)" + more +
                R"("emissiveTexture": {"index": 0, "texCoord": 1}, "occlusionTexture": {"index": 0, "texCoord": 2}}])",
            R"(, {"componentType": 5126, "count": 4, "type": "VEC2"},
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"})"));
    };
    const Scene scene = importWith("");
    const auto uvOf = [&](MapSlot slot) { return scene.meshes.at(0).uvs[scene.materials.at(0).map(slot).uvSet].at(1); };
    EXPECT_TRUE(near(uvOf(MapSlot::Emission), {0, 0}));
    EXPECT_TRUE(near(uvOf(MapSlot::Occlusion), {0, 1}));
    EXPECT_EQ(warnings, "");
    importWith(R"("normalTexture": {"index": 0}, )");
    EXPECT_TRUE(mentions(warnings, {"materials[0]", "limit of 2 UV sets"}));
}

}  // namespace
}  // namespace sconce::test
