#include "world/state.hpp"

#include "assets/images/pixel_source.hpp"
#include "scene/contents.hpp"
#include "scene/validation/validation.hpp"

namespace sconce::world {
namespace {

// Marks the items at the end of a list that have never been marked.
void markNewItems(ChangeLog& log, std::size_t count) {
    for (auto item = static_cast<int>(count) - 1; item >= 0 && log.stampOf(item) == 0; --item) log.mark(item);
}

template <class Page>
auto texturesOf(Page& map) {
    return std::array{&map.light, &map.chroma, &map.direction, &map.curves, &map.sunMask.edges, &map.sunMask.tint};
}

}  // namespace

void prepare(Scene& scene) {
    std::erase_if(scene.instances, [](const Instance& instance) { return instance.actor >= 0 || instance.decalsOn; });
    validate(scene);
    addMissingTangents(scene);
}

State::State(Scene level) : scene(std::move(level)) {
    prepare(scene);
    baked_ = std::make_shared<BakedLight>(bakedLightOf(scene));  // Its own, as other scenes may share the first.
    if (scene.baked) scene.baked = baked_;
    firstLights = scene.lights;
    particles = Particles(scene.emitters, scene.materials.size());
    lightSlots.resize(scene.lights.size());
    markNewItems(changes.lights, scene.lights.size());
    for (int i = 0; i < std::ssize(scene.instances); ++i)
        (scene.instances[i].kind == ObjectKind::Dynamic ? changes.dynamicInstances : changes.staticInstances).mark(i);
    adoptNewItems();
    for (int i = 0; i < std::ssize(scene.instances); ++i) {
        if (scene.instances[i].kind == ObjectKind::Dynamic) updateSolid(i);
    }
    hasHadFog = scene.fog.density > 0;
    for (int actor = 0; actor < std::ssize(scene.actors); ++actor) {
        addBody();
        start(actor);
    }
}

void State::adoptNewItems() {
    while (meshBounds.size() < scene.meshes.size()) meshBounds.push_back(boundsOf(scene.meshes[meshBounds.size()]));
    while (rigs.size() < scene.prefabs.size()) rigs.emplace_back(scene.prefabs[rigs.size()], scene.meshes);
    markNewItems(changes.meshes, scene.meshes.size());
    markNewItems(changes.textures, scene.textures.size());
    markNewItems(changes.materials, scene.materials.size());
    particles.setMaterialCount(scene.materials.size());
}

const StaticGeometry& State::geometry() const {
    const std::lock_guard lock(geometryMutex_);
    if (!geometry_ || geometryStamp_ != changes.staticInstances.latest()) geometry_.emplace(scene);
    geometryStamp_ = changes.staticInstances.latest();
    return *geometry_;
}

Texture State::takeTexture(int index) const {
    Texture copy = scene.textures[index];
    restorePixels(copy);
    releasePixels((*textures_)[index]);
    return copy;
}

Lightmap State::takeLightmap(int page) const {
    Lightmap& own = baked_->lightmaps[page];
    Lightmap copy = own;
    for (PackedTexture* texture : texturesOf(copy)) restorePixels(*texture);
    for (PackedTexture* texture : texturesOf(own)) releasePixels(*texture);
    return copy;
}

void State::setLightmap(int page, Lightmap lightmap) {
    constexpr const char* kWhere = "setLightmap";
    validateIndex(page, baked_->lightmaps.size(), kWhere, "page");
    Lightmap& own = baked_->lightmaps[page];
    const auto before = texturesOf(own), after = texturesOf(lightmap);
    bool alike = own.encoding == lightmap.encoding && own.sunMask.sun == lightmap.sunMask.sun;
    for (std::size_t i = 0; i < before.size(); ++i) {
        validatePacked(*after[i], kWhere);
        alike &= before[i]->empty() == after[i]->empty() && before[i]->format == after[i]->format;
    }
    require(alike, kWhere, "the page must keep its encoding, its sun, and the formats of its textures");
    const bool sameSize = own.light.width == lightmap.light.width && own.light.height == lightmap.light.height &&
                          own.light.mips.size() == lightmap.light.mips.size();
    require(sameSize || (baked_->layers.empty() && !scene.terrain), kWhere,
            "the page's light must keep its size, as the level's layers or terrain count its texels");
    own = std::move(lightmap);
    changes.lightmaps.mark(page);
}

}  // namespace sconce::world
