#include <sconce/landscape.hpp>

Scene scene = landscapeOf({.heights = heights, .size = {3000, 3000}}, Water{.waves = breezeWaves(0.5f)});
float ground = heightAt(*scene.terrain, {x, z});
glm::vec3 normal = normalAt(*scene.terrain, {x, z});
std::optional<TerrainHit> hit = castRay(*scene.terrain, eye, direction);
float surface = heightAt(*scene.water, {x, z}, world.time());
