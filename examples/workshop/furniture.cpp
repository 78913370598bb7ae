#include "workshop/furniture.hpp"

#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "workshop/paint.hpp"
#include "workshop/palette.hpp"

namespace workshop {
namespace {

/// Four tapered legs, which spread from the corners of a rectangle at `top` towards the floor.
void addLegs(Model& model, const glm::vec3& top, float spread, float radius) {
    for (const glm::vec3 corner :
         {glm::vec3(1, 1, 1), glm::vec3(-1, 1, 1), glm::vec3(1, 1, -1), glm::vec3(-1, 1, -1)}) {
        const glm::vec3 foot(top.x + spread, -0.005f, top.z + spread);
        model.add("walnut", rod(corner * foot, corner * top, 0.6f * radius, radius));
    }
}

Mesh disc(float radius, float top, float thickness) {
    Outline outline = arc({radius, top - thickness / 2}, glm::vec2(thickness / 2), -90, 90, 3);
    outline.insert(outline.begin(), {0, top - thickness});
    outline.emplace_back(0, top);
    return mapped(lathe(outline, radius > 0.3f ? 40 : 16), [](glm::vec3 p) { return glm::vec2(p.x, p.z + p.y); });
}

/// A book with a rounded spine, standing from X = 0 to `size.x`.
Model book(const glm::vec3& size, int design) {
    Outline cover = arc({size.x / 2, 0}, {size.x / 2, 0.008f}, 180, 360, 3);
    cover.insert(cover.begin(), {0, size.z});
    cover.emplace_back(size.x, size.z);
    const auto spineUv = [&](glm::vec3 p) {
        return glm::vec2((design + 0.1f + 0.8f * p.x / size.x) / kBookDesigns, 1 - p.z / size.y);
    };
    Model model;
    model.add("books", mapped(extrude(cover, 0, size.y), spineUv), at({}, 0, 90));
    model.add("paper", extrude({cover.back(), cover.front()}, 0, size.y), at({}, 0, 90));
    model.add("paper", fill(cover, size.y), at({}, 0, 90));
    return model;
}

Model bookStack(int count) {
    Model model;
    for (int i = 0; i < count; ++i) {
        const glm::mat4 lying = glm::rotate(at({0.12f, 0.032f * i, 0.09f}, 9.0f * i), glm::radians(90.0f), {0, 0, 1});
        model.add(book({0.032f, 0.28f - 0.025f * i, 0.2f - 0.01f * i}, 3 * i + count), lying);
    }
    return model;
}

/// A leaf of length 1 along Y: a spindle pressed flat.
Mesh leaf() {
    const Mesh spindle = lathe({{0, 0}, {0.25f, 0.3f}, {0.26f, 0.68f}, {0, 1}}, 4);
    return sconce::transformed(spindle, glm::scale(glm::mat4(1), {1, 1, 0.07f}));
}

}  // namespace

Model sofa(float width, int seats, const std::string& cloth) {
    Model model;
    addLegs(model, {width / 2 - 0.12f, 0.2f, 0.3f}, 0.03f, 0.026f);
    model.add(cloth, roundedBox({0, 0.25f, 0}, {width - 0.1f, 0.14f, 0.8f}, 0.03f));
    model.add(cloth, roundedBox({0, 0.3f, 0}, {width - 0.1f, 0.6f, 0.13f}, 0.05f, 2), at({0, 0.2f, -0.33f}, 0, 8));
    for (const float side : {-1.0f, 1.0f}) {
        model.add(cloth, roundedBox({side * (width / 2 - 0.07f), 0.4f, 0}, {0.15f, 0.46f, 0.85f}, 0.06f, 2));
    }
    const float seat = (width - 0.28f) / seats;
    for (int i = 0; i < seats; ++i) {
        const float x = seat * (i - (seats - 1) / 2.0f);
        model.add(cloth, roundedBox({x, 0.39f, 0.08f}, {seat, 0.16f, 0.72f}, 0.06f, 2));
        model.add(cloth, roundedBox({x, 0.22f, 0}, {seat, 0.46f, 0.18f}, 0.08f, 2), at({0, 0.45f, -0.2f}, 0, 14));
    }
    if (seats > 1) {
        const Mesh pillow = roundedBox({0, 0.19f, 0}, {0.42f, 0.4f, 0.13f}, 0.06f, 2);
        model.add("ochre", pillow, at({0.38f - width / 2, 0.46f, 0.06f}, 25, 22));
        model.add("linen", pillow, at({width / 2 - 0.38f, 0.46f, 0.06f}, -22, 24));
    }
    return model;
}

Model chair() {
    Model model;
    addLegs(model, {0.13f, 0.43f, 0.13f}, 0.07f, 0.019f);
    model.add("walnut", disc(0.205f, 0.46f, 0.035f));
    for (const glm::vec2 way : arc({}, {1, 1}, 25, 155, 5)) {
        model.add("walnut",
                  rod({0.18f * way.x, 0.45f, -0.18f * way.y}, {0.245f * way.x, 0.8f, -0.245f * way.y}, 0.01f, 0.007f));
    }
    Outline inner = arc({}, glm::vec2(0.233f), 14, 166, 12);
    Outline outer = arc({}, glm::vec2(0.257f), 14, 166, 12);
    model.add("walnut", frame(inner, outer, 0.79f, 0.855f), at({}, 0, 90));
    model.add("walnut", extrude({inner.front(), outer.front()}, 0.79f, 0.855f), at({}, 0, 90));
    model.add("walnut", extrude({outer.back(), inner.back()}, 0.79f, 0.855f), at({}, 0, 90));
    return model;
}

Model readingTable() {
    Model model;
    addLegs(model, {0.34f, 0.72f, 0.8f}, 0.06f, 0.036f);
    model.add("walnut", roundedBox({0, 0.68f, 0}, {0.72f, 0.08f, 1.66f}, 0.006f));
    model.add("walnut", roundedBox({0, 0.74f, 0}, {0.95f, 0.04f, 2}, 0.014f));
    model.add(bookStack(3), at({0.12f, 0.76f, 0.55f}, 30));
    model.add(vase(0.36f, "porcelain"), at({-0.05f, 0.76f, -0.25f}));
    model.add(vase(0.2f, "clay"), at({0.12f, 0.76f, -0.02f}));
    for (const float z : {-0.42f, 0.42f}) {
        model.add(chair(), at({-0.62f, 0, z}, 90 + 15 * z));
        model.add(chair(), at({0.7f + 0.2f * z, 0, z}, -95 - 30 * z));
    }
    return model;
}

Model coffeeTable() {
    Model model;
    addLegs(model, {0.22f, 0.38f, 0.22f}, 0.07f, 0.024f);
    model.add("oak", disc(0.5f, 0.4f, 0.035f));
    model.add(bookStack(2), at({0.15f, 0.4f, 0.1f}, -20));
    model.add(vase(0.22f, "porcelain"), at({-0.2f, 0.4f, -0.08f}));
    return model;
}

Model vase(float height, const std::string& glaze) {
    Outline outline = arc({0, 0.36f}, {0.33f, 0.42f}, -59, 62, 6);
    outline.insert(outline.end(), {{0.1f, 0.82f}, {0.09f, 0.91f}, {0.13f, 1}, {0.1f, 1}, {0, 0.85f}});
    for (glm::vec2& point : outline) point *= height;
    Model model;
    model.add(glaze, lathe(outline, height > 0.3f ? 16 : 12));
    return model;
}

Model pottedTree(int seed) {
    Model model;
    model.add("porcelain",
              lathe({{0.16f, 0}, {0.22f, 0.13f}, {0.255f, 0.3f}, {0.25f, 0.48f}, {0.225f, 0.48f}, {0.225f, 0.42f}}));
    model.add("soil", lathe({{0.225f, 0.42f}, {0, 0.44f}}));
    const glm::vec3 fork(0.02f, 1.05f, 0);
    model.add("walnut", rod({0, 0.42f, 0}, fork, 0.024f, 0.018f));
    for (int branch = 0; branch < 6; ++branch) {
        // The golden angle spreads branches and leaves as a plant does.
        const glm::mat3 lean(at({}, 137.5f * branch, 6.0f * branch + 3));
        const glm::vec3 shoot = lean * glm::vec3(0, 1.25f - 0.11f * branch, 0);
        model.add("walnut", rod(fork, fork + shoot, 0.012f, 0.004f));
        for (int i = 0; i < 11; ++i) {
            const glm::mat4 stalk =
                at(fork + shoot * (1 - 0.06f * i), 137.5f * i + 50 * branch, 35 + 65 * chance(seed, branch, i));
            model.add("leaf", leaf(), glm::scale(stalk, glm::vec3(0.2f + 0.1f * chance(i, seed, branch))));
        }
    }
    return model;
}

Model wallSconce() {
    Model model;
    model.add("brass", disc(0.045f, 0.018f, 0.018f), at({0, -0.1f, 0}, 0, -90));
    const Outline arm = arc({0.06f, 0.01f}, {0.11f, 0.11f}, -120, 0, 4);
    for (std::size_t i = 1; i < arm.size(); ++i) {
        model.add("brass", rod({0, arm[i - 1].y, arm[i - 1].x}, {0, arm[i].y, arm[i].x}, 0.008f, 0.008f));
    }
    const glm::mat4 underBulb = at({0, 0, kSconceBulb.z});
    model.add("brass", lathe({{0, 0}, {0.022f, 0.012f}, {0.011f, 0.03f}, {0.011f, 0.1f}, {0, 0.1f}}, 10), underBulb);
    model.add("shade", lathe({{0.115f, 0.08f}, {0.075f, 0.27f}}), underBulb);
    model.add("shade", lathe({{0.075f, 0.27f}, {0.071f, 0.27f}, {0.111f, 0.08f}, {0.115f, 0.08f}}), underBulb);
    return model;
}

Model framedPainting() {
    const auto rectangle = [](float x, float y) { return Outline{{x, -y}, {x, y}, {-x, y}, {-x, -y}, {x, -y}}; };
    Model model;
    model.add("oak", frame(rectangle(1.04f, 0.65f), rectangle(1.09f, 0.7f), -0.01f, 0.06f));
    model.add("painting", mapped(fill(rectangle(1.04f, 0.65f), 0.035f),
                                 [](glm::vec3 p) { return 0.5f + glm::vec2(p.x / 2.1f, -p.y / 1.32f); }));
    return model;
}

Model bookRow(float length, int seed) {
    Model model;
    float x = 0;
    for (int i = 0; x < length - 0.06f; ++i) {
        // Books come in sets of a few, alike in binding and height.
        const int set = (i + static_cast<int>(2 * chance(seed, i))) / 2;
        const glm::vec3 size(0.036f + 0.034f * chance(seed, i, 1), 0.22f + 0.11f * chance(seed, set, 2), 0.19f);
        model.add(book(size, static_cast<int>(kBookDesigns * chance(seed, set, 3))),
                  at({x, 0, -0.025f * chance(seed, i, 4)}));
        x += size.x + 0.001f;
    }
    return model;
}

}  // namespace workshop
