#include "render/terrain/terrain_pass.hpp"

#include <algorithm>

#include "assets/terrain/terrain_grid.hpp"
#include "assets/terrain/waves.hpp"
#include "core/math.hpp"
#include "render/lighting/lighting.hpp"
#include "render/terrain/relief_map.hpp"

namespace sconce::render {
namespace {

// The lowest that the water ever lies, or infinity.
float lowWaterOf(const Scene& scene) {
    return scene.water ? scene.water->level - swingOf(*scene.water) : std::numeric_limits<float>::infinity();
}

// No ground below this can be seen.
float heightHiddenByWater(const Frame& frame, const Scene& scene) {
    if (!scene.water || frame.mode == Mode::DepthOnly ||
        frame.viewpoint.eye().y < scene.water->level + swingOf(*scene.water)) {
        return std::numeric_limits<float>::lowest();
    }
    constexpr float kOpaqueDepth = 7;  // In clarities, which leaves a thousandth.
    return lowWaterOf(scene) - (frame.viewpoint.isMirrored() ? 0 : kOpaqueDepth * scene.water->clarity);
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
    const double fall = casters.center.y + casters.halfSize.y - (ground.center.y - ground.halfSize.y);
    const double distance = std::max(fall, 0.0) / std::max(-direction.y, 1e-3f);
    return boxAround(casters, {casters.center + glm::dvec3(direction) * distance, casters.halfSize});
}

bool overlap(const Box& a, const Box& b) {
    return Box{a.center, a.halfSize + b.halfSize}.distanceTo(b.center) == 0;
}

}  // namespace

glm::vec4 sampleUvsFromWorld(const Terrain& terrain) {
    const glm::vec2 texel = 1.0f / glm::vec2(lastSampleOf(terrain) + 1);
    return rectFromWorld(terrain, {1.0f - texel, texel / 2.0f});
}

gpu::Sampling tiledSampling(const Context& context) {
    // llvmpipe's anisotropic filter visits every texel under a pixel, which towards the horizon takes minutes.
    const bool software = context.device.capabilities().software;
    return {.edgeU = gpu::Edge::Repeat,
            .edgeV = gpu::Edge::Repeat,
            .blendMips = !software,
            .anisotropy = software ? 1 : context.anisotropy};
}

TerrainPass::TerrainPass(const Context& context)
    : context_(context),
      terrain_(*context.world.scene.terrain),
      mesh_(terrain_, lowWaterOf(context.world.scene)),
      bounds_(mesh_.bounds()),
      variation_(variationMap()) {
    strips_.setAttribute(stripPositions_, {.components = 3});
    list_.setAttribute(listPositions_, {.components = 3});
    if (terrain_.lightmap >= 0 && !terrain_.lightmapCuts.tiles.empty())
        cuts_.emplace(terrain_.lightmapCuts, context.world.baked().lightmaps[terrain_.lightmap].light.width);
}

void TerrainPass::buildMesh(const Viewpoint& viewpoint, Mode mode) {
    constexpr int kRoughRows = 240;
    constexpr PatchMesh::Budget kRough{0, 20}, kRoughOnGpu{0, 150}, kOnGpu{250, 900}, kSmallPicture{600, 600};
    const bool software = context_.device.capabilities().software;
    if (mode == Mode::Meter || viewpoint.isMirrored())
        return mesh_.build(viewpoint, kRoughRows, software ? kRough : kRoughOnGpu);
    if (!software) return mesh_.build(viewpoint, viewpoint.rows(), kOnGpu);
    // A software driver shades eight pixels or more for each triangle, however small. Only a small picture leaves it
    // the time for many.
    constexpr float kPatchesAt720 = 120;
    const float share = square(static_cast<float>(viewpoint.rows())) * viewpoint.halfExtent().x /
                        viewpoint.halfExtent().y / (1280 * 720);
    mesh_.build(viewpoint, viewpoint.rows(),
                share < 0.6f ? kSmallPicture : PatchMesh::Budget{0, kPatchesAt720 * share});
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

void TerrainPass::prepare(const Frame& frame) {
    if (needsOnlyShape(frame.mode)) return;
    const std::uint64_t materials = context_.world.revisions().materials;
    if (!layers_ || materialRevision_ != materials) {
        layers_.emplace(context_);
        programs_.clear();
    }
    materialRevision_ = materials;

    const Light* sun = frame.lighting.sunOn(terrain_.lightmap);
    updateRelief(sun);
    const std::optional<Box> casters = frame.passes.casterBounds();
    objectShadows_.reset();
    if (sun != nullptr && casters) objectShadows_ = sweptBySun(*casters, glm::normalize(sun->direction), bounds_);
}

void TerrainPass::updateRelief(const Light* sun) {
    const glm::vec3 direction = sun != nullptr ? sun->direction : glm::vec3(0, -1, 0);
    if (relief_ && direction == reliefSunDirection_) return;
    reliefSunDirection_ = direction;
    const Image<std::uint8_t> sunlight = sunlightOver(terrain_, direction, std::numeric_limits<float>::lowest());
    relief_ = gpu::Texture(reliefMap(terrain_, sunlight, context_.device.capabilities().maxTextureSide));
}

void TerrainPass::listPatches(const Frame& frame) {
    const Viewpoint& viewpoint = frame.viewpoint;
    buildMesh(viewpoint, frame.mode);

    const bool detailed = !viewpoint.isMirrored();
    const bool textured = frame.mode == Mode::Final || frame.mode == Mode::Albedo || frame.mode == Mode::Normal;
    const float hiddenBelow = heightHiddenByWater(frame, context_.world.scene);
    items_.clear();
    for (const PatchMesh::Patch& patch : mesh_.patches()) {
        if (patch.box.center.y + patch.box.halfSize.y < hiddenBelow) continue;
        Item& item = items_.emplace_back(Item{kPlain, patch.box.distanceTo(viewpoint.eye()), &patch});
        if (detailed && textured && item.distance < layers_->reach()) item.needs |= kLayerMaps;
        if (detailed && isLit(frame.mode) && objectShadows_ && overlap(*objectShadows_, patch.box))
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

void TerrainPass::drawOpaque(const Frame& frame) {
    if (frame.casters == Casters::Moving) return;
    listPatches(frame);
    if (items_.empty()) return;
    uploadVertices();

    // Only the slopes that face away from a light go into its shadow map, so those that it lights cannot shade
    // themselves.
    const gpu::Cull cull = frame.mode == Mode::DepthOnly   ? gpu::Cull::Front
                           : frame.mode == Mode::Backfaces ? gpu::Cull::None
                                                           : gpu::Cull::Back;
    context_.device.setState({.cull = cull});
    for (std::size_t first = 0, end = 0; first < items_.size(); first = end) {
        while (end < items_.size() && items_[end].needs == items_[first].needs) ++end;
        bindProgram(frame, items_[first].needs);
        context_.device.draw(strips_, {first * indicesPerPatch_, (end - first) * indicesPerPatch_}, 1,
                             gpu::Primitive::TriangleStrip);
    }
    frame.triangles += items_.size() * 2 * kPatchCells * kPatchCells;
    drawTriangles(frame, mesh_.seams(), kPlain);
    if (frame.mode != Mode::DepthOnly) drawTriangles(frame, mesh_.walls(), kWall);
}

void TerrainPass::drawTriangles(const Frame& frame, const std::vector<glm::vec3>& positions, int needs) {
    if (positions.empty()) return;
    listPositions_.write(positions);
    bindProgram(frame, needs);
    context_.device.setState({.cull = gpu::Cull::None});
    context_.device.drawUnindexed(list_, positions.size());
    frame.triangles += positions.size() / 3;
}

const gpu::Program& TerrainPass::programFor(const Frame& frame, int needs) {
    if (lightFeatureRevision_ != frame.lighting.featureRevision()) programs_.clear();
    lightFeatureRevision_ = frame.lighting.featureRevision();
    const gpu::Program*& program = programs_[{frame.mode, needs}];
    if (program == nullptr) {
        program =
            needsOnlyShape(frame.mode)
                ? &context_.shaders.program("terrain.vert", "terrain_depth.frag", featuresFor(frame.mode, context_))
                : &context_.shaders.program("terrain.vert", "terrain.frag", featuresOf(frame, needs));
    }
    return *program;
}

Features TerrainPass::featuresOf(const Frame& frame, int needs) const {
    constexpr float kVariationsAcrossMap = 7.3f, kLeastVariationSize = 150, kMostVariationSize = 2500;
    const float variationSize =
        std::clamp(2 * maxComponent(bounds_.halfSize) / kVariationsAcrossMap, kLeastVariationSize, kMostVariationSize);
    const bool mapped = (needs & kLayerMaps) != 0, high = context_.detail == Detail::High;
    Features features = featuresFor(frame.mode, context_);
    features.add("LAYER_MAPS", mapped)
        .add("NORMAL_MAP", high)
        .add("BLINN_PHONG", mapped && high)
        .add("WALL", (needs & kWall) != 0)
        .add("NO_SUN_MAPS", (needs & kObjectShadows) == 0)
        .add("BAKED", terrain_.lightmap >= 0)
        .add("LIGHTMAP_CUTS", cuts_.has_value())
        .constant("RELIEF_UVS", sampleUvsFromWorld(terrain_))
        .constant("LIGHTMAP_UVS", rectFromWorld(terrain_, terrain_.lightmapRect))
        .constant("GROUND_SCALES", {terrain_.size / 2.0f, 1 / variationSize, layers_->reach()});
    layers_->addFeatures(features);
    if (isLit(frame.mode)) {
        frame.lighting.addFeatures(features, terrain_.lightmap);
        frame.lighting.addSkyHarmonics(features);
    }
    return features;
}

void TerrainPass::bindProgram(const Frame& frame, int needs) {
    const gpu::Program& program = programFor(frame, needs);
    program.use();
    program.set("uOrthographic", frame.viewpoint.isOrthographic() ? 1 : 0);
    if (needsOnlyShape(frame.mode)) return;

    const glm::dvec3& eye = frame.viewpoint.eye();
    program.set("uEye", glm::vec3(eye));
    const gpu::Sampling tiled = tiledSampling(context_);
    program.set("uRelief", relief_, {.blendMips = tiled.blendMips, .anisotropy = tiled.anisotropy});
    program.set("uVariation", variation_, tiled);
    layers_->bind(program, tiled);

    if (cuts_) cuts_->bind(program);
    frame.lighting.bindLightmap(program, terrain_.lightmap);
    if (!isLit(frame.mode)) return;
    frame.lighting.bindTextures(program);
    // Where there are too many lamps, those around the eye matter most.
    frame.lighting.lampsFor(terrain_.lightmap).bind(program, {.center = eye, .halfSize = glm::vec3(layers_->reach())});
}

}  // namespace sconce::render
