#include "render/meshes/mesh_pass.hpp"

#include <algorithm>
#include <tuple>

#include <glm/ext/matrix_transform.hpp>

#include "render/lighting/lighting.hpp"
#include "render/materials/glass.hpp"
#include "scene/shine.hpp"

namespace sconce::render {
namespace {

glm::dmat4 relativeFromObject(const Instance& instance, const glm::dvec3& eye) {
    glm::dmat4 transform(instance.worldFromObject);
    transform[3] -= glm::dvec4(eye, 0);
    return transform;
}

// Front to back, so that hidden pixels are not shaded, but in bands, within which parts can share their state.
float opaqueOrder(const Box& box, const Viewpoint& viewpoint) {
    constexpr float kBandsPerDoubling = 2;
    const float distance = box.distanceTo(viewpoint.eye()) + glm::length(box.halfSize) / 2;
    return std::floor(std::log2(distance) * kBandsPerDoubling);
}

// What passes more light than this is left out of a shadow map.
float leastPassedBy(Casters casters) {
    constexpr float kFaintest = 0.02f;  // As in glass.glsl.
    return casters == Casters::SolidLevel || casters == Casters::Opaque ? kFaintest : 0.5f;
}

double topOf(const Box& box) {
    return box.center.y + box.halfSize.y;
}

}  // namespace

MeshPass::MeshPass(const Context& context)
    : context_(context),
      textures_(context.world.scene, context.device.capabilities()),
      parts_(context.world),
      blended_(context.world),
      bulbs_(context.world, parts_),
      joints_(context.world),
      volumes_(context),
      mirror_(context) {}

void MeshPass::update() {
    parts_.update();
    mirror_.forget();
    const std::uint64_t materials = context_.world.revisions().materials;
    if (std::exchange(materialRevision_, materials) != materials) bindings_.clear();
}

// Styles out of view are prepared too, so that little is compiled or uploaded as the camera turns.
void MeshPass::prepareBindings(const Frame& frame) {
    const std::uint64_t lightFeatures = frame.lighting.featureRevision();
    if (std::exchange(lightFeatureRevision_, lightFeatures) != lightFeatures) bindings_.clear();
    bindings_.resize(parts_.styles().size());
    for (std::size_t style = 0; style < bindings_.size(); ++style) {
        const Style& look = parts_.styles()[style];
        const auto prepared = [&](Mode mode) -> const MaterialBinding& {
            std::unique_ptr<MaterialBinding>& binding = bindings_[style][static_cast<int>(mode)];
            if (!binding) binding = std::make_unique<MaterialBinding>(look, mode, frame.lighting, context_, textures_);
            return *binding;
        };
        if (frame.mode == Mode::GlassShadow && !blends(context_.world.scene.materials[look.material])) continue;
        if (prepared(frame.mode).tints()) prepared(Mode::Tint);
    }
    if (frame.mode == Mode::Charts) {
        for (GpuMesh& mesh : parts_.meshes()) mesh.addChartColors();
    }
}

const Material& MeshPass::materialOf(const Part& part) const {
    return context_.world.scene.materials[parts_.styles()[part.style].material];
}

bool MeshPass::isMirrorFloor(const Part& part) const {
    return instanceOf(part).planarReflection && mayMirror(materialOf(part));
}

bool MeshPass::hasUnbakedSurfaces() const {
    const std::vector<Style>& styles = parts_.styles();
    return std::any_of(styles.begin(), styles.end(), [](const Style& style) { return style.source == kRealTime; });
}

void MeshPass::widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) {
    items_.clear();
    parts_.forEach(Casters::All, [&](const Part& part) {
        if (!viewpoint.sees(part.box)) return;
        const DepthRange depths = viewpoint.depthsOf(part.box);
        range.farthest = std::max(range.farthest, depths.farthest);
        items_.push_back(
            {std::max(depths.nearest, viewpoint.leastDepthAt(part.box.distanceTo(viewpoint.eye()))), &part});
    });
    // The eye is often inside a box, so the triangles of the nearest parts have the last word.
    std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) { return a.order < b.order; });
    for (const Item& item : items_) {
        if (item.order >= range.nearest) break;
        const Part& part = *item.part;
        constexpr float kClosestToSkin = 0.05f;  // Of its radius. Only the GPU knows where its triangles are.
        const float clearance =
            parts_.styles()[part.style].joints > 0
                ? kClosestToSkin * glm::length(part.box.halfSize)
                : part.mesh->clearance(*part.piece, relativeFromObject(instanceOf(part), viewpoint.eye()));
        // Coming within a factor of two is enough, and ends the search soon.
        range.nearest = std::min(range.nearest, std::max(item.order, viewpoint.leastDepthAt(clearance) / 2));
    }
}

// There is one planar reflection, and it goes to the nearest floor in view that asks for it.
void MeshPass::drawReflection(const Frame& frame) {
    const glm::dvec3& eye = frame.viewpoint.eye();
    const Part* nearest = nullptr;
    parts_.forEach(Casters::All, [&](const Part& part) {
        if (!isMirrorFloor(part) || topOf(part.box) >= eye.y || !frame.viewpoint.sees(part.box)) return;
        if (nearest == nullptr || part.box.distanceTo(eye) < nearest->box.distanceTo(eye)) nearest = &part;
    });
    if (nearest != nullptr) mirror_.draw(frame, topOf(nearest->box));
}

void MeshPass::drawOpaque(const Frame& frame) {
    prepareBindings(frame);
    items_.clear();
    parts_.forEach(frame.casters, [&](const Part& part) {
        const bool blended = frame.mode == Mode::Final && blends(materialOf(part));
        if (blended || !frame.viewpoint.sees(part.box)) return;
        addItem(frame, part, frame.mode == Mode::DepthOnly ? 0 : opaqueOrder(part.box, frame.viewpoint));
    });
    if (frame.spot != nullptr) leaveOutBulb(*frame.spot);
    sortAndUploadItems(frame.viewpoint);
    drawItems(frame);
}

void MeshPass::leaveOutBulb(const Light& spot) {
    for (const Bulbs::Holder& holder : bulbs_.around(spot)) {
        for (Item& item : items_) {
            if (item.part->instance == holder.instance && item.part->piece == holder.piece) item.holder = &holder;
        }
    }
}

void MeshPass::listBlended(const Frame& frame) {
    blendedInView_.clear();
    parts_.forEach(frame.casters, [&](const Part& part) {
        if (blends(materialOf(part)) && frame.viewpoint.sees(part.box)) blendedInView_.push_back(&part);
    });
}

void MeshPass::drawGlassShadows(const Frame& frame) {
    prepareBindings(frame);
    listBlended(frame);
    items_.clear();
    for (const Part* part : blendedInView_) addItem(frame, *part, 0);  // A product has no order.
    sortAndUploadItems(frame.viewpoint);
    drawItems(frame);
}

void MeshPass::drawBlended(const Frame& frame) {
    listBlended(frame);
    items_.clear();
    for (const BlendedPart& blended : blended_.inOrder(blendedInView_, frame.viewpoint))
        addItem(frame, blended.part, static_cast<float>(items_.size()), &blended);
    sortAndUploadItems(frame.viewpoint);
    drawItems(frame);
}

void MeshPass::addItem(const Frame& frame, const Part& part, float order, const BlendedPart* blended) {
    const MaterialBinding& binding = bindingOf(part, frame.mode);
    const int source = parts_.styles()[part.style].source;
    int needs = 0;
    if (binding.isLit()) {
        needs = frame.lighting.needsOf(source, part.box);
        if (frame.mode == Mode::Final && isMirrorFloor(part) && mirror_.isFor(topOf(part.box))) {
            needs |= kNeedsMirror;
        } else if (binding.mirrorsRooms() && frame.lighting.rooms().manyReach(part.box, part.moves)) {
            needs |= kNeedsManyRooms;
        }
        if (binding.readsVolume()) volumes_.refresh(part.instance, *frame.lighting.probeField());
    }
    if (blended != nullptr && blended->cuts.count > 0) needs |= kNeedsCuts;
    items_.push_back({order, &part, needs, blended});
}

void MeshPass::sortAndUploadItems(const Viewpoint& viewpoint) {
    const auto key = [&](const Item& item) {
        const Part& part = *item.part;
        return std::tuple(item.order, part.style, item.needs, instanceOf(part).mesh, part.piece, part.mirrored,
                          part.instance);
    };
    std::sort(items_.begin(), items_.end(), [&](const Item& a, const Item& b) { return key(a) < key(b); });

    instanceRows_.clear();
    for (const Item& item : items_) {
        const glm::dmat4 transform = glm::translate(relativeFromObject(instanceOf(*item.part), viewpoint.eye()),
                                                    glm::dvec3(item.part->mesh->origin()));
        instanceRows_.emplace_back(glm::transpose(transform));
    }
    if (!items_.empty()) instanceBuffer_.write(instanceRows_);
}

// The items that can share a draw call.
std::span<const MeshPass::Item> MeshPass::runFrom(std::size_t first, const Frame& frame) const {
    const Item& item = items_[first];
    const Part& part = *item.part;
    const Style& style = parts_.styles()[part.style];
    const MaterialBinding& binding = *bindings_[part.style][static_cast<int>(frame.mode)];
    const bool choosesLamps =
        (item.needs & kNeedsLamps) != 0 && frame.lighting.lampsFor(style.source).count() > Lamps::kMaxPerDraw;
    const bool alone =
        item.blended != nullptr || style.joints > 0 || choosesLamps || binding.readsVolume() || binding.mirrorsRooms();
    std::size_t end = first + 1;
    for (; !alone && end < items_.size() && items_[end].needs == item.needs; ++end) {
        const Part& next = *items_[end].part;
        if (items_[end].holder != item.holder) break;
        if (next.piece != part.piece || next.style != part.style || next.mirrored != part.mirrored) break;
    }
    return {&item, end - first};
}

void MeshPass::drawItems(const Frame& frame) {
    const gpu::Program* programInUse = nullptr;
    const MaterialBinding* bound = nullptr;
    for (std::size_t first = 0; first < items_.size();) {
        const std::span<const Item> run = runFrom(first, frame);
        const Part& part = *run.front().part;
        const Style& style = parts_.styles()[part.style];
        const BlendedPart* blended = run.front().blended;
        if (blended != nullptr && frame.passes.drawBlendedBehind(frame, {part.box, blended->facing}))
            programInUse = nullptr;
        MaterialBinding& binding = bindingOf(part, frame.mode);
        if (binding.tints()) {
            drawTint(frame, run);
            programInUse = nullptr;
        }
        const gpu::Program& program = binding.program(run.front().needs, frame.lighting);
        if (std::exchange(programInUse, &program) != &program) {
            program.use();
            frame.lighting.bindTextures(program);
            bound = nullptr;
        }
        if (std::exchange(bound, &binding) != &binding) {
            binding.bind(program);
            if (frame.mode == Mode::DepthOnly) program.set("uLeastPassed", leastPassedBy(frame.casters));
            frame.lighting.bindLightmap(program, style.source);
        }
        bindShape(program, run.front());
        bindSurroundings(frame, program, run);
        const gpu::Blend blend = blended != nullptr ? gpu::Blend::Over : gpu::Blend::None;
        drawRun(frame, run, frame.mode == Mode::GlassShadow ? gpu::Blend::MultiplyMin : blend);
        frame.triangles += part.piece->range.count / 3 * run.size();
        first += run.size();
    }
}

// One draw cannot both filter what is behind it by a colour and add its own, without dual-source blending.
void MeshPass::drawTint(const Frame& frame, std::span<const Item> run) {
    MaterialBinding& binding = bindingOf(*run.front().part, Mode::Tint);
    const gpu::Program& program = binding.program(run.front().needs & kNeedsCuts, frame.lighting);
    program.use();
    binding.bind(program);
    bindShape(program, run.front());
    drawRun(frame, run, gpu::Blend::Multiply);
}

void MeshPass::bindShape(const gpu::Program& program, const Item& item) {
    if (parts_.styles()[item.part->style].joints > 0) joints_.bind(item.part->instance);
    if ((item.needs & kNeedsCuts) == 0) return;
    program.set("uCuts", item.blended->cuts.planes);
    program.set("uCutSides", item.blended->cuts.sides);
}

// The light that depends on where the parts are.
void MeshPass::bindSurroundings(const Frame& frame, const gpu::Program& program, std::span<const Item> run) {
    const Part& part = *run.front().part;
    const int needs = run.front().needs;
    const MaterialBinding& binding = bindingOf(part, frame.mode);
    if ((needs & kNeedsLamps) != 0) {
        Box box = part.box;
        for (const Item& item : run) box = boxAround(box, item.part->box);
        frame.lighting.lampsFor(parts_.styles()[part.style].source).bind(program, box);
    }
    if (binding.readsVolume()) volumes_.bind(program, part.instance, frame.viewpoint.eye());
    if ((needs & kNeedsMirror) != 0) {
        mirror_.bind(program);
    } else if (binding.mirrorsRooms()) {
        frame.lighting.rooms().bind(program, frame.viewpoint, part.box, part.moves);
    }
}

// Light passes a face from either side, and so glass shows from both. Where each side has a face, one is enough.
bool MeshPass::showsBacks(const Part& part, const Frame& frame) {
    const Material& material = materialOf(part);
    const Mode mode = frame.mode;
    if (material.doubleSided || mode == Mode::Backfaces) return true;
    if (mode == Mode::DepthOnly) return frame.casters != Casters::Opaque;
    if (isGlass(material) && instanceOf(part).lightmap >= 0) return false;  // Its twins may be on another page.
    return (mode == Mode::GlassShadow || (mode == Mode::Final && isGlass(material))) && !blended_.isTwinned(part);
}

void MeshPass::drawRun(const Frame& frame, std::span<const Item> run, gpu::Blend blend) {
    const Part& part = *run.front().part;
    const BlendedPart* blended = run.front().blended;
    gpu::VertexArray& vertices = blended != nullptr ? *blended->vertices : part.mesh->vertices();
    const std::size_t firstByte = (run.data() - items_.data()) * sizeof(glm::mat3x4);
    for (int row = 0; row < 3; ++row) {
        vertices.setAttribute(instanceBuffer_, {.location = kInstanceRows + row,
                                                .components = 4,
                                                .offset = firstByte + row * sizeof(glm::vec4),
                                                .stride = sizeof(glm::mat3x4),
                                                .perInstance = true});
    }

    const auto draw = [&](gpu::Cull cull) {
        context_.device.setState(
            {.cull = cull, .clockwiseFronts = part.mirrored, .depthWrite = blend == gpu::Blend::None, .blend = blend});
        if (run.front().holder == nullptr) return context_.device.draw(vertices, part.piece->range, run.size());
        for (const gpu::IndexRange& range : run.front().holder->rest) context_.device.draw(vertices, range);
    };
    if (!showsBacks(part, frame)) return draw(gpu::Cull::Back);
    if (blended == nullptr || parts_.styles()[part.style].joints == 0) return draw(gpu::Cull::None);
    // A skin's triangles are not sorted, so the far side of a closed shape goes first.
    draw(gpu::Cull::Front);
    draw(gpu::Cull::Back);
}

}  // namespace sconce::render
