#pragma once

#include "formats/obj/statements.hpp"
#include "sconce/material.hpp"

namespace sconce {

struct MtlMap {
    std::string file;
    Map map;  ///< Without its texture.
    float bumpScale = 1;
    bool channelGiven = false;
};

/// Reads the rest of a statement such as `map_Kd`: a file name, which may hold spaces, with options before or after.
MtlMap parseMtlMap(StatementReader& in);

}  // namespace sconce
