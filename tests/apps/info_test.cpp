#include <algorithm>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

constexpr const char* kInfoQuad = "v 0 0 0\nv 0.1 0 0\nv 0.1 2 0\nv 0 2 0\nf 1 2 3 4\n";

TEST(Info, CountsTrianglesAsDrawnAndGivesTheirBounds) {
    const TempFolder folder;
    folder.write("quad.obj", kInfoQuad);
    const auto scene = folder.write(
        "a.json",
        R"({"version": 1, "objects": [{"model": "quad.obj"}, {"model": "quad.obj", "position": [0, 0, -3]}]})");
    const Outcome outcome = runSconce({"info", scene, "--json"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    const auto facts = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(facts["triangles"], 4);
    EXPECT_EQ(facts["bounds"].dump(), "[[0,0,-3],[0.1,2,0]]");
    EXPECT_TRUE(runSconce({"info", scene}).out.starts_with("triangles  4\n"));
}

TEST(Info, ListsWhatAGameOrSetCanName) {
    const TempFolder folder;
    folder.write("quad.obj", kInfoQuad);
    const auto scene = folder.write("a.json", R"({"version": 1, "prefabs": {"crate": "quad.obj"},
        "objects": [{"model": "quad.obj", "name": "gate", "door": true}], "spawn_points": [{"name": "start"}],
        "lights": [{"name": "hall", "mode": "switchable"}, {"name": "hall", "mode": "switchable"}, {"name": "sun"}]})");
    const auto facts = nlohmann::json::parse(runSconce({"info", scene, "--json"}).out);
    EXPECT_EQ(facts["triangles"], 2);
    EXPECT_EQ(facts["doors"].dump() + facts["switches"].dump() + facts["prefabs"].dump() + facts["spawns"].dump(),
              R"(["gate"]["hall"]["crate","quad"]["start"])");
}

TEST(Info, AMissingMaterialFileOrTextureIsOnlyAWarning) {
    const TempFolder folder;
    folder.write("here.mtl", "newmtl m\nmap_Kd gone.png\n");
    const Outcome outcome = runSconce(
        {"info", folder.write("a.obj", std::string("mtllib here.mtl gone.mtl\nusemtl m\n") + kInfoQuad), "--json"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["triangles"], 2);
    for (const char* part : {"warning: ", "gone.mtl", "gone.png"})
        EXPECT_NE(outcome.err.find(part), std::string::npos) << outcome.err;
}

TEST(BadInput, GivesOneLineWithTheFileAndTheCauseAndStatusOne) {
    const TempFolder folder;
    const std::string picture("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16);
    const std::vector<std::pair<std::filesystem::path, std::string>> cases{
        {folder / "missing.obj", "no such file"},
        {folder.write("empty.obj", ""), "empty"},
        {folder.write("empty.glb", ""), "empty"},
        {folder.write("empty.json", ""), "empty"},
        {folder.write("cut.obj", "v 0 0 0\nv 1 0"), "cut off"},
        {folder.write("cut.gltf", R"({"asset": {"vers)"), "cut off"},
        {folder.write("cut.glb", std::string("glTF\2\0\0\0\0\1\0\0\x80\0\0\0JSON{", 21)), "cut off"},
        {folder.write("cut.json", R"({"version": 1, "objects": [)"), "cut off"},
        {folder.write("picture.obj", picture), "not UTF-8 text"},
        {folder.write("picture.glb", picture), "not a binary glTF"},
        {folder.write("picture.gltf", picture), "not valid JSON"},
        {folder.write("prose.obj", "Dear reader,\nthis is no model.\n"), "not an OBJ"},
        {folder.write("scene.gltf", R"({"version": 1})"), "not valid glTF"},
        {folder.write("model.max", "Autodesk"), "unknown kind of file"},
        {folder.write("model.fbx", "Kaydara"), "not an FBX"},
        {folder.write("pointer.fbx", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n"), "git lfs pull"},
        {folder.write("folder/notes.txt", "x").parent_path(), "not a baked level"}};
    for (const auto& [path, cause] : cases) {
        const Outcome outcome = runSconce({"info", path});
        EXPECT_EQ(outcome.status, 1) << path;
        EXPECT_EQ(outcome.out, "");
        EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome.err;
        EXPECT_TRUE(outcome.err.starts_with("error: " + path.string() + ": ")) << outcome.err;
        EXPECT_NE(outcome.err.find(cause, path.string().size() + 7), std::string::npos) << outcome.err;
    }
}

TEST(BadInput, BadUsageGivesStatusTwo) {
    EXPECT_EQ(runSconce({"info"}).status, 2);
    EXPECT_EQ(runSconce({"info", "a.obj", "--xml"}).status, 2);
}

}  // namespace
}  // namespace sconce::test
