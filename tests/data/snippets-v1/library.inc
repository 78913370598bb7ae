const ActorId guard = world.spawn("zombie", world.findSpawnPoint("gate"));
world.play(guard, "Walk", {.fade = 0.3f});
world.setLightLevel("hall", 0.2f);                                  // A switchable light, with its bounce.
const LightId torch = world.addLight({.intensity = 3, .range = 8}); // A dynamic one.
if (const auto hit = world.castRay({.origin = eye, .direction = aim}); hit && hit->actor) {
    world.actor(hit->actor).door ? world.breakDoor(hit->actor) : world.remove(hit->actor);
}
world.advance(seconds);
