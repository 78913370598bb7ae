#include <gmock/gmock.h>

#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

std::string repeated(const std::string& text, int count, const std::string& between = ",") {
    std::string all = text;
    for (int made = 1; made < count; made *= 2) all += between + all;
    all.resize(count * (text.size() + between.size()) - between.size());
    return all;
}

// The start of a grey PNG of that many pixels each way. Its checksums are not read.
std::string pngHeader(int side) {
    const std::string word{0, 0, static_cast<char>(side >> 8), static_cast<char>(side)};
    using namespace std::string_literals;
    return "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"s + word + word + "\x08\0\0\0\0....\0\0\0\0IDAT...."s;
}

class UnderAMemoryCap : public testing::Test {
protected:
    // Half a gigabyte, and five seconds of the processor: a small share of what any of these files asks for.
    static void expectRefusal(const std::filesystem::path& file, const std::string& cause) {
        const Outcome outcome =
            runProgram({"sh", "-c", R"(ulimit -v 500000; ulimit -t 5; exec "$0" info "$1")", sconceProgram(), file});
        EXPECT_EQ(outcome.status, 1) << file;
        EXPECT_THAT(outcome.err, testing::AllOf(testing::StartsWith("error: "), testing::HasSubstr(cause)));
    }

    // Its one accessor has `count` elements, all zero.
    std::filesystem::path gltf(const std::string& count, const std::string& body) const {
        return folder.write("a.gltf", R"({"asset": {"version": "2.0"}, "accessors": [{"componentType": 5126,
            "type": "VEC3", "count": )" + count +
                                          "}], " + body + "}");
    }

    static std::string meshes(int primitives, int nodes) {
        return R"("meshes": [{"primitives": [)" + repeated(R"({"attributes": {"POSITION": 0}})", primitives) +
               R"(]}], "nodes": [)" + repeated(R"({"mesh": 0})", nodes) + "]";
    }

    std::filesystem::path scene(const std::string& keys) const {
        return folder.write("a.json", R"({"version": 1, )" + keys + "}");
    }

    TempFolder folder;
};

TEST_F(UnderAMemoryCap, AHugeFileIsNotRead) {
    for (const char* name : {"a.glb", "a.obj", "a.json", "a.png", "a.r16", "baked/manifest.json"}) {
        std::filesystem::resize_file(folder.write(name, "x"), std::uint64_t{1} << 33);  // It is all one hole.
    }
    for (const char* name : {"a.glb", "a.obj", "a.json", "a.png", "baked"}) expectRefusal(folder / name, "2 GiB");
    expectRefusal(folder / "a.r16", "65536x65536, which is too large");
}

TEST_F(UnderAMemoryCap, AHugeImageIsNotDecoded) {
    expectRefusal(folder.write("a.png", pngHeader(9000)), "2 to 8192");
    folder.write("a.png", pngHeader(20000));
    expectRefusal(scene(R"("sky": {"image": "a.png"})"), "1 to 16384");
    folder.write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16000 +X 16000\n");
    expectRefusal(scene(R"("sky": {"image": "a.hdr"})"), "cut off");

    std::string materials = R"("materials": {"plain": {})";
    for (char name = 'a'; name <= 'z'; ++name) {
        const std::string file = folder.write(name + std::string(".png"), pngHeader(16384)).filename();
        materials.append(",\"").append(file).append(R"(": {"color_map": ")").append(file).append("\"}");
    }
    expectRefusal(scene(materials + "}"), "limit of 4000 million pixels");
}

TEST_F(UnderAMemoryCap, DeepOrEndlessJsonIsNotBuilt) {
    expectRefusal(scene(R"("objects": )" + std::string(1'000'000, '[')), "limit of 100 levels");
    expectRefusal(gltf("3", R"("extras": )" + std::string(1'000'000, '[')), "limit of 100 levels");
    expectRefusal(scene(R"("objects": [)" + repeated("[]", 20'000'000) + "]"), "limit of 20 million values");
}

TEST_F(UnderAMemoryCap, AModelIsCountedBeforeItIsRead) {
    expectRefusal(gltf("4000000000", meshes(1, 1)), "limit of 100 million triangles");
    expectRefusal(gltf("90000000", meshes(1, 1)), "accessor with no data");
    expectRefusal(gltf("3000000", meshes(200, 1)), "limit of 100 million triangles");
    expectRefusal(gltf("3000000", meshes(1, 200)), "limit of 100 million triangles");
    expectRefusal(gltf("3", meshes(3000, 3000)), "limit of 4 million placed parts");
    expectRefusal(gltf("3000000", meshes(1, 1) + R"(, "animations": [{"samplers": [{"input": 0, "output": 0}],
        "channels": [)" + repeated(R"({"sampler": 0, "target": {"node": 0, "path": "scale"}})", 50) +
                                      "]}]"),
                  "limit of 50 million animation keys");
    expectRefusal(folder.write("a.obj", "v 0 0 0\nf " + repeated("1", 70'000, " ") + "\n"), "65536 corners");
}

TEST_F(UnderAMemoryCap, ASceneIsCountedBeforeItIsPlaced) {
    const std::string objects = R"("objects": [)" + repeated(R"({"model": "a.gltf"})", 10'000) + "]";
    gltf("60000", meshes(1, 1));
    expectRefusal(scene(objects), "limit of 100 million triangles");
    gltf("3", meshes(1, 2000));
    expectRefusal(scene(objects), "limit of 4 million placed parts");
}

TEST_F(UnderAMemoryCap, WhatIsWithinTheLimitsButDoesNotFitIsStillAnError) {
    std::filesystem::resize_file(folder.write("a.glb", "x"), 1 << 30);
    expectRefusal(folder / "a.glb", "out of memory");
}

}  // namespace
}  // namespace sconce::test
