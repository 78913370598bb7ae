// What a door breaks into. A game that breaks none links none of this.

#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/random.hpp"
#include "world/state.hpp"

namespace sconce {
namespace {

// Cuts a particle's square down to a few jagged slivers.
Texture splinterMask() {
    constexpr int kSide = 64;
    Texture mask{.name = "splinter", .image = ByteImage(kSide, kSide)};
    // Wood splits along its grain: a bundle of fibres, each of its own length, and the outer ones shorter.
    constexpr int kFibres = 6, kFibreWidth = 2;
    for (int x = 0; x < kFibres * kFibreWidth; ++x) {
        const int fibre = x / kFibreWidth;
        const float length = 1 - std::abs(static_cast<float>(2 * x + 1) / (kFibres * kFibreWidth) - 1) * 0.7f;
        const auto reach = [&](int end) {
            return static_cast<int>(0.5f * kSide * length * (0.55f + 0.45f * unitFloat(hash(fibre, end))));
        };
        for (int y = kSide / 2 - reach(0); y < kSide / 2 + reach(1); ++y) {
            mask.image.at((kSide - kFibres * kFibreWidth) / 2 + x, y) = BytePixel(255);
        }
    }
    return mask;
}

// The leaf's own material, cut by the mask, which all splinters share.
int splinterMaterial(world::State& state, int material) {
    std::map<int, int>& known = state.splinterMaterials;
    if (known.contains(material)) return known[material];
    Scene& scene = state.scene;
    Material splinter = scene.materials[material];
    splinter.name += " splinters";
    Map& mask = splinter.map(MapSlot::Opacity);
    if (known.empty()) {
        mask = {.texture = addTo(scene.textures, splinterMask())};
    } else {
        mask = scene.materials[known.begin()->second].map(MapSlot::Opacity);
    }
    known[material] = addTo(scene.materials, std::move(splinter));
    state.adoptNewItems();
    return known[material];
}

// A burst from all over a leaf that fills `leaf`, which comes to rest on its foot.
ParticleEmitter splintersOf(const Bounds& leaf, int material, const BreakOptions& options) {
    const float push = glm::length(options.push), side = maxComponent(leaf.size());
    const glm::vec4 solid(1), gone(1, 1, 1, 0);
    return {.name = "splinters",
            .burst = options.splinters,
            .position = leaf.center(),
            .box = leaf.size(),
            .direction = normalizeOr(options.push, {0, 1, 0}),
            .spread = push > 0 ? 50.0f : 180.0f,
            .speed = push > 0 ? Interval{0.3f * push, 1.7f * push} : Interval{0.5f, 3},
            .life = {1.2f, 2.2f},
            .scale = {0.25f, 1},
            .rotation = {0, 360},
            .spin = {-400, 400},
            .gravity = {0, -9.81f, 0},
            .drag = 0.8f,
            .floor = leaf.min.y,
            .sizes = {side / 5},
            .colors = {solid, solid, solid, solid, gone},
            .material = material,
            .lit = true,
            .softness = 0};
}

}  // namespace

void World::breakDoor(ActorId door, const BreakOptions& options) {
    if (isBroken(door)) return;
    require(options.splinters >= 0 && isFinite(options.push), "breakDoor",
            "the push must be finite, and the number of splinters must not be negative");
    // The leaf is the largest part: the others are its handles and bands.
    int leaf = -1;
    float largest = -1;
    for (const Instance& part : state_->instancesOf(door.index)) {
        const glm::vec3 size = transformed(state_->meshBounds[part.mesh], part.worldFromObject).size();
        const float area = size.x * size.y + size.y * size.z + size.z * size.x;
        if (area > largest) leaf = part.material;
        largest = std::max(largest, area);
    }
    if (leaf >= 0 && options.splinters > 0 && !bounds(door).empty()) {
        state_->particles.burst(splintersOf(bounds(door), splinterMaterial(*state_, leaf), options));
    }
    state_->breakDoor(door.index);
}

}  // namespace sconce
