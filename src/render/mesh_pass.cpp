#include "render/mesh_pass.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <glm/ext/matrix_transform.hpp>

#include "render/lighting.hpp"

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

}  // namespace

MeshPass::MeshPass(const Context& context)
    : context_(context),
      textures_(context.world.scene(), context.device.capabilities()),
      revisions_(context.world.revisions()) {
    for (const Mesh& mesh : context.world.scene().meshes) meshes_.emplace_back(mesh);
    listParts();
    placeParts();
}

void MeshPass::listParts() {
    const Scene& scene = context_.world.scene();
    std::map<std::tuple<int, int, bool, bool, bool>, int> styleIndices;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        const VertexTraits traits{
            .tangents = !mesh.tangents.empty(), .secondUvs = !mesh.uvs[1].empty(), .colors = !mesh.colors.empty()};
        const auto [style, isNew] = styleIndices.try_emplace(
            {instance.material, instance.lightmap, traits.tangents, traits.secondUvs, traits.colors}, styles_.size());
        if (isNew) styles_.push_back({.material = instance.material, .page = instance.lightmap, .traits = traits});
        for (const MeshPiece& piece : meshes_[instance.mesh].pieces()) {
            parts_.push_back({.instance = &instance, .piece = &piece, .style = style->second});
        }
    }
}

void MeshPass::placeParts() {
    bounds_.reset();
    for (Part& part : parts_) {
        const glm::dmat4 worldFromObject(part.instance->worldFromObject);
        part.box = boxAround(part.piece->bounds, worldFromObject);
        part.mirrored = glm::determinant(glm::dmat3(worldFromObject)) < 0;
        bounds_ = boxAround(bounds_.value_or(part.box), part.box);
    }
}

void MeshPass::update() {
    const World::Revisions& now = context_.world.revisions();
    if (now.transforms != revisions_.transforms) placeParts();
    if (now.materials != revisions_.materials) {
        for (Style& style : styles_) style.bindings = {};
    }
    revisions_ = now;
}

// Styles out of view are prepared too, so that nothing is compiled or uploaded as the camera turns.
void MeshPass::prepareStyles(const Frame& frame) {
    const bool stale = lightFeatureRevision_ != frame.lighting.featureRevision();
    lightFeatureRevision_ = frame.lighting.featureRevision();
    for (Style& style : styles_) {
        if (stale) style.bindings = {};
        std::unique_ptr<MaterialBinding>& binding = style.bindings[static_cast<int>(frame.mode)];
        if (binding) continue;
        binding = std::make_unique<MaterialBinding>(context_.world.scene().materials[style.material], style.traits,
                                                    style.page, frame, context_, textures_);
    }
    if (frame.mode == Mode::Charts) {
        for (GpuMesh& mesh : meshes_) mesh.addChartColors();
    }
}

const Material& MeshPass::materialOf(const Part& part) const {
    return context_.world.scene().materials[part.instance->material];
}

bool MeshPass::hasUnbakedSurfaces() const {
    return std::any_of(styles_.begin(), styles_.end(), [](const Style& style) { return style.page < 0; });
}

void MeshPass::widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) {
    items_.clear();
    for (const Part& part : parts_) {
        if (!viewpoint.sees(part.box)) continue;
        const DepthRange depths = viewpoint.depthsOf(part.box);
        range.farthest = std::max(range.farthest, depths.farthest);
        items_.push_back(
            {std::max(depths.nearest, viewpoint.leastDepthAt(part.box.distanceTo(viewpoint.eye()))), &part});
    }
    // The eye is often inside a box, so the triangles of the nearest parts have the last word.
    std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) { return a.order < b.order; });
    for (const Item& item : items_) {
        if (item.order >= range.nearest) break;
        const Instance& instance = *item.part->instance;
        const float clearance =
            meshes_[instance.mesh].clearance(*item.part->piece, relativeFromObject(instance, viewpoint.eye()));
        // Coming within a factor of two is enough, and ends the search soon.
        range.nearest = std::min(range.nearest, std::max(item.order, viewpoint.leastDepthAt(clearance) / 2));
    }
}

void MeshPass::drawOpaque(const Frame& frame) {
    prepareStyles(frame);
    items_.clear();
    for (const Part& part : parts_) {
        const bool blended = frame.mode == Mode::Final && materialOf(part).alphaMode == AlphaMode::Blend;
        if (blended || !frame.viewpoint.sees(part.box)) continue;
        items_.push_back({frame.mode == Mode::DepthOnly ? 0 : opaqueOrder(part.box, frame.viewpoint), &part});
    }
    sortAndUploadItems(frame.viewpoint);
    drawItems(frame, false);
}

void MeshPass::drawBlended(const Frame& frame) {
    items_.clear();
    for (const Part& part : parts_) {
        if (materialOf(part).alphaMode != AlphaMode::Blend || !frame.viewpoint.sees(part.box)) continue;
        items_.push_back({-static_cast<float>(glm::distance(part.box.center, frame.viewpoint.eye())), &part});
    }
    sortAndUploadItems(frame.viewpoint);
    drawItems(frame, true);
}

void MeshPass::sortAndUploadItems(const Viewpoint& viewpoint) {
    const auto key = [](const Item& item) {
        const Part& part = *item.part;
        return std::tuple(item.order, part.style, part.instance->mesh, part.piece, part.mirrored, &part);
    };
    std::sort(items_.begin(), items_.end(), [&](const Item& a, const Item& b) { return key(a) < key(b); });

    instanceRows_.clear();
    for (const Item& item : items_) {
        const Instance& instance = *item.part->instance;
        const glm::dmat4 transform =
            glm::translate(relativeFromObject(instance, viewpoint.eye()), glm::dvec3(meshes_[instance.mesh].origin()));
        instanceRows_.emplace_back(glm::transpose(transform));
    }
    if (!items_.empty()) instanceBuffer_.write(instanceRows_);
}

void MeshPass::drawItems(const Frame& frame, bool blended) {
    const MaterialBinding* bound = nullptr;
    for (auto first = items_.begin(); first != items_.end();) {
        const Part& part = *first->part;
        const Style& style = styles_[part.style];
        const MaterialBinding& binding = *style.bindings[static_cast<int>(frame.mode)];
        if (blended && frame.passes.drawBlendedBehind(frame, part.box)) bound = nullptr;
        if (&binding != bound) {
            if (bound == nullptr || &bound->program() != &binding.program()) {
                binding.program().use();
                frame.lighting.bindTextures(binding.program());
            }
            binding.bind();
            frame.lighting.bindLightmap(binding.program(), style.page);
            bound = &binding;
        }

        const Lamps& lamps = frame.lighting.lampsFor(style.page);
        const bool alone = blended || (isLit(frame.mode) && lamps.count() > Lamps::kMaxPerDraw);
        Box box = part.box;
        auto end = first + 1;
        for (; !alone && end != items_.end(); ++end) {
            const Part& next = *end->part;
            if (next.piece != part.piece || next.style != part.style || next.mirrored != part.mirrored) break;
            box = boxAround(box, next.box);
        }
        if (isLit(frame.mode)) lamps.bind(binding.program(), box);
        drawRun(frame, {&*first, static_cast<std::size_t>(end - first)}, blended);
        first = end;
    }
}

void MeshPass::drawRun(const Frame& frame, std::span<const Item> run, bool blended) {
    const Part& part = *run.front().part;
    gpu::VertexArray& vertices = meshes_[part.instance->mesh].vertices();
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
    const bool bothSides =
        materialOf(part).doubleSided || frame.mode == Mode::DepthOnly || frame.mode == Mode::Backfaces;
    if (bothSides && blended) draw(gpu::Cull::Front);  // The far side of a closed shape first.
    draw(bothSides && !blended ? gpu::Cull::None : gpu::Cull::Back);
    frame.triangles += part.piece->range.count / 3 * run.size();
}

}  // namespace sconce::render
