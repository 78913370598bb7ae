#include "formats/images/image_codec.hpp"
#include "formats/import/exr/exr.hpp"
#include "import_fixture.hpp"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#define SCONCE_CHECKS_LEAKS
#endif
#endif

namespace sconce::test {
namespace {

using ImageFile = ImportFixture;

HdrImage unevenLight() {
    HdrImage image(40, 9);
    for (int i = 0; i < 40 * 9; ++i) image.pixels[i] = glm::vec4(i, i % 7 * 0.125f, 2e5f * (i == 3), i % 2);
    return image;
}

TEST_F(ImageFile, PngKeepsEveryByteAndIsLinearAsLight) {
    ByteImage image(3, 2, {188, 0, 255, 51});
    image.at(2, 1) = {1, 2, 3, 4};
    writePng("a.png", image);
    EXPECT_EQ(loadImage(folder / "a.png").pixels, image.pixels);
    EXPECT_TRUE(near(loadHdrImage(folder / "a.png").at(0, 0), {0.5f, 0, 1, 0.2f}, 0.005f));
}

TEST_F(ImageFile, ExrKeepsEveryFloat) {
    saveExr(unevenLight(), folder / "a.exr");
    const HdrImage image = loadExr(folder / "a.exr");
    EXPECT_EQ(image.width, 40);
    EXPECT_EQ(image.pixels, unevenLight().pixels);
}

TEST_F(ImageFile, RadianceKeepsAHundredthOfTheBrightestChannel) {
    writeFile(folder / "a.hdr", encodeHdr(unevenLight()));
    const HdrImage image = loadHdrImage(folder / "a.hdr");
    EXPECT_NEAR(image.at(3, 0).b, 2e5f, 2e3f);
    EXPECT_NEAR(image.at(39, 8).r, 359, 3.6f);
}

TEST_F(ImageFile, AFileCutAnywhereIsAnError) {
    saveExr(unevenLight(), folder / "a.exr");
    writeFile(folder / "a.hdr", encodeHdr(unevenLight()));
    writePng("a.png", ByteImage(40, 9, {1, 2, 3, 4}));
    for (const std::string name : {"a.exr", "a.hdr", "a.png"}) {
#ifdef SCONCE_CHECKS_LEAKS
        // When tinyexr 1.0.1 fails, it loses its own copy of the header, which no caller can reach.
        std::optional<__lsan::ScopedDisabler> libraryLeak;
        if (name == "a.exr") libraryLeak.emplace();
#endif
        const std::string whole = readText(folder / name);
        for (std::size_t size = 0; size + 8 < whole.size(); size += whole.size() / 23) {
            const std::filesystem::path path = folder.write(name, whole.substr(0, size));
            EXPECT_TRUE(mentions(errorOf([&] { name == "a.exr" ? loadExr(path) : loadHdrImage(path); }), {name}))
                << size;
        }
    }
}

TEST_F(ImageFile, ASizeOverTheLimitIsRefusedFromItsHeader) {
    const std::filesystem::path path =
        folder.write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 40000\n....");
    EXPECT_TRUE(mentions(errorOf([&] { loadHdrImage(path); }), {"40000x20000", "16384"}));
}

}  // namespace
}  // namespace sconce::test
