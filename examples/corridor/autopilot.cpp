#include "autopilot.hpp"

#include <tuple>

#include <glm/gtc/constants.hpp>

namespace corridor {
namespace {

// In metres and seconds, and in points of the mouse's motion.
constexpr float kLongestStep = 1 / 30.0f, kFiringRange = 4, kSecondsOnTitle = 1;
constexpr float kHandSpeed = 1400, kSteadyAim = 20;
constexpr glm::vec3 kChest(0, 1.2f, 0);

Input decide(const Game& game, float seconds) {
    const World& world = game.world();
    const Player& player = game.level().player();
    Input input{.seconds = seconds};
    input.wentDown[static_cast<std::size_t>(Key::Enter)] =
        game.screen() == Screen::Title && world.time() > kSecondsOnTitle;
    if (game.screen() != Screen::Playing) return input;

    glm::vec3 goal = world.findSpawnPoint("exit").position;
    std::optional<glm::vec3> target;
    float nearest = std::numeric_limits<float>::max(), nearestInSight = kFiringRange;
    for (const Zombie& zombie : game.level().zombies()) {
        const float distance = glm::distance(zombie.feet(), player.feet());
        if (!zombie.isAlive()) continue;
        if (distance < nearest) std::tie(nearest, goal) = std::pair(distance, zombie.feet());
        const std::optional<RayHit> hit = world.castRay(
            {.origin = player.eye(), .direction = zombie.feet() + kChest - player.eye(), .layers = kSolidLayer});
        if (hit && hit->actor == zombie.actor() && distance < nearestInSight)
            std::tie(nearestInSight, target) = std::pair(distance, zombie.feet() + kChest);
    }
    for (const Contact& contact : player.walker().contacts()) {  // It shoots its way through doors.
        if (!target && world.exists(contact.actor) && world.actor(contact.actor).door && !world.isBroken(contact.actor))
            target = world.bounds(contact.actor).center();
    }

    const glm::vec3 corner = game.level().navigation().nextCorner(player.feet(), goal);
    const glm::vec2 look = lookTowards(player, target.value_or(glm::vec3(corner.x, player.eye().y, corner.z)));
    input.look = glm::clamp(look, -kHandSpeed * seconds, kHandSpeed * seconds);
    input.triggers = target && glm::length(look) < kSteadyAim ? 1 : 0;
    const float turn = (look.x - input.look.x) * Player::kRadiansPerPoint;  // What is still to go.
    if (!target) input.leftStick = 0.7f * glm::vec2(std::sin(turn), -std::cos(turn));
    return input;
}

}  // namespace

glm::vec2 lookTowards(const Player& player, const glm::vec3& point) {
    const auto anglesOf = [](const glm::vec3& way) {
        return glm::vec2(std::atan2(way.x, way.z), std::atan2(way.y, std::hypot(way.x, way.z)));
    };
    const glm::vec2 turn = anglesOf(player.forward()) - anglesOf(point - player.eye());
    return glm::vec2(std::remainder(turn.x, glm::two_pi<float>()), turn.y) / Player::kRadiansPerPoint;
}

void playByItself(Game& game, float seconds) {
    const int steps = static_cast<int>(std::ceil(seconds / kLongestStep));
    for (int step = 0; step < steps; ++step) game.update(decide(game, seconds / steps), {});
}

}  // namespace corridor
