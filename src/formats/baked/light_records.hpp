#pragma once

#include "formats/common/files.hpp"
#include "sconce/baked_light.hpp"

// The binary files of probes and layers, as docs/baked-folder.md lays them out.

namespace sconce {

/// A file whose light is in half floats, each to be multiplied by `scale`. That is a power of two, which puts the
/// brightest near the top of their range: Blender's lamps overflow them otherwise, and a layer's faint light is lost.
struct ScaledFile {
    Bytes bytes;
    float scale = 1;
    std::string where;  ///< Its name in a message, once it is read.
};

ScaledFile encodeProbes(const std::vector<Probe>& probes);
std::vector<Probe> decodeProbes(const ScaledFile& file);

ScaledFile encodeLayerProbes(const LightLayer& layer);
void decodeLayerProbes(const ScaledFile& file, LightLayer& layer);

/// As KTX2.
ScaledFile encodeLightPlane(const HdrImage& light);
HdrImage decodeLightPlane(const ScaledFile& file);

/// Where each tile lies, and its scale.
Bytes encodeTilePlaces(const std::vector<LayerTile>& tiles);

/// The tiles' codes, side by side in a PNG. There must be some.
Bytes encodeTileCodes(const std::vector<LayerTile>& tiles);
std::vector<LayerTile> decodeTiles(const NamedFile& places, const NamedFile& codes);

}  // namespace sconce
