#pragma once

#include "formats/gltf/gltf_file.hpp"
#include "formats/model/model.hpp"

// Makes a glTF file from Blender give the light that it gave there. The exporter converts lamps from watts to lumens
// unless it is told not to, leaves emission in watts, and does not say which it did.

namespace sconce {

LightUnits lightUnitsOf(const GltfFile& file);

/// If the file is Blender's, gives its spot the inner cone at which glTF's fade sends out as much light as Cycles'.
void matchBlenderFade(const GltfFile& file, Light& spot);

/// For a level whose lamps are in Blender's lumens: converts the model's emission too, if that is in Blender's watts.
/// Its parts must index `materials`.
void convertEmissionToLumens(const Model& model, std::vector<Material>& materials);

}  // namespace sconce
