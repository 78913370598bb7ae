#include "formats/baked/report_file.hpp"
#include "formats/common/json_writer.hpp"
#include "formats/import_fixture.hpp"
#include "formats/sample_level.hpp"

namespace sconce::test {
namespace {

class ReportFile : public ImportFixture {};

TEST_F(ReportFile, GivesBackItsFindingsAndCountsAllOfTheLight) {
    BakedLevel level = sampleLevel({Target::Desktop});
    level.report = {.compression = {{.lightBytes = 1}},
                    .stages = {{.name = "probes", .bytes = 20}, {.name = "reflections", .bytes = 300}},
                    .findings = {{BakeReport::Finding::Kind::Gap, "wall", {1, 2, 3}, {4, 5, 6}, "Mind it."}},
                    .layerBytes = 4000,
                    .relitShare = 0.25f};
    saveBakedLevel(level, folder / "out");
    const Json json = Json::parse(readText(folder / "out/report.json"));
    EXPECT_EQ(json["compression"][0]["light_bytes"], 4321);
    EXPECT_TRUE(json["layer_bytes"] == 4000 && json["relit_share"] == 0.25 && json["findings"][0]["kind"] == "gap");

    const BakeReport::Finding back = readFindings(folder / "out/report.json").at(0);
    EXPECT_TRUE(back.kind == BakeReport::Finding::Kind::Gap && back.object == "wall" && back.advice == "Mind it.");
    EXPECT_TRUE(back.position == glm::vec3(1, 2, 3) && back.eye == glm::vec3(4, 5, 6));
}

TEST_F(ReportFile, MayBeAbsentOrOldButNotDamaged) {
    EXPECT_TRUE(readFindings(folder / "report.json").empty());
    EXPECT_TRUE(readFindings("tests/data/baked-v1/rooms/report.json").empty());
    const std::filesystem::path damaged = folder.write("report.json", R"({"findings": [{"eye": "left"}]})");
    EXPECT_TRUE(mentions(errorOf([&] { readFindings(damaged); }), {"findings[0].eye"}));
}

}  // namespace
}  // namespace sconce::test
