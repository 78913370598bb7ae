#include "render/terrain/terrain_pass.hpp"

#include <algorithm>

#include "assets/terrain/terrain_grid.hpp"
#include "assets/terrain/waves.hpp"
#include "core/math.hpp"
#include "render/common/texture_upload.hpp"
#include "render/terrain/relief_map.hpp"

namespace sconce::render {
namespace {

// The lowest that the water ever lies, or infinity.
float lowWaterOf(const Scene& scene) {
    return scene.water ? scene.water->level - swingOf(*scene.water) : std::numeric_limits<float>::infinity();
}

// No ground below this can be seen.
float heightHiddenByWater(const Drawing& drawing, const Scene& scene) {
    if (!scene.water || drawing.mode == Mode::DepthOnly ||
        drawing.viewpoint.eye().y < scene.water->level + swingOf(*scene.water)) {
        return std::numeric_limits<float>::lowest();
    }
    constexpr float kOpaqueDepth = 7;  // In clarities, which leaves a thousandth.
    return lowWaterOf(scene) - (drawing.viewpoint.isMirrored() ? 0 : kOpaqueDepth * scene.water->clarity);
}

bool needsOnlyShape(Mode mode) {
    return mode == Mode::Depth || mode == Mode::DepthOnly;
}

// From the world's X and Z, through 0 to 1 over the terrain, to `rect`.
glm::vec4 rectFromWorld(const Terrain& terrain, const glm::vec4& rect) {
    return {glm::vec2(rect) / terrain.size, glm::vec2(rect) / 2.0f + glm::vec2(rect.z, rect.w)};
}

// The box, and where the sun takes its shadow before that is below all of the ground.
Box sweptBySun(const Box& casters, const glm::vec3& direction, const Box& ground) {
    const double fall = casters.top() - ground.bottom();
    const double distance = std::max(fall, 0.0) / std::max(-direction.y, 1e-3f);
    return boxAround(casters, {casters.center + glm::dvec3(direction) * distance, casters.halfSize});
}

bool overlap(const Box& a, const Box& b) {
    return Box{a.center, a.halfSize + b.halfSize}.distanceTo(b.center) == 0;
}

// For terrain_cuts.glsl. It starts with the root of each tile, four to a texel and 0 for none. Each later texel is a
// node: its vector, its distance, and the texel behind it.
HdrImage cutTableOf(const LightmapCuts& cuts, int tilesAcross) {
    constexpr int kWidth = 1024;  // As in math.glsl.
    const int firstNode = tilesAcross * tilesAcross / 4 + 1;
    HdrImage table(kWidth, (firstNode + static_cast<int>(cuts.nodes.size())) / kWidth + 1, glm::vec4(0));
    for (const LightmapCuts::Tile& tile : cuts.tiles) {
        const int place = tile.place.y * tilesAcross + tile.place.x;
        table.pixels[place / 4][place % 4] = static_cast<float>(firstNode + tile.root);
    }
    for (std::size_t i = 0; i < cuts.nodes.size(); ++i) {
        const LightmapCuts::Node& node = cuts.nodes[i];
        table.pixels[firstNode + i] = {node.vector, node.distance, node.behind == 0 ? 0 : firstNode + node.behind};
    }
    return table;
}

}  // namespace

glm::vec4 sampleUvsFromWorld(const Terrain& terrain) {
    const glm::vec2 texel = 1.0f / glm::vec2(lastSampleOf(terrain) + 1);
    return rectFromWorld(terrain, {1.0f - texel, texel / 2.0f});
}

gpu::Sampling tiledSampling(const Context& context) {
    return {.edgeU = gpu::Edge::Repeat, .edgeV = gpu::Edge::Repeat, .anisotropy = context.terrainAnisotropy};
}

TerrainPass::TerrainPass(const Context& context, DrawScene& scene, const Lighting& lighting)
    : context_(context),
      scene_(scene),
      lighting_(lighting),
      terrain_(*context.world.scene.terrain),
      mesh_(terrain_, lowWaterOf(context.world.scene)),
      bounds_(mesh_.bounds()),
      layers_(context, scene.textures()),
      variation_(variationMap()) {
    strips_.setAttribute(stripPositions_, {.components = 3});
    list_.setAttribute(listPositions_, {.components = 3});
    if (terrain_.lightmap < 0 || terrain_.lightmapCuts.tiles.empty()) return;
    const int pageSide = context.world.baked().lightmaps[terrain_.lightmap].light.width;
    const int tilesAcross = pageSide / LightmapCuts::kTileTexels + 1;
    cutTiles_ = {static_cast<float>(pageSide) / LightmapCuts::kTileTexels, tilesAcross};
    cutTable_ = gpu::Texture::forTable(cutTableOf(terrain_.lightmapCuts, tilesAcross));
}

// A reflection and the exposure meter do with a rough one.
void TerrainPass::buildMesh(const Viewpoint& viewpoint, Mode mode) {
    constexpr int kRoughRows = 240;
    constexpr PatchMesh::Budget kRough{0, 150}, kFine{250, 900};
    const bool rough = mode == Mode::Meter || viewpoint.isMirrored();
    const PatchMesh::Budget budget = rough ? kRough : kFine;
    mesh_.build(viewpoint, rough ? kRoughRows : viewpoint.rows(),
                {budget.spare * context_.terrainDetail, budget.most * context_.terrainDetail});
}

void TerrainPass::widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) {
    const float leastClearance = std::min(0.1f, 1e-3f * maxComponent(bounds_.halfSize));
    buildMesh(viewpoint, Mode::Final);
    for (const PatchMesh::Patch& patch : mesh_.patches()) {
        const float clearance = std::max(patch.box.distanceTo(viewpoint.eye()), leastClearance);
        range.nearest = std::min(range.nearest, viewpoint.leastDepthAt(clearance));
        range.farthest = std::max(range.farthest, viewpoint.depthsOf(patch.box).farthest);
    }
}

void TerrainPass::prepare(Mode mode) {
    if (needsOnlyShape(mode)) return;
    layers_.update();

    const Light* sun = lighting_.sunOn(terrain_.lightmap);
    const glm::vec3 direction = sun != nullptr ? sun->direction : glm::vec3(0, -1, 0);
    const std::optional<Box> casters = scene_.bounds();
    objectShadows_.reset();
    if (sun != nullptr && casters) objectShadows_ = sweptBySun(*casters, glm::normalize(direction), bounds_);

    if (relief_ && direction == reliefSunDirection_) return;
    reliefSunDirection_ = direction;
    const Image<std::uint8_t> sunlight = sunlightOver(terrain_, direction, std::numeric_limits<float>::lowest());
    relief_ = uploadFitted(reliefMap(terrain_, sunlight), "the terrain", context_.device.capabilities());
}

void TerrainPass::listPatches(const Drawing& drawing) {
    const Viewpoint& viewpoint = drawing.viewpoint;
    buildMesh(viewpoint, drawing.mode);

    const bool detailed = !viewpoint.isMirrored();
    const bool textured = drawing.mode == Mode::Final || drawing.mode == Mode::Albedo || drawing.mode == Mode::Normal;
    const float hiddenBelow = heightHiddenByWater(drawing, context_.world.scene);
    const float reach = layers_.reach();
    items_.clear();
    for (const PatchMesh::Patch& patch : mesh_.patches()) {
        if (patch.box.top() < hiddenBelow) continue;
        Item& item = items_.emplace_back(Item{kPlain, patch.box.distanceTo(viewpoint.eye()), &patch});
        if (detailed && textured && item.distance < reach) item.needs |= kLayerMaps;
        if (detailed && isLit(drawing.mode) && objectShadows_ && overlap(*objectShadows_, patch.box))
            item.needs |= kObjectShadows;
    }
    // Front to back, so that hidden pixels are not shaded.
    std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) {
        return a.needs != b.needs ? a.needs > b.needs : a.distance < b.distance;
    });
}

void TerrainPass::uploadVertices() {
    positions_.clear();
    for (const Item& item : items_) mesh_.appendVertices(*item.patch, positions_);
    stripPositions_.write(positions_);
    if (stripPatches_ >= items_.size()) return;
    stripPatches_ = 2 * items_.size();
    const std::vector<std::uint32_t> indices = patchStrips(stripPatches_);
    indicesPerPatch_ = indices.size() / stripPatches_;
    strips_.setIndices(indices);
}

void TerrainPass::draw(Drawing& drawing) {
    if (drawing.casters == Casters::Moving) return;
    listPatches(drawing);
    if (items_.empty()) return;
    uploadVertices();

    // Only the slopes that face away from a light go into its shadow map, so those that it lights cannot shade
    // themselves.
    const gpu::Cull cull = drawing.mode == Mode::DepthOnly   ? gpu::Cull::Front
                           : drawing.mode == Mode::Backfaces ? gpu::Cull::None
                                                             : gpu::Cull::Back;
    context_.device.setState({.cull = cull});
    for (std::size_t first = 0, end = 0; first < items_.size(); first = end) {
        while (end < items_.size() && items_[end].needs == items_[first].needs) ++end;
        bindProgram(drawing, items_[first].needs);
        context_.device.draw(strips_, {first * indicesPerPatch_, (end - first) * indicesPerPatch_}, 1,
                             gpu::Primitive::TriangleStrip);
    }
    drawing.triangles += items_.size() * 2 * kPatchCells * kPatchCells;
    drawTriangles(drawing, mesh_.seams(), kPlain);
    if (drawing.mode != Mode::DepthOnly) drawTriangles(drawing, mesh_.walls(), kWall);
}

void TerrainPass::drawTriangles(Drawing& drawing, const std::vector<glm::vec3>& positions, int needs) {
    if (positions.empty()) return;
    listPositions_.write(positions);
    bindProgram(drawing, needs);
    context_.device.setState({.cull = gpu::Cull::None});
    context_.device.drawUnindexed(list_, positions.size());
    drawing.triangles += positions.size() / 3;
}

Features TerrainPass::featuresOf(Mode mode, int needs) const {
    Features features = featuresFor(mode, context_);
    if (needsOnlyShape(mode)) return features;
    const bool mapped = (needs & kLayerMaps) != 0, high = context_.detail == Detail::High;
    features.add("LAYER_MAPS", mapped)
        .add("NORMAL_MAP", high)
        .add("BLINN_PHONG", mapped && high)
        .add("WALL", (needs & kWall) != 0)
        .add("NO_SUN_MAPS", (needs & kObjectShadows) == 0)
        .add("BAKED", terrain_.lightmap >= 0)
        .add("LIGHTMAP_CUTS", static_cast<bool>(cutTable_))
        .define("LAYER_COUNT", terrain_.layers.size());
    if (isLit(mode))
        lighting_.addFeatures(features.add("SKY_HARMONICS"), terrain_.lightmap, lighting_.flagsOf(terrain_.lightmap));
    return features;
}

void TerrainPass::bindProgram(const Drawing& drawing, int needs) {
    const bool shapeAlone = needsOnlyShape(drawing.mode);
    const gpu::Program& program = context_.shaders.use(
        "terrain.vert", shapeAlone ? "terrain_depth.frag" : "terrain.frag", featuresOf(drawing.mode, needs));
    program.set("uForSun", shapeAlone && drawing.viewpoint.isOrthographic() ? 1 : 0);
    if (shapeAlone) return;

    constexpr float kVariationsAcrossMap = 7.3f, kLeastVariationSize = 150, kMostVariationSize = 2500;
    const float variationSize =
        std::clamp(2 * maxComponent(bounds_.halfSize) / kVariationsAcrossMap, kLeastVariationSize, kMostVariationSize);
    const glm::dvec3& eye = drawing.viewpoint.eye();
    program.set("uHalfSize", terrain_.size / 2.0f);
    program.set("uReliefUvs", sampleUvsFromWorld(terrain_));
    program.set("uRelief", relief_, {.anisotropy = context_.terrainAnisotropy});
    program.set("uVariationsPerMetre", 1 / variationSize);
    program.set("uVariation", variation_, tiledSampling(context_));
    layers_.bind(program, tiledSampling(context_));

    program.set("uLightmapUvs", rectFromWorld(terrain_, terrain_.lightmapRect));
    program.set("uCutTable", cutTable_, gpu::kUnfiltered);
    program.set("uCutTiles", cutTiles_);
    lighting_.bindLightmap(program, terrain_.lightmap);
    if (!isLit(drawing.mode)) return;
    lighting_.bindTextures(program);
    // Where there are too many lamps, those around the eye matter most.
    lighting_.lampsFor(terrain_.lightmap).bind(program, {.center = eye, .halfSize = glm::vec3(layers_.reach())});
}

}  // namespace sconce::render
