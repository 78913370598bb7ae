#include "bake/reflections/rooms.hpp"

#include <algorithm>

#include "bake/trace/sampling.hpp"
#include "core/cube.hpp"
#include "scene/reflections.hpp"

namespace sconce::baking {
namespace {

constexpr std::size_t kMostCubemaps = 32;
constexpr int kMostRoomTrials = 256;
constexpr float kEyeHeight = 1.6f;
// A room must add this share of the area of the first, the largest. Smaller nooks borrow their neighbour's.
constexpr float kLeastRoomShare = 0.04f;

// A ray's hit on something that faces the way that one wall of the room does.
struct WallHit {
    float coordinate;
    float weight;
};

float weightedMedian(std::vector<WallHit>& hits) {
    std::ranges::sort(hits, {}, &WallHit::coordinate);
    float half = 0;
    for (const WallHit& hit : hits) half += hit.weight / 2;
    for (const WallHit& hit : hits) {
        if ((half -= hit.weight) <= 0) return hit.coordinate;
    }
    return hits.back().coordinate;
}

// One of the rays from a point in a room.
struct Sighting {
    glm::vec3 direction{0};
    glm::vec3 normal{0};
    float distance = 0;
    float weight = 0;  // 0 for the sky.
};

std::vector<Sighting> lookAround(const Tracer& tracer, const glm::vec3& point) {
    constexpr int kRays = 2048;
    constexpr float kLeastCosine = 0.2f;
    const Geometry& geometry = tracer.geometry();
    std::vector<Sighting> sightings;
    for (int i = 0; i < kRays; ++i) {
        const Ray ray{point, sampleSphere(latticePoint(i, kRays, {0.5f / kRays, 0}))};
        Sighting& sighting = sightings.emplace_back(Sighting{ray.direction});
        // It passes the backs of faces, so a point inside a pillar sees the room.
        const Hit hit = tracer.findFront(ray, [](const Face&) { return true; });
        if (!hit) continue;
        sighting.normal = geometry.normal(geometry.faces[hit.face]);
        sighting.distance = hit.distance;
        // By solid angle, near furniture would outweigh the wall; by area, a far wall through a doorway would.
        sighting.weight = hit.distance / std::max(-glm::dot(sighting.normal, ray.direction), kLeastCosine);
    }
    return sightings;
}

// From -45 to 45 degrees: the turn that most of the upright faces share, unless the world's axes do nearly as well.
float turnOfWalls(std::span<const Sighting> sightings) {
    constexpr float kSteepestNormal = 0.2f, kSpread = 1, kLeastShare = 0.3f, kLeastLead = 1.5f;
    std::vector<WallHit> walls;
    float all = 0;
    for (const Sighting& each : sightings) {
        if (each.weight == 0 || std::abs(each.normal.y) > kSteepestNormal) continue;
        walls.push_back({glm::degrees(std::atan2(each.normal.x, each.normal.z)), each.weight});
        all += each.weight;
    }
    const auto wallsNear = [&](float turn) {
        std::vector<WallHit> found;
        for (const WallHit& wall : walls) {
            const float offset = std::remainder(wall.coordinate - turn, 90.0f);
            if (std::abs(offset) <= kSpread) found.push_back({turn + offset, wall.weight});
        }
        return found;
    };
    const auto weightNear = [&](float turn) {
        float sum = 0;
        for (const WallHit& wall : wallsNear(turn)) sum += wall.weight;
        return sum;
    };
    float best = 0, most = std::max(kLeastLead * weightNear(0), kLeastShare * all);
    for (int degrees = -44; degrees <= 45; ++degrees) {
        const float weight = weightNear(static_cast<float>(degrees));
        if (weight <= most) continue;
        most = weight;
        best = static_cast<float>(degrees);
    }
    if (best == 0) return 0;
    std::vector<WallHit> found = wallsNear(best);
    return weightedMedian(found);
}

// A wall counts for the room that it faces.
bool holds(const BakedCubemap& room, const Patch& patch) {
    const glm::vec3 point = unturned(patch.center.position + patch.center.faceNormal * patch.texelSize, room);
    return glm::clamp(point, room.box.min, room.box.max) == point;
}

// A surface just outside a box, as in a window's recess, shows that room too. See depthInRoom() in reflections.glsl.
bool serves(const BakedCubemap& room, const Patch& patch) {
    constexpr float kAhead = 0.5f, kSlack = 0.2f;
    const glm::vec3 ahead = unturned(patch.center.position + patch.center.faceNormal * kAhead, room);
    return holds(room, patch) || glm::clamp(ahead, room.box.min - kSlack, room.box.max + kSlack) == ahead;
}

// Where walls and floors are solids that touch, many faces lie against another or within it. A cubemap in front of one
// of those would be inside the wall, and would take the rooms on both sides for one.
bool facesOpenAir(const Tracer& tracer, const Atlas& atlas, const Patch& patch) {
    constexpr float kLeastGap = 2;  // In texels.
    const Hit hit = tracer.intersect({patch.center.position, patch.center.faceNormal});
    return !hit || (!hit.back && hit.distance > kLeastGap * patch.texelSize &&
                    atlas.charts[tracer.geometry().faces[hit.face].chart].frontSeen);
}

// The inside of a hollow wall or slab, which nobody can enter.
bool isCavity(const Bounds& box) {
    constexpr float kWidest = 0.4f, kLeastLengthOverWidth = 10;
    const float width = -maxComponent(-box.size());
    return width < kWidest && maxComponent(box.size()) > kLeastLengthOverWidth * width;
}

// It sees neither the point, nor the sky ahead or above.
bool isIndoors(const Tracer& tracer, const Patch& patch, const glm::vec3& point) {
    const auto& [position, normal, faceNormal] = patch.center;
    return tracer.occluded({position, faceNormal}) && tracer.occluded({position, faceNormal + glm::vec3(0, 2, 0)}) &&
           tracer.occluded(segment(position, point));
}

// The middle of a room, though no higher than a head, since floors and those who walk on them do most of the mirroring.
// Along an axis on which it is open, the point stays where it is.
glm::vec3 middleOfRoom(const BakedCubemap& room, const Bounds& level) {
    const Bounds& box = room.box;
    glm::vec3 point = room.position;
    for (int axis = 0; axis < 3; ++axis) {
        if (box.size()[axis] <= 2 * maxComponent(level.size())) point[axis] = box.center()[axis];
    }
    if (box.min.y >= level.min.y - kEyeHeight) point.y = std::min(box.center().y, box.min.y + kEyeHeight);
    return room.position + axesOfTurn(room.turn) * (point - room.position);
}

BakedCubemap roomInFrontOf(const Tracer& tracer, const Bounds& level, const Patch& patch) {
    const Ray outwards{patch.center.position, patch.center.faceNormal, 2 * kEyeHeight};
    const Hit opposite = tracer.intersect(outwards);
    BakedCubemap room = roomAround(tracer, outwards.at((opposite ? opposite.distance : outwards.length) / 2));
    for (int round = 0; round < 2; ++round) {
        // A box that spans two rooms has the doorway in its middle, so the first step goes only part of the way.
        const glm::vec3 middle = glm::mix(room.position, middleOfRoom(room, level), round == 0 ? 0.5f : 1);
        BakedCubemap moved = roomAround(tracer, middle);
        if (!holds(moved, patch)) break;
        room = std::move(moved);
    }
    return room;
}

// The patches that want a cubemap, those of large charts first: floors and walls find a room better than furniture
// does.
std::vector<const Patch*> reflectingPatches(const Tracer& tracer, const Atlas& atlas, const TexelSet& set) {
    const Geometry& geometry = tracer.geometry();
    const std::vector<std::uint8_t> wants = wantsCubemaps(*geometry.scene);
    std::vector<const Patch*> patches;
    for (const Patch& patch : set.patches) {
        const Chart& chart = atlas.charts[patch.chart];
        const Face& face = geometry.faces[chart.faces[0]];
        if (!chart.frontSeen || face.instance == geometry.terrain || set.texels[patch.first].burial == Burial::Covered)
            continue;
        if (wants[geometry.instanceOf(face).material] != 0 && facesOpenAir(tracer, atlas, patch))
            patches.push_back(&patch);
    }
    std::ranges::stable_sort(patches, {}, [&](const Patch* patch) {
        return std::pair(-atlas.charts[patch->chart].area, hash(patch->first));
    });
    return patches;
}

}  // namespace

std::vector<std::uint8_t> wantsCubemaps(const Scene& scene) {
    std::vector<std::uint8_t> wants(scene.materials.size());
    std::ranges::transform(scene.materials, wants.begin(),
                           [&](const Material& material) { return mirrors(material, scene.textures); });
    const auto reflects = [&](const auto& part) { return wants[part.material] != 0; };
    const auto movesAndReflects = [&](const Instance& instance) {
        return instance.kind == ObjectKind::Dynamic && reflects(instance);
    };
    if (std::ranges::any_of(scene.instances, movesAndReflects) ||
        std::ranges::any_of(scene.prefabs,
                            [&](const Prefab& prefab) { return std::ranges::any_of(prefab.parts, reflects); })) {
        std::ranges::fill(wants, 1);
    }
    return wants;
}

BakedCubemap roomAround(const Tracer& tracer, const glm::vec3& point, std::optional<float> turn) {
    const std::vector<Sighting> sightings = lookAround(tracer, point);
    BakedCubemap room{.position = point, .turn = turn ? *turn : turnOfWalls(sightings)};
    const glm::mat3 axes = axesOfTurn(room.turn);
    // By side, in the order of a cube's faces.
    std::array<std::vector<WallHit>, 6> walls;
    std::array<int, 6> skyRays{};
    for (const Sighting& each : sightings) {
        const glm::vec3 direction = each.direction * axes, normal = each.normal * axes;
        if (each.weight == 0) {
            ++skyRays[cubeFaceOf(direction)];
        } else if (const int side = cubeFaceOf(-normal); direction[side / 2] * normal[side / 2] < 0) {
            walls[side].push_back({(point + direction * each.distance)[side / 2], each.weight});
        }
    }

    for (int side = 0; side < 6; ++side) {
        const bool isOpen = walls[side].empty() || skyRays[side] > std::ssize(walls[side]);
        const float outwards = side % 2 == 0 ? 1 : -1;
        (side % 2 == 0 ? room.box.max : room.box.min)[side / 2] =
            isOpen ? point[side / 2] + outwards * kSkyDistance * maxComponent(tracer.geometry().bounds.size())
                   : weightedMedian(walls[side]);
    }
    return room;
}

glm::vec3 unturned(const glm::vec3& point, const BakedCubemap& room) {
    return room.turn == 0 ? point : room.position + (point - room.position) * axesOfTurn(room.turn);
}

void addRoomCubemaps(const Tracer& tracer, const Atlas& atlas, const TexelSet& set,
                     std::vector<BakedCubemap>& cubemaps) {
    std::vector<const Patch*> wanting = reflectingPatches(tracer, atlas, set);
    const Bounds& level = tracer.geometry().bounds;
    // The rooms of buildings in an outdoor box want their own.
    const auto takeWithin = [&](const BakedCubemap& room) {
        const bool outdoors = isOutdoors(room.box, level);
        float area = 0;
        std::erase_if(wanting, [&](const Patch* patch) {
            if (!serves(room, *patch) || (outdoors && isIndoors(tracer, *patch, room.position))) return false;
            area += static_cast<float>(patch->count) * square(patch->texelSize);
            return true;
        });
        return area;
    };
    for (const BakedCubemap& cubemap : cubemaps) takeWithin(cubemap);

    float largest = 0;
    const std::size_t most = cubemaps.size() + kMostCubemaps;
    for (int trial = 0; trial < kMostRoomTrials && !wanting.empty() && cubemaps.size() < most; ++trial) {
        const Patch* seed = wanting.front();
        const BakedCubemap room = roomInFrontOf(tracer, level, *seed);
        const float area = takeWithin(room);
        largest = std::max(largest, area);
        if (area > kLeastRoomShare * largest && !isCavity(room.box)) cubemaps.push_back(room);
        std::erase(wanting, seed);
    }
}

}  // namespace sconce::baking
