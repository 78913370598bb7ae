#include "render/mesh_pass.hpp"

#include <algorithm>
#include <tuple>

#include <glm/ext/matrix_transform.hpp>

#include "core/math.hpp"
#include "render/lighting.hpp"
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

Pane paneOf(const Part& part, const Instance& instance) {
    const glm::mat3 normalMatrix = glm::transpose(glm::inverse(glm::mat3(instance.worldFromObject)));
    return {part.box, normalizeOr(normalMatrix * part.piece->facing, glm::vec3(0))};
}

double topOf(const Box& box) {
    return box.center.y + box.halfSize.y;
}

}  // namespace

MeshPass::MeshPass(const Context& context)
    : context_(context),
      textures_(context.world.scene(), context.device.capabilities()),
      parts_(context.world),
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
        std::unique_ptr<MaterialBinding>& binding = bindings_[style][static_cast<int>(frame.mode)];
        if (!binding) binding = std::make_unique<MaterialBinding>(parts_.styles()[style], frame, context_, textures_);
    }
    if (frame.mode == Mode::Charts) {
        for (GpuMesh& mesh : parts_.meshes()) mesh.addChartColors();
    }
}

const Material& MeshPass::materialOf(const Part& part) const {
    return context_.world.scene().materials[parts_.styles()[part.style].material];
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
        const bool blended = frame.mode == Mode::Final && materialOf(part).alphaMode == AlphaMode::Blend;
        if (blended || !frame.viewpoint.sees(part.box)) return;
        addItem(frame, part, frame.mode == Mode::DepthOnly ? 0 : opaqueOrder(part.box, frame.viewpoint));
    });
    sortAndUploadItems(frame.viewpoint);
    drawItems(frame, false);
}

void MeshPass::drawBlended(const Frame& frame) {
    items_.clear();
    parts_.forEach(Casters::All, [&](const Part& part) {
        if (materialOf(part).alphaMode != AlphaMode::Blend || !frame.viewpoint.sees(part.box)) return;
        addItem(frame, part, -static_cast<float>(glm::distance(part.box.center, frame.viewpoint.eye())));
    });
    sortAndUploadItems(frame.viewpoint);
    drawItems(frame, true);
}

void MeshPass::addItem(const Frame& frame, const Part& part, float order) {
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
    items_.push_back({order, &part, needs});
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
std::span<const MeshPass::Item> MeshPass::runFrom(std::size_t first, const Frame& frame, bool blended) const {
    const Item& item = items_[first];
    const Part& part = *item.part;
    const Style& style = parts_.styles()[part.style];
    const MaterialBinding& binding = *bindings_[part.style][static_cast<int>(frame.mode)];
    const bool choosesLamps =
        (item.needs & kNeedsLamps) != 0 && frame.lighting.lampsFor(style.source).count() > Lamps::kMaxPerDraw;
    const bool alone = blended || style.joints > 0 || choosesLamps || binding.readsVolume() || binding.mirrorsRooms();
    std::size_t end = first + 1;
    for (; !alone && end < items_.size() && items_[end].needs == item.needs; ++end) {
        const Part& next = *items_[end].part;
        if (next.piece != part.piece || next.style != part.style || next.mirrored != part.mirrored) break;
    }
    return {&item, end - first};
}

void MeshPass::drawItems(const Frame& frame, bool blended) {
    const gpu::Program* programInUse = nullptr;
    const MaterialBinding* bound = nullptr;
    for (std::size_t first = 0; first < items_.size();) {
        const std::span<const Item> run = runFrom(first, frame, blended);
        const Part& part = *run.front().part;
        const Style& style = parts_.styles()[part.style];
        if (blended && frame.passes.drawBlendedBehind(frame, paneOf(part, instanceOf(part)))) programInUse = nullptr;
        MaterialBinding& binding = bindingOf(part, frame.mode);
        const gpu::Program& program = binding.program(run.front().needs, frame.lighting);
        if (std::exchange(programInUse, &program) != &program) {
            program.use();
            frame.lighting.bindTextures(program);
            bound = nullptr;
        }
        if (std::exchange(bound, &binding) != &binding) {
            binding.bind(program);
            frame.lighting.bindLightmap(program, style.source);
        }
        if (style.joints > 0) joints_.bind(part.instance);
        bindSurroundings(frame, program, run);
        drawRun(frame, run, blended);
        first += run.size();
    }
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

void MeshPass::drawRun(const Frame& frame, std::span<const Item> run, bool blended) {
    const Part& part = *run.front().part;
    gpu::VertexArray& vertices = part.mesh->vertices();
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
            {.cull = cull, .clockwiseFronts = part.mirrored, .depthWrite = !blended, .blend = blended});
        context_.device.draw(vertices, part.piece->range, run.size());
    };
    const bool bothSides = materialOf(part).doubleSided || frame.mode == Mode::Backfaces ||
                           (frame.mode == Mode::DepthOnly && frame.casters != Casters::Opaque);
    if (bothSides && blended) draw(gpu::Cull::Front);  // The far side of a closed shape first.
    draw(bothSides && !blended ? gpu::Cull::None : gpu::Cull::Back);
    frame.triangles += part.piece->range.count / 3 * run.size();
}

}  // namespace sconce::render
