#include <atomic>
#include <csignal>

#include <sys/resource.h>

#include "formats/import/exr/exr.hpp"
#include "import_fixture.hpp"
#include "sample_level.hpp"
#include "sconce/baked_light.hpp"
#include "support/contents.hpp"

namespace sconce::test {
namespace {

namespace fs = std::filesystem;

class BakedFolder : public ImportFixture {
protected:
    void save(const std::vector<Target>& targets) const { saveBakedLevel(sampleLevel(targets), out); }

    PixelFormat lightFormat(TextureSupport support) const {
        return loadLevel(out, {support}).baked->lightmaps.at(0).light.format;
    }

    Contents everything() const { return contentsOf(folder.path()); }

    std::string errorAfterEdit(const std::string& file, const std::string& from, const std::string& to) const {
        const std::string whole = readText(out / file);
        folder.write("out/" + file, std::string(whole).replace(whole.find(from), from.size(), to));
        std::string error = errorOf([&] { loadLevel(out); });
        folder.write("out/" + file, whole);
        return error;
    }

    const fs::path out = folder / "out";
};

TEST_F(BakedFolder, ARoundTripLosesNothingAndTheFolderCanBeMoved) {
    save({Target::Float});
    fs::rename(out, folder / "moved");
    const Scene given = sampleLevel({}).scene, scene = import(folder / "moved");
    EXPECT_EQ(warnings, "");
    ASSERT_EQ(scene.instances.size(), 4U);

    forEachAttribute([](const auto& read, const auto& written) { EXPECT_EQ(read, written); }, scene.meshes[0],
                     given.meshes[0]);
    EXPECT_EQ(scene.meshes[0].indices, given.meshes[0].indices);
    EXPECT_TRUE(scene.instances[0].worldFromObject == given.instances[0].worldFromObject);
    EXPECT_TRUE(near(boundsOf(scene).max, {8, 1, 1}));
    EXPECT_TRUE(scene.instances[1].kind == ObjectKind::Detail && scene.instances[1].lightmap == 0);
    EXPECT_TRUE(scene.instances[3].kind == ObjectKind::Dynamic && scene.instances[3].lightmap == -1);
    EXPECT_EQ(scene.instances[2].mesh, scene.instances[3].mesh);

    const Material& paint = scene.materials[0];
    EXPECT_TRUE(paint.maps == given.materials[0].maps);
    EXPECT_TRUE(paint.shading == Shading::Phong && paint.shininess == 9 && paint.normalYDown && paint.hideTiling);
    EXPECT_EQ(paint.color, given.materials[0].color);
    EXPECT_EQ(scene.textures.at(1).image.pixels, given.textures[1].image.pixels);

    EXPECT_TRUE(scene.camera.fov == 33 && scene.exposure == 0.7f && scene.sky.rotation == 30);
    EXPECT_TRUE(scene.viewpoints.at(0).name == "porch" && scene.viewpoints[0].camera.fov == 44);
    EXPECT_EQ(scene.sky.image.pixels, given.sky.image.pixels);
    EXPECT_TRUE(scene.lights.at(0).name == "lamp" && scene.lights[0].mode == LightMode::Dynamic &&
                scene.lights[0].range == 3);
    EXPECT_TRUE(scene.baked->lightmaps.at(0).encoding == LightEncoding::LogBrightness &&
                scene.baked->lightmaps[0].bias == -0.1f);
    EXPECT_TRUE(near(loadExr(folder / "moved/lightmap-0.exr").at(3, 3), {0.5f, 1, 2, 1}));
    EXPECT_TRUE(mentions(readText(folder / "moved/report.json"), {"\"texels_per_metre\": 0.1,", "\"seconds\": 1.5"}));
}

TEST_F(BakedFolder, AFloatLevelIsPlainGltfWithoutTheDynamicObjects) {
    save({Target::Float});
    const Scene scene = import(out / "level.glb");
    ASSERT_EQ(scene.instances.size(), 2U);
    const Material& paint = scene.materials[0];
    const Map& color = paint.map(MapSlot::Color);
    EXPECT_TRUE(near(paint.emission, {17, 12, 4}));
    EXPECT_EQ(paint.alphaMode, AlphaMode::Mask);
    EXPECT_EQ(scene.textures.at(color.texture).image.at(0, 0), BytePixel(10, 20, 30, 128));
    EXPECT_TRUE(near(color.transform * glm::vec3(1), {3.5f, -1.75f}));
    EXPECT_EQ(scene.materials[1].shading, Shading::Unlit);
    EXPECT_EQ(scene.meshes[1].uvs[1], sampleLevel({}).scene.meshes[1].lightmapUvs);
}

TEST_F(BakedFolder, LoadsTheBestTargetThatTheGpuTakes) {
    save({Target::Float, Target::Mobile, Target::Desktop});
    EXPECT_EQ(lightFormat({}), PixelFormat::Bc4);
    EXPECT_EQ(lightFormat({.s3tc = false}), PixelFormat::Astc6x6);
    EXPECT_EQ(lightFormat({.s3tc = false, .astc = false}), PixelFormat::Rgba16F);

    save({Target::Desktop});
    EXPECT_FALSE(fs::exists(out / "mobile") || fs::exists(out / "lightmap-0.exr"));
    EXPECT_EQ(readText(out / "level.glb").find("PNG"), std::string::npos);
    EXPECT_EQ(lightFormat({.rgtc = false}), PixelFormat::R8);
    EXPECT_EQ(lightFormat({.s3tc = false}), PixelFormat::Bc4);
    EXPECT_EQ(loadLevel(out, {{.s3tc = false}}).textures.at(0).packed.format, PixelFormat::Rgba8);

    save({Target::Mobile});
    EXPECT_EQ(lightFormat({.astc = false}), PixelFormat::Rgba8);
}

TEST_F(BakedFolder, DamageIsAnErrorThatNamesTheFile) {
    save({Target::Desktop});
    EXPECT_TRUE(
        mentions(errorAfterEdit("manifest.json", "\"version\": 2", "\"version\": 3"), {"manifest.json", "newer"}));
    EXPECT_TRUE(mentions(errorAfterEdit("manifest.json", "\"texture\": 1", "\"texture\": 2"), {"textures[1].texture"}));
    EXPECT_TRUE(mentions(errorAfterEdit("manifest.json", "desktop/light", "../light"), {"within the baked folder"}));
    EXPECT_TRUE(mentions(errorAfterEdit("level.glb", "\"lightmap\":0", "\"lightmap\":1"), {"level.glb", "lightmap"}));
    EXPECT_TRUE(mentions(errorAfterEdit("level.glb", "\"image\":1", "\"image\":7"), {"level.glb", "image"}));
    EXPECT_TRUE(mentions(errorAfterEdit("level.glb", "TEXCOORD_1", "TEXCOORD_9"), {"level.glb", "UVs"}));
    for (const char* file : {"desktop/light-0.ktx2", "dynamic.glb", "level.glb", "sky.hdr", "manifest.json"}) {
        fs::resize_file(out / file, fs::file_size(out / file) / 2);
        EXPECT_TRUE(mentions(errorOf([&] { loadLevel(out); }), {file}));
    }
}

TEST_F(BakedFolder, NeverReplacesWhatIsNotABake) {
    folder.write("out/manifest.json", R"({"name": "my web app"})");
    folder.write("notes.txt", "mine");
    const auto before = everything();
    EXPECT_TRUE(mentions(errorOf([&] { checkBakeDestination(out); }), {"out", "not a baked level"}));
    EXPECT_TRUE(mentions(errorOf([&] { save({Target::Float}); }), {"not a baked level"}));
    EXPECT_TRUE(mentions(errorOf([&] { checkBakeDestination(folder / "notes.txt"); }), {"notes.txt", "not a folder"}));
    EXPECT_TRUE(
        mentions(errorOf([&] { checkBakeDestination(folder / "notes.txt/out"); }), {"notes.txt", "cannot be written"}));
    checkBakeDestination(folder / "new/parents/out");
    EXPECT_EQ(everything(), before);
}

TEST_F(BakedFolder, KeepsTheFilesThatAUserPutInIt) {
    save({Target::Mobile});
    folder.write("out/shots/one.txt", "one");
    folder.write("out/mobile/notes.txt", "two");
    fs::create_directory_symlink("shots", out / "link");
    save({Target::Desktop});
    EXPECT_EQ(readText(out / "link/one.txt") + readText(out / "mobile/notes.txt"), "onetwo");
    EXPECT_FALSE(fs::exists(out / "mobile/light-0.ktx2"));

    folder.write("out/lightmap-0.exr", "painted by hand");
    const auto before = everything();
    EXPECT_TRUE(mentions(errorOf([&] { save({Target::Float}); }), {"lightmap-0.exr", "move it"}));
    EXPECT_EQ(everything(), before);
}

TEST_F(BakedFolder, FollowsLinksAndMakesParents) {
    fs::create_directory_symlink("deep/down/real", out);
    for (int bake = 0; bake < 2; ++bake)
        saveBakedLevel(sampleLevel({Target::Desktop}), out.string() + (bake == 0 ? "" : "/"));
    EXPECT_TRUE(fs::is_symlink(out));
    EXPECT_EQ(loadLevel(folder / "deep/down/real/").instances.size(), 4U);
}

TEST_F(BakedFolder, AFailedOrKilledSaveLeavesTheEarlierBakeWhole) {
    save({Target::Desktop});
    const auto before = everything();
    // A limit on the size of files stands for a full disk. Unless its signal is ignored, it ends the process too.
    const auto saveOnSmallDisk = [&](void (*onSignal)(int)) {
        const rlimit noCore{0, 0}, smallFiles{2000, 2000};
        setrlimit(RLIMIT_CORE, &noCore);
        setrlimit(RLIMIT_FSIZE, &smallFiles);
        std::signal(SIGXFSZ, onSignal);
        _exit(mentions(errorOf([&] { save({Target::Float}); }), {"cannot be written"}) ? 0 : 1);
    };
    EXPECT_EXIT(saveOnSmallDisk(SIG_IGN), testing::ExitedWithCode(0), "");
    EXPECT_EQ(everything(), before);

    EXPECT_EXIT(saveOnSmallDisk(SIG_DFL), testing::KilledBySignal(SIGXFSZ), "");
    EXPECT_EQ(lightFormat({}), PixelFormat::Bc4);
    save({Target::Desktop});
    EXPECT_EQ(everything(), before) << "what the killed save left is cleared";
}

TEST_F(BakedFolder, ASaveThatIsCancelledAtAnyFileLeavesAllAsItWas) {
    save({Target::Desktop});
    const auto before = everything();
    std::atomic<int> asked = 0;
    const BakedLevel level = sampleLevel({Target::Float});
    saveBakedLevel(level, TempFolder() / "out", [&] { return ++asked < 0; });
    ASSERT_GT(asked, 8);
    for (int last = asked; last > 0; --last) {
        asked = 0;
        EXPECT_TRUE(
            mentions(errorOf([&] { saveBakedLevel(level, out, [&] { return ++asked >= last; }); }), {"cancelled"}));
        EXPECT_EQ(everything(), before);
    }
}

TEST_F(BakedFolder, ALevelWithNothingInItOpens) {
    saveBakedLevel({.targets = {{Target::Float}}}, out);
    EXPECT_TRUE(loadLevel(out).instances.empty());
}

}  // namespace
}  // namespace sconce::test
