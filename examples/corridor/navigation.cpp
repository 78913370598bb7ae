#include "navigation.hpp"

#include <array>

#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <glm/geometric.hpp>

#include "sconce/error.hpp"

namespace corridor {
namespace {

constexpr float kCell = 0.08f;                         // The side of a voxel, in metres.
constexpr int kHeadroom = 23, kClimb = 4, kGirth = 4;  // A walker's height, step and radius, in voxels.
constexpr float kSteepestFloor = 45;
constexpr int kLongestWay = 256;  // In polygons.

void check(bool worked) {
    if (!worked) throw sconce::Error("Recast finds nowhere to walk in this level");
}

/// Turns the triangles into voxels, and keeps the tops of those on which a walker fits.
void findFloors(rcContext& context, const sconce::CollisionMesh& level, rcCompactHeightfield& floors) {
    const float* points = &level.positions.at(0).x;
    const int pointCount = static_cast<int>(level.positions.size()), count = static_cast<int>(level.indices.size() / 3);
    glm::vec3 min, max;
    rcCalcBounds(points, pointCount, &min.x, &max.x);
    const glm::ivec3 cells = (max - min) / kCell + 1.0f;
    const std::shared_ptr<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    std::vector<unsigned char> areas(count);
    rcMarkWalkableTriangles(&context, kSteepestFloor, points, pointCount, level.indices.data(), count, areas.data());
    check(rcCreateHeightfield(&context, *solid, cells.x, cells.z, &min.x, &max.x, kCell, kCell) &&
          rcRasterizeTriangles(&context, points, pointCount, level.indices.data(), areas.data(), count, *solid, 1));
    rcFilterLowHangingWalkableObstacles(&context, kClimb, *solid);
    rcFilterWalkableLowHeightSpans(&context, kHeadroom, *solid);
    check(rcBuildCompactHeightfield(&context, kHeadroom, kClimb, *solid, floors) &&
          rcErodeWalkableArea(&context, kGirth, floors));
}

}  // namespace

Navigation::Navigation(const sconce::CollisionMesh& level)
    : mesh_(dtAllocNavMesh(), dtFreeNavMesh), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {
    constexpr int kSmallestIsland = 64, kSmallestRegion = 400;  // In cells.
    rcContext context(false);
    const std::shared_ptr<rcCompactHeightfield> floors(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const std::shared_ptr<rcContourSet> outlines(rcAllocContourSet(), rcFreeContourSet);
    const std::shared_ptr<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    findFloors(context, level, *floors);
    check(rcBuildDistanceField(&context, *floors) &&
          rcBuildRegions(&context, *floors, 0, kSmallestIsland, kSmallestRegion) &&
          rcBuildContours(&context, *floors, 1, 0, *outlines) &&
          rcBuildPolyMesh(&context, *outlines, DT_VERTS_PER_POLYGON, *polygons));

    std::fill_n(polygons->flags, polygons->npolys, 1);  // Detour walks only on polygons with a flag.
    dtNavMeshCreateParams tile{.verts = polygons->verts,
                               .vertCount = polygons->nverts,
                               .polys = polygons->polys,
                               .polyFlags = polygons->flags,
                               .polyAreas = polygons->areas,
                               .polyCount = polygons->npolys,
                               .nvp = polygons->nvp,
                               .cs = kCell,
                               .ch = kCell};
    rcVcopy(tile.bmin, polygons->bmin);
    rcVcopy(tile.bmax, polygons->bmax);
    unsigned char* data = nullptr;
    int size = 0;
    check(dtCreateNavMeshData(&tile, &data, &size) && dtStatusSucceed(mesh_->init(data, size, DT_TILE_FREE_DATA)) &&
          dtStatusSucceed(query_->init(mesh_.get(), 4 * kLongestWay)));
}

glm::vec3 Navigation::nextCorner(const glm::vec3& from, const glm::vec3& to) const {
    const glm::vec3 slack(1);
    const dtQueryFilter filter;
    dtPolyRef first = 0, last = 0;
    glm::vec3 start = from, end = to;
    query_->findNearestPoly(&from.x, &slack.x, &filter, &first, &start.x);
    query_->findNearestPoly(&to.x, &slack.x, &filter, &last, &end.x);

    std::array<dtPolyRef, kLongestWay> way{};
    std::array<glm::vec3, 4> corners{};
    int length = 0, count = 0;
    query_->findPath(first, last, &start.x, &end.x, &filter, way.data(), &length, kLongestWay);
    query_->findStraightPath(&start.x, &end.x, way.data(), length, &corners[0].x, nullptr, nullptr, &count,
                             static_cast<int>(corners.size()));
    for (int i = 1; i < count; ++i) {
        if (std::hypot(corners[i].x - from.x, corners[i].z - from.z) > 0.25f) return corners[i];  // Not reached yet.
    }
    return to;
}

}  // namespace corridor
