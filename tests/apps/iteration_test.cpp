// A second bake, several processes and another denoiser.

#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/contents.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

using testing::Contains;
using testing::Not;

class Rebake : public testing::Test {
protected:
    Rebake() { std::filesystem::copy("tests/data/source", folder / "source"); }

    std::vector<std::string> words(const std::string& level, std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {sconceProgram(), "bake", folder / "source/rooms.json", "-o", folder / level,
                                         "--atlas", "48", "--samples", "16"});
        return options;
    }

    /// Returns the stages that were reused.
    std::vector<std::string> bake(const std::string& level, const std::vector<std::string>& options = {}) const {
        return reusedBy(words(level, options), level);
    }

    std::vector<std::string> reusedBy(const std::vector<std::string>& command, const std::string& level) const {
        const Outcome outcome = runProgram(command);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const auto report = nlohmann::json::parse(readText(folder / level / "report.json"));
        std::vector<std::string> reused;
        for (const nlohmann::json& stage : report["stages"]) {
            if (stage["reused"]) reused.push_back(stage["name"]);
        }
        return reused;
    }

    Contents filesOf(const std::string& level) const {
        Contents files = contentsOf(folder / level);
        files.erase("report.json");  // It has the times.
        return files;
    }

    void edit(const std::string& file, const std::string& from, const std::string& to) const {
        std::string text = readText(folder / "source" / file);
        folder.write("source/" + file, text.replace(text.find(from), from.size(), to));
    }

    TempFolder folder;
};

TEST_F(Rebake, MovingALampNeitherUnwrapsNorPacksMaterialsAgain) {
    EXPECT_THAT(bake("level"), testing::IsEmpty());
    edit("rooms.json", R"("exposure": 2)", R"("exposure": 3)");
    EXPECT_THAT(bake("level"), testing::IsSupersetOf({"unwrap", "pack", "gather", "layers", "compress", "materials"}));
    edit("rooms.json", "[-1.5, 2.1, 0]", "[-1.2, 1.8, 0.4]");
    const std::vector<std::string> reused = bake("level");
    EXPECT_THAT(reused, testing::IsSupersetOf({"unwrap", "texels", "materials"}));
    EXPECT_THAT(reused, Not(Contains("gather")));
}

TEST_F(Rebake, AChangeOfColourProbesOrTargetKeepsTheStagesThatDoNotReadIt) {
    bake("level");
    edit("rooms.json", "[0.4, 0.2, 0.1]", "[0.1, 0.2, 0.9]");
    EXPECT_THAT(bake("level"), testing::ElementsAre("unwrap", "pack", "texels", "lamps", "visibility", "materials"));
    edit("rooms.json", R"("spacing": 1.5)", R"("spacing": 1)");
    EXPECT_THAT(bake("level"), testing::ElementsAre("unwrap", "pack", "texels", "lamps", "bounces", "gather", "denoise",
                                                    "visibility", "materials"));
    EXPECT_THAT(bake("level", {"--target", "float"}),
                testing::AllOf(Contains("reflections"), Not(Contains("compress"))));
}

// The loader is pointed at copies of the libraries. One with another build ID stands for an upgrade.
TEST_F(Rebake, AnUpgradedLibraryLeavesNothingToReuse) {
    const std::string linked = runProgram({"ldd", sconceProgram()}).out;
    std::vector<std::string> command = words("level");
    command.insert(command.begin(), {"env", "LD_LIBRARY_PATH=" + (folder / "libraries").string()});
    std::filesystem::create_directory(folder / "libraries");
    bake("level");
    for (const std::string name : {"libastcenc", "libmeshoptimizer"}) {
        const std::size_t line = linked.find(name);
        if (line == std::string::npos) GTEST_SKIP() << name << " is linked statically";
        std::string file, arrow, path;
        std::istringstream(linked.substr(line)) >> file >> arrow >> path;
        std::string library = readText(path);
        folder.write("libraries/" + file, library);
        std::filesystem::remove_all(folder / "level");
        EXPECT_THAT(reusedBy(command, "level"), Contains("gather")) << "the same " << name << " from elsewhere";

        const std::string noteOfBuildId("\3\0\0\0GNU\0", 8);
        const std::size_t note = library.find(noteOfBuildId);
        if (note == std::string::npos) GTEST_SKIP() << name << " has no build ID";
        library[note + noteOfBuildId.size()] ^= 1;
        folder.write("libraries/" + file, library);
        EXPECT_THAT(reusedBy(command, "level"), testing::IsEmpty()) << name;
    }
}

TEST_F(Rebake, WithNothingChangedItWritesNothingUnlessTheOutputIsNotAsItWasLeft) {
    bake("level");
    const Contents before = contentsOf(folder / "level");
    EXPECT_THAT(runProgram(words("level")).err, testing::HasSubstr("nothing has changed"));
    EXPECT_TRUE(contentsOf(folder / "level") == before);
    folder.write("level/probes.bin", "damaged");
    bake("level");
    EXPECT_EQ(contentsOf(folder / "level").at("probes.bin"), before.at("probes.bin"));
}

TEST_F(Rebake, TheCacheStaysSmallerThanTheOutputAndTheSourceThroughEveryEdit) {
    const auto bytesIn = [&](const char* name) {
        std::size_t sum = 0;
        for (const auto& [file, content] : contentsOf(folder / name)) sum += content.size();
        return sum;
    };
    for (const char* scale : {"1", "1.1", "1.2"}) {
        folder.write("source/box.json", std::string(R"({"version": 1, "sky": {"color": 1}, "objects": [
            {"model": "cube.obj", "scale": 9}, {"model": "cube.obj", "position": [0, 12, 0], "scale": )") +
                                            scale + "}]}");
        reusedBy({sconceProgram(), "bake", folder / "source/box.json", "-o", folder / "level", "--atlas", "320",
                  "--samples", "2", "--target", "float"},
                 "level");
        ASSERT_GT(bytesIn("level"), 1U << 20);
        EXPECT_LT(bytesIn("level.cache"), bytesIn("level") + bytesIn("source"));
    }
}

TEST_F(Rebake, AtFinalQualityGivesTheBytesOfAFreshBakeAfterEachKindOfChange) {
    bake("level", {"--quality", "final"});
    for (const auto& [from, to] : {std::pair("[-1.5, 2.1, 0]", "[-1.2, 1.8, 0.4]"),
                                   {"[1.5, 2.1, 0]", "[1.2, 1.8, 0.4]"},
                                   {"[0.4, 0.2, 0.1]", "[0.1, 0.2, 0.9]"},
                                   {R"("scale": 0.5)", R"("scale": 0.7)"},
                                   {R"("spacing": 1.5)", R"("spacing": 1)"},
                                   {R"("exposure": 2)", R"("sky": {"color": 3})"}}) {
        edit("rooms.json", from, to);
        bake("level", {"--quality", "final"});
        bake("fresh", {"--quality", "final", "--no-cache"});
        EXPECT_TRUE(filesOf("level") == filesOf("fresh")) << to;
    }
    EXPECT_FALSE(std::filesystem::exists(folder / "fresh.cache"));
}

TEST_F(Rebake, ADamagedCacheCostsOnlyTime) {
    bake("level");
    const Contents before = filesOf("level");
    for (auto [name, content] : contentsOf(folder / "level.cache")) {
        content[content.size() / 2] ^= 1;
        folder.write("level.cache/" + name, content);
    }
    EXPECT_THAT(bake("level"), testing::IsEmpty());
    EXPECT_TRUE(filesOf("level") == before);
}

TEST_F(Rebake, FourProcessesGiveTheBytesOfOne) {
#ifndef SCONCE_MPI
    GTEST_SKIP() << "built without MPI";
#endif
    bake("alone");
    std::vector<std::string> command = words("together");
    command.insert(command.begin(), {"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca",
                                     "btl", "self,vader", "-n", "4"});
    for (const char* cache : {"empty", "full"}) {
        const Outcome outcome = runProgram(command);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.err.find("Baked"), outcome.err.rfind("Baked"));
        EXPECT_TRUE(filesOf("alone") == filesOf("together")) << "with the cache " << cache;
    }
}

TEST_F(Rebake, WithoutOpenImageDenoiseItSaysHowToGetIt) {
    std::vector<std::string> command = words("level", {"--denoise", "oidn"});
    command.insert(command.begin(), {"env", "SCONCE_OIDN=" + (folder / "absent.so").string()});
    const Outcome outcome = runProgram(command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr("conda-forge"));
    EXPECT_FALSE(std::filesystem::exists(folder / "level"));
}

}  // namespace
}  // namespace sconce::test
