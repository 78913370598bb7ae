#pragma once

#include "formats/interchange/assembly/merge.hpp"
#include "formats/interchange/assembly/plain_maps.hpp"

namespace sconce {

/// Gives each surface its author's own material where that is still what Sconce draws, and else writes Sconce's.
class MaterialTable {
public:
    struct Entry {
        int index = 0;
        bool readsSecondUvs = false;
    };

    /// `palette` is the scene that `glb` writes from. It starts empty, and gets the materials that must be written.
    MaterialTable(const Scene& scene, Scene& palette, GlbWriter& glb, DocumentMerger& merger)
        : scene_(scene), palette_(palette), glb_(glb), merger_(merger), rewriter_(palette) {}

    /// For one of the scene's materials, on a primitive that had the material `own` of `model`, or -1.
    Entry use(int material, const SourceModel& model, int own);

    /// For a material that no model had.
    Entry write(const Material& material);

private:
    Entry entryFor(int material, const SourceModel& model, int own);
    Entry passOn(const Material& material, const SourceModel& model, int own);
    Entry replace(const Material& material, const SourceModel& model, int own);
    Json classicKeysOf(const Material& material) const;

    const Scene& scene_;
    Scene& palette_;
    GlbWriter& glb_;
    DocumentMerger& merger_;
    MapRewriter rewriter_;
    std::map<std::tuple<int, const SourceModel*, int>, Entry> entries_;
    std::map<int, Json> originals_;  ///< Of those that have been changed in place.
    std::map<int, int> textures_;    ///< The palette's, by the scene's.
};

}  // namespace sconce
