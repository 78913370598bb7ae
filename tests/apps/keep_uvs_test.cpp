#include <cmath>

#include <gmock/gmock.h>

#include "formats/import/exr/exr.hpp"
#include "sconce/image_file.hpp"
#include "sconce/import.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

// A floor 2 m square, with a lamp over the corner at the page's top right. Its texture reads a third UV set.
class KeepUvsCommand : public testing::Test {
protected:
    KeepUvsCommand() {
        const std::vector<float> numbers{0, 0, 0, 0, 0, 2, 2, 0, 0, 2, 0, 2,  // Positions.
                                         0, 0, 0, 9, 9, 0, 9, 9,              // Tiling UVs.
                                         0, 0, 0, 1, 1, 0, 1, 1};             // The lightmap's.
        folder.write("floor.bin", std::string(reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()));
        savePng(ByteImage(1, 1, {255, 255, 255, 255}), folder / "white.png");
        folder.write("floor.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"name": "slab", "primitives": [{"mode": 5, "material": 0,
                "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2, "TEXCOORD_2": 1}}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 2}}}],
            "textures": [{"source": 0}], "images": [{"uri": "white.png"}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
                {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 4, "type": "VEC2"}],
            "bufferViews": [{"buffer": 0, "byteLength": 112}], "buffers": [{"uri": "floor.bin", "byteLength": 112}]})");
        folder.write("scene.json", R"({"version": 1,
            "lights": [{"type": "point", "position": [2, 1, 0], "intensity": 3.14159}],
            "objects": [{"model": "floor.gltf"}, {"model": "floor.gltf", "position": [50, 0, 0]}]})");
    }

    Outcome bake(const std::string& input, std::vector<std::string> options) const {
        options.insert(options.begin(), {"bake", folder / input, "-o", folder / "level", "--keep-uvs"});
        return runSconce(options);
    }

    TempFolder folder;
};

TEST_F(KeepUvsCommand, EachPlacedModelGetsAPageInItsOwnTexcoord1) {
    const Outcome outcome = bake("scene.json", {"--atlas", "32", "--target", "float"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const HdrImage page = loadExr(folder / "level/lightmap-0.exr");
    EXPECT_NEAR(page.at(31, 0).g, 1, 0.01f);
    EXPECT_NEAR(page.at(0, 31).g, std::pow(1 + 2 * 1.969f * 1.969f, -1.5f), 0.001f);
    EXPECT_LT(loadExr(folder / "level/lightmap-1.exr").at(31, 0).g, 0.001f);

    const Scene source = importScene(folder / "floor.gltf"), baked = importScene(folder / "level");
    for (const Instance& instance : baked.instances) {
        const Mesh& mesh = baked.meshes[instance.mesh];
        EXPECT_EQ(mesh.positions, source.meshes[0].positions);
        EXPECT_EQ(mesh.indices, source.meshes[0].indices);
        EXPECT_EQ(mesh.lightmapUvs, (std::vector<glm::vec2>{{0, 0}, {0, 1}, {1, 0}, {1, 1}}));
    }
}

TEST_F(KeepUvsCommand, MissingUvsAreBadInputAndADensityIsBadUsage) {
    folder.write("bare.obj", "o plank\nv 0 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3\n");
    const Outcome outcome = bake("bare.obj", {});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(testing::HasSubstr("plank"), testing::HasSubstr("TEXCOORD_1")));
    EXPECT_FALSE(std::filesystem::exists(folder / "level"));
    EXPECT_EQ(bake("scene.json", {"--texels-per-metre", "4"}).status, 2);
}

}  // namespace
}  // namespace sconce::test
