#pragma once

#include "bake/geometry/atlas.hpp"
#include "bake/job/job.hpp"
#include "bake/store/scene_fields.hpp"

// The parts of a scene that stages read, as keys. Each leaves out what it can, so that an edit redoes little.

namespace sconce::baking {

SCONCE_FIELDS(Chart, faces, size, area, frontSeen, backSeen, texelSize, page, dividers);
SCONCE_FIELDS(Page, side, grid, detail, firstAddress, owners);
SCONCE_FIELDS(LightmapCuts, tiles, nodes);
SCONCE_FIELDS(Atlas, charts, pages, texelsPerMetre, detailTexelsPerMetre, terrainRect, terrainCuts);

/// The faces, how their instances ask to be baked, and what lets rays through them: all that the unwrap reads.
Key shapeKey(const Geometry& geometry, const Job& job);

/// The colours and the emission of the faces.
Key paintKey(const Geometry& geometry, const Job& job);

}  // namespace sconce::baking
