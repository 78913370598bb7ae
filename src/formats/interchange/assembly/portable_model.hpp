#pragma once

#include "formats/gltf/glb_writer.hpp"
#include "sconce/baked_level.hpp"

namespace sconce {

/// In the extension, why the models' own glTF could not be passed on. An export turns it into a warning.
inline constexpr const char* kFaultKey = "fault";

/// A baked scene as its author's own glTF, with the pages of its light: the first half of docs/interchange.md. It is
/// made while the sources are at hand, and an export adds the rest. With `exact`, no vertex is quantised or moved.
/// The textures that it needs must have their images.
GlbBuilder portableModelOf(const Scene& scene, const std::vector<PortablePage>& pages, bool exact);

/// Adds the bytes, and returns the keys that describe them.
Json addCodes(GlbBuilder& glb, const PackedCodes& codes);

/// glTF's cameras and lights point along -Z.
Json nodeFacing(const std::string& name, const glm::vec3& position, const glm::vec3& forward, const glm::vec3& up);

}  // namespace sconce
