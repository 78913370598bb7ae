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

// A wall counts for the room that it faces.
bool holds(const Bounds& box, const Patch& patch) {
    const glm::vec3 point = patch.center.position + patch.center.faceNormal * patch.texelSize;
    return glm::clamp(point, box.min, box.max) == point;
}

// A surface just outside a box, as in a window's recess, shows that room too. See depthInRoom() in reflections.glsl.
bool serves(const Bounds& box, const Patch& patch) {
    constexpr float kAhead = 0.5f, kSlack = 0.2f;
    const glm::vec3 ahead = patch.center.position + patch.center.faceNormal * kAhead;
    return holds(box, patch) || glm::clamp(ahead, box.min - kSlack, box.max + kSlack) == ahead;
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
glm::vec3 middleOfRoom(const Bounds& box, const Bounds& level, glm::vec3 point) {
    for (int axis = 0; axis < 3; ++axis) {
        if (box.size()[axis] <= 2 * maxComponent(level.size())) point[axis] = box.center()[axis];
    }
    if (box.min.y >= level.min.y - kEyeHeight) point.y = std::min(box.center().y, box.min.y + kEyeHeight);
    return point;
}

BakedCubemap roomInFrontOf(const Tracer& tracer, const Bounds& level, const Patch& patch) {
    const Ray outwards{patch.center.position, patch.center.faceNormal, 2 * kEyeHeight};
    const Hit opposite = tracer.intersect(outwards);
    BakedCubemap room{.position = outwards.at((opposite ? opposite.distance : outwards.length) / 2)};
    room.box = roomAround(tracer, room.position);
    for (int round = 0; round < 2; ++round) {
        // A box that spans two rooms has the doorway in its middle, so the first step goes only part of the way.
        const glm::vec3 middle =
            glm::mix(room.position, middleOfRoom(room.box, level, room.position), round == 0 ? 0.5f : 1);
        const Bounds box = roomAround(tracer, middle);
        if (!holds(box, patch)) break;
        room = {middle, box};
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

Bounds roomAround(const Tracer& tracer, const glm::vec3& point) {
    constexpr int kRays = 2048;
    constexpr float kLeastCosine = 0.2f;
    const Geometry& geometry = tracer.geometry();
    // By side, in the order of a cube's faces.
    std::array<std::vector<WallHit>, 6> walls;
    std::array<int, 6> skyRays{};
    for (int i = 0; i < kRays; ++i) {
        const Ray ray{point, sampleSphere(latticePoint(i, kRays, {0.5f / kRays, 0}))};
        // It passes the backs of faces, so a point inside a pillar sees the room.
        const Hit hit = tracer.findFront(ray, [](const Face&) { return true; });
        if (!hit) {
            ++skyRays[cubeFaceOf(ray.direction)];
            continue;
        }
        const glm::vec3 normal = geometry.normal(geometry.faces[hit.face]);
        const int side = cubeFaceOf(-normal);
        if (ray.direction[side / 2] * normal[side / 2] >= 0) continue;
        const float cosine = std::max(-glm::dot(normal, ray.direction), kLeastCosine);
        // By solid angle, near furniture would outweigh the wall; by area, a far wall through a doorway would.
        walls[side].push_back({ray.at(hit.distance)[side / 2], hit.distance / cosine});
    }

    Bounds box;
    for (int side = 0; side < 6; ++side) {
        const bool isOpen = walls[side].empty() || skyRays[side] > std::ssize(walls[side]);
        const float outwards = side % 2 == 0 ? 1 : -1;
        (side % 2 == 0 ? box.max : box.min)[side / 2] =
            isOpen ? point[side / 2] + outwards * kSkyDistance * maxComponent(geometry.bounds.size())
                   : weightedMedian(walls[side]);
    }
    return box;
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
            if (!serves(room.box, *patch) || (outdoors && isIndoors(tracer, *patch, room.position))) return false;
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
