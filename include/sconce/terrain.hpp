#pragma once

#include <optional>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "sconce/bounds.hpp"
#include "sconce/image.hpp"

namespace sconce {

inline constexpr int kMaxTerrainSide = 8192;  ///< In samples.
inline constexpr int kMaxTerrainLayers = 8;
inline constexpr int kMaxWaves = 16;

/// A range of values. Each end is the middle of a ramp that is `fade` wide.
struct Band {
    float from = -1e9f;
    float to = 1e9f;
    float fade = 1;
};

/// A material that is painted over the layers before it, wherever both height and slope lie in its bands.
/// The first layer lies everywhere.
struct TerrainLayer {
    int material = 0;    ///< Index into `Scene::materials`. Its colour, normal and roughness are used, with their maps.
    float tileSize = 4;  ///< The metres that one repeat of the maps spans.
    Band height;         ///< In metres.
    Band slope{.fade = 10};  ///< In degrees.
};

/// Where walls cut a terrain's lightmap, so that filtering carries no light under them. A square tile of the page that
/// a wall crosses has a tree of lines, and each of the pieces between those has its texels elsewhere on the page.
struct LightmapCuts {
    static constexpr int kTileTexels = 8;

    struct Tile {
        glm::ivec2 place{0};  ///< In tiles, from the top left of the page.
        int root = 0;         ///< Index into `nodes`.
    };
    /// A line leads a UV to the node `behind`, or to the one after that if `dot(vector, uv) > distance`.
    /// A piece, whose `behind` is 0, adds `vector` to the UV.
    struct Node {
        glm::vec2 vector{0};
        float distance = 0;
        int behind = 0;
    };

    std::vector<Tile> tiles;
    std::vector<Node> nodes;
};

/// A grid of heights, centred on the origin. Column 0 lies at -X and row 0 at -Z.
/// Each cell is two triangles, which share the diagonal from its least corner to its greatest.
struct Terrain {
    Image<float> heights;              ///< In metres. At least 2x2.
    glm::vec2 size{1000};              ///< From the first sample to the last, along X and Z.
    std::vector<TerrainLayer> layers;  ///< At least one.
    int lightmap = -1;                 ///< Index into `BakedLight::lightmaps`, or -1 where it is lit in real time.
    /// The page's UV is `t * xy + zw`, where `t` runs from 0 at the first sample to 1 at the last.
    glm::vec4 lightmapRect{1, 1, 0, 0};
    LightmapCuts lightmapCuts;
};

/// Adds `amplitude * sin(2 pi / wavelength * (dot(direction, xz) - speed * time))` to the water's height.
struct Wave {
    float amplitude = 0.1f;
    float wavelength = 10;
    glm::vec2 direction{1, 0};  ///< Used as it is, whatever its length.
    float speed = 1;
};

/// A sea that reaches the horizon.
struct Water {
    float level = 0;
    std::vector<Wave> waves;
    glm::vec3 color{0.006f, 0.04f, 0.07f};  ///< The albedo of deep water.
    float clarity = 3;                      ///< The depth, in metres, at which the bed has faded to 1/e from above.
    float ripples = 1;                      ///< The strength of ripples that bend reflections but move no water.
    /// For maps that record the sea's surface and not its bed: the water looks this much deeper for each metre
    /// from the shore.
    float shelf = 0;
};

struct TerrainHit {
    float distance = 0;
    glm::vec3 position{0};
    glm::vec3 normal{0, 1, 0};
};

Bounds boundsOf(const Terrain& terrain);

/// Whether the terrain lies above or below a point.
bool covers(const Terrain& terrain, const glm::vec2& xz);

/// The height of the triangles at full detail. Beyond the terrain, that of its nearest edge.
float heightAt(const Terrain& terrain, const glm::vec2& xz);

/// The smooth normal that lights a point, from the neighbouring heights.
glm::vec3 normalAt(const Terrain& terrain, const glm::vec2& xz);

/// Where a ray first meets the ground, from either side, within `reach` metres. `direction` may have any length.
std::optional<TerrainHit> castRay(const Terrain& terrain, const glm::vec3& origin, const glm::vec3& direction,
                                  float reach = std::numeric_limits<float>::infinity());

float heightAt(const Water& water, const glm::vec2& xz, double time);
glm::vec3 normalAt(const Water& water, const glm::vec2& xz, double time);

}  // namespace sconce
