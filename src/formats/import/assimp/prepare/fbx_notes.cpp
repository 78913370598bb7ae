#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "assets/animation/rest_pose.hpp"
#include "core/math.hpp"
#include "formats/common/files.hpp"
#include "formats/common/json_writer.hpp"
#include "formats/import/assimp/prepare/fbx_graph.hpp"
#include "formats/import/assimp/prepare/scan.hpp"

namespace sconce {
namespace {

// 3ds Max keeps an object's user properties as one text, with a `key = value` on each line.
void readMaxProperties(std::string text, Json& extras) {
    for (const std::string_view escape : {"&cr;", "&lf;"}) {
        for (std::size_t at = 0; (at = text.find(escape, at)) != std::string::npos;) text.replace(at, 4, "   \n");
    }
    for (std::string_view unread = text; !unread.empty(); skipSpaces(unread)) {
        std::string_view line = takeBytes(unread, unread.find_first_of("\r\n"));
        const std::string key(withoutSpacesAround(takeBytes(line, line.find('='))));
        if (takeBytes(line, 1).empty()) continue;
        const std::string_view value = withoutSpacesAround(line);
        constexpr std::size_t kLongestValue = 80;  // That could mean anything to Sconce.
        if (value.size() > kLongestValue) continue;
        const Json parsed = Json::parse(value.starts_with('"') ? value : lowerCase(value), nullptr, false);
        extras[key] = parsed.is_discarded() ? Json(value) : parsed;
    }
}

std::string customPropertiesOf(const FbxFile& file, const FbxProperties& properties) {
    constexpr std::size_t kFirst = FbxProperties::kFirstValue;
    Json extras = Json::object();
    for (const auto& [name, record] : properties.all()) {
        if (file.text(*record, FbxProperties::kFlags).find('U') == std::string_view::npos) continue;
        if (!faultInFileName(name).empty()) continue;  // Such names could come out alike in JSON.
        if (name == "UDP3DSMAX") {
            readMaxProperties(std::string(properties.text(name)), extras);
        } else if (file.isText(*record, kFirst)) {
            extras[std::string(name)] = properties.text(name);
        } else if (const std::string_view type = file.text(*record, 1); type.starts_with("Vector")) {
            const glm::dvec3 vector = properties.vector(name, 0);
            extras[std::string(name)] = {vector.x, vector.y, vector.z};
        } else {
            extras[std::string(name)] = file.number(*record, kFirst);
        }
    }
    return extras.empty() ? "" : toText(extras, -1);
}

// About X first, then Y, then Z.
glm::quat rotationOfDegrees(const glm::dvec3& degrees) {
    return glm::dquat(glm::radians(degrees));
}

// The SDK's manual, "Computing transformation matrices", gives the order of these.
Pivots readPivots(const FbxProperties& properties) {
    const glm::dvec3 rotationPivot = properties.vector("RotationPivot", 0);
    const glm::dvec3 scalingPivot = properties.vector("ScalingPivot", 0);
    Pivots pivots{.offset = properties.vector("RotationOffset", 0) + rotationPivot,
                  .shift = properties.vector("ScalingOffset", 0) + scalingPivot - rotationPivot,
                  .scalingPivot = scalingPivot};
    if (hasOwnRotationSpace(properties)) {
        pivots.before = rotationOfDegrees(properties.vector("PreRotation", 0));
        pivots.after = glm::conjugate(rotationOfDegrees(properties.vector("PostRotation", 0)));
    }
    return pivots;
}

std::optional<LampNotes> readFbxLamp(const FbxGraph& graph, const FbxObject& source, const PreparedFile& file) {
    const FbxProperties properties = graph.propertiesOf(source.record, "FbxLight");
    if (properties.number("CastLight", 1) == 0 || properties.number("CastLightOnObject", 1) == 0) return std::nullopt;
    LampNotes lamp{.light = {.color = properties.vector("Color", 1), .direction = {0, -1, 0}},
                   .extras = customPropertiesOf(graph.file(), properties)};
    Light& light = lamp.light;
    const double type = properties.number("LightType", 0);
    if (type == 1) light.type = LightType::Directional;
    if (type == 2) light.type = LightType::Spot;
    if (type == 3 && properties.number("AreaLightShape", 0) == 0) light.type = LightType::Area;  // Or it is a ball.
    light.outerCone = static_cast<float>(properties.number("OuterAngle", 45) / 2);
    light.innerCone = static_cast<float>(properties.number("InnerAngle", 0) / 2);

    const double strength = properties.number("Intensity", 100) / 100;
    if (file.fromBlender()) {
        light.intensity = intensityOfBlenderLamp(light.type, strength, file.blenderVersion);
        return lamp;
    }
    // At full strength a white surface shows white, out to where the decay starts.
    light.intensity = static_cast<float>(kPi * strength);
    light.size = glm::vec2(2);  // Maya's, which its node then scales.
    const double start = std::max(properties.number("DecayStart", 0), 1.0) * glm::length(file.modelFromFile[0]);
    const double decay = properties.number("DecayType", 0);
    lamp.falloff = {decay <= 0, decay == 1 ? 1 / start : 0, decay > 1 ? 1 / (start * start) : 0};
    return lamp;
}

std::optional<CameraNotes> readFbxCamera(const FbxProperties& properties) {
    if (properties.number("CameraProjectionType", 0) != 0) return std::nullopt;
    enum Aperture { Both, Horizontal, Vertical, FocalLength };
    const double aperture = properties.number("ApertureMode", Vertical);
    double fov = properties.number(aperture == double{Both} ? "FieldOfViewY" : "FieldOfView", 40);
    if (aperture == double{FocalLength}) {
        constexpr double kMillimetresInInch = 25.4;
        const double width = properties.number("FilmWidth", 1) * kMillimetresInInch;
        fov = glm::degrees(2 * std::atan2(width / 2, properties.number("FocalLength", 35)));
    }
    if (aperture == double{Horizontal} || aperture == double{FocalLength})
        fov = verticalFov(fov, properties.number("AspectWidth", 320) / properties.number("AspectHeight", 200));
    return CameraNotes{.forward = {1, 0, 0}, .fov = static_cast<float>(fov)};
}

}  // namespace

bool hasOwnRotationSpace(const FbxProperties& model) {
    return model.number("RotationActive", 1) != 0 && model.number("RotationSpaceForLimitOnly", 0) == 0;
}

glm::dmat4 readFbxAxesAndUnit(const FbxGraph& graph, const PreparedFile& file) {
    const FbxProperties settings = graph.propertiesOf(graph.file().root()["GlobalSettings"]);
    const double metres = settings.number("UnitScaleFactor", 1) / 100;
    file.requireSound(metres > 0 && std::isfinite(metres), "its unit of length is not above 0");
    glm::dmat3 turn(0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const double axis = settings.number(name, row);
        file.requireSound(axis >= 0 && axis <= 2, "it names an axis that is not X, Y or Z");
        turn[static_cast<int>(axis)][row++] = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
    }
    file.requireSound(glm::determinant(turn) != 0, "it gives one axis two meanings");
    return {turn * metres};
}

NodeNotes readFbxNode(const FbxGraph& graph, const FbxObject& model, const PreparedFile& file) {
    const FbxProperties properties = graph.propertiesOf(model.record, "FbxNode");
    NodeNotes notes{.name = model.name,
                    .extras = customPropertiesOf(graph.file(), properties),
                    .pivots = readPivots(properties),
                    .scale = properties.vector("Lcl Scaling", 1),
                    .nodeFromMesh = matrixOf(NodePose{properties.vector("GeometricTranslation", 0),
                                                      rotationOfDegrees(properties.vector("GeometricRotation", 0)),
                                                      properties.vector("GeometricScaling", 1)})};
    const double inheritance = properties.number("InheritType", 1);
    if (inheritance == 0) notes.inheritance = ScaleInheritance::AlongOwnAxes;
    if (inheritance == 2) notes.inheritance = ScaleInheritance::None;

    for (const FbxObject* lamp : model.parts("NodeAttribute", "Light")) notes.lamp = readFbxLamp(graph, *lamp, file);
    for (const FbxObject* camera : model.parts("NodeAttribute", "Camera"))
        notes.camera = readFbxCamera(graph.propertiesOf(camera->record, "FbxCamera"));
    for (const auto& [object, property] : model.inputs) {
        if (property == "LookAtProperty") notes.target = std::to_string(object->id);
    }
    return notes;
}

}  // namespace sconce
