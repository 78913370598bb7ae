#include "assets/images/pixel_source.hpp"

#include "import_fixture.hpp"
#include "sample_level.hpp"
#include "sconce/baked_files.hpp"
#include "support/contents.hpp"

namespace sconce::test {
namespace {

class LoadedPixels : public ImportFixture {
protected:
    LoadedPixels() { saveBakedLevel(sampleLevel({Target::Desktop}), folder / "out"); }

    static PackedTexture lightOf(const Scene& scene) { return scene.baked->lightmaps.at(0).light; }
};

TEST_F(LoadedPixels, OfABakedFolderAreReadAgainFromAnyWorkingFolder) {
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(folder.path());
    const PackedTexture whole = lightOf(loadLevel("out"));
    std::filesystem::current_path(before);

    PackedTexture light = whole;
    releasePixels(light);
    EXPECT_TRUE(isReleased(light) && light.mips.size() == whole.mips.size() && light.mips[0].capacity() == 0);
    restorePixels(light);
    EXPECT_EQ(light.mips, whole.mips);
}

TEST_F(LoadedPixels, WhoseFileHasChangedOrGoneAreAnErrorThatNamesIt) {
    PackedTexture light = lightOf(loadLevel(folder / "out"));
    releasePixels(light);
    BakedLevel other = sampleLevel({Target::Desktop});
    ++other.targets[0].lightmaps[0].light.mips[0][0];
    saveBakedLevel(other, folder / "out");
    EXPECT_TRUE(mentions(errorOf([&] { restorePixels(light); }), {"light-0.ktx2", "has changed"}));
    std::filesystem::remove_all(folder / "out");
    EXPECT_TRUE(mentions(errorOf([&] { restorePixels(light); }), {"light-0.ktx2"}));
}

TEST_F(LoadedPixels, OfAHostStayUnlessItsSourceMayBeKept) {
    Contents held = contentsOf(folder / "out");
    const FileSource source = [&](const std::string& name) { return Bytes(held[name].begin(), held[name].end()); };
    for (const bool keep : {false, true}) {
        PackedTexture light = lightOf(loadBakedLevel(source, {.keepFileSource = keep}));
        releasePixels(light);
        EXPECT_EQ(isReleased(light), keep);
        restorePixels(light);
        EXPECT_FALSE(light.mips[0].empty());
    }
}

TEST_F(LoadedPixels, OfAModelAreDecodedAgainUnlessTheGameHasPaintedThem) {
    writePng("wood.png", ByteImage(2, 2, {9, 8, 7, 255}));
    folder.write("model.mtl", "newmtl wood\nmap_Kd wood.png\n");
    Texture texture =
        importText("model.obj", std::string("mtllib model.mtl\nusemtl wood\n") + kTriangleObj).textures[0];
    releasePixels(texture);
    EXPECT_TRUE(texture.image.empty() && hasPixels(texture));
    restorePixels(texture);
    EXPECT_EQ(texture.image.at(1, 1), BytePixel(9, 8, 7, 255));

    texture.image.at(1, 1).r = 0;
    releasePixels(texture);
    EXPECT_FALSE(texture.image.empty());
}

}  // namespace
}  // namespace sconce::test
