// The tints, materials and uniforms of single actors.

#include "core/checks.hpp"
#include "core/wording.hpp"
#include "scene/snippet.hpp"
#include "scene/validation/validation.hpp"
#include "world/state.hpp"

namespace sconce {

const world::Look* world::State::lookOf(int instance) const {
    const int actor = scene.instances[instance].actor;
    if (actor < 0) return nullptr;
    const Look& look = bodies[actor].look;
    return look.tint == Tint() && look.uniforms.empty() ? nullptr : &look;
}

void World::setTint(ActorId actor, const Tint& tint) {
    world::Look& look = state_->bodies[state_->indexOf(actor)].look;
    require(isRadiance(tint.color) && isRadiance(tint.glow), "setTint", "its colours must be finite, and not negative");
    if (std::exchange(look.tint, tint) != tint) state_->place(actor.index);
}

Tint World::tint(ActorId actor) const {
    return state_->bodies[state_->indexOf(actor)].look.tint;
}

void World::setMaterial(ActorId actor, int material, std::optional<int> replaced) {
    const std::vector<Prefab::Part>& parts = state_->prefabOf(state_->indexOf(actor)).parts;
    validateIndex(material, scene().materials.size(), "setMaterial", "material");
    const auto isReplaced = [&](const Prefab::Part& part) { return !replaced || part.material == *replaced; };
    require(!replaced || std::any_of(parts.begin(), parts.end(), isReplaced), "setMaterial",
            "no part of the actor's prefab has the material that is to be replaced");
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (isReplaced(parts[i])) state_->instancesOf(actor.index)[i].material = material;
    }
    state_->place(actor.index);
}

void World::resetMaterials(ActorId actor) {
    const Prefab::Part* part = state_->prefabOf(state_->indexOf(actor)).parts.data();
    for (Instance& instance : state_->instancesOf(actor.index)) instance.material = part++->material;
    state_->bodies[actor.index].look.uniforms.clear();
    state_->place(actor.index);
}

void World::setUniform(ActorId actor, std::string_view name, const ShaderValue& value) {
    std::vector<Snippet::Uniform> declared;
    for (const Instance& instance : state_->instancesOf(state_->indexOf(actor))) {
        const Shader& shader = scene().materials[instance.material].shader;
        if (!shader) continue;
        const Snippet snippet = readSnippet(shader);
        declared.insert(declared.end(), snippet.uniforms.begin(), snippet.uniforms.end());
    }
    checkUniform(declared, name, value, "setUniform");
    state_->bodies[actor.index].look.uniforms[std::string(name)] = value;
    state_->place(actor.index);
}

void World::setUniform(int material, std::string_view name, const ShaderValue& value) {
    validateIndex(material, scene().materials.size(), "setUniform", "material");
    Material changed = scene().materials[material];
    require(bool(changed.shader), "setUniform", "the material has no shader");
    std::erase_if(changed.shader.uniforms, [&](const Shader::Uniform& uniform) { return uniform.name == name; });
    changed.shader.uniforms.push_back({std::string(name), value});
    setMaterial(material, changed);
}

}  // namespace sconce
