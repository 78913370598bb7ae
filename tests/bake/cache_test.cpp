// What a cached call reuses, and what makes it run again.

#include "bake/cache/cache.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace sconce::test {
namespace {

using baking::Cache;
using baking::Keyed;
using testing::ElementsAre;

int callsMade = 0;

int add(int a, int b) {
    ++callsMade;
    return a + b;
}

int multiply(int a, int b) {
    return a * b;
}

// One bake's use of a folder.
struct CacheUser {
    explicit CacheUser(const std::filesystem::path& folder) : store(folder) {
        progress.expect({{"first", 1}, {"second", 1}});
        progress.begin("first");
        callsMade = 0;
    }

    FolderStore store;
    BakeOptions options;
    baking::RayCounter rays;
    baking::Progress progress{options, rays};
    Cache cache{&store, nullptr, true, progress};
};

}  // namespace
}  // namespace sconce::test

namespace sconce::baking {
SCONCE_NOT_IN_KEYS(test::CacheUser);
}

namespace sconce::test {
namespace {

int secondStage(int value, CacheUser& user) {
    user.progress.begin("second");
    user.progress.warn("mind the gap");
    return value + user.cache.call<add>(1, 2).value;
}

TEST(Cache, AKeyHoldsTheFunctionAndEveryArgument) {
    const TempFolder folder;
    CacheUser user(folder / "cache");
    EXPECT_EQ(user.cache.call<add>(2, 3).value, 5);
    EXPECT_EQ(user.cache.call<add>(2, 3).value, 5);
    EXPECT_EQ(callsMade, 1);
    EXPECT_EQ(user.cache.call<multiply>(2, 3).value, 6);
    EXPECT_EQ(user.cache.call<add>(1, 3).value, 4);
    EXPECT_EQ(user.cache.call<add>(2, 4).value, 6);
    for (const int first : {1, 2}) {
        const Keyed sum = user.cache.call<add>(first, 3);
        EXPECT_EQ(user.cache.call<multiply>(sum, 10).value, 10 * (first + 3));
    }
}

TEST(Cache, AReusedCallBringsBackItsStagesItsWarningsAndItsInnerEntries) {
    const TempFolder folder;
    for (const bool again : {false, true}) {
        CacheUser user(folder / "cache");
        EXPECT_EQ(user.cache.call<secondStage>(10, user).value, 13);
        user.cache.dropUnused();
        const BakeReport report = user.progress.finish();
        EXPECT_THAT(report.warnings, ElementsAre("mind the gap"));
        ASSERT_EQ(report.stages.size(), 2U);
        EXPECT_FALSE(report.stages[0].reused);
        EXPECT_EQ(report.stages[1].reused, again);
    }
    CacheUser user(folder / "cache");
    EXPECT_EQ(user.cache.call<secondStage>(20, user).value, 23);
    EXPECT_EQ(callsMade, 0);
}

}  // namespace
}  // namespace sconce::test
