// What a stopped bake leaves for the next.

#include <atomic>
#include <thread>

#include <gtest/gtest.h>

#include "bake/cache/runner.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

constexpr int kItems = 4096, kItemsInPart = 1024;
std::atomic<int> itemsMade = 0;
int lastItemAllowed = 0;

// The first item of each part is slow, so that the part is worth keeping.
std::vector<int> slowSquares(baking::Workers& workers) {
    std::vector<int> squares(kItems);
    const auto make = [&](std::size_t i) {
        if (static_cast<int>(i) > lastItemAllowed) throw BakeCancelled();
        if (i % kItemsInPart == 0) std::this_thread::sleep_for(std::chrono::milliseconds(150));
        squares[i] = static_cast<int>(i * i);
        ++itemsMade;
    };
    workers.share(kItems, make, [&](std::size_t i, baking::Archive& archive) { archive(squares[i]); });
    return squares;
}

std::vector<int> squaresUpTo(int lastItem, const std::filesystem::path& folder) {
    FolderStore store(folder);
    const BakeOptions options{.store = &store};
    baking::Runner run(options);
    run.progress.expect({{"squares", 1}});
    run.progress.begin("squares");
    itemsMade = 0;
    lastItemAllowed = lastItem;
    std::vector<int> squares = run.cache.call<slowSquares>(run.workers).value;
    run.cache.dropUnused();
    return squares;
}

TEST(Checkpoints, AStoppedLoopGoesOnFromItsLastWholePartAndThenTheyGo) {
    const TempFolder folder;
    EXPECT_THROW(squaresUpTo(3 * kItemsInPart + 5, folder / "cache"), BakeCancelled);
    const std::vector<int> squares = squaresUpTo(kItems, folder / "cache");
    EXPECT_EQ(itemsMade, kItemsInPart);
    for (int i = 0; i < kItems; ++i) ASSERT_EQ(squares[i], i * i);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "cache"), {}), 1);
}

TEST(FolderStore, ShrinksByItsLargestEntriesAndSparesWhatABakeRemembers) {
    const TempFolder folder;
    FolderStore store(folder / "cache");
    store.save("last-light", Bytes(600));
    store.save("small", Bytes(100));
    store.save("large", Bytes(500));
    store.shrinkTo(1000);
    EXPECT_EQ(store.load("last-light").size(), 600U);
    EXPECT_EQ(store.load("small").size(), 100U);
    EXPECT_TRUE(store.load("large").empty());
}

}  // namespace
}  // namespace sconce::test
