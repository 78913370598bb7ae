#include "render/particles/particle_pass.hpp"

#include <algorithm>
#include <cstddef>

#include "render/lighting/lighting.hpp"
#include "render/materials/glass.hpp"

namespace sconce::render {
namespace {

constexpr int kStyleTableWidth = 1024;    // As in particle.vert.
constexpr float kNearestParticle = 0.1f;  // Nearer ones may be clipped, for the sake of the depth buffer's precision.

// As particle.vert reads it.
void appendStyle(const ParticleEmitter& emitter, const Scene& scene, std::vector<glm::vec4>& table) {
    const Material* material = emitter.material >= 0 ? &scene.materials[emitter.material] : nullptr;
    const glm::vec4 tint = material != nullptr ? glm::vec4(material->color, material->opacity) : glm::vec4(1);
    table.emplace_back(emitter.colors.size(), emitter.sizes.size(), 0, 0);
    table.emplace_back(emitter.blend == ParticleBlend::Additive, material == nullptr, emitter.softness, 0);
    for (const glm::vec4& color : emitter.colors) table.push_back(color * tint);
    for (const float size : emitter.sizes) table.emplace_back(size);
}

Box middlesOf(const world::Swarm& swarm) {
    Box box = boxAround(swarm.bounds());
    box.center += swarm.origin();
    return box;
}

bool isInView(const world::Swarm& swarm, const Viewpoint& viewpoint) {
    if (swarm.bounds().empty()) return false;
    const ParticleEmitter& emitter = swarm.emitter();
    Box box = middlesOf(swarm);
    box.halfSize +=
        *std::max_element(emitter.sizes.begin(), emitter.sizes.end()) * emitter.scale.most * std::sqrt(0.5f);
    return viewpoint.sees(box);
}

// Away from the eye. A pane that is not flat is taken to face the viewpoint.
glm::vec3 backOf(const Pane& pane, const Viewpoint& viewpoint) {
    if (pane.normal == glm::vec3(0) || viewpoint.isMirrored()) return viewpoint.forward();
    return glm::dot(pane.normal, glm::vec3(pane.box.center - viewpoint.eye())) < 0 ? -pane.normal : pane.normal;
}

void bindParticleMap(const gpu::Program& program, const char* sampler, const char* transform, const Map& map,
                     const gpu::Texture& texture) {
    // A texture that is shown whole must not bleed in from its other side.
    const gpu::Edge edge = map.transform == glm::mat3x2(1) ? gpu::Edge::Clamp : gpu::Edge::Repeat;
    program.set(sampler, texture, {.edgeU = edge, .edgeV = edge, .nearest = map.nearest});
    program.set(transform, std::span(&map.transform, 1));
}

}  // namespace

ParticlePass::ParticlePass(const Context& context)
    : context_(context), textures_(context.world.scene, context.device.capabilities()), light_(context.world) {}

void ParticlePass::update() {
    const std::vector<world::Swarm>& swarms = world::State::swarmsOf(context_.world.particles);
    const world::State::Revisions& now = context_.world.revisions();
    const bool same = std::equal(swarms.begin(), swarms.end(), emitters_.begin(), emitters_.end(),
                                 [](const world::Swarm& swarm, EmitterId id) { return swarm.id() == id; });
    if (!same || now.materials != revisions_.materials || now.contents != revisions_.contents) listSources();
    revisions_ = now;
    for (std::size_t i = 0; i < swarms.size(); ++i) sources_[i].swarm = &swarms[i];
}

void ParticlePass::listSources() {
    const Scene& scene = context_.world.scene;
    emitters_.clear();
    sources_.clear();
    looks_.assign(1, {});
    std::vector<glm::vec4> table;
    for (const world::Swarm& swarm : world::State::swarmsOf(context_.world.particles)) {
        emitters_.push_back(swarm.id());
        sources_.push_back({.style = static_cast<int>(table.size()), .look = lookOf(swarm.emitter())});
        appendStyle(swarm.emitter(), scene, table);
    }
    if (table.empty()) return;
    HdrImage image(kStyleTableWidth, static_cast<int>((table.size() - 1) / kStyleTableWidth + 1));
    std::copy(table.begin(), table.end(), image.pixels.begin());
    styles_ = gpu::Texture(image);
    anyBlendedMeshes_ = std::any_of(scene.instances.begin(), scene.instances.end(), [&](const Instance& instance) {
        return blends(scene.materials[instance.material]);
    });
}

int ParticlePass::lookOf(const ParticleEmitter& emitter) {
    if (emitter.material < 0) return 0;
    Material material = context_.world.scene.materials[emitter.material];
    Look look{.color = material.map(MapSlot::Color), .opacity = material.map(MapSlot::Opacity)};
    const auto known = std::find_if(looks_.begin(), looks_.end(), [&](const Look& other) {
        return other.color == look.color && other.opacity == look.opacity;
    });
    if (known != looks_.end()) return static_cast<int>(known - looks_.begin());
    material.alphaMode = AlphaMode::Blend;  // So that its mips are weighted by alpha.
    if (look.color) look.colorTexture = &textures_.get(material, MapSlot::Color);
    if (look.opacity) look.opacityTexture = &textures_.get(material, MapSlot::Opacity);
    looks_.push_back(look);
    return static_cast<int>(looks_.size()) - 1;
}

// A quad lies at one depth, so its size does not count.
void ParticlePass::widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) {
    for (const ParticleBatch::Source& source : sources_) {
        if (!isInView(*source.swarm, viewpoint)) continue;
        const DepthRange depths = viewpoint.depthsOf(middlesOf(*source.swarm));
        range.nearest = std::min(range.nearest, std::max(depths.nearest, kNearestParticle));
        range.farthest = std::max(range.farthest, depths.farthest);
    }
}

// None is opaque, but they must be listed before any other pass blends.
void ParticlePass::drawOpaque(const Frame& frame) {
    waiting_ = {};
    if (frame.mode != Mode::Final) return;
    visible_.clear();
    bool sort = anyBlendedMeshes_;
    soft_ = false;
    for (const ParticleBatch::Source& source : sources_) {
        if (!isInView(*source.swarm, frame.viewpoint)) continue;
        visible_.push_back(source);
        sort |= source.swarm->emitter().blend == ParticleBlend::Alpha;
        soft_ |= source.swarm->emitter().softness > 0 && frame.target != nullptr;
    }
    if (visible_.empty()) return;
    std::stable_sort(visible_.begin(), visible_.end(), [](const auto& a, const auto& b) { return a.look < b.look; });
    batch_.build(visible_, frame.viewpoint, sort,
                 [&](const glm::vec3& position) { return light_.at(position, frame.lighting.probeField()); });
    waiting_ = batch_.quads();
    sceneDepth_ = nullptr;
}

void ParticlePass::drawBlended(const Frame& frame) {
    drawQuads(frame, waiting_.size());
}

// Only those within the depths that the pane spans need to be tested against its plane.
bool ParticlePass::drawBlendedBehind(const Frame& frame, const Pane& pane) {
    if (waiting_.empty()) return false;
    const glm::vec3 middle(pane.box.center - frame.viewpoint.eye());
    const glm::vec3 forward = frame.viewpoint.forward();
    const float reach = glm::dot(glm::abs(forward), pane.box.halfSize);
    const auto beyond = [&](const glm::vec3& way, float distance) {
        return [=](const ParticleQuad& quad) { return glm::dot(quad.position - middle, way) > distance; };
    };
    const auto first = std::find_if_not(waiting_.begin(), waiting_.end(), beyond(forward, reach));
    const auto last = std::find_if_not(first, waiting_.end(), beyond(forward, -reach));
    const auto end = std::stable_partition(first, last, beyond(backOf(pane, frame.viewpoint), 0));
    const auto count = static_cast<std::size_t>(end - waiting_.begin());
    drawQuads(frame, count);
    return count > 0;
}

void ParticlePass::drawQuads(const Frame& frame, std::size_t count) {
    if (count == 0) return;
    const std::span<ParticleQuad> quads = waiting_.first(count);
    waiting_ = waiting_.subspan(count);
    limitRuns(quads, looks_.size());
    buffer_.write(quads.data(), quads.size_bytes());
    if (soft_ && sceneDepth_ == nullptr) sceneDepth_ = &frame.target->copyDepth();

    context_.device.setState({.cull = gpu::Cull::None, .depthWrite = false, .blend = gpu::Blend::Over});
    for (std::size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && quads[end].look == quads[first].look) ++end;
        bindLook(frame, looks_[quads[first].look]);
        pointAtQuad(first);
        context_.device.drawUnindexed(vertices_, 4, end - first, gpu::Primitive::TriangleStrip);
    }
    frame.triangles += 2 * count;
}

void ParticlePass::bindLook(const Frame& frame, Look& look) {
    const gpu::Program*& program = look.programs[soft_];
    if (program == nullptr) {
        Features features = featuresFor(frame.mode, context_);
        features.add("SOFT", soft_).add("COLOR_MAP", static_cast<bool>(look.color));
        // Outside its quad, pixel art would show its neighbours on the sheet.
        features.define("UVS_QUALIFIER", look.color.nearest || look.opacity.nearest ? "centroid" : "");
        if (look.opacity) features.define("OPACITY_CHANNEL", std::to_string(look.opacity.channel));
        program = &context_.shaders.program("particle.vert", "particle.frag", features);
    }
    program->use();
    constexpr gpu::Sampling kTexels{.nearest = true, .mips = false};
    program->set("uStyles", styles_, kTexels);
    if (soft_) program->set("uSceneDepth", *sceneDepth_, kTexels);
    if (look.color) bindParticleMap(*program, "uColorMap", "uColorUvs", look.color, *look.colorTexture);
    if (look.opacity) bindParticleMap(*program, "uOpacityMap", "uOpacityUvs", look.opacity, *look.opacityTexture);
}

// OpenGL ES 3.0 cannot start a draw at any instance but the first.
void ParticlePass::pointAtQuad(std::size_t first) {
    const auto point = [&](int location, int components, gpu::Component type, std::size_t offset) {
        vertices_.setAttribute(
            buffer_, {location, components, type, first * sizeof(ParticleQuad) + offset, sizeof(ParticleQuad), true});
    };
    point(0, 4, gpu::Component::Float, offsetof(ParticleQuad, position));
    point(1, 1, gpu::Component::Float, offsetof(ParticleQuad, style));
    point(2, 2, gpu::Component::Unorm16, offsetof(ParticleQuad, phase));
    point(3, 3, gpu::Component::Half, offsetof(ParticleQuad, light));
}

}  // namespace sconce::render
