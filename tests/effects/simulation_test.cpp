#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "sconce/bounds.hpp"
#include "sconce/error.hpp"
#include "sconce/particles.hpp"
#include "support/near.hpp"
#include "world/state.hpp"

namespace sconce::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Particle> particlesAfter(const ParticleEmitter& emitter, double seconds, int steps = 1) {
    Particles particles;
    const EmitterId id = particles.add(emitter);
    for (int step = 0; step < steps; ++step) particles.advance(seconds / steps);
    return particles.list(id);
}

ParticleEmitter busyFountain() {
    return {.rate = 50,
            .burst = 7,
            .burstInterval = 0.7f,
            .box = glm::vec3(1),
            .spread = 60,
            .speed = {2, 6},
            .life = {1, 3},
            .spin = {-90, 90},
            .gravity = {1, -9.8f, 0},
            .drag = 0.5f,
            .floor = -1,
            .bounce = 0.6f};
}

bool sameParticles(const std::vector<Particle>& a, const std::vector<Particle>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Particle& one, const Particle& other) {
        return one.position == other.position && one.rotation == other.rotation && one.age == other.age;
    });
}

TEST(ParticleFlight, FollowsTheClosedFormAtAnyDrag) {
    const glm::dvec3 start(1, 2, 3), velocity(4, 0, 0), gravity(0, -9.8, 1);
    for (const double drag : {0.0, 1e-4, 0.5, 3.0, 40.0, 1e6}) {
        const double time = 2;
        const double perVelocity = drag > 0 ? -std::expm1(-drag * time) / drag : time;
        const double perGravity = drag > 0 ? (time - perVelocity) / drag : time * time / 2;
        const ParticleEmitter emitter{.burst = 1,
                                      .position = start,
                                      .direction = velocity,
                                      .speed = {4, 4},
                                      .life = {5, 5},
                                      .rotation = {10, 10},
                                      .spin = {30, 30},
                                      .gravity = gravity,
                                      .drag = static_cast<float>(drag)};
        const Particle particle = particlesAfter(emitter, time).at(0);
        EXPECT_TRUE(near(particle.position, glm::vec3(start + velocity * perVelocity + gravity * perGravity), 1e-3f))
            << drag;
        EXPECT_NEAR(particle.rotation, 70, 1e-3);
    }
}

TEST(ParticleFlight, BouncesToTheSquareOfItsShareAndComesToRest) {
    const ParticleEmitter dropped{.burst = 1,
                                  .position = {0, 7, 0},
                                  .direction = {1, 0, 0},
                                  .life = {60, 60},
                                  .gravity = {0, -10, 0},
                                  .floor = 2,
                                  .bounce = 0.5f};
    EXPECT_TRUE(near(particlesAfter(dropped, 1).at(0).position, {1, 2, 0}, 1e-3f));
    EXPECT_TRUE(near(particlesAfter(dropped, 1.5).at(0).position, {1.25f, 3.25f, 0}, 1e-3f));
    EXPECT_EQ(particlesAfter(dropped, 10).at(0).position, particlesAfter(dropped, 50).at(0).position);
    EXPECT_EQ(particlesAfter(dropped, 10).at(0).position.y, 2);
}

TEST(ParticleFlight, BouncesWithDragAsSmallStepsDo) {
    for (const float gravity : {-9.8f, 0.0f, 2.0f}) {
        for (const float speed : {-12.0f, 5.0f}) {
            double height = 1, velocity = speed;
            for (int step = 0; step < 20000; ++step) {
                velocity += (gravity - 2 * velocity) * 1e-4;
                height += velocity * 1e-4;
                if (height < 0 && velocity < 0) velocity *= -0.8;
            }
            const ParticleEmitter emitter{.burst = 1,
                                          .position = {0, 1, 0},
                                          .speed = {speed, speed},
                                          .life = {9, 9},
                                          .gravity = {0, gravity, 0},
                                          .drag = 2,
                                          .floor = 0,
                                          .bounce = 0.8f};
            EXPECT_NEAR(particlesAfter(emitter, 2).at(0).position.y, height, 0.01) << gravity << ", " << speed;
        }
    }
}

TEST(ParticleBirths, AreTheSameAtAnyFrameRateAndDifferBySeed) {
    ParticleEmitter emitter = busyFountain();
    const std::vector<Particle> inOneStep = particlesAfter(emitter, 10);
    EXPECT_NEAR(inOneStep.size(), 120, 15);
    for (const int steps : {3, 70, 1440}) EXPECT_TRUE(sameParticles(particlesAfter(emitter, 10, steps), inOneStep));
    for (const Particle& particle : inOneStep) EXPECT_GE(particle.position.y, -1);
    emitter.seed = 1;
    EXPECT_FALSE(sameParticles(particlesAfter(emitter, 10), inOneStep));
}

TEST(ParticleBirths, AreAsExactAfterAYear) {
    constexpr double kYear = 365 * 24 * 3600;
    Particles particles;
    const EmitterId id = particles.add(busyFountain());
    particles.advance(kYear - 4);
    for (int step = 0; step < 256; ++step) particles.advance(1 / 64.0);
    EXPECT_TRUE(sameParticles(particles.list(id), particlesAfter(busyFountain(), kYear)));
    EXPECT_NEAR(particles.count(), 120, 15);
}

TEST(ParticleBirths, FollowTheRateTheBurstsTheDelayAndTheDuration) {
    const ParticleEmitter emitter{
        .rate = 10, .burst = 100, .burstInterval = 1, .delay = 2, .duration = 3, .life = {10, 10}};
    EXPECT_EQ(particlesAfter(emitter, 1.9).size(), 0);
    EXPECT_EQ(particlesAfter(emitter, 2.55).size(), 106);
    EXPECT_EQ(particlesAfter(emitter, 9).size(), 330);
    EXPECT_EQ(particlesAfter(emitter, 13.55).size(), 114);
    EXPECT_EQ(particlesAfter(emitter, 15).size(), 0);
}

TEST(ParticleBirths, FillTheirBoxAndTheirConeEvenly) {
    Bounds box;
    for (const Particle& particle : particlesAfter({.burst = 2000, .box = {2, 4, 0}}, 0)) box.add(particle.position);
    EXPECT_TRUE(near(box.max, {1, 2, 0}, 0.02f) && near(box.min, {-1, -2, 0}, 0.02f));

    glm::vec3 mean(0);
    const ParticleEmitter cone{.burst = 2000, .direction = {0, 0, -3}, .spread = 60, .life = {2, 2}};
    for (const Particle& particle : particlesAfter(cone, 1)) {
        EXPECT_LE(particle.position.z, -0.4999f);
        mean += particle.position / 2000.0f;
    }
    EXPECT_TRUE(near(mean, {0, 0, -0.75f}, 0.03f));
}

TEST(Emitters, LeaveAnEvenTrailWhenMoved) {
    Particles particles;
    const EmitterId id = particles.add({.rate = 10, .speed = {0, 0}, .life = {5, 5}});
    particles.move(id, {10, 0, 0});
    particles.advance(1);
    const std::vector<Particle> trail = particles.list(id);
    ASSERT_EQ(trail.size(), 11);
    for (int i = 0; i < 11; ++i) EXPECT_NEAR(trail[i].position.x, i, 1e-3);
}

TEST(Emitters, StopRestartAndLeaveTheirParticlesWhenRemoved) {
    Particles particles;
    const EmitterId id = particles.add({.name = "smoke", .rate = 10, .life = {2, 2}});
    particles.advance(0.95);
    particles.stop(particles.find("smoke"));
    particles.advance(0.5);
    EXPECT_EQ(particles.count(id), 10);
    particles.restart(id);
    particles.advance(0.25);
    particles.remove(id);
    EXPECT_EQ(particles.count(), 13);
    EXPECT_FALSE(particles.contains(id));
    EXPECT_THROW(particles.move(id, {}), Error);
    particles.advance(2);
    EXPECT_TRUE(world::State::systemsOf(particles).empty());
    EXPECT_NE(particles.add({}), id);
}

TEST(Emitters, ThatAreMissingOrMalformedAreNamed) {
    Particles particles;
    particles.add({.name = "fire", .rate = 600'000, .delay = 9});
    EXPECT_THAT([&] { particles.find("fier"); }, ThrowsMessage<Error>(HasSubstr("\"fire\"")));
    const auto refuses = [&](const ParticleEmitter& emitter, const char* cause) {
        EXPECT_THAT([&] { particles.add(emitter); }, ThrowsMessage<Error>(HasSubstr(cause)));
    };
    refuses({.rate = 600'000}, "the limit is 1000000");
    refuses({.rate = NAN}, "rate");
    refuses({.life = {2, 1}}, "life");
    refuses({.direction = {0, 0, 0}}, "direction");
    refuses({.sizes = {}}, "sizes");
    refuses({.material = 0}, "material");
}

TEST(Emitters, OfOneBurstGiveTheirRoomBack) {
    Particles particles;
    for (int i = 0; i < 30; ++i) {
        particles.burst({.burst = 50'000, .delay = 1});
        particles.advance(3);
    }
    EXPECT_TRUE(world::State::systemsOf(particles).empty());
}

}  // namespace
}  // namespace sconce::test
