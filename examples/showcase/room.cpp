#include "room.hpp"

#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "workshop/furniture.hpp"
#include "workshop/paint.hpp"
#include "workshop/palette.hpp"

namespace showcase {
namespace {

constexpr int kBays = 4;
constexpr float kBayWidth = 2.5f;
constexpr float kHalfLength = kBays * kBayWidth / 2;
constexpr float kHalfWidth = 3;
constexpr float kWallHeight = 3.8f;
constexpr float kVaultRise = 1.6f;
constexpr float kPilasterDepth = 0.13f;

// Each bay of the long walls has an arched opening.
constexpr float kOpeningWidth = 1.5f;
constexpr float kSill = 0.55f;
constexpr float kCrown = 3.35f;
constexpr float kRecess = 0.34f;

Outline opening(float inset = 0) {
    return arch(kOpeningWidth - 2 * inset, kSill + inset, kCrown - inset);
}

Outline vault(float inset = 0) {
    return arc({0, kWallHeight}, glm::vec2(kHalfWidth, kVaultRise) - inset, 0, 180, 32);
}

Mesh skirting(float length) {
    return roundedBox({0, 0.07f, 0}, {length, 0.18f, 0.05f}, 0.01f);
}

Mesh wallAroundOpening(const glm::vec2& min, const glm::vec2& max) {
    Outline corners = opening();
    for (glm::vec2& point : corners) point = {point.x < 0 ? min.x : max.x, point.y > kSill ? max.y : min.y};
    return band(opening(), corners, 0);
}

/// One bay's wall, facing +Z, with its opening.
Model bayWall(const std::string& lining) {
    Model model;
    model.add("plaster", wallAroundOpening({-kBayWidth / 2, 0}, {kBayWidth / 2, kWallHeight}));
    model.add(lining, extrude(reversed(opening()), -kRecess, 0));
    model.add("oak", roundedBox({0, kSill, -0.12f}, {kOpeningWidth + 0.14f, 0.05f, 0.38f}, 0.012f));
    model.add("paint", skirting(kBayWidth));
    return model;
}

Model windowBay() {
    constexpr float kRadius = kOpeningWidth / 2;
    constexpr float kSpring = kCrown - kRadius;
    constexpr float kZ = 0.04f - kRecess;
    Model model = bayWall("plaster");
    model.add("paint", frame(opening(0.07f), opening(-0.01f), -kRecess - 0.01f, kZ + 0.04f));
    for (const float x : {-0.235f, 0.235f}) model.add("paint", rod({x, kSill, kZ}, {x, kSpring, kZ}, 0.02f, 0.02f));
    for (int row = 1; row <= 4; ++row) {
        const float y = glm::mix(kSill + 0.05f, kSpring, row / 4.0f);
        const float radius = row == 4 ? 0.032f : 0.018f;
        model.add("paint", rod({-kRadius, y, kZ}, {kRadius, y, kZ}, radius, radius));
    }
    const auto hub = [](float radius) { return arc({0, kSpring}, glm::vec2(radius), 0, 180, 12); };
    model.add("paint", frame(hub(0.217f), hub(0.253f), kZ - 0.02f, kZ + 0.02f));
    for (const glm::vec2 way : arc({}, {1, 1}, 45, 135, 2)) {
        const glm::vec3 center(0, kSpring, kZ);
        model.add("paint",
                  rod(center + glm::vec3(0.235f * way, 0), center + glm::vec3(kRadius * way, 0), 0.017f, 0.017f));
    }
    return model;
}

Model bookcaseBay(int bay) {
    constexpr int kShelves = 6;
    Model model = bayWall("teal");
    model.add("teal", fill(opening(), -kRecess));
    for (int shelf = 0; shelf < kShelves; ++shelf) {
        const float y = kSill + 0.025f + 0.41f * shelf;
        if (shelf > 0)
            model.add("oak", roundedBox({0, y - 0.018f, -0.18f}, {kOpeningWidth + 0.02f, 0.036f, 0.35f}, 0.006f));
        if (shelf == kShelves - 1) {
            model.add(vase(0.46f, bay % 2 == 0 ? "porcelain" : "clay"), at({0, y, -0.17f}));
            continue;
        }
        // The books start from either end, and a vase takes any space that they leave.
        const float length = kOpeningWidth * glm::min(1.0f, 0.5f + 0.65f * chance(bay, shelf));
        const float side = (bay + shelf) % 2 == 0 ? 1 : -1;
        const float start = side > 0 ? 0.005f - kOpeningWidth / 2 : kOpeningWidth / 2 - length;
        model.add(bookRow(length, bay * kShelves + shelf), at({start, y, -0.05f}));
        if (length < kOpeningWidth - 0.45f) {
            model.add(vase(0.26f, shelf % 2 == 0 ? "porcelain" : "brass"), at({side * length / 2, y, -0.13f}));
        }
    }
    return model;
}

Model pilaster() {
    Model model;
    const auto block = [&](float bottom, float top, float swell) {
        const glm::vec3 size(0.42f + 2 * swell, top - bottom, 2 * (kPilasterDepth + swell));
        model.add("paint", roundedBox({0, (bottom + top) / 2, 0}, size, 0.012f));
    };
    block(-0.02f, 0.24f, 0.03f);
    block(0.2f, kWallHeight - 0.1f, 0);
    block(kWallHeight - 0.3f, kWallHeight - 0.26f, 0.018f);
    block(kWallHeight - 0.12f, kWallHeight + 0.02f, 0.05f);
    return model;
}

Model endWall(const std::string& finish) {
    Outline outline = vault();
    outline.insert(outline.begin(), {kHalfWidth, 0});
    outline.emplace_back(-kHalfWidth, 0);
    Model model;
    model.add(finish, fill(outline, 0));
    model.add("paint", skirting(2 * kHalfWidth));
    return model;
}

Model door() {
    Model model;
    model.add("paint", frame(arch(1.5f, -0.02f, 2.9f), arch(1.8f, -0.05f, 3.05f), -0.01f, 0.09f));
    model.add("teal", fill(arch(1.5f, -0.02f, 2.9f), 0.035f));
    for (const float side : {-1.0f, 1.0f}) {
        model.add("teal", roundedBox({0.375f * side, 0.55f, 0.035f}, {0.52f, 0.66f, 0.05f}, 0.02f));
        model.add("teal", roundedBox({0.375f * side, 1.62f, 0.035f}, {0.52f, 1.1f, 0.05f}, 0.02f));
        model.add("brass", lathe(arc({}, glm::vec2(0.03f), -90, 90, 6), 10), at({0.06f * side, 1, 0.06f}));
    }
    return model;
}

void hangSconce(Room& room, const glm::mat4& placement) {
    room.model.add(wallSconce(), placement);
    room.bulbs.emplace_back(placement * glm::vec4(kSconceBulb, 1));
}

void addLongWalls(Room& room) {
    for (int i = 0; i <= kBays; ++i) {
        const float z = i * kBayWidth - kHalfLength;
        room.model.add("paint", frame(vault(kPilasterDepth), vault(-0.02f), z - 0.19f, z + 0.19f));
        for (const float side : {-1.0f, 1.0f}) {
            const glm::mat4 wall = at({side * kHalfWidth, 0, z}, -90 * side);
            room.model.add(pilaster(), wall);
            if (i > 0 && i < kBays) hangSconce(room, wall * at({0, 2.15f, kPilasterDepth}));
        }
        if (i == kBays) break;
        room.model.add("plaster", extrude(reversed(vault()), z, z + kBayWidth));
        room.model.add(windowBay(), at({-kHalfWidth, 0, z + kBayWidth / 2}, 90));
        room.model.add(bookcaseBay(i), at({kHalfWidth, 0, z + kBayWidth / 2}, -90));
    }
    for (const float x : {-kHalfWidth, kHalfWidth}) {
        room.model.add("paint", roundedBox({x, kWallHeight - 0.04f, 0}, {0.14f, 0.1f, 2 * kHalfLength}, 0.02f));
    }
}

void addFloor(Model& model) {
    const Outline plan{
        {kHalfWidth, -kHalfLength}, {kHalfWidth, kHalfLength}, {-kHalfWidth, kHalfLength}, {-kHalfWidth, -kHalfLength}};
    const auto diagonally = [](glm::vec3 p) {
        return glm::vec2(p.x + p.y, p.y - p.x) / (std::sqrt(2.0f) * kParquetRepeat);
    };
    model.add("parquet", mapped(fill(plan, 0), diagonally), at({}, 0, 90));
    const auto once = [](glm::vec3 p) { return 0.5f + glm::vec2(p.z / 2.62f, p.x / 3.92f); };
    model.add("rug", mapped(roundedBox({}, {3.9f, 0.024f, 2.6f}, 0.008f), once), at({0, 0, -3.05f}));
}

Model shell() {
    constexpr float kX = kHalfWidth + kRecess;
    constexpr float kZ = kHalfLength + kRecess;
    constexpr float kBottom = -0.2f;
    constexpr float kTop = kWallHeight + kVaultRise + 0.2f;
    const Outline section{{-kX, kBottom}, {kX + 0.1f, kBottom}, {kX + 0.1f, kTop}, {-kX, kTop}};
    Model model;
    model.add("plaster", extrude(section, -kZ, kZ));
    model.add("plaster", fill(section, kZ));
    model.add("plaster", fill(section, kZ), glm::scale(glm::mat4(1), {1, 1, -1}));
    for (int i = 0; i < kBays; ++i) {
        const float left = -kBayWidth / 2 - (i == 0 ? kRecess : 0);
        const float right = kBayWidth / 2 + (i == kBays - 1 ? kRecess : 0);
        model.add("plaster", wallAroundOpening({left, kBottom}, {right, kTop}),
                  at({-kX, 0, (i + 0.5f) * kBayWidth - kHalfLength}, -90));
    }
    return model;
}

}  // namespace

Room buildRoom() {
    Room room{.shell = shell()};
    Model& model = room.model;
    addFloor(model);
    addLongWalls(room);

    model.add(endWall("terracotta"), at({0, 0, -kHalfLength}));
    model.add(framedPainting(), at({0, 2.15f, -kHalfLength}));
    model.add(endWall("plaster"), at({0, 0, kHalfLength}, 180));
    model.add(door(), at({0, 0, kHalfLength}, 180));
    for (const float x : {-1.65f, 1.65f}) {
        hangSconce(room, at({x, 2.15f, -kHalfLength}));
        model.add(vase(0.9f, "clay"), at({x, 0, kHalfLength - 0.5f}));
    }

    model.add(sofa(2.4f, 3, "velvet"), at({0, 0, -4.4f}));
    model.add(sofa(0.92f, 1, "ochre"), at({1.65f, 0, -2.75f}, -68));
    model.add(sofa(0.92f, 1, "linen"), at({-1.65f, 0, -2.85f}, 70));
    model.add(coffeeTable(), at({0, 0, -3.05f}));
    model.add(pottedTree(1), at({2.15f, 0, -4.25f}));
    model.add(pottedTree(2), at({-2.25f, 0, 4.1f}));
    model.add(readingTable(), at({-1.3f, 0, 0.1f}));
    return room;
}

}  // namespace showcase
