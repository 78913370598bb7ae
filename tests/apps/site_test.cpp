// Exporting into a site that is already there. The page's own files stand in for the player, which needs Emscripten.

#include <map>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sconce/export.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Site : public testing::Test {
protected:
    Site() { std::filesystem::copy("apps/player/page", folder_ / "player"); }

    /// Returns its warnings.
    std::string exportLevel(const std::string& level = "rooms") {
        std::string warnings;
        exportSite("tests/data/baked-v1/" + level, folder_ / "player", folder_ / "site",
                   [&](const std::string& warning) { warnings += warning + "\n"; });
        return warnings;
    }

    std::string read(const std::string& name) const { return readText(folder_ / "site" / name); }
    void write(const std::string& name, const std::string& text) const { folder_.write("site/" + name, text); }
    nlohmann::json index() const { return nlohmann::json::parse(read("site.json")); }

    void edit(const std::string& name, const std::string& from, const std::string& to) const {
        std::string text = read(name);
        write(name, text.replace(text.find(from), from.size(), to));
    }

    void changePlayer(const std::string& name) const {
        folder_.write("player/" + name, readText(folder_ / "player" / name) + "// newer\n");
    }

    std::map<std::string, std::string> files() const {
        std::map<std::string, std::string> found;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_ / "site")) {
            if (entry.is_directory()) continue;
            found[entry.path().lexically_relative(folder_ / "site").string()] = readText(entry.path());
        }
        return found;
    }

    /// As Sconce 0.1.0 wrote it.
    void writeFirstVersion() const {
        for (const std::string name : {"index.html", "style.css"}) write(name, readText("tests/data/site-v1/" + name));
        write("main.js", "play();");
        write("level/level.glb", readText("tests/data/baked-v1/rooms/level.glb"));
        nlohmann::json sizes;
        for (const auto& [name, content] : files()) sizes[name] = content.size();
        write("site.json", nlohmann::json{{"format", "sconce-site"}, {"title", "rooms"}, {"sizes", sizes}}.dump());
    }

    TempFolder folder_;
};

TEST_F(Site, NeverGivesOneNameToTwoContentsAndDropsWhatIsUnused) {
    exportLevel();
    const auto before = files();
    EXPECT_EQ(exportLevel(), "");
    EXPECT_TRUE(files() == before);

    changePlayer("controls.js");
    EXPECT_EQ(exportLevel("every-key"), "");
    const auto after = files();
    for (const auto& [name, content] : after) {
        EXPECT_TRUE(name == "site.json" || !before.contains(name) || before.at(name) == content) << name;
    }
    EXPECT_EQ(after.size(), index()["sizes"].size() + 1);
    EXPECT_EQ(index()["title"], "every-key");
}

TEST_F(Site, KeepsEditsToThePageAndItsTitleWhileTheStartScriptFollowsThePlayer) {
    exportLevel();
    edit("index.html", "#14120f", "#ffffff");
    edit("site.json", R"("title": "rooms")", R"("client": "Ada", "title": "My flat")");
    write("logo.svg", "<svg/>");
    std::string page = read("index.html");
    for (int i = 0; i < 2; ++i) {
        changePlayer("start.js");
        EXPECT_EQ(exportLevel("every-key"), "");
        EXPECT_EQ(read("index.html"), page.insert(page.find("</script>"), "// newer\n"));
    }
    EXPECT_EQ(index()["title"], "My flat");
    EXPECT_EQ(index()["client"], "Ada");
    EXPECT_EQ(read("logo.svg"), "<svg/>");

    edit("index.html", "STALL_SECONDS = 15", "STALL_SECONDS = 60");
    page = read("index.html");
    changePlayer("start.js");
    exportLevel();
    EXPECT_EQ(read("index.html"), page);
}

TEST_F(Site, NamesAPlayerThatIsMissing) {
    std::filesystem::remove_all(folder_ / "player");
    EXPECT_THAT([&] { exportLevel(); }, testing::ThrowsMessage<Error>(HasSubstr("player/index.html")));
}

TEST_F(Site, RepairsAChangedFileOfItsOwnAndKeepsEachChangedCopy) {
    exportLevel();
    const std::string name = index()["player"].get<std::string>() + "controls.js", original = read(name);
    edit(name, "STICK_RADIUS = 60", "STICK_RADIUS = 90");
    EXPECT_THAT(exportLevel(), HasSubstr("kept/" + name));
    EXPECT_EQ(read(name), original);
    write(name, "");
    exportLevel();
    EXPECT_EQ(read(name), original);
    EXPECT_THAT(read("kept/" + name), HasSubstr("STICK_RADIUS = 90"));
    EXPECT_TRUE(files().contains("kept/2/" + name));
}

TEST_F(Site, LeavesAPageThatIsWhollyTheOwnersAndPutsThePlayerBesideIt) {
    write("index.html", "<script src=main.js></script>");
    write("main.js", "mine();");
    for (int i = 0; i < 2; ++i) EXPECT_THAT(exportLevel(), testing::EndsWith("player.html does\n"));
    EXPECT_EQ(read("index.html"), "<script src=main.js></script>");
    EXPECT_EQ(read("main.js"), "mine();");
    EXPECT_THAT(read("player.html"), HasSubstr("sconce-start"));
}

TEST_F(Site, ReplacesAnUneditedPageOfTheFirstVersionAndSetsAsideWhatItCannotVouchFor) {
    writeFirstVersion();
    EXPECT_THAT(exportLevel(), testing::EndsWith(": kept/main.js\n"));
    EXPECT_THAT(read("index.html"), HasSubstr("yours to edit"));
    EXPECT_EQ(read("kept/main.js"), "play();");
    EXPECT_EQ(files().size(), index()["sizes"].size() + 2);
}

TEST_F(Site, UpgradesEditedPagesOfTheFirstVersion) {
    writeFirstVersion();
    edit("index.html", "<title>Sconce", "<title>Palace");
    write("de.html", read("index.html"));
    exportLevel();
    for (const char* name : {"index.html", "de.html"}) {
        EXPECT_THAT(read(name),
                    testing::AllOf(HasSubstr("<title>Palace"), HasSubstr("sconce-start"), HasSubstr("<style>"),
                                   Not(HasSubstr("src=\"main.js")), Not(HasSubstr("style.css"))));
    }
}

TEST_F(Site, GoesOnUsingAnEditedStyleSheetOfTheFirstVersion) {
    writeFirstVersion();
    edit("style.css", "#14120f", "#ffffff");
    const std::string style = read("style.css");
    for (int i = 0; i < 2; ++i) {
        exportLevel();
        EXPECT_EQ(read("style.css"), style);
        EXPECT_THAT(read("index.html"), testing::AllOf(HasSubstr("href=\"style.css\""), HasSubstr("sconce-start")));
    }
}

}  // namespace
}  // namespace sconce::test
