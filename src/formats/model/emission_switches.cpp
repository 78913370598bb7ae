#include "formats/model/emission_switches.hpp"

#include <set>
#include <utility>

#include "core/containers.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

class SwitchWirer {
public:
    explicit SwitchWirer(Scene& scene) : scene_(scene) {}

    /// The material for one part of a use, in place of the one that it has.
    int materialFor(const SwitchedUse& use, int part, int material) {
        const auto own = use.partSwitches.find(part);
        const Light* light = own != use.partSwitches.end() ? &own->second : use.ownSwitch ? &*use.ownSwitch : nullptr;
        if (maxComponent(scene_.materials[material].emission) <= 0 || light == nullptr) return material;
        glowing_.insert(use.placement);
        const int index = memoized(lights_, {light->name, light->level}, [&] { return addTo(scene_.lights, *light); });
        return memoized(materials_, {material, index}, [&] {
            Material copy = scene_.materials[material];
            copy.emissionSwitch = index;
            return addTo(scene_.materials, std::move(copy));
        });
    }

    void wire(const SwitchedUse& use, Actor& actor, UniqueNames& prefabNames) {
        Prefab prefab = scene_.prefabs[actor.prefab];
        std::vector<int> materials;
        bool changed = false;
        for (Prefab::Part& part : prefab.parts) {
            materials.push_back(materialFor(use, part.origin, part.material));
            changed |= std::exchange(part.material, materials.back()) != materials.back();
        }
        if (!changed) return;
        actor.prefab = memoized(prefabs_, {actor.prefab, materials}, [&] {
            prefab.name = prefabNames.take(prefab.name);
            return addTo(scene_.prefabs, std::move(prefab));
        });
    }

    bool glows(const SwitchedUse& use) const { return glowing_.contains(use.placement); }

private:
    Scene& scene_;
    std::map<std::pair<std::string, float>, int> lights_;
    std::map<std::pair<int, int>, int> materials_;
    std::map<std::pair<int, std::vector<int>>, int> prefabs_;
    std::set<int> glowing_;
};

}  // namespace

void addEmissionSwitches(const std::vector<SwitchedUse>& uses, UniqueNames& prefabNames, Scene& scene) {
    std::map<int, const SwitchedUse*> byPlacement;
    for (const SwitchedUse& use : uses) byPlacement[use.placement] = &use;
    SwitchWirer wirer(scene);
    for (Instance& instance : scene.instances) {
        if (const auto use = byPlacement.find(instance.origin.placement); use != byPlacement.end())
            instance.material = wirer.materialFor(*use->second, instance.origin.part, instance.material);
    }
    for (Actor& actor : scene.actors) {
        if (const auto use = byPlacement.find(actor.origin.placement); use != byPlacement.end())
            wirer.wire(*use->second, actor, prefabNames);
    }
    for (const SwitchedUse& use : uses) {
        if (use.ownSwitch && !use.hasLamps && !wirer.glows(use))
            throw Error(use.where, "there is nothing to switch: it has no lamp, and no material with an emission");
    }
}

}  // namespace sconce
