#pragma once

#include "bake/cache/cache.hpp"
#include "bake/cache/scene_fields.hpp"
#include "bake/pages/pages.hpp"

// From the baked light to the level that is handed over.

namespace sconce::baking {

/// What the report says of the light, and cannot tell from the light itself.
struct LightFigures {
    std::size_t texels = 0;
    std::size_t buriedTexels = 0;
    std::size_t probes = 0;
    int bounces = 0;
    float noise = 0;
    float relitShare = 1;
};
SCONCE_FIELDS(LightFigures, texels, buriedTexels, probes, bounces, noise, relitShare);

/// All that a bake finds out about a level's light, before it is compressed.
struct AllLight {
    LightPages pages;
    BakedLight common;  ///< As `BakedLevel::common`.
    LightFigures figures;
    std::vector<BakeReport::Finding> findings;
};
SCONCE_FIELDS(AllLight, pages, common, figures, findings);

struct PackedTarget {
    TargetTextures textures;
    LightError error;  ///< The mean is over all pages, and the banding is that of the worst.
};
SCONCE_FIELDS(PackedTarget, textures, error);

/// The same as it is handed over.
struct FinishedLight {
    std::vector<PackedTarget> targets;  ///< With no materials yet.
    std::vector<PortablePage> portablePages;
    PageImages images;  ///< As `BakedLevel::light`.
    BakedLight common;
    LightFigures figures;
    float unstitchedSeamError = 0;
    float seamError = 0;
    std::vector<BakeReport::Finding> findings;
};
SCONCE_FIELDS(FinishedLight, targets, portablePages, images, common, figures, unstitchedSeamError, seamError, findings);

FinishedLight finishLight(AllLight light, std::span<const Target> wanted, bool keepsImages, Workers& workers);

/// Each texture is stored by itself, so that repainting one packs only that one again.
void packMaterials(const Scene& scene, Quality quality, std::span<PackedTarget> targets, Cache& cache,
                   Workers& workers);

BakedLevel levelFrom(Scene scene, FinishedLight light, BakeReport report);

/// The level with the light that its texels have so far, ready to draw.
Scene previewOf(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light);

}  // namespace sconce::baking
