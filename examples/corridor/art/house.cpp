#include "house.hpp"

#include <fstream>
#include <set>

#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

#include "sconce/error.hpp"
#include "sconce/shapes.hpp"
#include "workshop/palette.hpp"

namespace corridor {
namespace {

constexpr float kWallThickness = 0.3f;
constexpr float kCasingWidth = 0.15f;
constexpr float kPanelWidth = 0.7f;
constexpr float kWallpaperRepeat = 0.42f;

struct Room {
    sconce::Bounds box;
    std::string floor;
    std::string walls;
    float wainscot = 1;  ///< Its height.
};

struct Opening {
    glm::vec3 foot;  ///< The middle of its lower edge, half way through the wall.
    glm::vec2 size;
    bool isWindow = false;
};

/// An opening as one wall has it, from the middle of that wall's foot.
struct Hole {
    glm::vec2 min;
    glm::vec2 max;
    bool isWindow = false;
};

Mesh sheet(const glm::vec2& min, const glm::vec2& max) {
    return sconce::makeQuad({min, 0}, {max.x - min.x, 0, 0}, {0, max.y - min.y, 0});
}

/// Calls `add(left, right)` for each stretch of a wall that the holes leave whole below `height`.
template <class Function>
void forEachStretch(float length, const std::vector<Hole>& holes, float height, const Function& add) {
    float left = -length / 2;
    for (const Hole& hole : holes) {
        if (hole.min.y >= height) continue;
        add(left, hole.min.x);
        left = hole.max.x;
    }
    add(left, length / 2);
}

/// A grid of sheets, cut at the edges of every hole, so that all of them meet corner to corner.
void addWallFace(Model& wall, const Room& room, float length, const std::vector<Hole>& holes) {
    std::set<float> xs{-length / 2, length / 2}, ys{0, room.wainscot, room.box.size().y};
    for (const Hole& hole : holes) {
        xs.insert({hole.min.x, hole.max.x});
        ys.insert({hole.min.y, hole.max.y});
    }
    for (auto x = xs.begin(); std::next(x) != xs.end(); ++x) {
        for (auto y = ys.begin(); std::next(y) != ys.end(); ++y) {
            const glm::vec2 min(*x, *y), max(*std::next(x), *std::next(y));
            const auto covers = [&](const Hole& hole) { return glm::clamp(min, hole.min, hole.max - 1e-3f) == min; };
            if (std::any_of(holes.begin(), holes.end(), covers)) continue;
            const float panels = std::max(std::round((max.x - min.x) / kPanelWidth), 1.0f);
            const auto panelUv = [&](glm::vec3 p) {
                return glm::vec2(panels * (p.x - min.x) / (max.x - min.x), 1 - p.y / room.wainscot);
            };
            const auto paperUv = [](glm::vec3 p) { return glm::vec2(p.x, -p.y / 1.5f) / kWallpaperRepeat; };
            if (min.y < room.wainscot) {
                wall.add("panelling", mapped(sheet(min, max), panelUv));
            } else {
                wall.add(room.walls, mapped(sheet(min, max), paperUv));
            }
        }
    }
}

Model casing(const Hole& hole, float depth) {
    const auto around = [&](float margin) {
        const glm::vec2 min(hole.min.x - margin, hole.min.y), max = hole.max + margin;
        return Outline{{max.x, min.y}, max, {min.x, max.y}, min};
    };
    Model model;
    model.add("trim", extrude(reversed(around(0)), -depth, 0.045f));
    model.add("trim", band(around(0), around(kCasingWidth - 0.04f), 0.045f));
    model.add("trim", extrude(reversed(around(kCasingWidth - 0.04f)), 0.045f, 0.07f));
    model.add("trim", band(around(kCasingWidth - 0.04f), around(kCasingWidth), 0.07f));
    model.add("trim", extrude(around(kCasingWidth), 0, 0.07f));
    const glm::vec3 lintel((hole.min.x + hole.max.x) / 2, hole.max.y + kCasingWidth + 0.03f, 0.06f);
    model.add("trim", roundedBox(lintel, {hole.max.x - hole.min.x + 2 * kCasingWidth + 0.1f, 0.06f, 0.12f}, 0.015f));
    return model;
}

/// Glazing bars and a sill, for a window whose foot is the origin.
Model sash(const glm::vec2& size) {
    const glm::ivec2 panes = glm::round(size / glm::vec2(0.4f, 0.55f));
    const float z = 0.04f - kWallThickness;
    Model model;
    for (int i = 0; i <= panes.x; ++i) {
        const float x = size.x * (static_cast<float>(i) / panes.x - 0.5f);
        model.add("trim", sconce::makeBox({x - 0.02f, 0, z - 0.02f}, {x + 0.02f, size.y, z + 0.025f}));
    }
    for (int i = 0; i <= panes.y; ++i) {
        const float y = size.y * i / panes.y;
        model.add("trim", sconce::makeBox({-size.x / 2, y - 0.02f, z - 0.02f}, {size.x / 2, y + 0.02f, z + 0.02f}));
    }
    model.add("trim", sconce::makeBox({-size.x / 2 - 0.2f, -0.06f, -kWallThickness}, {size.x / 2 + 0.2f, 0, 0.12f}));
    return model;
}

Model wallOf(const Room& room, float length, const std::vector<Hole>& holes) {
    Model wall;
    addWallFace(wall, room, length, holes);
    const float rail = room.wainscot, top = room.box.size().y;
    forEachStretch(length, holes, 0.2f, [&](float left, float right) {
        wall.add("mahogany", moulding({{0.03f, 0}, {0.03f, 0.14f}, {0, 0.17f}}, left, right));
    });
    forEachStretch(length, holes, rail, [&](float left, float right) {
        const Outline profile{{0, rail - 0.05f}, {0.035f, rail - 0.02f}, {0.035f, rail + 0.02f}, {0, rail + 0.02f}};
        wall.add("mahogany", moulding(profile, left, right));
    });
    Outline cove = arc({0.17f, top - 0.18f}, glm::vec2(0.14f), 180, 90, 3);
    cove.insert(cove.begin(), {{0, top - 0.26f}, {0.03f, top - 0.26f}});
    cove.emplace_back(0.17f, top);
    wall.add("trim", moulding(cove, -length / 2, length / 2));
    for (const Hole& hole : holes) {
        wall.add(casing(hole, hole.isWindow ? kWallThickness : kWallThickness / 2), at({}));
        if (hole.isWindow) wall.add(sash(hole.max - hole.min), at({(hole.min.x + hole.max.x) / 2, hole.min.y, 0}));
    }
    return wall;
}

/// From left to right.
std::vector<Hole> holesIn(const glm::mat4& worldFromWall, float length, const std::vector<Opening>& openings) {
    std::vector<Hole> holes;
    for (const Opening& opening : openings) {
        const glm::vec3 foot = glm::round(glm::inverse(worldFromWall) * glm::vec4(opening.foot, 1) * 1e3f) / 1e3f;
        if (std::abs(foot.z + kWallThickness / 2) > 0.02f || std::abs(foot.x) > length / 2) continue;
        const glm::vec2 min(foot.x - opening.size.x / 2, foot.y);
        holes.push_back({min, min + opening.size, opening.isWindow});
    }
    std::sort(holes.begin(), holes.end(), [](const Hole& a, const Hole& b) { return a.min.x < b.min.x; });
    return holes;
}

void addRoom(House& house, const Room& room, const std::vector<Opening>& openings) {
    const glm::vec3 size = room.box.size(), middle(room.box.center().x, room.box.min.y, room.box.center().z);
    const auto addFloor = [&](const Mesh& mesh, const glm::mat4& placement) {
        const auto diagonally = [](glm::vec3 p) {
            return glm::vec2(p.x + p.z, p.z - p.x) / (std::sqrt(2.0f) * kParquetRepeat);
        };
        (room.floor == "marble" ? house.polishedFloor : house.rooms)
            .add(room.floor, mapped(sconce::transformed(mesh, placement * at({}, 0, 90)), diagonally));
    };
    const Mesh plan = sheet(glm::vec2(size.x, size.z) / -2.0f, glm::vec2(size.x, size.z) / 2.0f);
    addFloor(plan, at(middle));
    house.rooms.add("ceiling", plan, at(middle + glm::vec3(0, size.y, 0), 0, -90));

    for (int side = 0; side < 4; ++side) {
        const float length = side % 2 == 0 ? size.x : size.z, depth = side % 2 == 0 ? size.z : size.x;
        const glm::mat4 worldFromWall = at(middle, 90.0f * side) * at({0, 0, -depth / 2});
        const std::vector<Hole> holes = holesIn(worldFromWall, length, openings);
        house.rooms.add(wallOf(room, length, holes), worldFromWall);
        for (const Hole& hole : holes) {
            if (!hole.isWindow) addFloor(sheet({hole.min.x, 0}, {hole.max.x, kWallThickness / 2}), worldFromWall);
        }
    }
}

glm::vec3 pointOf(const nlohmann::json& list) {
    return {list.at(0).get<float>(), list.at(1).get<float>(), list.at(2).get<float>()};
}

}  // namespace

Mesh moulding(const Outline& profile, float left, float right) {
    const Mesh mesh = sconce::transformed(extrude(profile, -right, -left), at({}, -90));
    return mapped(mesh, [](glm::vec3 p) { return glm::vec2(p.x, p.y + p.z); });
}

House buildHouse(const std::filesystem::path& plan) try {
    std::ifstream file(plan);
    if (!file) throw sconce::Error(plan.string(), "cannot read the file");
    const auto json = nlohmann::json::parse(file, nullptr, true, true);
    std::vector<Opening> openings;
    for (const bool isWindow : {false, true}) {
        for (const nlohmann::json& entry : json.at(isWindow ? "windows" : "doorways")) {
            const glm::vec2 size(entry.at("size").at(0).get<float>(), entry.at("size").at(1).get<float>());
            openings.push_back({pointOf(entry.at("foot")), size, isWindow});
        }
    }
    House house;
    for (const nlohmann::json& entry : json.at("rooms")) {
        Room room{.floor = entry.at("floor"), .walls = entry.at("walls"), .wainscot = entry.value("wainscot", 1.0f)};
        room.box.add(pointOf(entry.at("from")));
        room.box.add(pointOf(entry.at("to")));
        addRoom(house, room, openings);
    }
    return house;
} catch (const nlohmann::json::exception& error) {
    throw sconce::Error(plan.string(), error.what());
}

}  // namespace corridor
