// What a level keeps on each target, from the command's bake to its picture and its export.

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "assets/images/block_decode.hpp"
#include "core/pixel_format.hpp"
#include "sconce/image_file.hpp"
#include "sconce/import.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

// The first texel of a map, however it is stored.
int firstCodeOf(const Scene& scene, const Map& map) {
    const Texture& texture = scene.textures.at(map.texture);
    return texture.image.empty() ? decodeBlocks(texture.packed).mips.at(0).at(map.channel)
                                 : texture.image.at(0, 0)[map.channel];
}

TEST(Targets, GlassKeepsItsTransmissionAndItsMapInEachAndInTheExport) {
    const TempFolder folder;
    savePng(ByteImage(48, 48, {10, 150, 240, 255}), folder / "clear.png");
    folder.write("pane.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    folder.write("scene.json", R"({"version": 1, "objects": [{"model": "pane.obj", "material": "glass"}], "materials":
        {"glass": {"transmission": 0.5, "transmission_map": {"image": "clear.png", "channel": "g"}}}})");
    for (const char* target : {"desktop", "mobile", "float"}) {
        const auto level = folder / target;
        ASSERT_EQ(runSconce({"bake", folder / "scene.json", "-o", level, "--atlas", "16", "--target", target}).status,
                  0);
        ASSERT_EQ(runSconce({"export", level, "-o", folder / "export.glb"}).status, 0);
        EXPECT_EQ(importScene(level / "level.glb").materials.at(0).transmission, 0.5f) << target;
        for (const Scene& scene : {importScene(level), importScene(folder / "export.glb")}) {
            EXPECT_EQ(scene.materials.at(0).transmission, 0.5f) << target;
            EXPECT_NEAR(firstCodeOf(scene, scene.materials[0].map(MapSlot::Transmission)), 150, 2) << target;
        }
    }
}

TEST(Targets, AMobileLevelLooksTheSameOnAGpuWithoutAstc) {
    const TempFolder folder;
    std::filesystem::copy("tests/data/baked-v1/rooms", folder / "level", std::filesystem::copy_options::recursive);
    nlohmann::json manifest = nlohmann::json::parse(readText(folder / "level/manifest.json"));
    std::erase_if(manifest["targets"].get_ref<nlohmann::json::array_t&>(),
                  [](const nlohmann::json& target) { return target["name"] != "mobile"; });
    folder.write("level/manifest.json", manifest.dump());

    const auto pictureWith = [&](const std::string& extensions) {
        const Outcome outcome =
            runProgram({"env", "MESA_EXTENSION_OVERRIDE=" + extensions, sconceProgram(), "render", folder / "level",
                        "-o", folder / "a.png", "--size", "96x64", "--api", "gles"});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return bytesOf(loadImage(folder / "a.png"));
    };
    const Bytes byGpu = pictureWith(""), byRuntime = pictureWith("-GL_KHR_texture_compression_astc_ldr");
    for (std::size_t i = 0; i < byGpu.size(); ++i) ASSERT_NEAR(byRuntime.at(i), byGpu[i], 3) << i;
}

}  // namespace
}  // namespace sconce::test
