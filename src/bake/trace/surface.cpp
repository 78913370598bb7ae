#include "bake/trace/surface.hpp"

#include <algorithm>

#include "core/color.hpp"

namespace sconce::baking {
namespace {

int wrapToPixel(float coordinate, Wrap wrap, int size) {
    if (wrap == Wrap::Repeat) coordinate = glm::fract(coordinate);
    if (wrap == Wrap::Mirror) coordinate = 1 - std::abs(2 * glm::fract(coordinate / 2) - 1);
    if (!(coordinate > 0)) return 0;
    return std::min(static_cast<int>(std::min(coordinate, 1.0f) * static_cast<float>(size)), size - 1);
}

// The nearest pixel is enough: many rays average the texture between them.
BytePixel readMap(const Geometry& geometry, const Map& map, const FacePoint& point) {
    if (!map || geometry.scene->textures[map.texture].image.empty()) return BytePixel(255);
    const ByteImage& image = geometry.scene->textures[map.texture].image;
    const glm::vec2 onMesh = interpolate(geometry.vertices.uvs[map.uvSet], geometry.faces[point.face], point.weights);
    const glm::vec2 uv = map.transform * glm::vec3(onMesh, 1);
    return image.at(wrapToPixel(uv.x, map.wrapU, image.width), wrapToPixel(uv.y, map.wrapV, image.height));
}

glm::vec3 readColor(const Geometry& geometry, const Map& map, const FacePoint& point) {
    const BytePixel pixel = readMap(geometry, map, point);
    return {linearFromSrgb(pixel.r), linearFromSrgb(pixel.g), linearFromSrgb(pixel.b)};
}

float readNumber(const Geometry& geometry, const Map& map, const FacePoint& point) {
    return static_cast<float>(readMap(geometry, map, point)[map.channel]) / 255;
}

// The share that goes through a sheet of glass, by Schlick's approximation for an index of 1.5, as in glTF.
float glassPassing(const Geometry& geometry, const FacePoint& point, const glm::vec3& direction) {
    constexpr float kHeadOnReflectance = 0.04f;
    const Face& face = geometry.faces[point.face];
    const Material& material = geometry.materialOf(face);
    if (material.transmission == 0) return 0;
    float glass = material.transmission * readNumber(geometry, material.map(MapSlot::Transmission), point);
    if (material.shading == Shading::Pbr)
        glass *= 1 - material.metallic * readNumber(geometry, material.map(MapSlot::Metallic), point);
    const float slant = 1 - std::abs(glm::dot(geometry.normal(face), glm::normalize(direction)));
    return glass * (1 - kHeadOnReflectance) * (1 - square(square(slant)) * slant);
}

// Artists make stained glass by blending. What passes takes the colour's hue, fully once the face is half opaque,
// but not its darkness, which the opacity stands for.
glm::vec3 blendTint(const glm::vec3& color, float opacity) {
    constexpr float kHueless = 0.01f;
    return 1.0f - (maxComponent(color) - color) / (maxComponent(color) + kHueless) * std::min(2 * opacity, 1.0f);
}

}  // namespace

SurfacePoint surfaceAt(const Geometry& geometry, const FacePoint& point) {
    const Face& face = geometry.faces[point.face];
    const glm::vec3 faceNormal = geometry.normal(face);
    const glm::vec3 normal = normalizeOr(interpolate(geometry.vertices.normals, face, point.weights), faceNormal);
    return {.position =
                interpolate(geometry.vertices.positions, face, point.weights) + faceNormal * rayOffset(geometry, face),
            .normal = glm::dot(normal, faceNormal) > 0 ? normal : faceNormal,
            .faceNormal = faceNormal};
}

float rayOffset(const Geometry& geometry, const Face& face) {
    // 32 units in the last place of the largest coordinate: several times what interpolating and intersecting lose.
    constexpr float kRelativeOffset = 0x1p-18f;
    const auto reach = [&](int k) { return maxComponent(glm::abs(geometry.corner(face, k))); };
    return kRelativeOffset * std::max({reach(0), reach(1), reach(2)});
}

glm::vec3 bulgeAt(const Geometry& geometry, const FacePoint& point) {
    const Face& face = geometry.faces[point.face];
    const glm::vec3 position = interpolate(geometry.vertices.positions, face, point.weights);
    const auto toTangentPlane = [&](int k) {
        const glm::vec3& normal = geometry.vertices.normals[face.vertices[k]];
        return normal * std::max(glm::dot(geometry.corner(face, k) - position, normal), 0.0f);
    };
    return interpolate(toTangentPlane(0), toTangentPlane(1), toTangentPlane(2), point.weights);
}

glm::vec3 albedoAt(const Geometry& geometry, const FacePoint& point) {
    const Face& face = geometry.faces[point.face];
    const Material& material = geometry.materialOf(face);
    const glm::vec3 tint = interpolate(geometry.vertices.colors, face, point.weights);
    return glm::clamp(material.color * tint * readColor(geometry, material.map(MapSlot::Color), point), 0.0f, 1.0f);
}

glm::vec3 emissionAt(const Geometry& geometry, const FacePoint& point) {
    const Material& material = geometry.materialOf(geometry.faces[point.face]);
    return material.emission * readColor(geometry, material.map(MapSlot::Emission), point);
}

float opacityAt(const Geometry& geometry, const FacePoint& point) {
    const Face& face = geometry.faces[point.face];
    const Material& material = geometry.materialOf(face);
    if (material.alphaMode == AlphaMode::Opaque) return 1;
    const Map& opacityMap = material.map(MapSlot::Opacity);
    const int mapped = readMap(geometry, material.map(MapSlot::Color), point).a *
                       readMap(geometry, opacityMap, point)[opacityMap.channel];
    const float alpha = material.opacity * interpolate(geometry.vertices.colors, face, point.weights).a *
                        static_cast<float>(mapped) / (255 * 255);
    return material.alphaMode == AlphaMode::Mask ? glm::step(material.alphaCutoff, alpha) : alpha;
}

Translucency translucencyAt(const Geometry& geometry, const FacePoint& point, const glm::vec3& direction) {
    const float opacity = opacityAt(geometry, point);
    const float throughGlass = opacity * glassPassing(geometry, point, direction);
    const float stopped = opacity - throughGlass;
    if (stopped <= 0 || stopped >= 1) return {stopped};
    const glm::vec3 color = albedoAt(geometry, point);
    return {stopped,
            glm::mix(blendTint(color, opacity), color, std::min(throughGlass / (1 - opacity + throughGlass), 1.0f))};
}

glm::vec3 emissionMet(const Geometry& geometry, const FacePoint& point, const glm::vec3& direction) {
    return emissionAt(geometry, point) / (1 - glassPassing(geometry, point, direction));
}

}  // namespace sconce::baking
