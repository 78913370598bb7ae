#pragma once

#include "bake/cache/cache.hpp"
#include "bake/cache/scene_fields.hpp"
#include "bake/geometry/atlas.hpp"

// A `Geometry` leads to its whole scene, so these say which part a stage may read. Each key leaves out what it can, so
// that an edit redoes little.

namespace sconce::baking {

SCONCE_FIELDS(Chart, faces, size, area, frontSeen, backSeen, texelSize, page, dividers, shared, source, detail,
              fillsCells);
SCONCE_FIELDS(Copy, instance, firstVertex, firstFace, mirrored);
SCONCE_FIELDS(Placement, copy, firstChart, page, corner);

template <>
struct Fields<SharedMesh> {
    static void pass(Archive& archive, SharedMesh& mesh) {
        auto& [geometry, scale, charts, uncut, owners, placements] = mesh;
        archive(geometry.vertices, geometry.welds, geometry.faces, scale, charts, uncut, owners, placements);
    }
};

SCONCE_FIELDS(Page, side, grid, detail, firstAddress, owners);
SCONCE_FIELDS(LightmapCuts, tiles, nodes);
SCONCE_FIELDS(Atlas, charts, sharedMeshes, pages, undrawnPages, texelsPerMetre, detailTexelsPerMetre, terrainRect,
              terrainCuts);

/// The faces, how their instances ask to be baked, and what lets rays through them: all that the unwrap reads.
Keyed<const Geometry&> keyedByShape(const Geometry& geometry, const Cache& cache);

/// The colours and the emission of the faces. A stage that takes this takes the shape too.
Keyed<const Geometry&> keyedByColors(const Geometry& geometry, const Cache& cache);

/// An instance, as far as it bears on the light around it.
struct ObjectPrint {
    Key key{};
    Bounds bounds;  ///< In level space.
    bool emits = false;
};
SCONCE_FIELDS(ObjectPrint, key, bounds, emits);

/// Of each static instance, in the order of their keys.
std::vector<ObjectPrint> objectPrintsOf(const Geometry& geometry, const Cache& cache);

}  // namespace sconce::baking
