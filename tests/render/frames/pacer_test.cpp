#include <cmath>
#include <functional>

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "sconce/frame_pacer.hpp"

// No clock is read: a simulated device says how long each frame took.

namespace sconce::test {
namespace {

constexpr float kBeat = 1.0f / 60;

struct SimulatedDevice {
    float pixelSeconds = 0;  // For a frame at full scale.
    float processorSeconds = 0.002f;
    float beat = kBeat;  // Of the display, which frames wait for. 0 if they do not.
    float jitter = 0.03f;

    float secondsAt(float scale, int frame) const {
        const float noise = 1 + jitter * (2 * unitFloat(hash(frame, 7)) - 1);
        const float work = noise * std::max(pixelSeconds * scale * scale, processorSeconds);
        return beat > 0 ? std::ceil(work / beat) * beat : work;
    }
};

struct Played {
    int steps = 0;
    float lateShare = 0;  // Of the frames.
};

Played play(FramePacer& pacer, const SimulatedDevice& device, float seconds,
            const std::function<float(int)>& hitch = {}) {
    Played played;
    int frames = 0, late = 0;
    for (float last = device.secondsAt(pacer.scale(), 0); seconds > 0; seconds -= last, ++frames) {
        const float before = pacer.scale(), scale = pacer.next(Change::Moving, last).value_or(0);
        played.steps += scale != before ? 1 : 0;
        last = device.secondsAt(scale, frames) + (hitch ? hitch(frames) : 0);
        late += last > 1.15f * kBeat ? 1 : 0;
    }
    played.lateShare = static_cast<float>(late) / static_cast<float>(frames);
    return played;
}

TEST(Pacer, LeavesAQuickDeviceAtFullScaleThroughHitches) {
    FramePacer pacer;
    const auto hitch = [](int frame) { return frame % 700 == 0 ? 30.0f : frame % 97 < 2 ? 0.3f : 0; };
    EXPECT_EQ(play(pacer, {.pixelSeconds = 0.012f}, 300, hitch).steps, 0);
}

TEST(Pacer, FindsTheLargestScaleThatHoldsTheRateAndStaysThere) {
    for (const float beat : {0.0f, kBeat, kBeat / 2}) {
        for (const float cost : {0.02f, 0.023f, 0.035f, 0.047f, 0.059f}) {
            SCOPED_TRACE(testing::Message() << cost << " s, in beats of " << beat);
            FramePacer pacer;
            const SimulatedDevice device{.pixelSeconds = cost, .beat = beat};
            play(pacer, device, 1.4f);
            EXPECT_LT(cost * pacer.scale() * pacer.scale(), 1.15f * kBeat);
            play(pacer, device, 120);
            const Played later = play(pacer, device, 600);
            EXPECT_LE(later.steps, 20) << "a trial of two steps and back, every two minutes";
            EXPECT_LT(later.lateShare, 0.1f);
            EXPECT_GT(cost * pacer.scale() * pacer.scale(), 0.75f * kBeat);
        }
    }
}

TEST(Pacer, ComesBackToFullScaleWhenTheLoadHasGone) {
    for (const float beat : {0.0f, kBeat}) {
        FramePacer pacer;
        play(pacer, {.pixelSeconds = 0.05f, .beat = beat}, 10);
        EXPECT_LT(pacer.scale(), 0.65f);
        play(pacer, {.pixelSeconds = 0.01f, .beat = beat}, 30);
        EXPECT_EQ(pacer.scale(), 1);
    }
}

TEST(Pacer, GivesUpNoPixelsWhereTheyAreNotToBlame) {
    for (const SimulatedDevice& device : {SimulatedDevice{.pixelSeconds = 0.01f, .processorSeconds = 0.028f},
                                          {.pixelSeconds = 0.01f, .processorSeconds = 0.04f, .beat = 0, .jitter = 0.3f},
                                          {.pixelSeconds = 0.01f, .beat = 2 * kBeat}}) {
        FramePacer pacer;
        play(pacer, device, 6);
        EXPECT_EQ(pacer.scale(), 1);
        EXPECT_LE(play(pacer, device, 600).steps, 6);
        EXPECT_EQ(pacer.scale(), 1);
    }
}

TEST(Pacer, HoldsTheRateOfASlowerDisplay) {
    FramePacer pacer;
    play(pacer, {.pixelSeconds = 0.055f, .beat = 2 * kBeat}, 100);
    EXPECT_NEAR(pacer.scale(), 0.75f, 0.05f);
}

TEST(Pacer, StaysAtItsLeastOnAHopelessDevice) {
    FramePacer pacer({.leastScale = 0.6f});
    play(pacer, {.pixelSeconds = 0.5f}, 200);
    EXPECT_EQ(pacer.scale(), 0.6f);
}

TEST(Pacer, DrawsAPictureAtRestOnceAtFullScaleAndThenNotAtAll) {
    FramePacer pacer;
    play(pacer, {.pixelSeconds = 0.05f}, 3);
    const float moving = pacer.scale();
    ASSERT_LT(moving, 1);
    std::vector<float> drawn;
    for (int turn = 0; turn < 600; ++turn) {
        if (const std::optional<float> scale = pacer.next(Change::None, kBeat)) drawn.push_back(*scale);
    }
    EXPECT_EQ(drawn, std::vector{1.0f});
    for (int turn = 0; turn < 100; ++turn) EXPECT_EQ(pacer.next(Change::Settling, 0.05f), 1);
    EXPECT_EQ(pacer.next(Change::Moving, 0.05f), moving);
}

TEST(Pacer, KeepsAFixedScaleAndRefusesNonsense) {
    FramePacer pacer({.leastScale = 0.7f, .mostScale = 0.7f});
    EXPECT_EQ(play(pacer, {.pixelSeconds = 0.1f}, 20).steps, 0);
    EXPECT_EQ(pacer.next(Change::Moving, NAN), 0.7f);
    EXPECT_EQ(pacer.next(Change::None, 9), std::nullopt);
    for (const PacerOptions& bad : {PacerOptions{0}, {60, 0}, {60, 0.8f, 0.7f}, {60, 1, 2}, {60, NAN}})
        EXPECT_THROW(FramePacer{bad}, Error);
}

}  // namespace
}  // namespace sconce::test
