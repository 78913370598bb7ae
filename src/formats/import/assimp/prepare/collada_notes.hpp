#pragma once

#include "formats/import/assimp/prepare/prepared.hpp"
#include "formats/import/assimp/prepare/xml.hpp"

// Assimp drops the shape of a lamp and the height of some views. An element that is absent gives nothing.

namespace sconce {

/// `metres` is the file's unit.
std::optional<LampNotes> readColladaLamp(const XmlElement& light, double metres, int blenderVersion);
std::optional<CameraNotes> readColladaCamera(const XmlElement& camera);

}  // namespace sconce
