#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sconce/lightmap.hpp"
#include "sconce/scene.hpp"

// What a bake makes of a scene, for tools to read. It never changes in play. "Light" is irradiance / pi.

namespace sconce {

/// The light at a point, from every direction. Suns are left out: they are added as each frame is drawn.
struct ProbeLight {
    /// The light on a normal n is the sum of these times 1, x, y, z, xy, yz, zx, x^2 - z^2 and 3 y^2 - 1.
    std::array<glm::vec3, 9> harmonics{};
    /// The lamps' part that is too sharp for those: `beam` on a surface that faces along `toLamp`, which ends at it.
    glm::vec3 beam{0};
    glm::vec3 toLamp{0};
};

/// The corner of a grid whose cells are `ProbeGrid::spacing * 2^level` wide.
struct Probe {
    glm::ivec3 corner{0};
    int level = 0;
    glm::vec3 offset{0};  ///< How far it was moved, out of a wall.
    ProbeLight light;
};

/// Each level has probes only within a few of its cells of a surface, so the coarse ones light the open air.
struct ProbeGrid {
    glm::vec3 origin{0};
    float spacing = 1;
    std::vector<Probe> probes;
};

/// The light on a level plane, suns included. Columns run along X and rows along Z, from edge to edge of `bounds`.
struct LightPlane {
    Bounds bounds;  ///< Flat, at the plane's height.
    HdrImage light;
};

/// A square of one mip of a lightmap page, or of the light plane. A code c stands for `scale * c * |c|`.
struct LayerTile {
    static constexpr int kSide = 8;
    static constexpr int kLightPlane = -1;

    int page = 0;
    int mip = 0;
    glm::ivec2 place{0};  ///< In tiles. One at the edge may reach beyond its image.
    float scale = 0;
    std::array<glm::vec<3, std::int8_t>, std::size_t{kSide} * kSide> codes{};  ///< Top row first.
};

/// How much of a layer shows as one door opens. None of it does while the door is shut.
struct DoorCurve {
    static constexpr int kSteps = 4;

    int actor = 0;  ///< Index into `Scene::actors`.
    /// At each quarter of the way open, with straight lines between; and last, with the leaf broken or removed.
    std::array<float, kSteps + 1> weights{0.25f, 0.5f, 0.75f, 1, 1};
};

/// Light of one layer that falls on a door, and that another layer carries on through it.
struct LayerFeed {
    int relay = 0;  ///< As `LightLayer::relay`.
    glm::vec3 light{0};
};

/// What a switchable light or some open doors add to the rest, kept only where it shows. Part of it may be negative.
/// It is multiplied by the curve of each door, and by its light's colour, intensity and level, or by its relay's light.
struct LightLayer {
    int light = -1;  ///< Index into `Scene::lights`, or -1 for all that cannot be switched.
    /// If not -1, its light is the sum of all the feeds that have this number, each multiplied as its own layer is.
    /// The number is less than that of the layers.
    int relay = -1;
    std::vector<DoorCurve> doors;
    std::vector<LayerFeed> feeds;
    std::vector<LayerTile> tiles;        ///< Where a mip has none, it takes the next mip, enlarged.
    std::vector<std::uint32_t> probes;   ///< Indices into `ProbeGrid::probes`.
    std::vector<ProbeLight> probeLight;  ///< One for each of those.
};

/// What a light layer adds to a cubemap, or what an open door shows in place of its leaf. Part of it may be negative.
struct CubemapLayer {
    int layer =
        -1;         ///< Index into `BakedLight::layers`, whose weight it takes, or -1 for the light that never changes.
    int door = -1;  ///< If not -1, an index into `Scene::actors`, whose openness multiplies it too.
    int firstMip = 0;              ///< The sharpest that it has. Sharper ones take that one, enlarged.
    std::vector<LayerTile> tiles;  ///< The `page` of each is its face.
};

/// A room as seen from one point, for the surfaces inside its box to mirror.
struct BakedCubemap {
    glm::vec3 position{0};
    Bounds box;  ///< Where the walls are.
    /// Radiance towards +X, -X, +Y, -Y, +Z and -Z, laid out as OpenGL's faces are.
    /// Mip m of n is for a roughness of (m / (n - 1))^2.
    std::array<PackedTexture, 6> faces;
    /// Added to the faces, which have every door shut and every switchable light off. Where absent, as in version 1,
    /// the faces have those lights on, and the probes dim them.
    std::optional<std::vector<CubemapLayer>> layers;
    float turn = 0;  ///< As `Cubemap::turn`. The faces are not turned.
};

/// The layers add to the rest, which holds the light with every door shut and every switchable light off.
struct BakedLight {
    std::vector<Lightmap> lightmaps;
    std::optional<ProbeGrid> probeGrid;
    std::optional<LightPlane> lightPlane;
    std::vector<LightLayer> layers;
    std::vector<BakedCubemap> cubemaps;
};

/// What `scene.baked` points to. All of it is empty for a scene that has not been baked.
const BakedLight& bakedLightOf(const Scene& scene);

}  // namespace sconce
