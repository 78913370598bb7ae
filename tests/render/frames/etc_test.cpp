#include "assets/images/etc.hpp"

#include "assets/images/block_decode.hpp"
#include "core/pixel_format.hpp"
#include "core/random.hpp"
#include "frames.hpp"
#include "gpu/program.hpp"
#include "sconce/bake.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/import.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

using enum PixelFormat;

ByteImage asMesaReads(const PackedTexture& packed) {
    gpu::Device device(HeadlessContext::loader());
    const gpu::Texture texture(packed);
    const gpu::Target target({{packed.width, packed.height}, gpu::TargetFormat::Rgba8});
    const gpu::Program copy(
        device, "copy",
        "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }",
        "uniform sampler2D uImage; out vec4 color; void main() { ivec2 p = ivec2(gl_FragCoord.xy);"
        "color = texelFetch(uImage, ivec2(p.x, textureSize(uImage, 0).y - 1 - p.y), 0); }");
    target.bind();
    copy.set("uImage", texture, gpu::kUnfiltered);
    device.drawFullscreen({.depthTest = false, .depthWrite = false});
    return contentsOf(target);
}

// Random bits reach every mode.
TEST(Etc, AnyBlockDecodesAsMesaHasIt) {
    const HeadlessContext context(Api::Gles);
    for (const PixelFormat format : {Etc2Rgb, Etc2Rgba, EacR11, EacRg11}) {
        PackedTexture noise{format, false, 126, 127, {Bytes(byteCount(format, 126, 127))}};
        for (std::size_t i = 0; i < noise.mips[0].size(); ++i) noise.mips[0][i] = hash(i, 1) & 255;
        const PackedTexture own = decodeBlocks(noise);
        const int channels = blockOf(own.format).bytes;
        const ByteImage mesas = asMesaReads(noise);
        int most = 0;
        for (std::size_t i = 0; i < own.mips[0].size(); ++i)
            most =
                std::max(most, std::abs(own.mips[0][i] - mesas.pixels[i / channels][static_cast<int>(i % channels)]));
        EXPECT_LE(most, channels == 4 ? 0 : 1) << static_cast<int>(format);
    }
}

double rootMeanSquareMiss(const ByteImage& image, PixelFormat format, int channels) {
    const ByteImage read = asMesaReads({format, false, image.width, image.height, {encodeEtc(image, format)}});
    double sum = 0;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        for (int k = 0; k < channels; ++k) sum += square(read.pixels[i][k] - image.pixels[i][k]);
    }
    return std::sqrt(sum / static_cast<double>(channels * image.pixels.size()));
}

TEST(Etc, EachKindOfPictureComesOutClose) {
    const HeadlessContext context(Api::Gles);
    const ByteImage gradient =
        paint(62, 63, [](int x, int y) { return BytePixel(4 * x, 4 * y, 255 - 2 * (x + y), 2 * (x + y)); });
    const ByteImage grain = paint(64, 64, [](int x, int y) {
        return BytePixel(glm::ivec3(60 + x, 50 + y, 40) + static_cast<int>(hash(x, y) % 48), 255);
    });
    const ByteImage weave = paint(64, 64, [](int x, int y) {
        const std::uint32_t thread = hash(x / 4, y / 4, hash(x, y) % 2);
        return BytePixel(thread & 255, thread >> 8 & 255, thread >> 16 & 255, 255);
    });
    EXPECT_LT(rootMeanSquareMiss(gradient, Etc2Rgba, 4), 1.2);
    EXPECT_LT(rootMeanSquareMiss(gradient, EacRg11, 2), 1);
    EXPECT_LT(rootMeanSquareMiss(grain, Etc2Rgb, 3), 4.5);
    EXPECT_LT(rootMeanSquareMiss(grain, EacR11, 1), 2.2);
    EXPECT_LT(rootMeanSquareMiss(weave, Etc2Rgb, 3), 6);
}

TEST(Etc, BlackStaysBlackBesideAnyLight) {
    const HeadlessContext context(Api::Gles);
    const ByteImage image = paint(128, 128, [](int x, int y) {
        const std::uint32_t brightest = hash(x / 4, y / 4) % 256;
        return BytePixel(hash(x, y) % 3 == 0 ? x / 4 % 10 : hash(y, x) % (brightest + 1));
    });
    for (const PixelFormat format : {EacR11, Etc2Rgba}) {
        const ByteImage read = asMesaReads({format, false, 128, 128, {encodeEtc(image, format)}});
        const int k = format == EacR11 ? 0 : 3;
        for (std::size_t i = 0; i < image.pixels.size(); ++i)
            ASSERT_TRUE(image.pixels[i][k] > 9 || read.pixels[i][k] <= image.pixels[i][k]) << i;
    }
}

TEST(Etc, ServesALevelThatWasBakedForAnotherGpu) {
    Scene scene = solidScene();
    scene.lights = {sunFrom({1, 2, 1})};
    scene.lights[0].color = {1, 0.7f, 0.4f};
    scene.materials[0] = {};
    scene.materials[0].map(MapSlot::Color) =
        addMap(scene, paint(42, 42, [](int x, int y) { return BytePixel(5 * x, 5 * y, 99, 255); }));
    scene.materials[0].map(MapSlot::Normal) = addMap(scene, paint(42, 42, [](int x, int y) {
                                                         return normalTexel({std::sin(0.3 * x), std::cos(0.2 * y), 3});
                                                     }));
    for (const Target target : {Target::Mobile, Target::Desktop}) {
        const TempFolder folder;
        saveBakedLevel(bake(scene, {.quality = Quality::Draft, .atlas = 64, .targets = {target}}), folder / "level");
        const Scene plain = loadLevel(folder / "level", {.support = {false, false, false, false}});
        const Scene etc = loadLevel(folder / "level", {.support = {false, false, false, false, true}});
        const Lightmap& page = bakedLightOf(etc).lightmaps.at(0);
        EXPECT_EQ(page.light.format, EacR11);
        EXPECT_EQ(page.chroma.format, EacRg11);
        EXPECT_EQ(page.sunMask.edges.format, EacRg11);
        EXPECT_TRUE(isEtc(page.direction.format));
        EXPECT_EQ(etc.textures[etc.materials[0].map(MapSlot::Color).texture].packed.format, Etc2Rgb);
        EXPECT_EQ(etc.textures[etc.materials[0].map(MapSlot::Normal).texture].packed.format, EacRg11);
        const HdrImage expected = draw(plain, {.api = Api::Gles});
        EXPECT_LT(meanDifference(draw(etc, {.api = Api::Gles}), expected), 0.01f * maxComponent(meanOf(expected)));
    }
}

}  // namespace
}  // namespace sconce::test
