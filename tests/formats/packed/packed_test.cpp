// The forms in which a site holds a level's files.

#include <random>

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

#include "assets/images/block_decode.hpp"
#include "assets/images/mipmaps.hpp"
#include "core/pixel_format.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "formats/packed/packed_file.hpp"
#include "sconce/shapes.hpp"

namespace sconce::test {
namespace {

constexpr TextureUse kColorUse{.channels = {true, true, true, false}, .srgb = true};
constexpr TextureUse kLeafUse{.channels = glm::bvec4(true), .srgb = true, .alphaIsOpacity = true, .maskChannel = 3};
constexpr TextureUse kNormalUse{.channels = {true, true, false, false}, .normal = true};
constexpr TextureUse kGreenUse{.channels = {false, true, false, false}};
constexpr TextureSupport kOnlyBc{.astc = false}, kOnlyAstc{false, false, false, true};
constexpr TextureSupport kOnlyEtc{false, false, false, false, true}, kNoBlocks{false, false, false, false};

Bytes unpacked(const packed::Pieces& pieces, const TextureSupport& support = {}, std::size_t count = 100) {
    Bytes file;
    for (std::size_t i = 0; i < std::min(count, pieces.size()); ++i) append(file, pieces[i]);
    return packed::unpackFile(file, support, "a file");
}

// Waves of colour under a little grain, with a clear corner.
ByteImage waves(int width, int height) {
    std::minstd_rand random;
    ByteImage image(width, height);
    for (int i = 0; i < width * height; ++i) {
        const glm::vec2 at(i % width, i / width);
        const glm::vec3 wave(std::sin(at.x / 9), std::sin(at.y / 11), std::sin((at.x + at.y) / 23));
        image.pixels[i] = {120.0f + 70.0f * wave + static_cast<float>(random() % 9), at.x + at.y < 30 ? 0 : 255};
    }
    return image;
}

double meanError(PackedTexture texture, int mip, const ByteImage& wanted, const TextureUse& use) {
    if (blockOf(texture.format).side > 1) texture = decodeBlocks(texture);
    const int channels = blockOf(texture.format).bytes;
    EXPECT_EQ(texture.mips[mip].size(), wanted.pixels.size() * channels);
    double sum = 0, count = 0;
    for (std::size_t i = 0; i < wanted.pixels.size(); ++i) {
        for (int c = 0; c < 4; ++c) {
            if (use.channels[c]) sum += std::abs(texture.mips[mip].at(i * channels + c) - wanted.pixels[i][c]), ++count;
        }
    }
    return sum / count;
}

packed::Pieces packedImage(const ByteImage& image, const TextureUse& use, float step, float largeBlockError = 0) {
    const auto mips = static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(image.width, image.height))));
    return packed::packImage(image, use, mips, {[step](int mip) { return std::ldexp(step, -mip); }, largeBlockError});
}

TEST(PackedImage, OfAnySizeComesBackExactlyWithTheFinestSteps) {
    for (const glm::ivec2 size : {glm::ivec2(1, 1), {1, 9}, {37, 2}, {45, 51}, {64, 64}}) {
        ByteImage image(size.x, size.y);
        std::minstd_rand random;
        for (BytePixel& texel : image.pixels) texel = glm::ivec4(random() % 2, random() % 2, random() % 2, 1) * 255;
        const PackedTexture texture = decodeKtx2(unpacked(packedImage(image, kColorUse, 0), kNoBlocks), "");
        EXPECT_EQ(texture.mips, withMips(image, kColorUse).mips) << size.x << "x" << size.y;
    }
}

TEST(PackedImage, IsSmallAndBecomesTheBlocksOfEachGpu) {
    const ByteImage image = waves(96, 64);
    using enum PixelFormat;
    for (const auto& [use, bc, etc] : {std::tuple(kColorUse, Bc1, Etc2Rgb),
                                       {kLeafUse, Bc3, Etc2Rgba},
                                       {kNormalUse, Bc5, EacRg11},
                                       {kGreenUse, Bc1, Etc2Rgb}}) {
        const packed::Pieces pieces = packedImage(image, use, 8);
        std::size_t bytes = 0;
        for (const Bytes& piece : pieces) bytes += piece.size();
        EXPECT_LT(bytes, image.pixels.size() / 4);
        for (const auto& [support, format] : {std::pair(kOnlyBc, bc), {kOnlyAstc, Astc4x4}, {kOnlyEtc, etc}}) {
            const PackedTexture texture = decodeKtx2(unpacked(pieces, support), "");
            EXPECT_EQ(texture.format, format);
            EXPECT_EQ(texture.srgb, use.srgb);
            EXPECT_EQ(texture.mips.size(), 7U);
            EXPECT_LT(meanError(texture, 0, image, use), 4) << static_cast<int>(format);
        }
        const PackedTexture coarse = decodeKtx2(unpacked(packedImage(image, use, 8, 6), kOnlyAstc), "");
        EXPECT_EQ(coarse.format, Astc6x6);
        EXPECT_LT(meanError(coarse, 0, image, use), 4);
    }
}

TEST(PackedImage, GivesATrueMipFromItsFirstPiecesAndWholeBlocksAtEverySize) {
    const ByteImage image = waves(64, 64);
    const packed::Pieces pieces = packedImage(image, kNormalUse, 8);
    const PackedTexture quarter = decodeKtx2(unpacked(pieces, kNoBlocks, pieces.size() - 2), "");
    EXPECT_LT(meanError(quarter, 0, smallerMips(image, kNormalUse)[1], kNormalUse), 1);

    const packed::Pieces ragged = packedImage(waves(50, 35), kColorUse, 8);
    for (std::size_t count = 1; count <= ragged.size(); ++count) {
        const PackedTexture texture = decodeKtx2(unpacked(ragged, kOnlyBc, count), "");
        EXPECT_EQ((texture.width | texture.height) % 4, 0);
        EXPECT_EQ(std::max(texture.width, texture.height) >> (texture.mips.size() - 1), 1);
    }
}

TEST(PackedImage, KeepsWhatIsClearClearAndWhatIsSolidSolid) {
    const ByteImage image = waves(64, 64);
    const Bytes texels = decodeKtx2(unpacked(packedImage(image, kLeafUse, 6), kNoBlocks), "").mips[0];
    for (std::size_t i = 0; i < image.pixels.size(); ++i) ASSERT_EQ(texels[4 * i + 3], image.pixels[i].a) << i;
}

TEST(PackedMips, LoseNothingAndMayLackTheLargest) {
    for (const std::string name : {"desktop/light-0", "desktop/chroma-0", "mobile/light-0", "float/light-0"}) {
        const Bytes file = readFile("tests/data/baked-v1/rooms/" + name + ".ktx2");
        const PackedTexture texture = decodeKtx2(file, name);
        const packed::Pieces pieces = packed::packMips(texture);
        EXPECT_EQ(unpacked(pieces), file);
        EXPECT_EQ(unpacked(packed::packBytes(file)), file);
        const PackedTexture smallest = decodeKtx2(unpacked(pieces, {}, 2), name);
        EXPECT_EQ(smallest.mips, std::vector<Bytes>{texture.mips.back()});
        EXPECT_EQ(smallest.width, texture.width >> (texture.mips.size() - 1));
    }
}

void expectSameTriangles(const std::vector<std::uint32_t>& indices, const std::vector<std::uint32_t>& wanted) {
    ASSERT_EQ(indices.size(), wanted.size());
    for (std::size_t i = 0; i < wanted.size(); i += 3) {
        const std::array twice{wanted[i], wanted[i + 1], wanted[i + 2], wanted[i], wanted[i + 1]};
        ASSERT_NE(std::search(twice.begin(), twice.end(), &indices[i], &indices[i] + 3), twice.end()) << i;
    }
}

template <class Value>
float farthestApart(const std::vector<Value>& a, const std::vector<Value>& b) {
    EXPECT_EQ(a.size(), b.size());
    float farthest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) farthest = std::max(farthest, glm::distance(a[i], b.at(i)));
    return farthest;
}

// Returns the bytes that it takes.
std::size_t expectComesBack(const packed::MeshArrays& mesh) {
    packed::RangeEncoder encoder;
    packed::MeshCoder().encode(encoder, mesh);
    const Bytes code = std::move(encoder).finish();
    packed::MeshArrays back{.indices = std::vector<std::uint32_t>(mesh.indices.size()), .uvBits = mesh.uvBits};
    back.positions.resize(mesh.positions.size());
    back.normals.resize(mesh.normals.size());
    back.tangents.resize(mesh.tangents.size());
    back.uvs[1].resize(mesh.uvs[1].size());
    const std::string where = "a mesh";
    packed::RangeDecoder decoder(code, where);
    packed::MeshCoder().decode(decoder, back);

    expectSameTriangles(back.indices, mesh.indices);
    EXPECT_EQ(textOf(bytesOf(back.positions)), textOf(bytesOf(mesh.positions)));
    EXPECT_LT(farthestApart(back.normals, mesh.normals), 0.005f);
    EXPECT_LT(farthestApart(back.tangents, mesh.tangents), 0.02f);
    EXPECT_LT(farthestApart(back.uvs[1], mesh.uvs[1]), std::ldexp(0.71f, -mesh.uvBits[1]));
    return code.size();
}

TEST(PackedMesh, OfASphereKeepsItsPositionsExactlyInAFewBytesAVertex) {
    const Mesh sphere = makeGeosphere(1.3f, 4);
    packed::MeshArrays mesh{sphere.indices, sphere.positions, sphere.normals, {}, {}, {0, 13}};
    for (const glm::vec3& position : sphere.positions) mesh.uvs[1].emplace_back(position);
    EXPECT_LT(expectComesBack(mesh), 14 * sphere.positions.size());
}

TEST(PackedMesh, OfTrianglesAtRandomComesBackWithItsTwinsSliversAndExtremes) {
    std::minstd_rand random;
    const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    const auto direction = [&] { return glm::normalize(glm::vec3(any(), any(), any() + 1e-4f)); };
    for (const float size : {0.0f, 1e-38f, 1.0f, 1e38f}) {
        constexpr std::uint32_t kVertices = 120;
        packed::MeshArrays mesh{.uvBits = {0, 12}};
        for (std::uint32_t i = 0; i < kVertices; ++i) {
            mesh.positions.push_back(i % 3 == 2 ? mesh.positions[random() % i] : size * glm::vec3(any(), any(), any()));
            mesh.normals.push_back(direction());
            mesh.tangents.emplace_back(direction(), any() < 0 ? -1 : 1);
            mesh.uvs[1].emplace_back(900 * any(), any());
            mesh.indices.insert(mesh.indices.end(), {i, i / 2, static_cast<std::uint32_t>(random() % kVertices)});
        }
        expectComesBack(mesh);
    }
}

TEST(PackedModel, LoadsAsTheLevelThatItWas) {
    for (const std::string folder : {"tests/data/baked-v1/every-key/", "tests/data/baked-v2/crates/"}) {
        const Scene wanted = loadLevel(folder),
                    scene = loadBakedLevel([&](const std::string&name) {
                        const NamedFile file{readFile(folder + name), name};
                        return name.ends_with(".glb") ? unpacked(packed::packModel(file, {{14, 14, 14}})) : file.bytes;
                    });
        ASSERT_EQ(scene.meshes.size(), wanted.meshes.size());
        for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
            const Mesh &mesh = scene.meshes[i], &before = wanted.meshes[i];
            expectSameTriangles(mesh.indices, before.indices);
            EXPECT_EQ(mesh.positions, before.positions);
            EXPECT_EQ(mesh.weights, before.weights);
            EXPECT_LT(farthestApart(mesh.normals, before.normals), 0.005f);
            EXPECT_LT(farthestApart(mesh.uvs[0], before.uvs[0]), 5e-5f);
            EXPECT_LT(farthestApart(mesh.lightmapUvs, before.lightmapUvs), 5e-5f);
        }
    }
}

}  // namespace
}  // namespace sconce::test
