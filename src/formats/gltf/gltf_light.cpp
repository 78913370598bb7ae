#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "core/math.hpp"
#include "formats/common/json_node.hpp"
#include "formats/gltf/gltf_parts.hpp"
#include "formats/model/blender_spot.hpp"

namespace sconce {
namespace {

constexpr double kSteradiansInSphere = 4 * std::numbers::pi;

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
    return value < kNotNegative.most && std::abs(value - static_cast<float>(value)) <= 1e-14 * value;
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

Light readPunctualLight(const GltfFile& file, int index, const glm::mat4& worldFromLight) {
    const tinygltf::Light& source = file.at(file->lights, index, "lights");
    const auto notNegative = [](double value) { return static_cast<float>(glm::clamp(value, 0.0, kNotNegative.most)); };
    Light light{.name = source.name,
                .intensity = notNegative(source.intensity),
                .position = worldFromLight[3],
                .direction = normalizeOr(-worldFromLight[2], {0, 0, -1}),
                .range = notNegative(source.range)};
    if (source.color.size() == 3)
        light.color = {notNegative(source.color[0]), notNegative(source.color[1]), notNegative(source.color[2])};
    if (source.type == "directional") {
        light.type = LightType::Directional;
    } else if (source.type == "spot") {
        light.type = LightType::Spot;
        light.outerCone = glm::min(glm::degrees(notNegative(source.spot.outerConeAngle)), 90.0f);
        light.innerCone = glm::min(glm::degrees(notNegative(source.spot.innerConeAngle)), light.outerCone);
        if (const std::optional<int> version = blenderVersionOf(file)) matchBlenderFade(light, *version);
    } else if (source.type != "point") {
        throw Error(file.where("lights", index), "its type must be directional, point or spot");
    }
    return light;
}

}  // namespace sconce
