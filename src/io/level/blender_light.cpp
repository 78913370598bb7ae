#include "io/level/blender_light.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <set>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

namespace sconce {
namespace {

constexpr double kLumensPerWatt = 683;
constexpr double kSteradiansInSphere = 4 * std::numbers::pi;
constexpr double kLargestFloat = std::numeric_limits<float>::max();

// To within the rounding of a few steps in double precision. One double in a million passes by chance.
bool isSinglePrecision(double value) {
    return value < kLargestFloat && std::abs(value - static_cast<float>(value)) <= 1e-14 * value;
}

// Blender holds a lamp's strength as a float, and its exporter converts that in doubles and writes every digit.
// So only undoing the conversion that was made gives a float again.
bool wasMultipliedByLumens(const std::vector<tinygltf::Light>& lamps) {
    constexpr double kOneWattLamp = kLumensPerWatt / kSteradiansInSphere;
    bool converted = false, bright = false;
    for (const tinygltf::Light& lamp : lamps) {
        if (lamp.intensity <= 0) continue;
        const double strength = lamp.intensity * (lamp.type == "directional" ? 1 : kSteradiansInSphere);
        if (isSinglePrecision(strength / kLumensPerWatt)) {
            converted = true;
        } else if (isSinglePrecision(strength) || isSinglePrecision(lamp.intensity)) {
            return false;  // The modes "Unitless" and "Raw", or an exporter from before there were modes.
        }
        bright |= lamp.intensity >= kOneWattLamp;
    }
    return converted || bright;  // Where the digits were rounded since, their size is all that tells.
}

}  // namespace

LightUnits lightUnitsOf(const GltfFile& file) {
    if (!file->asset.generator.starts_with("Khronos glTF Blender I/O")) return LightUnits::Sconce;
    if (file->lights.empty()) return LightUnits::BlenderWithoutLamps;
    return wasMultipliedByLumens(file->lights) ? LightUnits::BlenderLumens : LightUnits::BlenderWatts;
}

void matchBlenderFade(Light& spot) {
    if (spot.outerCone <= 0) return;
    // Blender's blend is a share of the cone's range of cosines, though it is exported as a share of its angle.
    // Over that ramp Blender's smoothstep averages 1/2 and glTF's square 1/3, so ours must be 3/4 as wide.
    const float blend = 1 - spot.innerCone / spot.outerCone;
    const float cosine = glm::mix(std::cos(glm::radians(spot.outerCone)), 1.0f, 0.75f * blend);
    spot.innerCone = std::min(glm::degrees(std::acos(cosine)), spot.outerCone);
}

void convertEmissionToLumens(const Model& model, std::vector<Material>& materials) {
    if (model.units != LightUnits::BlenderLumens && model.units != LightUnits::BlenderWithoutLamps) return;
    std::set<int> used;
    for (const Prefab::Part& part : model.rig.parts) used.insert(part.material);
    for (const int index : used) {
        Material& material = materials[index];
        if (material.shading == Shading::Unlit) {  // Its colour is a radiance too, but a colour cannot pass 1.
            std::swap(material.color, material.emission);
            material.map(MapSlot::Emission) = material.map(MapSlot::Color);
        }
        material.emission = glm::min(glm::dvec3(material.emission) * kLumensPerWatt, kLargestFloat);
    }
}

}  // namespace sconce
