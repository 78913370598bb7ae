#pragma once

#include "formats/model/model.hpp"

namespace sconce {

/// One use of a model, some of whose emission may be switched.
struct SwitchedUse {
    std::optional<Light> ownSwitch;  ///< The object's, for the parts that have none.
    std::map<int, Light> partSwitches;
    int placement = 0;  ///< As `Origin::placement`.
    bool hasLamps = false;
    std::string where;
};

/// Adds the switches to the scene's lights, and gives each surface that glows a copy of its material which names its
/// switch. An actor gets a prefab of its own for that. Throws `Error` for an object that has nothing to switch.
void addEmissionSwitches(const std::vector<SwitchedUse>& uses, UniqueNames& prefabNames, Scene& scene);

}  // namespace sconce
