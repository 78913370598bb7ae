#include "formats/gltf/blender_light.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "core/math.hpp"

namespace sconce {
namespace {

constexpr double kLumensPerWatt = 683;
constexpr double kSteradiansInSphere = 4 * std::numbers::pi;
constexpr double kLargestFloat = std::numeric_limits<float>::max();

// The exporter's major version, which has been Blender's own since 3. Nothing for another program's file.
std::optional<int> blenderVersionOf(const GltfFile& file) {
    constexpr std::string_view kExporter = "Khronos glTF Blender I/O v";
    const std::string& generator = file->asset.generator;
    if (!generator.starts_with(kExporter)) return std::nullopt;
    int major = 0;
    std::from_chars(generator.data() + kExporter.size(), generator.data() + generator.size(), major);
    return major;
}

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
    if (!blenderVersionOf(file)) return LightUnits::Sconce;
    if (file->lights.empty()) return LightUnits::BlenderWithoutLamps;
    return wasMultipliedByLumens(file->lights) ? LightUnits::BlenderLumens : LightUnits::BlenderWatts;
}

void matchBlenderFade(const GltfFile& file, Light& spot) {
    const std::optional<int> version = blenderVersionOf(file);
    if (!version || spot.outerCone <= 0) return;
    // Blender's blend is a share of the cone's range of cosines, though it is exported as a share of its angle.
    const float edge = std::cos(glm::radians(spot.outerCone)), cone = 1 - edge;
    const float ramp = cone * (1 - spot.innerCone / spot.outerCone);
    // Cycles fades by a smoothstep over that ramp, and before version 4 by the cosine as well. These are the integrals.
    const float flux =
        *version >= 4 ? cone - ramp / 2 : (1 - square(edge + ramp)) / 2 + ramp * (edge / 2 + 0.35f * ramp);
    const float ownRamp = std::clamp(1.5f * (cone - flux), 0.0f, cone);  // glTF's square loses 2/3 of its ramp.
    spot.innerCone = std::min(glm::degrees(std::acos(std::min(edge + ownRamp, 1.0f))), spot.outerCone);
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
