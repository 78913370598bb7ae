#include "world/collision/static_geometry.hpp"

#include "assets/terrain/terrain_grid.hpp"

namespace sconce::world {

void StaticGeometry::forEachTerrainTriangle(const Bounds& box,
                                            const std::function<void(const Triangle&, int)>& visit) const {
    if (terrain_ == nullptr || !overlap(box, box)) return;
    const Terrain& terrain = *terrain_;
    const glm::vec2 cell = cellSizeOf(terrain), corner = terrain.size / -2.0f;
    const auto cellAt = [&](const glm::vec3& point) {
        const glm::vec2 place = (glm::vec2(point.x, point.z) - corner) / cell;
        return glm::ivec2(glm::clamp(place, glm::vec2(0), glm::vec2(lastSampleOf(terrain) - 1)));
    };
    const auto at = [&](int x, int z) {
        const glm::vec2 xz = corner + cell * glm::vec2(x, z);
        return glm::vec3(xz.x, terrain.heights.at(x, z), xz.y);
    };
    const glm::ivec2 first = cellAt(box.min), last = cellAt(box.max);
    for (int z = first.y; z <= last.y; ++z) {
        for (int x = first.x; x <= last.x; ++x) {
            const glm::vec3 least = at(x, z), greatest = at(x + 1, z + 1);
            for (const Triangle& half : {Triangle{least, at(x, z + 1), greatest}, {least, greatest, at(x + 1, z)}}) {
                if (overlap(boundsAround(half), box)) visit(half, -1);
            }
        }
    }
}

StaticGeometry::StaticGeometry(const Scene& scene) : terrain_(scene.terrain ? &*scene.terrain : nullptr) {
    std::vector<Face> faces;
    std::vector<glm::vec3> points;
    for (int i = 0; i < static_cast<int>(scene.instances.size()); ++i) {
        const Instance& instance = scene.instances[i];
        if (instance.kind == ObjectKind::Dynamic || !instance.visible) continue;
        const Mesh& mesh = scene.meshes[instance.mesh];
        points.clear();
        for (const glm::vec3& point : mesh.positions)
            points.emplace_back(instance.worldFromObject * glm::vec4(point, 1));
        for (auto index = mesh.indices.begin(); index != mesh.indices.end(); index += 3) {
            faces.push_back({{points[index[0]], points[index[1]], points[index[2]]},
                             i,
                             static_cast<std::uint32_t>(index - mesh.indices.begin())});
        }
    }

    std::vector<Bvh::Item> items;
    items.reserve(faces.size());
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
        const Bounds bounds = boundsAround(faces[i].corners);
        if (std::isfinite(lengthSquared(bounds.min) + lengthSquared(bounds.max))) items.push_back({bounds, i});
    }
    bvh_ = Bvh(items);
    faces_.reserve(items.size());
    for (const Bvh::Item& item : items) faces_.push_back(faces[item.id]);
}

bool StaticGeometry::blocks(const glm::vec3& from, const glm::vec3& to) const {
    const glm::vec3 way = to - from;
    const auto stops = [&](std::uint32_t face) { return crossing(faces_[face].corners, from, way, 1).has_value(); };
    return bvh_.along(from, way, 1, stops) || terrainHit(from, way, 1);
}

std::optional<StaticGeometry::Hit> StaticGeometry::firstHit(const glm::vec3& from, const glm::vec3& way, float limit,
                                                            const std::set<int>* ignored) const {
    const Face* nearest = nullptr;
    limit = std::min(limit, std::numeric_limits<float>::max());
    bvh_.along(from, way, limit, [&](std::uint32_t face) {
        const std::optional<float> share = crossing(faces_[face].corners, from, way, limit);
        if (share && (ignored == nullptr || !ignored->contains(faces_[face].instance))) {
            limit = *share;
            nearest = &faces_[face];
        }
        return false;
    });
    if (const std::optional<Hit> ground = terrainHit(from, way, limit)) return ground;
    if (!nearest) return std::nullopt;
    return Hit{limit, normalAgainst(nearest->corners, way), nearest->instance};
}

std::optional<StaticGeometry::Hit> StaticGeometry::terrainHit(const glm::vec3& from, const glm::vec3& way,
                                                              float limit) const {
    if (!terrain_) return std::nullopt;
    const float length = glm::length(way);
    const std::optional<TerrainHit> hit = castRay(*terrain_, from, way, limit * length);
    if (!hit) return std::nullopt;
    return Hit{hit->distance / length, glm::dot(hit->normal, way) > 0 ? -hit->normal : hit->normal};
}

void StaticGeometry::forEachTriangle(const Bounds& box, const std::function<void(const Triangle&, int)>& visit) const {
    if (!overlap(box, box)) return;  // It is empty, or not a number.
    bvh_.within(box, [&](std::uint32_t index) {
        const Face& face = faces_[index];
        if (overlap(boundsAround(face.corners), box)) visit(face.corners, face.instance);
        return false;
    });
    forEachTerrainTriangle(box, visit);
}

void StaticGeometry::forEachFace(const Bounds& box, const std::function<void(int, std::size_t)>& visit) const {
    bvh_.within(box, [&](std::uint32_t index) {
        const Face& face = faces_[index];
        if (overlap(boundsAround(face.corners), box)) visit(face.instance, face.firstIndex);
        return false;
    });
}

}  // namespace sconce::world
