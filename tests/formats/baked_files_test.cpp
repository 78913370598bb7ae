#include "sconce/baked_files.hpp"

#include <thread>

#include <gmock/gmock.h>

#include "import_fixture.hpp"
#include "sample_level.hpp"
#include "sconce/baked_light.hpp"
#include "support/contents.hpp"

namespace sconce::test {
namespace {

class BakedFiles : public ImportFixture {
protected:
    BakedFiles() {
        const auto out = folder / "out";
        saveBakedLevel(sampleLevelWithActors({Target::Desktop, Target::Mobile, Target::Float}), out);
        held = contentsOf(out);
        std::filesystem::remove_all(out);
    }

    std::string errorWithName(const std::string& name) {
        const std::string whole = held["manifest.json"], from = "desktop/chroma-0.ktx2";
        held["manifest.json"].replace(whole.find(from), from.size(), name);
        std::string error = errorOf([&] { loadBakedLevel(source); });
        held["manifest.json"] = whole;
        return error;
    }

    Contents held;
    std::vector<std::string> asked;
    const FileSource source = [this, caller = std::this_thread::get_id()](const std::string& name) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        asked.push_back(name);
        return Bytes(held[name].begin(), held[name].end());
    };
};

TEST_F(BakedFiles, EachTargetLoadsFromJustTheFilesThatAreListedForIt) {
    const std::array<std::pair<TextureSupport, PixelFormat>, 3> gpus{
        {{{}, PixelFormat::Bc4},
         {{.s3tc = false}, PixelFormat::Astc6x6},
         {{.s3tc = false, .astc = false}, PixelFormat::Rgba16F}}};
    for (const auto& [support, format] : gpus) {
        asked.clear();
        const std::vector<std::string> names = filesToLoad(source, support);
        EXPECT_THAT(std::exchange(asked, {}), testing::ElementsAre("manifest.json"));
        const Scene scene = loadBakedLevel(source, {support});
        EXPECT_THAT(asked, testing::UnorderedElementsAreArray(names));
        EXPECT_EQ(scene.baked->lightmaps.at(0).light.format, format);
        EXPECT_EQ(scene.baked->layers.at(0).tiles.size(), 3U);
    }
}

TEST_F(BakedFiles, AMissingFileIsNamed) {
    held.erase("probes.bin");
    EXPECT_EQ(errorOf([&] { loadBakedLevel(source); }), "probes.bin: is missing, or empty");
}

TEST_F(BakedFiles, NoNameLeadsOutOfTheFolderOnAnySystem) {
    for (const char* name : {"../a", "a/../../b", "/a", R"(..\\a)", R"(\\\\host\\a)", "C:a", R"(a\u0000)", ""}) {
        EXPECT_TRUE(mentions(errorWithName(name), {"lightmaps[0].chroma", "within the baked folder"})) << name;
    }
    EXPECT_TRUE(mentions(errorWithName("desktop/light-0.ktx2"), {"light-0.ktx2", "named twice"}));
}

TEST_F(BakedFiles, AModelCannotReachOtherFiles) {
    held["level.glb"] = R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "README.md", "byteLength": 4}]})";
    EXPECT_TRUE(mentions(errorOf([&] { loadBakedLevel(source); }), {"level.glb", "its buffer itself"}));
}

}  // namespace
}  // namespace sconce::test
