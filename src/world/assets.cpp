// The prefabs, materials and textures that a game adds to a world, changes and frees.

#include <algorithm>
#include <utility>

#include "assets/animation/rest_pose.hpp"
#include "assets/images/pixel_source.hpp"
#include "core/checks.hpp"
#include "core/containers.hpp"
#include "scene/contents.hpp"
#include "scene/validation/validation.hpp"
#include "world/names.hpp"
#include "world/particles/particle_system.hpp"
#include "world/state.hpp"

namespace sconce {
namespace {

// Hangs `other` from a new node of `prefab`. Clips that share a name become one.
void graft(Prefab& prefab, Prefab other, const Node& stem) {
    prefab.nodes.push_back(stem);
    const int firstNode = static_cast<int>(prefab.nodes.size()), firstSkin = static_cast<int>(prefab.skins.size());
    // This also turns -1, the prefab itself, into the stem.
    for (Node& node : other.nodes)
        prefab.nodes.push_back({node.name, node.parent + firstNode, node.rest, node.weights});
    for (Prefab::Part& part : other.parts) {
        part.node += firstNode;
        if (part.skin >= 0) part.skin += firstSkin;
        if (part.morphNode >= 0) part.morphNode += firstNode;
        prefab.parts.push_back(part);
    }
    for (Skin& skin : other.skins) {
        for (int& node : skin.nodes) node += firstNode;
        prefab.skins.push_back(std::move(skin));
    }
    const auto firstClip = static_cast<std::ptrdiff_t>(prefab.clips.size());
    for (Clip& clip : other.clips) {
        for (Channel& channel : clip.channels) channel.node += firstNode;
        const auto end = prefab.clips.begin() + firstClip;
        const auto twin = std::find_if(prefab.clips.begin(), end, [&](const Clip& c) { return c.name == clip.name; });
        if (twin == end) {
            prefab.clips.push_back(std::move(clip));
        } else {
            twin->duration = std::max(twin->duration, clip.duration);
            twin->channels.insert(twin->channels.end(), clip.channels.begin(), clip.channels.end());
            twin->events.insert(twin->events.end(), clip.events.begin(), clip.events.end());
        }
    }
}

// Moves a model's meshes, textures and materials to the scene. Returns a prefab of all its instances and actors.
Prefab absorb(Scene& scene, Scene model) {
    Prefab prefab;
    for (const Instance& instance : model.instances) {
        if (!instance.visible) continue;
        prefab.parts.push_back(
            {.mesh = instance.mesh, .material = instance.material, .nodeFromMesh = instance.worldFromObject});
    }
    for (const Actor& actor : model.actors) {
        graft(prefab, model.prefabs[actor.prefab], {.rest = poseOf(actor.worldFromPrefab)});
    }
    for (Material& material : model.materials) material.emissionSwitch = -1;  // Its lights do not come along.
    moveAssets(model, prefab, scene);
    return prefab;
}

struct UsedAssets {
    std::set<int> meshes, materials;
};

// Nothing can show a hidden dynamic instance that has no actor, such as a removed prefab leaves behind.
UsedAssets assetsInUse(const world::State& state) {
    const Scene& scene = state.scene;
    UsedAssets used;
    const auto use = [&](const auto& surface) {
        used.meshes.insert(surface.mesh);
        used.materials.insert(surface.material);
    };
    for (const Instance& instance : scene.instances) {
        if (instance.visible || instance.kind != ObjectKind::Dynamic || instance.actor >= 0) use(instance);
    }
    for (const Prefab& prefab : scene.prefabs) std::for_each(prefab.parts.begin(), prefab.parts.end(), use);
    for (const ParticleEmitter& emitter : scene.emitters) used.materials.insert(emitter.material);
    for (const world::ParticleSystem& system : world::State::systemsOf(state.particles))
        used.materials.insert(system.emitter().material);
    if (scene.terrain) {
        for (const TerrainLayer& layer : scene.terrain->layers) used.materials.insert(layer.material);
    }
    return used;
}

std::set<int> texturesReadBy(const std::vector<Material>& materials) {
    std::set<int> textures;
    for (const Material& material : materials) {
        forEachMap(material, [&](const Map& map) { textures.insert(map.texture); });
    }
    return textures;
}

}  // namespace

int World::addPrefab(std::string name, Scene model) {
    const auto hasName = [&](const Prefab& other) { return !name.empty() && other.name == name; };
    if (std::any_of(scene().prefabs.begin(), scene().prefabs.end(), hasName))
        throw Error("addPrefab", "there is a prefab \"" + name + "\" already");
    world::prepare(model);
    const int index = addTo(state_->scene.prefabs, absorb(state_->scene, std::move(model)));
    state_->scene.prefabs[index].name = std::move(name);
    state_->adoptNewItems();
    return index;
}

void World::removePrefab(int index) {
    validateIndex(index, scene().prefabs.size(), "removePrefab", "prefab");
    require(state_->removedPrefabs.insert(index).second, "removePrefab", "the prefab has been removed already");
    Scene& lists = state_->scene;
    for (int actor = 0; actor < std::ssize(lists.actors); ++actor) {
        if (lists.actors[actor].prefab != index) continue;
        if (exists(state_->idOf(actor))) remove(state_->idOf(actor));
        for (Instance& instance : state_->instancesOf(actor)) instance.actor = -1;
        state_->place(actor);
        lists.actors[actor].animation.clear();
        state_->bodies[actor].posture = {};
    }
    const Prefab prefab = std::exchange(lists.prefabs[index], {});
    state_->rigs[index] = Rig(lists.prefabs[index], lists.meshes);

    const UsedAssets used = assetsInUse(*state_);
    const std::set<int> readBefore = texturesReadBy(lists.materials);
    for (const Prefab::Part& part : prefab.parts) {
        if (!used.materials.contains(part.material)) setMaterial(part.material, {});
        if (used.meshes.contains(part.mesh)) continue;
        lists.meshes[part.mesh] = {};
        state_->forgetTree(part.mesh);
        state_->changes.meshes.mark(part.mesh);
    }
    const std::set<int> readNow = texturesReadBy(lists.materials);
    for (const int texture : readBefore) {
        if (texture >= 0 && !readNow.contains(texture) && !state_->gameTextures.contains(texture))
            removeTexture(texture);
    }
}

int World::findPrefab(std::string_view name) const {
    const auto isThere = [&](int i) { return !state_->removedPrefabs.contains(i); };
    return world::indexNamed(scene().prefabs, "prefab", name, isThere);
}

int World::findMaterial(std::string_view name) const {
    return world::indexNamed(scene().materials, "material", name);
}

int World::addMaterial(const Material& material) {
    const int index = countOf(scene().materials);
    validate(material, index, scene());
    state_->scene.materials.push_back(material);
    state_->adoptNewItems();
    return index;
}

void World::setMaterial(int index, const Material& material) {
    validateIndex(index, scene().materials.size(), "setMaterial", "material");
    validate(material, index, scene());
    const std::string name = material.name.empty() ? scene().materials[index].name : material.name;
    (state_->scene.materials[index] = material).name = name;
    state_->changes.materials.mark(index);
}

int World::addTexture(Texture texture) {
    const int index = countOf(scene().textures);
    validate(texture, index);
    state_->scene.textures.push_back(std::move(texture));
    state_->gameTextures.insert(index);
    state_->adoptNewItems();
    return index;
}

void World::setTexture(int index, Texture texture) {
    validateIndex(index, scene().textures.size(), "setTexture", "texture");
    validate(texture, index);
    require(hasPixels(texture) && hasPixels(scene().textures[index]), "setTexture", "both textures must have pixels");
    require(!texturesOfTerrain(scene()).contains(index), "setTexture", "a terrain's layer reads the texture");
    state_->scene.textures[index] = std::move(texture);
    state_->changes.textures.mark(index);
}

void World::setLightmap(int page, Lightmap lightmap) {
    state_->setLightmap(page, std::move(lightmap));
}

void World::removeTexture(int index) {
    validateIndex(index, scene().textures.size(), "removeTexture", "texture");
    for (int material = 0; material < std::ssize(scene().materials); ++material) {
        forEachMap(state_->scene.materials[material], [&](Map& map) {
            if (map.texture != index) return;
            map = {};
            state_->changes.materials.mark(material);
        });
    }
    state_->scene.textures[index] = {};
    state_->changes.textures.mark(index);
}

}  // namespace sconce
