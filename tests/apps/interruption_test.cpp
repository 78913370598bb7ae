#include <csignal>

#include <gmock/gmock.h>

#include "support/contents.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

class SecondBake : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(bakeAfter("", "16").status, 0);
        before = contentsOf(folder.path());
    }

    // In the script, $$ is the bake's process, and $2 the folder that it writes in.
    Outcome bakeAfter(const std::string& script, const std::string& atlas) const {
        return runProgram({"bash", "-c", script + R"(
            exec "$0" bake tests/data/source/cube.obj -o "$2/level" --atlas "$1" --quality draft --samples 1 \
                --bounces 0 --no-cache --target float --target desktop)",
                           sconceProgram(), atlas, folder.path()});
    }

    TempFolder folder;
    Contents before;
};

TEST_F(SecondBake, OnAFullDiskSaysSoAndLeavesAllAsItWas) {
    const Outcome outcome = bakeAfter("ulimit -f 8", "64");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr("cannot be written"));
    EXPECT_TRUE(contentsOf(folder.path()) == before);
}

TEST_F(SecondBake, StoppedWhileItWritesLeavesOneWholeLevelAndNoLitter) {
    for (const std::string signal : {"INT", "TERM"}) {
        const Outcome outcome = bakeAfter(R"(
            while kill -0 $$ 2>/dev/null; do
                if [[ -e $2/.level.sconce-new/float ]]; then kill -)" +
                                              signal + R"( $$; break; fi
            done &)",
                                          "256");
        EXPECT_THAT(outcome.status, testing::AnyOf(0, 128 + (signal == "INT" ? SIGINT : SIGTERM))) << outcome.err;
        // A signal that comes after the exchange finds the new level in place.
        EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
        EXPECT_EQ(contentsOf(folder.path()).size(), before.size());
        EXPECT_EQ(runSconce({"info", folder / "level"}).status, 0);
    }
}

}  // namespace
}  // namespace sconce::test
