#include "props.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "house.hpp"
#include "sconce/shapes.hpp"
#include "workshop/furniture.hpp"
#include "workshop/paint.hpp"

namespace corridor {
namespace {

/// Between two corners, with its edges eased.
Mesh block(const glm::vec3& min, const glm::vec3& max, float radius = 0.008f) {
    return roundedBox((min + max) / 2.0f, max - min, radius);
}

/// With sharp edges, which take fewer triangles and texels.
Mesh slab(const glm::vec3& min, const glm::vec3& max) {
    return mapped(sconce::makeBox(min, max), [](glm::vec3 p) { return glm::vec2(p.x + p.y, p.z + 0.1f * p.y); });
}

/// Hinged on the Y axis. It is a little larger than a doorway of 1.2 by 2.3, so that no light passes it.
Model doorLeaf() {
    Model model;
    model.add("door", block({-0.01f, -0.01f, -0.025f}, {1.21f, 2.31f, 0.025f}));
    for (const float x : {0.14f, 0.66f}) {
        for (const glm::vec2 span : {glm::vec2(0.22f, 0.9f), glm::vec2(1.12f, 2.14f)}) {
            model.add("mahogany", block({x, span.x, -0.035f}, {x + 0.4f, span.y, 0.035f}));
            model.add("door", block({x + 0.04f, span.x + 0.04f, -0.05f}, {x + 0.36f, span.y - 0.04f, 0.05f}, 0.015f));
        }
    }
    const Mesh knob = lathe({{0.04f, 0.025f}, {0.012f, 0.04f}, {0.034f, 0.07f}, {0.025f, 0.095f}, {0, 0.1f}}, 10);
    for (const float pitch : {-90.0f, 90.0f}) model.add("brass", knob, at({1.11f, 1.01f, 0}, 0, pitch));
    return model;
}

/// Its bulb belongs 0.68 below its top.
Model ceilingLamp() {
    Model model;
    model.add("brass", lathe({{0, -0.07f}, {0.07f, -0.045f}, {0.1f, 0}}, 12));
    model.add("brass", rod({0, -0.44f, 0}, {0, -0.05f, 0}, 0.009f, 0.009f));
    for (const glm::vec2 way : arc({}, glm::vec2(0.16f), 30, 270, 2)) {
        model.add("brass", rod({way.x, -0.55f, way.y}, {0, -0.42f, 0}, 0.004f, 0.004f));
    }
    model.add("shade", lathe({{0.27f, -0.8f}, {0.16f, -0.55f}, {0.155f, -0.55f}, {0.265f, -0.8f}, {0.27f, -0.8f}}));
    model.add("brass", lathe({{0.274f, -0.81f}, {0.268f, -0.785f}}));
    return model;
}

/// Two pilasters and a beam, across a corridor 3.2 wide and 3.4 high.
Model portal() {
    Model model;
    for (const float yaw : {-90.0f, 90.0f}) {
        const glm::mat4 wall = at({}, yaw) * at({0, 0, -1.6f});
        model.add("mahogany", slab({-0.21f, 0, 0}, {0.21f, 1.03f, 0.15f}), wall);
        model.add("trim", slab({-0.17f, 1.03f, 0}, {0.17f, 2.62f, 0.11f}), wall);
        model.add("trim", block({-0.22f, 2.6f, 0}, {0.22f, 2.7f, 0.17f}, 0.02f), wall);
    }
    const Outline vault = arc({0, 2.7f}, {1.49f, 0.5f}, 0, 180, 16);
    Outline corners = vault;
    for (glm::vec2& point : corners) point = {point.x * 1.6f / 1.49f, point.y < 2.701f ? point.y : 3.4f};
    corners[1].x = 1.6f;
    corners[corners.size() - 2].x = -1.6f;
    model.add("trim", extrude(reversed(vault), -0.17f, 0.17f));
    for (const float yaw : {0.0f, 180.0f}) model.add("trim", band(vault, corners, 0.17f), at({}, yaw));
    return model;
}

/// Between two points of the floor, from a post at the first.
Model balustrade(const glm::vec3& from, const glm::vec3& to) {
    const glm::vec3 rise(0, 0.92f, 0);
    Model model;
    model.add("mahogany", slab(from - glm::vec3(0.07f, 0.18f, 0.07f), from + glm::vec3(0.07f, 1.05f, 0.07f)));
    model.add("brass", lathe(arc({0, 1.11f}, glm::vec2(0.07f), -70, 90, 5), 10), at(from));
    model.add("mahogany", rod(from + rise, to + rise, 0.04f, 0.04f));
    const int count = static_cast<int>(glm::distance(from, to) / 0.2f);
    const Mesh baluster = lathe({{0.02f, -0.18f}, {0.036f, 0.22f}, {0.016f, 0.91f}}, 5);
    for (int i = 1; i < count; ++i) model.add("trim", baluster, at(glm::mix(from, to, static_cast<float>(i) / count)));
    return model;
}

/// Eight steps up to a gallery 8 wide, 2.6 deep and 1.4 high.
Model staircase() {
    constexpr int kSteps = 8;
    constexpr float kRise = 0.175f, kGoing = 0.3f, kTop = kSteps * kRise, kEdge = 2.6f, kHalf = 1.3f;
    Model model;
    Outline runner;
    for (int step = 1; step <= kSteps; ++step) {
        const float y = step * kRise, z = kEdge + (kSteps - step) * kGoing;
        runner.insert(runner.end(), {{z + 0.012f, y - kRise + 0.012f}, {z + 0.012f, y + 0.012f}});
        if (step < kSteps) model.add("stone", slab({-kHalf, 0, z - kGoing}, {kHalf, y, z}));
    }
    runner.emplace_back(0.6f, kTop + 0.012f);
    model.add("carpet", moulding(runner, -0.8f, 0.8f));
    model.add("stone", slab({-4, kTop - 0.12f, 0}, {4, kTop, kEdge}));
    for (const float side : {-1.0f, 1.0f}) {
        const Mesh front = sconce::makeQuad({side > 0 ? kHalf : -4, 0, kEdge - 0.05f}, {4 - kHalf, 0, 0}, {0, 1.3f, 0});
        model.add("panelling", mapped(front, [](glm::vec3 p) { return glm::vec2(p.x / 0.675f, 1 - p.y / 1.3f); }));
        const glm::vec3 head(side * (kHalf - 0.08f), kTop, kEdge - 0.08f);
        model.add(balustrade({head.x, kRise, kEdge + (kSteps - 1.5f) * kGoing}, head), at({}));
        model.add(balustrade(head, {side * 4, head.y, head.z}), at({}));
    }
    return model;
}

Model bookcase(int seed) {
    constexpr float kHalf = 0.65f;
    Model model;
    model.add("mahogany", slab({-kHalf, 0, 0.04f}, {kHalf, 2.3f, 0.06f}));
    for (const float x : {-kHalf - 0.05f, kHalf}) model.add("mahogany", slab({x, 0, 0}, {x + 0.05f, 2.3f, 0.36f}));
    model.add("mahogany", block({-kHalf - 0.09f, 2.3f, 0}, {kHalf + 0.09f, 2.4f, 0.41f}, 0.02f));
    model.add("mahogany", slab({-kHalf, 0, 0.06f}, {kHalf, 0.58f, 0.35f}));
    for (int shelf = 0; shelf < 4; ++shelf) {
        const float y = 0.62f + 0.42f * shelf, length = 0.55f + 0.7f * chance(seed, shelf);
        const float side = (seed + shelf) % 2 == 0 ? 1 : -1;
        model.add("mahogany", slab({-kHalf, y - 0.04f, 0.06f}, {kHalf, y, 0.355f}));
        model.add(bookRow(length, 4 * seed + shelf), at({side > 0 ? -kHalf : kHalf - length, y, 0.32f}));
        if (length < 0.9f) model.add(vase(0.26f, "porcelain"), at({side * length / 2, y, 0.22f}));
    }
    return model;
}

Model fireplace() {
    Model model;
    for (const float x : {-0.85f, 0.55f}) model.add("stone", block({x, 0, 0}, {x + 0.3f, 0.95f, 0.45f}, 0.02f));
    model.add("stone", block({-0.85f, 0.95f, 0}, {0.85f, 1.2f, 0.45f}, 0.02f));
    model.add("stone", block({-0.98f, 1.2f, 0}, {0.98f, 1.28f, 0.54f}, 0.025f));
    model.add("soot", slab({-0.55f, 0, 0}, {0.55f, 0.95f, 0.06f}));
    model.add("soot", slab({-0.95f, 0, 0}, {0.95f, 0.04f, 0.8f}));
    model.add("embers", rod({-0.36f, 0.1f, 0.34f}, {0.34f, 0.1f, 0.3f}, 0.06f, 0.05f));
    model.add("soot", rod({-0.3f, 0.12f, 0.16f}, {0.25f, 0.2f, 0.36f}, 0.05f, 0.05f));
    model.add("soot", rod({0.32f, 0.11f, 0.16f}, {-0.2f, 0.22f, 0.33f}, 0.05f, 0.04f));
    for (const float x : {-0.75f, 0.75f}) model.add(vase(0.34f, "porcelain"), at({x, 1.28f, 0.3f}));
    return model;
}

Model sideTable() {
    Model model;
    model.add("stone", block({-0.6f, 0.8f, 0.04f}, {0.6f, 0.84f, 0.44f}, 0.012f));
    model.add("mahogany", slab({-0.55f, 0.69f, 0.06f}, {0.55f, 0.8f, 0.41f}));
    for (const glm::vec2 foot : {glm::vec2(-0.51f, 0.1f), {0.51f, 0.1f}, {-0.51f, 0.37f}, {0.51f, 0.37f}}) {
        model.add("mahogany", rod({foot.x, 0, foot.y}, {foot.x, 0.69f, foot.y}, 0.015f, 0.032f));
    }
    model.add(vase(0.42f, "porcelain"), at({-0.25f, 0.84f, 0.24f}));
    model.add(vase(0.24f, "brass"), at({0.1f, 0.84f, 0.26f}));
    return model;
}

Model lightSwitch() {
    Model model;
    model.add("brass", block({-0.06f, -0.09f, 0}, {0.06f, 0.09f, 0.016f}, 0.006f));
    model.add("pilot", block({-0.018f, -0.035f, 0.01f}, {0.018f, 0.035f, 0.035f}));
    return model;
}

Model rug() {
    const auto once = [](glm::vec3 p) { return 0.5f + glm::vec2(p.z / 2.42f, p.x / 3.62f); };
    Model model;
    model.add("rug", mapped(sconce::makeBox({-1.8f, 0, -1.2f}, {1.8f, 0.012f, 1.2f}), once));
    return model;
}

/// Held at the origin, with its muzzles 0.75 along +Z.
Model shotgun() {
    Model model;
    const Mesh barrel = lathe({{0.021f, 0}, {0.017f, 0.62f}, {0.02f, 0.63f}, {0.02f, 0.65f}, {0, 0.65f}}, 14);
    for (const float x : {-0.02f, 0.02f}) {
        model.add("steel", barrel, at({x, 0.02f, 0.1f}, 0, -90));
        model.add("steel", block({-0.005f, 0, -0.008f}, {0.005f, 0.04f, 0.008f}, 0.004f),
                  at({x, 0.025f, -0.01f}, 0, 35));
    }
    model.add("brass", block({-0.003f, 0.03f, 0.715f}, {0.003f, 0.05f, 0.73f}, 0.002f));
    model.add("steel", roundedBox({0, 0.002f, 0.05f}, {0.08f, 0.07f, 0.11f}, 0.022f, 2));
    model.add("brass", roundedBox({0, 0.006f, 0.105f}, {0.088f, 0.076f, 0.012f}, 0.005f, 2));
    model.add("door", roundedBox({0, -0.012f, 0.28f}, {0.094f, 0.05f, 0.32f}, 0.022f, 2));
    model.add("door", roundedBox({0, 0, -0.17f}, {0.058f, 0.068f, 0.38f}, 0.026f, 2), at({}, 0, 14));
    return model;
}

Model medkit() {
    Model model;
    model.add("porcelain", block({-0.2f, 0, -0.08f}, {0.2f, 0.28f, 0.08f}, 0.025f));
    model.add("steel", block({-0.07f, 0.28f, -0.012f}, {0.07f, 0.315f, 0.012f}));
    for (const glm::vec2 arm : {glm::vec2(0.09f, 0.03f), glm::vec2(0.03f, 0.09f)})
        model.add("remedy", slab({-arm.x, 0.14f - arm.y, -0.084f}, {arm.x, 0.14f + arm.y, 0.084f}));
    return model;
}

Model trapdoor() {
    Model model;
    for (int plank = 0; plank < 5; ++plank)
        model.add("door", block({-0.5f, 0, 0.2f * plank - 0.5f}, {0.5f, 0.04f, 0.2f * plank - 0.305f}));
    for (const float x : {-0.38f, 0.3f}) model.add("soot", block({x, 0, -0.52f}, {x + 0.08f, 0.05f, 0.52f}));
    model.add("brass", lathe(arc({0.08f, 0.05f}, glm::vec2(0.012f), 0, 360, 6), 12), at({0, 0, 0.3f}));
    return model;
}

}  // namespace

std::map<std::string, Model> buildProps() {
    return {{"armchair", sofa(0.92f, 1, "ochre")},
            {"bookcase-1", bookcase(1)},
            {"bookcase-2", bookcase(2)},
            {"ceiling-lamp", ceilingLamp()},
            {"coffee-table", coffeeTable()},
            {"door", doorLeaf()},
            {"fireplace", fireplace()},
            {"light-switch", lightSwitch()},
            {"medkit", medkit()},
            {"painting", framedPainting()},
            {"plant", pottedTree(1)},
            {"portal", portal()},
            {"reading-table", readingTable()},
            {"rug", rug()},
            {"sconce", wallSconce()},
            {"shotgun", shotgun()},
            {"side-table", sideTable()},
            {"sofa", sofa(2.2f, 3, "velvet")},
            {"staircase", staircase()},
            {"trapdoor", trapdoor()}};
}

}  // namespace corridor
