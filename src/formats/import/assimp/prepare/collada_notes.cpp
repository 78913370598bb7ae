#include "formats/import/assimp/prepare/collada_notes.hpp"

#include "core/math.hpp"
#include "formats/import/assimp/prepare/scan.hpp"
#include "formats/import/common/number.hpp"

namespace sconce {
namespace {

double numberBelow(const XmlElement& element, std::string_view name, double otherwise) {
    return numberInWord(element.find(name).text).value_or(otherwise);
}

// Blender adds its own settings, and writes an area lamp as a point besides.
void readBlenderLamp(const XmlElement& settings, int version, Light& light) {
    const auto number = [&](std::string_view name, double otherwise) {
        return static_cast<float>(numberBelow(settings, name, otherwise));
    };
    constexpr float kArea = 4;
    enum Shape { Square = 0, Disk = 4, Ellipse = 5 };
    if (number("type", 0) == kArea) {
        const float shape = number("area_shape", Square), width = number("area_size", 1);
        light.type = LightType::Area;
        light.size = {width, shape == float{Square} || shape == float{Disk} ? width : number("area_sizey", width)};
        light.round = shape == float{Disk} || shape == float{Ellipse};
    }
    light.color = {number("red", 1), number("green", 1), number("blue", 1)};
    light.intensity = intensityOfBlenderLamp(light.type, number("energy", 1), version);
    light.innerCone = light.outerCone * (1 - number("spotblend", 0));
}

}  // namespace

std::optional<LampNotes> readColladaLamp(const XmlElement& light, double metres, int blenderVersion) {
    const XmlElement& common = light.find("technique_common");
    if (common.children.empty() || common.find("ambient")) return std::nullopt;
    LampNotes lamp{.light = {.direction = {0, 0, -1}}};
    if (common.find("directional")) lamp.light.type = LightType::Directional;
    if (common.find("spot")) lamp.light.type = LightType::Spot;
    const auto cone = static_cast<float>(numberBelow(common, "falloff_angle", 180) / 2);
    lamp.light.outerCone = cone;
    if (blenderVersion > 0 && light.find("energy")) {
        readBlenderLamp(light.find("extra"), blenderVersion, lamp.light);
        return lamp;
    }

    // As in OpenGL, a white lamp shows a white surface white, before it falls off.
    std::string_view color = common.find("color").text;
    for (int channel = 0; channel < 3; ++channel)
        lamp.light.color[channel] = static_cast<float>(numberInWord(takeWord(color)).value_or(1));
    lamp.light.intensity = static_cast<float>(kPi * numberBelow(light, "intensity", 1));
    lamp.light.innerCone = numberBelow(common, "falloff_exponent", 0) > 0 ? 0 : cone;
    lamp.falloff = {numberBelow(common, "constant_attenuation", 1),
                    numberBelow(common, "linear_attenuation", 0) / metres,
                    numberBelow(common, "quadratic_attenuation", 0) / (metres * metres)};
    return lamp;
}

std::optional<CameraNotes> readColladaCamera(const XmlElement& camera) {
    const XmlElement& lens = camera.find("perspective");
    if (!lens) return std::nullopt;
    const float fromWidth = verticalFov(numberBelow(lens, "xfov", 60), numberBelow(lens, "aspect_ratio", 1));
    return CameraNotes{.fov = static_cast<float>(numberBelow(lens, "yfov", fromWidth))};
}

}  // namespace sconce
