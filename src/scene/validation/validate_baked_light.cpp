#include <fmt/core.h>

#include "core/pixel_format.hpp"
#include "scene/validation/validation.hpp"
#include "sconce/baked_light.hpp"

namespace sconce {
namespace {

// A corner of any tier then fits in an int, counted in the finest cells.
constexpr int kCoarsestProbeTier = 29;

bool isFiniteLight(const ProbeLight& light) {
    return allFinite(light.harmonics) && isFinite(light.beam) && isFinite(light.toLamp);
}

bool isFiniteBox(const Bounds& box) {
    return isFinite(box.min) && isFinite(box.max) && glm::all(glm::lessThanEqual(box.min, box.max));
}

void validateProbeSettings(const ProbeSettings& settings) {
    const std::string where = "the probes' settings";
    require(!settings.spacing || (isFinite(*settings.spacing) && *settings.spacing > 0), where,
            "the spacing must be positive");
    require(isFinite(settings.height) && isWithin(settings.blur, 0), where,
            "the height must be finite, and the blur not negative");
}

void validateProbeGrid(const ProbeGrid& grid) {
    const std::string where = "the probes";
    require(isFinite(glm::vec4(grid.origin, grid.spacing)) && grid.spacing > 0, where,
            "their origin must be finite, and their spacing positive");
    for (const Probe& probe : grid.probes) {
        require(probe.level >= 0 && probe.level <= kCoarsestProbeTier, where, "one has no such level");
        const glm::ivec3 reach(1 << (kCoarsestProbeTier + 1 - probe.level));
        require(glm::all(glm::lessThan(probe.corner, reach) && glm::greaterThan(probe.corner, -reach)), where,
                "one is too far from their origin");
        require(isFinite(probe.offset) && isFiniteLight(probe.light), where, "one of their numbers is not finite");
    }
}

void validateLightPlane(const LightPlane& plane) {
    const std::string where = "the light plane";
    validateImage(plane.light, where);
    require(!plane.light.empty() && allFinite(plane.light.pixels), where, "it needs finite light");
    require(isFiniteBox(plane.bounds) && plane.bounds.size().x > 0 && plane.bounds.size().z > 0, where,
            "its bounds have no area");
}

// The size of the image that a tile adds to.
glm::ivec2 imageSizeUnder(const LayerTile& tile, const Scene& scene, const std::string& where) {
    if (tile.page == LayerTile::kLightPlane && bakedLightOf(scene).lightPlane) {
        validateIndex(tile.mip, 1, where, "mip");
        return {bakedLightOf(scene).lightPlane->light.width, bakedLightOf(scene).lightPlane->light.height};
    }
    validateIndex(tile.page, bakedLightOf(scene).lightmaps.size(), where, "lightmap");
    const PackedTexture& page = bakedLightOf(scene).lightmaps[tile.page].light;
    validateIndex(tile.mip, page.mips.size(), where, "mip");
    return {mipExtent(page.width, tile.mip), mipExtent(page.height, tile.mip)};
}

void validateTile(const LayerTile& tile, const glm::ivec2& imageSize, const std::string& where) {
    const glm::ivec2 last = (imageSize - 1) / LayerTile::kSide;
    require(tile.place == glm::clamp(tile.place, glm::ivec2(0), last), where, "a tile lies outside its image");
    require(isFinite(tile.scale), where, "a tile's scale is not finite");
}

void validateDoorIndex(int actor, const Scene& scene, const std::string& where) {
    validateIndex(actor, scene.actors.size(), where, "actor");
    require(scene.actors[actor].door.has_value(), where, "one of its actors is not a door");
}

void validateLayer(const LightLayer& layer, const Scene& scene, const std::string& where) {
    if (layer.light != -1) validateIndex(layer.light, scene.lights.size(), where, "light");
    if (layer.relay != -1) validateIndex(layer.relay, bakedLightOf(scene).layers.size(), where, "relay");
    for (const DoorCurve& door : layer.doors) {
        validateDoorIndex(door.actor, scene, where);
        require(allFinite(door.weights), where, "a door's weights are not finite");
    }
    for (const LayerFeed& feed : layer.feeds) {
        validateIndex(feed.relay, bakedLightOf(scene).layers.size(), where, "relay");
        require(isFinite(feed.light), where, "a feed's light is not finite");
    }
    for (const LayerTile& tile : layer.tiles) validateTile(tile, imageSizeUnder(tile, scene, where), where);
    require(layer.probes.size() == layer.probeLight.size() &&
                std::all_of(layer.probeLight.begin(), layer.probeLight.end(), isFiniteLight),
            where, "each of its probes needs finite light");
    const std::optional<ProbeGrid>& grid = bakedLightOf(scene).probeGrid;
    for (const std::uint32_t probe : layer.probes)
        validateIndex(static_cast<int>(probe), grid ? grid->probes.size() : 0, where, "probe");
}

void validateCubemapLayer(const CubemapLayer& layer, const PackedTexture& face, const Scene& scene,
                          const std::string& where) {
    if (layer.layer != -1) validateIndex(layer.layer, bakedLightOf(scene).layers.size(), where, "light layer");
    if (layer.door != -1) validateDoorIndex(layer.door, scene, where);
    require(!layer.tiles.empty(), where, "one of its layers has no tiles");
    validateIndex(layer.firstMip, face.mips.size(), where, "mip");
    for (const LayerTile& tile : layer.tiles) {
        validateIndex(tile.page, 6, where, "face");
        validateIndex(tile.mip, face.mips.size(), where, "mip");
        require(tile.mip >= layer.firstMip, where, "a tile is sharper than its layer's first mip");
        validateTile(tile, glm::ivec2(mipExtent(face.width, tile.mip)), where);
    }
}

void validateCubemapPlace(const Cubemap& cubemap, const std::string& where) {
    require(isFinite(cubemap.position), where, "its position is not finite");
    require(std::isfinite(cubemap.turn), where, "its turn is not finite");
    require(cubemap.box.empty() || isFiniteBox(cubemap.box), where, "its box is inside out, or not finite");
}

void validateCubemap(const BakedCubemap& cubemap, const Scene& scene, const std::string& where) {
    validateCubemapPlace({cubemap.position, cubemap.box, cubemap.turn}, where);
    const PackedTexture& first = cubemap.faces.front();
    for (const PackedTexture& face : cubemap.faces) {
        validatePacked(face, where);
        require(face.width == first.width && face.height == first.width && face.format == first.format &&
                    face.mips.size() == first.mips.size(),
                where, "its faces must be squares of one size and format");
    }
    if (!cubemap.layers) return;
    for (const CubemapLayer& layer : *cubemap.layers) validateCubemapLayer(layer, first, scene, where);
}

void validateReflections(const Scene& scene) {
    const Reflections& reflections = scene.reflections;
    const std::string where = "the reflections";
    if (reflections.size && !isCubemapSize(*reflections.size)) {
        throw Error(where,
                    fmt::format("their size must be a power of two from {} to {}", kSmallestCubemap, kLargestCubemap));
    }
    require(reflections.planarResolution > 0 && reflections.planarResolution <= 1, where,
            "their planar resolution must be above 0 and at most 1");
    checkEach(reflections.cubemaps,
              [](const Cubemap& cubemap, int i) { validateCubemapPlace(cubemap, placeOf("cubemap", i)); });
    checkEach(bakedLightOf(scene).cubemaps,
              [&](const BakedCubemap& cubemap, int i) { validateCubemap(cubemap, scene, placeOf("cubemap", i)); });
}

}  // namespace

void validateBakedLight(const Scene& scene) {
    validateProbeSettings(scene.probeSettings);
    validateReflections(scene);
    if (bakedLightOf(scene).probeGrid) validateProbeGrid(*bakedLightOf(scene).probeGrid);
    if (bakedLightOf(scene).lightPlane) validateLightPlane(*bakedLightOf(scene).lightPlane);
    checkEach(bakedLightOf(scene).layers,
              [&](const LightLayer& layer, int i) { validateLayer(layer, scene, placeOf("light layer", i)); });
}

}  // namespace sconce
