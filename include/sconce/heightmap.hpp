#pragma once

#include <array>
#include <optional>

namespace sconce {

/// How a heightmap becomes a terrain. What is absent is chosen to suit the map.
struct HeightmapOptions {
    /// Metres from the first sample to the last, along X and Z. A Z of 0 keeps the cells square.
    std::optional<std::array<float, 2>> size;
    /// The metres that a full-scale sample stands for. SRTM and Terrain-RGB are in metres already.
    std::optional<float> height;
    float exaggeration = 1;           ///< Multiplies every height.
    bool terrainRgb = false;          ///< The image holds `(R * 65536 + G * 256 + B) / 10 - 10000` metres.
    std::optional<int> rawWidth;      ///< The samples in a row of a .r16 file that is not square.
    std::optional<bool> smooth;       ///< Hides terraces. If absent, a bare 8-bit map is smoothed and no other.
    std::optional<float> waterLevel;  ///< For a bare map. If absent, there is water where the map has a sea.
    bool dry = false;                 ///< A bare map gets no water.

    bool operator==(const HeightmapOptions&) const = default;
};

}  // namespace sconce
