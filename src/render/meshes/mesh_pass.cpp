#include "render/meshes/mesh_pass.hpp"

#include <algorithm>
#include <tuple>

#include <glm/ext/matrix_transform.hpp>

namespace sconce::render {
namespace {

constexpr int kTintFlags = kCuts | kInstanced | kDecal;

// What passes more light than this is left out of a shadow map.
float leastPassedBy(Casters casters) {
    constexpr float kFaintest = 0.02f;  // As in glass.glsl.
    return casters == Casters::SolidLevel || casters == Casters::Opaque ? kFaintest : 0.5f;
}

// The instance whose probes light it. A decal takes those of what it lies on.
int litAs(const DrawInstance& instance, const Scene& scene) {
    const int carrier = scene.instances[instance.index].decalsOn.value_or(-1);
    return carrier >= 0 ? carrier : instance.index;
}

}  // namespace

void MeshPass::update() {
    for (const int mesh : context_.world.changes.meshes.catchUp(meshesSeen_)) blended_.free(mesh);
    volumes_.update();
    reflectionRate_.update();
    drewAnimated_ = false;
}

// Those out of view too, so that nothing is uploaded as the camera turns.
void MeshPass::prepareMaterials(Mode mode) {
    for (auto& [key, variant] : scene_.variants()) {
        if (mode == Mode::GlassShadow && !blends(context_.world.scene.materials[key.material])) continue;
        if (scene_.gpuMaterial(variant, mode).tints()) scene_.gpuMaterial(variant, Mode::Tint);
    }
    if (mode == Mode::Final) scene_.uploadTexturesOfNewPrefabs();
}

void MeshPass::linkPrograms(Mode mode) {
    scene_.forEach(Casters::All, [&](const DrawInstance& instance) {
        const int flags = shapeFlagsOf(instance, scene_.gpuMaterial(*instance.variant, mode));
        linkPrograms(*instance.variant, mode, flags);
        if (mode != Mode::Final || !scene_.isPlanarMirror(instance)) return;
        linkPrograms(*instance.variant, mode, flags | kPlanarMirror);
        if (!instance.panes.empty()) linkPrograms(*instance.variant, mode, flags | kPlanarMirror | kPlainMirror);
    });
    for (const MaterialKey& key : scene_.keysOfPrefabs()) {
        MaterialVariant unplaced{key};
        linkPrograms(unplaced, mode, 0);
    }
}

void MeshPass::linkPrograms(MaterialVariant& variant, Mode mode, int shapeFlags) {
    GpuMaterial& material = scene_.gpuMaterial(variant, mode);
    const bool sliced = mode == Mode::Final && blends(context_.world.scene.materials[variant.key.material]);
    const int most = shapeFlags | (material.isLit() ? lighting_.flagsOf(variant.key.source) : 0) | (sliced ? kCuts : 0);
    const int local = most & (kLamps | kMovingShadows | kCuts);
    for (int absent = local;; absent = (absent - 1) & local) {  // Each subset.
        programOf(material, variant.key.source, most & ~absent);
        if (material.tints())
            programOf(scene_.gpuMaterial(variant, Mode::Tint), variant.key.source, most & ~absent & kTintFlags);
        if (absent == 0) break;
    }
}

const gpu::Program& MeshPass::programOf(GpuMaterial& material, int source, int flags) {
    const gpu::Program*& program = material.programFor(flags | (context_.shaders.isMultiview() ? kMultiview : 0));
    if (program != nullptr) return *program;
    // Of all the samplers of light, the one that tints the sun through glass is missed least.
    if (material.isFull() && (flags & kLamps) != 0 && (flags & kLampProfiles) != 0) flags &= ~kGlassShadows;
    Features features = material.features();
    features.add("CUT", (flags & kCuts) != 0).add("PLANAR_MIRROR", (flags & kPlanarMirror) != 0);
    features.add("PLAIN_MIRROR", (flags & kPlainMirror) != 0);
    features.add("INSTANCED", (flags & kInstanced) != 0).add("DECAL", (flags & kDecal) != 0);
    if (material.isLit()) lighting_.addFeatures(features, source, flags);
    if (material.mirrorsRooms() && (flags & kPlanarMirror) == 0)
        lighting_.rooms().addFeatures(features.add("VERTEX_REFLECTIONS", (flags & kVertexReflections) != 0));
    program = &context_.shaders.use("mesh.vert", "mesh.frag", features);
    return *program;
}

void MeshPass::drawOpaque(Drawing& drawing, const Bulb* leftOut) {
    prepareMaterials(drawing.mode);
    Seer seer = drawing.mode == Mode::DepthOnly && drawing.casters != Casters::Opaque ? Seer::Light : Seer::Eye;
    if (leftOut != nullptr && !leftOut->parts.empty()) seer = Seer::LightInBulb;
    for (const DrawItem& item : scene_.cull(drawing.viewpoint, drawing.casters, seer)) {
        if (item.instance->isDecal || (drawing.mode == Mode::Final && blends(scene_.materialOf(*item.instance))))
            continue;
        if (drawing.mode == Mode::DepthOnly && drawing.casters != Casters::Opaque && !item.instance->castsShadow)
            continue;
        if (drawing.mode == Mode::Charts) scene_.meshOf(*item.instance).addChartColors();
        Entry& entry = addEntry(drawing, item);
        if (leftOut != nullptr) entry.bulb = leftOut->partIn(item.instance->index);
        if (entry.bulb != nullptr) entry.key.loneInstance = item.instance->index;
    }
    if (drawing.mode != Mode::DepthOnly) orderFrontToBack(drawing.viewpoint);
    drawEntries(drawing);
}

void MeshPass::drawDecals(Drawing& drawing) {
    if (context_.world.decals.instances.empty() || (drawing.mode != Mode::Final && drawing.mode != Mode::Albedo))
        return;
    for (const DrawItem& item : scene_.cull(drawing.viewpoint)) {
        if (item.instance->isDecal)
            addEntry(drawing, item).order = static_cast<float>(item.instance->variant->key.material);
    }
    drawEntries(drawing);
}

// A product has no order.
void MeshPass::drawGlassShadows(Drawing& drawing) {
    prepareMaterials(drawing.mode);
    for (const DrawItem& item : scene_.cull(drawing.viewpoint, drawing.casters, Seer::Light)) {
        if (item.instance->castsShadow && blends(scene_.materialOf(*item.instance))) addEntry(drawing, item);
    }
    drawEntries(drawing);
}

void MeshPass::drawBlended(Drawing& drawing, const DrawBehind& drawBehind) {
    std::vector<DrawItem> items;
    for (const DrawItem& item : scene_.cull(drawing.viewpoint)) {
        if (!item.instance->isDecal && blends(scene_.materialOf(*item.instance))) items.push_back(item);
    }
    for (const BlendedPart& part : blended_.inOrder(items, drawing.viewpoint)) {
        Entry& entry = addEntry(drawing, part.item);
        entry.order = static_cast<float>(entries_.size());
        entry.blended = &part;
        if (part.cuts.count > 0) entry.key.flags |= kCuts;
    }
    drawEntries(drawing, drawBehind);
}

// The flags that follow from what an instance is, wherever it is seen from.
int MeshPass::shapeFlagsOf(const DrawInstance& instance, const GpuMaterial& material) {
    const bool lone = instance.bends() || !instance.panes.empty() || material.readsVolume() ||
                      (material.mirrorsRooms() && instance.moves) || context_.world.lookOf(instance.index) != nullptr;
    const bool perVertex = material.mirrorsRooms() && !instance.isDecal && !scene_.materialOf(instance).shader &&
                           reflectionRate_.isPerVertex(instance, material.gloss());
    return (!lone && scene_.isInstanced(instance) ? kInstanced : 0) | (perVertex ? kVertexReflections : 0) |
           (instance.isDecal ? kDecal : 0);
}

MeshPass::Entry& MeshPass::addEntry(const Drawing& drawing, const DrawItem& item) {
    const DrawInstance& instance = *item.instance;
    const GpuMaterial& material = scene_.gpuMaterial(*instance.variant, drawing.mode);
    BatchKey key{instance.variant->serial, 0, instance.mesh, item.range.first, item.range.count, instance.mirrored};
    if (drawing.mode == Mode::DepthOnly) {  // There the lightmap makes no difference, nor for a light which side shows.
        key.variant = instance.variant->key.material;
        key.mirrored = instance.mirrored && drawing.casters == Casters::Opaque;
    }
    key.flags = shapeFlagsOf(instance, material);
    if (material.isLit()) key.flags |= lighting_.flagsIn(instance.variant->key.source, item.box);
    // The pictures are for the eye alone, so in one mirror another shows its cubemap.
    const bool direct = drawing.mode == Mode::Final && !drawing.viewpoint.isMirrored();
    const PlanarMirror* mirror = direct && scene_.isPlanarMirror(instance) ? mirrors_.pictureOf(item) : nullptr;
    if (mirror != nullptr) key.flags |= kPlanarMirror | (mirror->isPlain() ? kPlainMirror : 0);
    if (material.readsVolume()) volumes_.refresh(litAs(instance, context_.world.scene), *lighting_.probeField());
    drewAnimated_ |= instance.liveliness.readsTime;
    if ((key.flags & kInstanced) == 0) key.loneInstance = instance.index;
    return entries_.emplace_back(Entry{.key = key, .item = item, .mirror = mirror});
}

// So that hidden pixels are not shaded. It goes in bands of distance, within which items can share their state, and
// all placements of an instanced mesh go in the band of the nearest.
void MeshPass::orderFrontToBack(const Viewpoint& viewpoint) {
    constexpr float kBandsPerDoubling = 4;
    const auto sharesBand = [](const Entry& entry) { return entry.key.loneInstance < 0; };
    std::map<int, float> nearestOfMesh;
    for (Entry& entry : entries_) {
        entry.distance = entry.item.box.distanceTo(viewpoint.eye()) + glm::length(entry.item.box.halfSize);
        if (!sharesBand(entry)) continue;
        float& nearest = nearestOfMesh.try_emplace(entry.key.mesh, entry.distance).first->second;
        nearest = std::min(nearest, entry.distance);
    }
    for (Entry& entry : entries_) {
        const float distance = sharesBand(entry) ? nearestOfMesh[entry.key.mesh] : entry.distance;
        entry.order = std::floor(std::log2(distance) * kBandsPerDoubling);
    }
}

void MeshPass::sortAndUploadEntries(const Viewpoint& viewpoint) {
    const auto rank = [](const Entry& entry) {
        return std::tie(entry.order, entry.key, entry.distance, entry.item.instance->index);
    };
    std::sort(entries_.begin(), entries_.end(), [&](const Entry& a, const Entry& b) { return rank(a) < rank(b); });

    placements_.clear();
    for (Entry& entry : entries_) {
        if ((entry.key.flags & kInstanced) == 0) continue;
        entry.placement = placements_.size();
        placements_.push_back(placementOf(*entry.item.instance, viewpoint));
    }
    if (!placements_.empty()) placementBuffer_.write(placements_);
}

MeshPass::Placement MeshPass::placementOf(const DrawInstance& instance, const Viewpoint& viewpoint) {
    const GpuMesh& mesh = scene_.meshOf(instance);
    const glm::mat4 rows(
        glm::transpose(glm::translate(instance.relativeFromObject(viewpoint.eye()), glm::dvec3(mesh.origin()))));
    const glm::vec4& lightmapRect = context_.world.scene.instances[instance.index].lightmapRect;
    return {rows[0], rows[1], rows[2], mesh.buffers().rectForCodes(lightmapRect)};
}

// It ends where the key changes, or where its lamps or its rooms would be more than one draw can have.
MeshPass::Batch MeshPass::batchFrom(std::size_t first, const Drawing& drawing) {
    const Entry& entry = entries_[first];
    const DrawInstance& instance = *entry.item.instance;
    const Lamps& lamps = lighting_.lampsFor(instance.variant->key.source);
    Batch batch{.box = entry.item.box};
    std::vector<int> rooms;
    const bool readsRooms =
        scene_.gpuMaterial(*instance.variant, drawing.mode).mirrorsRooms() && (entry.key.flags & kPlanarMirror) == 0;
    if (readsRooms) lighting_.rooms().addReaching(batch.box, instance.moves, rooms);

    std::size_t end = first + 1;
    for (; entry.blended == nullptr && end < entries_.size() && entries_[end].key == entry.key; ++end) {
        const Box& next = entries_[end].item.box;
        const Box wider = boxAround(batch.box, next);
        if ((entry.key.flags & kLamps) != 0 && !lamps.fitOneDraw(wider)) break;
        if (readsRooms && !lighting_.rooms().addReaching(next, instance.moves, rooms)) break;
        batch.box = wider;
    }
    if (readsRooms) batch.rooms = roomTable_.add(rooms, drawing.viewpoint, instance.moves);
    batch.entries = std::span(entries_).subspan(first, end - first);
    return batch;
}

void MeshPass::drawEntries(Drawing& drawing, const DrawBehind& drawBehind) {
    sortAndUploadEntries(drawing.viewpoint);
    for (std::size_t next = 0; next < entries_.size();) {
        batches_.clear();
        roomTable_.clear();
        while (next < entries_.size() && !roomTable_.isFull())
            next += batches_.emplace_back(batchFrom(next, drawing)).entries.size();
        roomTable_.upload();
        drawBatches(drawing, drawBehind);
    }
    entries_.clear();
}

void MeshPass::drawBatches(Drawing& drawing, const DrawBehind& drawBehind) {
    const gpu::Program* programInUse = nullptr;
    const GpuMaterial* bound = nullptr;
    for (const Batch& batch : batches_) {
        const Entry& entry = batch.entries.front();
        MaterialVariant& variant = *entry.item.instance->variant;
        GpuMaterial& material = scene_.gpuMaterial(variant, drawing.mode);
        if (entry.blended != nullptr && drawBehind(entry.item.box, entry.blended->facing)) programInUse = nullptr;
        if (material.tints()) {
            drawTint(drawing, batch);
            programInUse = nullptr;
        }
        const gpu::Program& program = programOf(material, variant.key.source, entry.key.flags);
        if (std::exchange(programInUse, &program) != &program) {
            context_.shaders.use(program);
            lighting_.bindTextures(program);
            bound = nullptr;
        }
        const world::Look* look = context_.world.lookOf(entry.item.instance->index);
        if (std::exchange(bound, look == nullptr ? &material : nullptr) != &material || look != nullptr) {
            material.bind(program, look);
            if (drawing.mode == Mode::DepthOnly) program.set("uLeastPassed", leastPassedBy(drawing.casters));
            lighting_.bindLightmap(program, variant.key.source);
        }
        bindShape(drawing, program, entry);
        bindNearbyLight(drawing, program, batch);
        const gpu::Blend blend =
            entry.blended != nullptr || entry.item.instance->isDecal ? gpu::Blend::Over : gpu::Blend::None;
        drawBatch(drawing, batch, drawing.mode == Mode::GlassShadow ? gpu::Blend::MultiplyMin : blend);
        drawing.triangles += entry.item.range.count / 3 * batch.entries.size();
    }
}

// One draw cannot both filter what is behind it by a colour and add its own, without dual-source blending.
void MeshPass::drawTint(const Drawing& drawing, const Batch& batch) {
    const Entry& entry = batch.entries.front();
    MaterialVariant& variant = *entry.item.instance->variant;
    GpuMaterial& material = scene_.gpuMaterial(variant, Mode::Tint);
    const gpu::Program& program = programOf(material, variant.key.source, entry.key.flags & kTintFlags);
    context_.shaders.use(program);
    material.bind(program, context_.world.lookOf(entry.item.instance->index));
    bindShape(drawing, program, entry);
    drawBatch(drawing, batch, gpu::Blend::Multiply);
}

void MeshPass::bindShape(const Drawing& drawing, const gpu::Program& program, const Entry& entry) {
    if ((entry.key.flags & kInstanced) == 0)
        program.set("uPlacement", placementOf(*entry.item.instance, drawing.viewpoint));
    if (entry.item.instance->bends()) scene_.bindPose(*entry.item.instance, program);
    if (entry.item.instance->isDecal) {
        // What it lies on may be drawn with fewer triangles than it was cut from, and a terrain with far fewer.
        constexpr float kPull = 0.003f, kTerrainPull = 0.02f;
        program.set("uDecalPull",
                    context_.world.scene.instances[entry.item.instance->index].decalsOn < 0 ? kTerrainPull : kPull);
    }
    if ((entry.key.flags & kCuts) == 0) return;
    program.set("uCuts", entry.blended->cuts.planes);
    program.set("uCutSides", entry.blended->cuts.sides);
}

void MeshPass::bindNearbyLight(const Drawing& drawing, const gpu::Program& program, const Batch& batch) {
    const Entry& entry = batch.entries.front();
    const DrawInstance& instance = *entry.item.instance;
    const GpuMaterial& material = scene_.gpuMaterial(*instance.variant, drawing.mode);
    if ((entry.key.flags & kLamps) != 0) lighting_.lampsFor(instance.variant->key.source).bind(program, batch.box);
    if (material.readsVolume()) volumes_.bind(program, litAs(instance, context_.world.scene), drawing.viewpoint.eye());
    if (entry.mirror != nullptr) {
        entry.mirror->bind(program);
    } else if (material.mirrorsRooms()) {
        roomTable_.bind(program, batch.rooms);
    }
}

// Light passes a face from either side, and so glass shows from both. Where each side has a face, one is enough.
bool MeshPass::showsBacks(const DrawInstance& instance, const Drawing& drawing) {
    const Material& material = scene_.materialOf(instance);
    const Mode mode = drawing.mode;
    if (material.doubleSided || mode == Mode::Backfaces) return true;
    if (mode == Mode::DepthOnly) return drawing.casters != Casters::Opaque;
    if (isGlass(material) && instance.variant->key.source >= 0) return false;  // Its backs may be on another page.
    return (mode == Mode::GlassShadow || (mode == Mode::Final && isGlass(material))) &&
           !blended_.hasBothSides(instance);
}

void MeshPass::drawBatch(const Drawing& drawing, const Batch& batch, gpu::Blend blend) {
    const Entry& entry = batch.entries.front();
    const DrawInstance& instance = *entry.item.instance;
    gpu::VertexArray& vertices =
        entry.blended != nullptr ? *entry.blended->vertices : scene_.meshOf(instance).vertices();
    if ((entry.key.flags & kInstanced) != 0)
        vertices.setInstanceVectors(placementBuffer_, kInstanceRows, sizeof(Placement), entry.placement);

    const auto draw = [&](gpu::Cull cull) {
        context_.device.setState({.cull = cull,
                                  .clockwiseFronts = instance.mirrored,
                                  .depthWrite = blend == gpu::Blend::None,
                                  .blend = blend});
        if (entry.bulb == nullptr) return context_.device.draw(vertices, entry.item.range, batch.entries.size());
        for (const gpu::IndexRange& range : entry.bulb->restOf(entry.item.range)) context_.device.draw(vertices, range);
    };
    if (!showsBacks(instance, drawing)) return draw(gpu::Cull::Back);
    if (entry.blended == nullptr || !instance.bends()) return draw(gpu::Cull::None);
    // Triangles that bend are not sorted, so the far side of a closed shape goes first.
    draw(gpu::Cull::Front);
    draw(gpu::Cull::Back);
}

}  // namespace sconce::render
