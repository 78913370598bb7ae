#include "render/water/water_pass.hpp"

#include "assets/terrain/waves.hpp"
#include "core/math.hpp"
#include "render/lighting/lighting.hpp"
#include "render/terrain/relief_map.hpp"
#include "render/terrain/terrain_pass.hpp"
#include "render/water/seabed.hpp"
#include "scene/terrain_mesh.hpp"

namespace sconce::render {
namespace {

constexpr glm::ivec2 kWaterCells{56, 80};
constexpr float kGridMargin = 1.1f;
constexpr float kLeastEyeHeight = 0.05f;

// In clip space. The outermost ring lies far outside the picture, so that no wave lifts the grid's edge into it.
std::vector<glm::vec2> waterGridPoints() {
    const auto place = [](int index, int cells) {
        constexpr float kFarOutside = 30;
        const float even = 2 * static_cast<float>(index) / static_cast<float>(cells) - 1;
        return even * (index == 0 || index == cells ? kFarOutside : kGridMargin);
    };
    std::vector<glm::vec2> points;
    for (int y = 0; y <= kWaterCells.y; ++y) {
        for (int x = 0; x <= kWaterCells.x; ++x) points.emplace_back(place(x, kWaterCells.x), place(y, kWaterCells.y));
    }
    return points;
}

}  // namespace

void SunkenObjects::drawOpaque(const Frame& frame) {
    depth_ = nullptr;
    if (frame.mode != Mode::Final || frame.target == nullptr) return;
    const std::optional<Box> objects = frame.passes.casterBounds();
    if (objects && objects->center.y - objects->halfSize.y < water_.level + swingOf(water_))
        depth_ = &frame.target->copyDepth();
}

WaterPass::WaterPass(const Context& context, const SunkenObjects& sunken)
    : context_(context), water_(*context.world.scene.water), sunken_(sunken), variation_(variationMap()) {
    if (const std::optional<Terrain>& terrain = context.world.scene.terrain)
        seabed_ = seabedOf(*terrain, water_, context.device.capabilities().maxTextureSide);
    gridPoints_.write(waterGridPoints());
    const std::vector<std::uint32_t> indices = gridTriangles(kWaterCells);
    gridIndices_ = indices.size();
    grid_.setIndices(indices);
    grid_.setAttribute(gridPoints_, {.components = 2});
}

float WaterPass::heightOf(const Viewpoint& viewpoint) const {
    return static_cast<float>(viewpoint.eye().y - water_.level);
}

bool WaterPass::isSeenFrom(const Viewpoint& viewpoint) const {
    if (viewpoint.isMirrored()) return false;
    const glm::mat3& axes = viewpoint.worldFromView();
    const float spread = glm::dot(glm::abs(glm::vec2(axes[0].y, axes[1].y)), viewpoint.reach());
    const float height = heightOf(viewpoint);
    return std::abs(height) <= swingOf(water_) || std::copysign(1.0f, height) * viewpoint.forward().y < spread;
}

void WaterPass::widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) {
    if (!isSeenFrom(viewpoint)) return;
    const float clearance = std::max(std::abs(heightOf(viewpoint)) - swingOf(water_), kLeastEyeHeight);
    range.nearest = std::min(range.nearest, viewpoint.leastDepthAt(clearance));
    range.farthest = std::max(range.farthest, 2 * clearance);
    range.endless = true;
}

void WaterPass::prepare(const Frame& frame) {
    const Light* sun = frame.lighting.sunOn(-1);
    const glm::vec3 direction = sun != nullptr ? sun->direction : glm::vec3(0, -1, 0);
    if (seabed_ && (!depths_ || direction != depthsSunDirection_)) {
        depths_ = gpu::Texture(depthAndSunlight(*seabed_, water_.level, direction));
        depthsSunDirection_ = direction;
    }
}

// Waves blur a reflection, so a small one does. It is wider than the view, since they also tilt it.
void WaterPass::drawReflection(const Frame& frame) {
    if (!isSeenFrom(frame.viewpoint)) return;
    constexpr float kWidening = 1.2f;
    constexpr int kLeastRows = 120;
    const int rows = std::max(frame.viewpoint.rows() / (context_.device.capabilities().software ? 4 : 2), kLeastRows);
    const glm::vec2 extent = frame.viewpoint.halfExtent();
    const int columns = std::clamp(static_cast<int>(static_cast<float>(rows) * extent.x / extent.y), 1, 3 * rows);
    const bool halves = context_.device.capabilities().halfTargets;
    const gpu::Target::Layout layout{{columns, rows}, halves ? gpu::TargetFormat::Rgba16F : gpu::TargetFormat::Srgb8};
    if (!reflection_ || reflection_->layout() != layout) reflection_.emplace(layout);

    const Viewpoint mirror = frame.viewpoint.mirrored(std::max(heightOf(frame.viewpoint), kLeastEyeHeight), kWidening);
    reflectionFromDirection_ = mirror.clipFromRelative();
    reflection_->bind();
    frame.passes.draw(Mode::Final, mirror, frame.lighting);
    reflection_->resolve();
}

const gpu::Program& WaterPass::programFor(const Frame& frame) {
    if (lightFeatureRevision_ != frame.lighting.featureRevision()) programs_.clear();
    lightFeatureRevision_ = frame.lighting.featureRevision();
    const gpu::Program*& program = programs_[{frame.mode, sunken_.depth() != nullptr}];
    if (program == nullptr) program = &context_.shaders.program("water.vert", "water.frag", featuresOf(frame));
    return *program;
}

Features WaterPass::featuresOf(const Frame& frame) const {
    std::vector<glm::vec4> waves;
    for (const Wave& wave : water_.waves)
        waves.emplace_back(wave.direction * (2 * kPi / wave.wavelength), wave.amplitude, 0);
    Features features = featuresFor(frame.mode, context_);
    features.add("PBR")
        .add("SUNKEN_OBJECTS", sunken_.depth() != nullptr)
        .add("NO_SUN_MAPS", context_.world.scene.instances.empty())
        .define("WAVE_COUNT", std::to_string(waves.size()))
        .constant("WAVES", waves)
        .constant("WATER_COLOR", {water_.color, 0})
        .constant("WATER_SCALES", {seabed_ ? seabed_->size / 2.0f : glm::vec2(0), water_.clarity, water_.ripples});
    if (seabed_) features.add("SEABED").constant("SEABED_UVS", sampleUvsFromWorld(*seabed_));
    if (isLit(frame.mode)) {
        frame.lighting.addFeatures(features, -1);
        frame.lighting.addSkyHarmonics(features);
    }
    return features;
}

// Phases are taken at the eye and in doubles, so that neither a long time nor a long way makes the waves rough.
void WaterPass::setWaves(const gpu::Program& program, const glm::dvec3& eye) const {
    const double time = context_.world.time;
    std::array<glm::vec4, kMaxWaves> phases{};
    for (std::size_t i = 0; i < water_.waves.size(); ++i) {
        phases[i].x =
            static_cast<float>(std::fmod(phaseOf(water_.waves[i], {eye.x, eye.z}, time), 2 * std::numbers::pi));
    }
    program.set("uPhasesAtEye", std::span<const glm::vec4>(phases).first(water_.waves.size()));

    // The ripples drift, and repeat over each of these lengths.
    constexpr std::array<glm::dvec3, 2> kRipples{{{17, 0.45, 0.2}, {173, -0.5, 1.1}}};
    std::array<glm::vec4, 2> ripples{};
    for (std::size_t i = 0; i < ripples.size(); ++i) {
        const glm::dvec2 place = glm::dvec2(eye.x, eye.z) - glm::dvec2(kRipples[i].y, kRipples[i].z) * time;
        ripples[i] = {glm::vec2(1 / kRipples[i].x), glm::fract(place / kRipples[i].x)};
    }
    program.set("uRippleUvs", ripples);
}

void WaterPass::drawOpaque(const Frame& frame) {
    if (frame.mode == Mode::DepthOnly || !isSeenFrom(frame.viewpoint)) return;
    const glm::dvec3& eye = frame.viewpoint.eye();
    const gpu::Program& program = programFor(frame);
    program.use();
    setWaves(program, eye);
    const float height = heightOf(frame.viewpoint);
    program.set("uLevel", -height);
    program.set("uCastLevel", -std::copysign(std::max({std::abs(height), 2 * swingOf(water_), kLeastEyeHeight}),
                                             height + swingOf(water_)));
    program.set("uGridStep", 2 * kGridMargin / glm::vec2(kWaterCells));
    program.set("uEye", glm::vec3(eye));
    program.set("uVariation", variation_, tiledSampling(context_));
    program.set("uSeabed", depths_, {.mips = false});
    if (sunken_.depth() != nullptr) program.set("uObjectDepth", *sunken_.depth(), {.nearest = true, .mips = false});
    if (reflection_) program.set("uReflection", reflection_->color(), {.mips = false});
    program.set("uReflectionFromDirection", reflectionFromDirection_);
    if (isLit(frame.mode)) {
        frame.lighting.bindTextures(program);
        frame.lighting.lampsFor(-1).bind(program, {.center = eye, .halfSize = glm::vec3(std::abs(height))});
    }
    context_.device.setState(
        {.cull = gpu::Cull::None, .blend = frame.mode == Mode::Final ? gpu::Blend::Over : gpu::Blend::None});
    context_.device.draw(grid_, {0, gridIndices_});
    frame.triangles += gridIndices_ / 3;
}

}  // namespace sconce::render
