#include "render/particles/particle_pass.hpp"

#include <algorithm>
#include <cstddef>

#include "assets/images/pixel_source.hpp"
#include "core/containers.hpp"

namespace sconce::render {
namespace {

constexpr int kStyleTableWidth = 1024;    // As in math.glsl.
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

Box middlesOf(const world::ParticleSystem& system) {
    Box box = boxAround(system.bounds());
    box.center += system.origin();
    return box;
}

Box quadsOf(const world::ParticleSystem& system) {
    const ParticleEmitter& emitter = system.emitter();
    Box box = middlesOf(system);
    box.halfSize +=
        *std::max_element(emitter.sizes.begin(), emitter.sizes.end()) * emitter.scale.most * std::sqrt(0.5f);
    return box;
}

bool isInView(const world::ParticleSystem& system, const Viewpoint& viewpoint) {
    return !system.bounds().empty() && viewpoint.sees(quadsOf(system));
}

// Away from the eye. A surface that is not flat is taken to face the viewpoint.
glm::vec3 backOf(const Box& surface, const glm::vec3& normal, const Viewpoint& viewpoint) {
    if (normal == glm::vec3(0) || viewpoint.isMirrored()) return viewpoint.forward();
    return glm::dot(normal, glm::vec3(surface.center - viewpoint.eye())) < 0 ? -normal : normal;
}

void bindParticleMap(const gpu::Program& program, const char* sampler, const char* transform, const Map& map,
                     const gpu::Texture& texture) {
    // A texture that is shown whole must not bleed in from its other side.
    const gpu::Edge edge = map.transform == glm::mat3x2(1) ? gpu::Edge::Clamp : gpu::Edge::Repeat;
    program.set(sampler, texture, {.edgeU = edge, .edgeV = edge, .nearest = map.nearest});
    program.set(transform, std::span(&map.transform, 1));
}

}  // namespace

void ParticlePass::update() {
    const std::vector<world::ParticleSystem>& systems = world::State::systemsOf(context_.world.particles);
    const auto isListed = [&](const world::ParticleSystem& system, EmitterId id) {
        const int material = system.emitter().material;
        return system.id() == id && (material < 0 || context_.world.changes.materials.stampOf(material) <= listed_);
    };
    const bool rebound = std::exchange(texturesBound_, scene_.texturesRebound()) != scene_.texturesRebound();
    if (rebound || !std::equal(systems.begin(), systems.end(), emitters_.begin(), emitters_.end(), isListed))
        listSources();
    for (std::size_t i = 0; i < systems.size(); ++i) sources_[i].system = &systems[i];
}

void ParticlePass::listSources() {
    const Scene& scene = context_.world.scene;
    listed_ = context_.world.changes.materials.latest();
    emitters_.clear();
    sources_.clear();
    sprites_.assign(1, {});
    std::vector<glm::vec4> table;
    for (const world::ParticleSystem& system : world::State::systemsOf(context_.world.particles)) {
        emitters_.push_back(system.id());
        sources_.push_back({.style = static_cast<int>(table.size()), .sprite = spriteOf(system.emitter())});
        appendStyle(system.emitter(), scene, table);
    }
    if (table.empty()) return;
    HdrImage image(kStyleTableWidth, static_cast<int>((table.size() - 1) / kStyleTableWidth + 1));
    std::copy(table.begin(), table.end(), image.pixels.begin());
    styles_ = gpu::Texture(image);
}

int ParticlePass::spriteOf(const ParticleEmitter& emitter) {
    if (emitter.material < 0) return 0;
    Material material = context_.world.scene.materials[emitter.material];
    for (Map& map : material.maps) {
        if (map && !hasPixels(context_.world.scene.textures[map.texture])) map = {};
    }
    Sprite sprite{.color = material.map(MapSlot::Color), .opacity = material.map(MapSlot::Opacity)};
    const auto known = std::find_if(sprites_.begin(), sprites_.end(), [&](const Sprite& other) {
        return other.color == sprite.color && other.opacity == sprite.opacity;
    });
    if (known != sprites_.end()) return static_cast<int>(known - sprites_.begin());
    material.alphaMode = AlphaMode::Blend;  // So that its mips are weighted by alpha.
    if (sprite.color) sprite.colorTexture = &scene_.textures().get(material, MapSlot::Color);
    if (sprite.opacity) sprite.opacityTexture = &scene_.textures().get(material, MapSlot::Opacity);
    return addTo(sprites_, sprite);
}

// A quad lies at one depth, so its size does not count.
void ParticlePass::widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) {
    for (const ParticleBatch::Source& source : sources_) {
        if (!isInView(*source.system, viewpoint)) continue;
        const DepthRange depths = viewpoint.depthsOf(middlesOf(*source.system));
        range.nearest = std::min(range.nearest, std::max(depths.nearest, kNearestParticle));
        range.farthest = std::max(range.farthest, depths.farthest);
    }
}

bool ParticlePass::anyInView(const Viewpoint& viewpoint) const {
    return std::any_of(sources_.begin(), sources_.end(),
                       [&](const ParticleBatch::Source& source) { return isInView(*source.system, viewpoint); });
}

bool ParticlePass::anyIn(const Outlook& outlook) const {
    const std::vector<world::ParticleSystem>& systems = world::State::systemsOf(context_.world.particles);
    return std::any_of(systems.begin(), systems.end(), [&](const world::ParticleSystem& system) {
        return !system.bounds().empty() && outlook.reaches(quadsOf(system));
    });
}

bool ParticlePass::anySoftInView(const Viewpoint& viewpoint) const {
    return std::any_of(sources_.begin(), sources_.end(), [&](const ParticleBatch::Source& source) {
        return source.system->emitter().softness > 0 && isInView(*source.system, viewpoint);
    });
}

void ParticlePass::sort(const Drawing& drawing) {
    waiting_ = {};
    visible_.clear();
    bool byDepth = false;
    soft_ = drawing.target != nullptr && anySoftInView(drawing.viewpoint);
    for (const ParticleBatch::Source& source : sources_) {
        if (!isInView(*source.system, drawing.viewpoint)) continue;
        visible_.push_back(source);
        byDepth |= source.system->emitter().blend == ParticleBlend::Alpha;
    }
    if (visible_.empty()) return;
    for (const auto& keyed : scene_.variants()) byDepth |= blends(context_.world.scene.materials[keyed.first.material]);
    std::stable_sort(visible_.begin(), visible_.end(),
                     [](const auto& a, const auto& b) { return a.sprite < b.sprite; });
    batch_.build(visible_, drawing.viewpoint, byDepth,
                 [&](const glm::vec3& position) { return light_.at(position, lighting_.probeField()); });
    waiting_ = batch_.quads();
    sceneDepth_ = nullptr;
}

// Only those within the depths that the surface spans need to be tested against its plane.
bool ParticlePass::drawBehind(Drawing& drawing, const Box& surface, const glm::vec3& normal) {
    if (waiting_.empty()) return false;
    const glm::vec3 middle(surface.center - drawing.viewpoint.eye());
    const glm::vec3 forward = drawing.viewpoint.forward();
    const float reach = glm::dot(glm::abs(forward), surface.halfSize);
    const auto beyond = [&](const glm::vec3& way, float distance) {
        return [=](const ParticleQuad& quad) { return glm::dot(quad.position - middle, way) > distance; };
    };
    const auto first = std::find_if_not(waiting_.begin(), waiting_.end(), beyond(forward, reach));
    const auto last = std::find_if_not(first, waiting_.end(), beyond(forward, -reach));
    const auto end = std::stable_partition(first, last, beyond(backOf(surface, normal, drawing.viewpoint), 0));
    const auto count = static_cast<std::size_t>(end - waiting_.begin());
    drawQuads(drawing, count);
    return count > 0;
}

void ParticlePass::drawQuads(Drawing& drawing, std::size_t count) {
    if (count == 0) return;
    const std::span<ParticleQuad> quads = waiting_.first(count);
    waiting_ = waiting_.subspan(count);
    limitRuns(quads, sprites_.size());
    buffer_.write(quads.data(), quads.size_bytes());
    if (soft_ && sceneDepth_ == nullptr) sceneDepth_ = &drawing.target->copyDepth();

    context_.device.setState({.cull = gpu::Cull::None, .depthWrite = false, .blend = gpu::Blend::Over});
    for (std::size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && quads[end].sprite == quads[first].sprite) ++end;
        bindSprite(sprites_[quads[first].sprite]);
        pointAtQuad(first);
        context_.device.drawUnindexed(vertices_, 4, end - first, gpu::Primitive::TriangleStrip);
    }
    drawing.triangles += 2 * count;
}

void ParticlePass::linkPrograms() {
    for (Sprite& sprite : sprites_) {
        for (const bool soft : {false, true}) programOf(sprite, soft);
    }
}

const gpu::Program& ParticlePass::programOf(Sprite& sprite, bool soft) {
    const gpu::Program*& program = sprite.programs[{soft, context_.world.hasHadFog, context_.shaders.isMultiview()}];
    if (program != nullptr) return *program;
    Features features = featuresFor(Mode::Final, context_);
    features.add("SOFT", soft).add("COLOR_MAP", static_cast<bool>(sprite.color));
    // Outside its quad, pixel art would show its neighbours on the sheet.
    features.define("UVS_QUALIFIER", sprite.color.nearest || sprite.opacity.nearest ? "centroid" : "");
    if (sprite.opacity) features.define("OPACITY_CHANNEL", sprite.opacity.channel);
    program = &context_.shaders.use("particle.vert", "particle.frag", features);
    return *program;
}

void ParticlePass::bindSprite(Sprite& sprite) {
    const gpu::Program& program = programOf(sprite, soft_);
    context_.shaders.use(program);
    program.set("uStyles", styles_, gpu::kUnfiltered);
    if (soft_) program.set("uSceneDepth", *sceneDepth_, gpu::kUnfiltered);
    if (sprite.color) bindParticleMap(program, "uColorMap", "uColorUvs", sprite.color, *sprite.colorTexture);
    if (sprite.opacity) bindParticleMap(program, "uOpacityMap", "uOpacityUvs", sprite.opacity, *sprite.opacityTexture);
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
