#include "square.hpp"

#include <array>

#include <sconce/shapes.hpp>

#include "workshop/furniture.hpp"
#include "workshop/paint.hpp"

namespace nightfall {
namespace {

using namespace sconce;
using namespace workshop;

// Places in `Scene::lights`, by which a material names its switch.
constexpr int kWindowSwitch = 0, kLanternSwitch = 1;
constexpr float kStorey = 2.7f, kBay = 1.7f, kLanternHeight = 2.7f;
constexpr std::array<glm::vec3, 3> kLampPosts{{{-3.6f, 0, -1.2f}, {2.2f, 0, -4.6f}, {4.6f, 0, 0.6f}}};

Outline rectangle(float x, float y) {
    return {{x, -y}, {x, y}, {-x, y}, {-x, -y}, {x, -y}};
}

// Without tangents, which the other shapes of its material lack.
Mesh block(const glm::vec3& min, const glm::vec3& max) {
    Mesh mesh = makeBox(min, max);
    mesh.tangents.clear();
    return mesh;
}

Model window(const std::string& pane) {
    Model model;
    model.add(pane, fill(rectangle(0.4f, 0.62f), 0.02f));
    model.add("trim", frame(rectangle(0.4f, 0.62f), rectangle(0.48f, 0.7f), 0, 0.07f));
    model.add("trim", block({-0.02f, -0.62f, 0}, {0.02f, 0.62f, 0.05f}));
    model.add("trim", block({-0.4f, 0.18f, 0}, {0.4f, 0.22f, 0.045f}));
    model.add("trim", block({-0.56f, -0.77f, 0}, {0.56f, -0.7f, 0.15f}));
    return model;
}

/// Its gable faces +Z, at Z = 0.
Model house(int bays, int storeys, const std::string& wall, int seed) {
    constexpr float kDepth = 5, kEaves = 0.3f;
    const float half = kBay * static_cast<float>(bays) / 2 + 0.3f, top = kStorey * static_cast<float>(storeys) + 0.3f;
    const float ridge = top + 0.8f * half, lowest = top - 0.8f * kEaves;
    Model model;
    model.add(wall, fill({{half, 0}, {half, top}, {0, ridge}, {-half, top}, {-half, 0}}, 0));
    model.add(wall, extrude({{half, 0}, {half, top}}, -kDepth, 0));
    model.add(wall, extrude({{-half, top}, {-half, 0}}, -kDepth, 0));
    const Outline under{{half + kEaves, lowest}, {0, ridge}, {-half - kEaves, lowest}};
    Outline over = under;
    for (glm::vec2& point : over) point.y += 0.22f;
    model.add("tiles", frame(under, over, -kDepth, kEaves));
    model.add("stone", block({-half, 0, 0}, {half, 0.35f, 0.05f}));
    for (int i = 0; i < bays * storeys; ++i) {
        const int storey = i / bays;
        const float x = kBay * (static_cast<float>(i % bays) - static_cast<float>(bays - 1) / 2);
        if (i == seed % bays) {
            model.add("door", fill(arch(1, 0, 2.2f), 0.07f), at({x, 0, 0}));
            model.add("trim", frame(arch(1, 0, 2.2f), arch(1.2f, 0, 2.3f), 0, 0.11f), at({x, 0, 0}));
        } else {
            model.add(window(chance(seed, i) < 0.7f ? "lit pane" : "dark pane"),
                      at({x, 1.65f + kStorey * static_cast<float>(storey), 0}));
        }
    }
    return model;
}

Model lampPost() {
    Model model;
    model.add("iron",
              lathe({{0.13f, 0}, {0.11f, 0.5f}, {0.05f, 0.62f}, {0.035f, 2.42f}, {0.09f, 2.5f}, {0, 2.5f}}, 10));
    model.add("lantern", lathe({{0.09f, 2.5f}, {0.17f, 2.9f}}, 6));
    model.add("iron", lathe({{0, 2.9f}, {0.23f, 2.9f}, {0.05f, 3.06f}, {0, 3.2f}}, 6));
    return model;
}

Model furnishedSquare() {
    Model model;
    model.add("paving", mapped(makeQuad({-12, 0, 10}, {24, 0, 0}, {0, 0, -21}),
                               [](glm::vec3 p) { return glm::vec2(p.x, p.z) / 4.0f; }));
    model.add(house(2, 2, "ochre", 1), at({-4.6f, 0, -6.3f}));
    model.add(house(3, 2, "chalk", 4), at({0.25f, 0, -6.6f}));
    model.add(house(2, 3, "rose", 2), at({5.1f, 0, -6}));
    model.add(house(3, 1, "sage", 7), at({-6.2f, 0, -2.9f}, 90));
    model.add(house(3, 2, "ochre", 3), at({6.8f, 0, -2.6f}, -90));
    for (const glm::vec3& foot : kLampPosts) model.add(lampPost(), at(foot));
    model.add("stone", lathe({{1.3f, 0}, {1.3f, 0.42f}, {1.36f, 0.5f}, {1.12f, 0.5f}, {1.12f, 0.35f}}, 24),
              at({0, 0, -1.6f}));
    model.add("water", lathe({{1.12f, 0.38f}, {0, 0.38f}}, 24), at({0, 0, -1.6f}));
    model.add("stone", lathe({{0.22f, 0.35f}, {0.1f, 0.6f}, {0.1f, 1}, {0.5f, 1.2f}, {0, 1.2f}}, 16),
              at({0, 0, -1.6f}));
    model.add(pottedTree(1), at({-2.5f, 0, -5.4f}));
    model.add(pottedTree(2), at({5.3f, 0, -5.4f}));
    model.add(readingTable(), at({-3.6f, 0, 0.9f}, 70));
    return model;
}

glm::vec3 paving(glm::vec2 uv) {
    const float row = std::floor(uv.y * 12);
    const glm::vec2 place(uv.x * 8 + row / 2, uv.y * 12), inset = 0.5f - glm::abs(glm::fract(place) - 0.5f);
    const float tone = chance(static_cast<int>(place.x) % 8, static_cast<int>(row));
    return glm::mix(hex(0x8F887E), hex(0xB0A594), tone) * (1 + 0.05f * noise(uv, {40, 40})) *
           (0.65f + 0.35f * glm::smoothstep(0.0f, 0.05f, std::min(1.5f * inset.x, inset.y)));
}

Material materialNamed(const std::string& name) {
    static const std::map<std::string, glm::vec3> kColors{
        {"ochre", {0.66f, 0.42f, 0.15f}}, {"chalk", {0.72f, 0.69f, 0.62f}}, {"rose", {0.56f, 0.25f, 0.19f}},
        {"sage", {0.33f, 0.42f, 0.33f}},  {"trim", {0.78f, 0.77f, 0.73f}},  {"tiles", {0.25f, 0.08f, 0.05f}},
        {"stone", {0.38f, 0.36f, 0.33f}}, {"door", {0.03f, 0.11f, 0.13f}},  {"iron", {0.02f, 0.025f, 0.025f}},
        {"leaf", {0.08f, 0.22f, 0.05f}},  {"walnut", {0.2f, 0.1f, 0.05f}},  {"soil", {0.04f, 0.03f, 0.02f}},
        {"clay", {0.48f, 0.19f, 0.1f}}};
    Material material{.name = name, .color = kColors.contains(name) ? kColors.at(name) : glm::vec3(0.7f)};
    if (name == "paving") material.map(MapSlot::Color).texture = 0;
    if (name == "water" || name.ends_with("pane")) {
        material = {.name = name, .shading = Shading::Pbr, .color = {0.03f, 0.05f, 0.07f}, .roughness = 0.1f};
    }
    if (name == "lit pane") {
        material.emission = {1, 0.52f, 0.17f};
        material.emissionSwitch = kWindowSwitch;
    } else if (name == "lantern") {
        material.emission = {4, 2.8f, 1.4f};
        material.emissionSwitch = kLanternSwitch;
    }
    return material;
}

Light sunNamed(const std::string& name, const glm::vec3& direction) {
    return {.name = name,
            .type = LightType::Directional,
            .mode = LightMode::Switchable,
            .intensity = 4,
            .direction = glm::normalize(direction),
            .angle = 1.5f};
}

}  // namespace

Scene buildSquare() {
    Scene scene;
    scene.textures = {{.name = "paving", .image = paint(512, 512, paving)}};
    for (const auto& [name, mesh] : furnishedSquare().parts)
        addObject(scene, mesh, materialNamed(name)).castsShadow = name != "lantern";  // A lamp is inside.

    // A baked sun cannot move, so there is one for the afternoon and one for the evening.
    scene.sky.type = SkyType::Gradient;
    scene.lights = {{.name = "windows", .type = LightType::Emission, .mode = LightMode::Switchable},
                    {.name = "lamps", .type = LightType::Emission, .mode = LightMode::Switchable},
                    {.name = "sky", .type = LightType::Sky, .mode = LightMode::Switchable, .intensity = 0.7f},
                    sunNamed("sun", {0.45f, -0.75f, -0.5f}),
                    sunNamed("evening sun", {0.75f, -0.2f, -0.62f})};
    // These share a name with the lanterns' glow, and so a switch.
    for (const glm::vec3& foot : kLampPosts) {
        scene.lights.push_back({.name = "lamps",
                                .mode = LightMode::Switchable,
                                .color = {1, 0.7f, 0.38f},
                                .intensity = 4,
                                .position = foot + glm::vec3(0, kLanternHeight, 0),
                                .radius = 0.05f});
    }
    scene.probeSettings.type = ProbeType::None;  // Nothing moves.
    scene.camera = {.position = {-0.6f, 1.9f, 8.2f}, .lookAt = {0.2f, 3.1f, -6}, .fov = 48};
    return scene;
}

}  // namespace nightfall
