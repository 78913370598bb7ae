#include <gtest/gtest.h>

#include "mutate.hpp"
#include "subjects.hpp"

namespace sconce::test {
namespace {

class DamagedFiles : public testing::TestWithParam<std::string> {};

TEST_P(DamagedFiles, OpenOrAreRefusedInOneLine) {
    const Subject subject(GetParam());
    const std::vector<std::string> inputs = subject.soundInputs();
    for (const std::string& input : inputs) ASSERT_TRUE(subject.opens(input)) << "file " << int{input[0]};

    constexpr std::uint32_t kSeeds = 150;
    std::uint32_t opened = 0;
    for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
        const std::string& input = inputs[seed % inputs.size()];
        EXPECT_NO_THROW(opened += subject.opens(input[0] + mutated(input.substr(1), seed))) << "seed " << seed;
    }
    EXPECT_GT(opened, 0U) << "the damage is too coarse to reach past the parser";
    EXPECT_LT(opened, kSeeds);
}

INSTANTIATE_TEST_SUITE_P(Each, DamagedFiles, testing::ValuesIn(Subject::names()),
                         [](const auto& subject) { return subject.param; });

}  // namespace
}  // namespace sconce::test
