#pragma once

#include <map>
#include <vector>

#include "sconce/material.hpp"

namespace sconce {

/// A format's bump map was made for grey heights, but Blender and others put normal maps there.
class BumpMaps {
public:
    /// The textures must be decoded.
    explicit BumpMaps(std::vector<Texture>& textures) : textures_(textures) {}

    /// If the map's image holds heights, points it to a normal map that is made from them.
    void settle(Map& bump);

private:
    std::vector<Texture>& textures_;
    std::map<int, int> normalMaps_;
};

}  // namespace sconce
