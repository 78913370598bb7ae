#include <algorithm>
#include <utility>

#include <glm/matrix.hpp>

#include "core/math.hpp"
#include "core/polygon.hpp"
#include "render/drop_shadows/footprints.hpp"
#include "render/materials/gpu_material.hpp"
#include "world/collision/static_geometry.hpp"

namespace sconce::render {
namespace {

// Here all points are relative to the footprint's base.
using Polygon = std::vector<glm::vec3>;

struct FloorPiece {
    Polygon corners;
    float share = 1;
    bool onTerrain = false;
};

// The part of a convex polygon that lies between two distances along `normal`.
Polygon between(const Polygon& polygon, const glm::vec3& normal, float least, float most) {
    const Polygon below = clipPolygon(polygon, [&](const glm::vec3& point) { return most - glm::dot(normal, point); });
    return clipPolygon(below, [&](const glm::vec3& point) { return glm::dot(normal, point) - least; });
}

class DecalCutter {
public:
    DecalCutter(const Footprint& footprint, const world::State& world)
        : footprint_(footprint),
          scene_(world.scene),
          level_(world.geometry()),
          sides_{{{footprint.axis.x, 0, footprint.axis.y}, {-footprint.axis.y, 0, footprint.axis.x}}},
          middle_(0, footprint.lift, 0),
          // Above the rounding of coordinates, however far out they are.
          skin_(0.002f + 4e-7f * maxComponent(glm::abs(footprint.base))) {}

    std::vector<DecalCorner> cut() {
        level_.forEachTriangle(footprint_.shadowBounds(),
                               [&](const world::Triangle& triangle, int instance) { gather(triangle, instance); });
        const bool open = nothingIntervenes();
        for (const FloorPiece& floor : floors_) {
            if (open) {
                addFan(floor.corners, floor);
            } else {
                addReachedCells(floor);
            }
        }
        return std::move(corners_);
    }

private:
    // The terrain is instance -1.
    bool takesShadow(int instance, bool woundTowardsMiddle) const {
        if (instance < 0) return scene_.terrain->lightmap >= 0;
        const Instance& floor = scene_.instances[instance];
        const bool front = woundTowardsMiddle != (glm::determinant(glm::mat3(floor.worldFromObject)) < 0);
        return floor.lightmap >= 0 && floor.visible &&
               sidesThatTakeShadows(scene_.materials[floor.material]) >= (front ? 1 : 2);
    }

    void gather(const world::Triangle& triangle, int instance) {
        Polygon corners{triangle[0] - footprint_.base, triangle[1] - footprint_.base, triangle[2] - footprint_.base};
        glm::vec3 normal = normalizeOr(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), glm::vec3(0));
        const glm::vec2 half = footprint_.shadowHalfSize();
        corners = between(corners, {0, 1, 0}, -footprint_.reach, footprint_.lift);
        for (int side = 0; side < 2; ++side) corners = between(corners, sides_[side], -half[side], half[side]);
        if (corners.size() < 3) return;

        const bool woundTowardsMiddle = glm::dot(normal, middle_ - corners[0]) >= 0;
        if (!woundTowardsMiddle) {
            normal = -normal;
            std::reverse(corners.begin(), corners.end());
        }
        planes_.emplace_back(normal, -glm::dot(normal, corners[0]));
        constexpr float kWallCosine = 0.3f, kFloorCosine = 0.6f;
        const float share = glm::smoothstep(kWallCosine, kFloorCosine, normal.y);
        if (share == 0 || !takesShadow(instance, woundTowardsMiddle)) return;
        floors_.push_back({std::move(corners), share, instance < 0});
    }

    // The usual case, which needs no rays: all of the floor lies on the thing's side of every face.
    bool nothingIntervenes() const {
        constexpr std::size_t kMostPairs = 20000;  // Beyond this, rays are cheaper.
        if (floors_.size() * planes_.size() > kMostPairs) return false;
        const auto isBehindAny = [&](const glm::vec3& point) {
            return std::any_of(planes_.begin(), planes_.end(),
                               [&](const glm::vec4& plane) { return glm::dot(plane, glm::vec4(point, 1)) < -skin_; });
        };
        return std::none_of(floors_.begin(), floors_.end(), [&](const FloorPiece& floor) {
            return std::any_of(floor.corners.begin(), floor.corners.end(), isBehindAny);
        });
    }

    bool reaches(const glm::vec3& point) const {
        // Stopping short lets it reach the foot of a wall.
        const glm::vec3 end =
            point - skin_ * normalizeOr({point.x, 0, point.z}, glm::vec3(0)) + glm::vec3(0, 2 * skin_, 0);
        const glm::vec3 above = footprint_.base + glm::vec3(end.x, middle_.y, end.z);
        return !level_.blocks(above, footprint_.base + end) && !level_.blocks(footprint_.base + middle_, above);
    }

    // The last point that is reached on the way from one that is to one that is not.
    glm::vec3 lastReached(glm::vec3 reached, glm::vec3 hidden) const {
        constexpr int kHalvings = 6;
        for (int step = 0; step < kHalvings; ++step) {
            const glm::vec3 halfway = (reached + hidden) / 2.0f;
            (reaches(halfway) ? reached : hidden) = halfway;
        }
        return reached;
    }

    void addReachedCells(const FloorPiece& floor) {
        constexpr float kCellWidth = 0.4f, kMostCells = 12;
        const glm::vec2 half = footprint_.shadowHalfSize();
        const glm::vec2 counts = glm::clamp(glm::ceil(2.0f * half / kCellWidth), 2.0f, kMostCells);
        const auto forEachStrip = [&](const Polygon& polygon, int side, const auto& visit) {
            const float width = 2 * half[side] / counts[side];
            for (int strip = 0; strip < static_cast<int>(counts[side]); ++strip) {
                const float start = static_cast<float>(strip) * width - half[side];
                const Polygon part = between(polygon, sides_[side], start, start + width);
                if (part.size() >= 3) visit(part);
            }
        };
        forEachStrip(floor.corners, 0, [&](const Polygon& strip) {
            forEachStrip(strip, 1, [&](const Polygon& cell) { addFan(reachedPartOf(cell), floor); });
        });
    }

    // As in marching squares.
    Polygon reachedPartOf(const Polygon& cell) const {
        Polygon part;
        glm::vec3 from = cell.back();
        const bool lastIsReached = reaches(from);
        bool before = lastIsReached;
        for (const glm::vec3& to : cell) {
            const bool now = &to == &cell.back() ? lastIsReached : reaches(to);
            if (now != before) part.push_back(now ? lastReached(to, from) : lastReached(from, to));
            if (now) part.push_back(to);
            from = to;
            before = now;
        }
        return part;
    }

    void addFan(const Polygon& polygon, const FloorPiece& floor) {
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            for (const std::size_t corner : {std::size_t{0}, i - 1, i}) {
                corners_.push_back({polygon[corner], floor.share, floor.onTerrain});
            }
        }
    }

    const Footprint& footprint_;
    const Scene& scene_;
    const world::StaticGeometry& level_;
    std::array<glm::vec3, 2> sides_;
    glm::vec3 middle_;
    float skin_;

    std::vector<FloorPiece> floors_;
    std::vector<glm::vec4> planes_;  // Of all faces in reach, positive on the side of `middle_`.
    std::vector<DecalCorner> corners_;
};

}  // namespace

int sidesThatTakeShadows(const Material& material) {
    if (blends(material) || material.shading == Shading::Unlit) return 0;
    return material.doubleSided ? 2 : 1;
}

std::vector<DecalCorner> decalFor(const Footprint& footprint, const world::State& world) {
    return DecalCutter(footprint, world).cut();
}

}  // namespace sconce::render
