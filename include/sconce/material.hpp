#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat3x2.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "sconce/image.hpp"

namespace sconce {

/// An image that materials share. It has `image`, or `packed` when it comes from a compressed bake.
struct Texture {
    std::string name;
    ByteImage image;
    PackedTexture packed;
    Bytes file;  ///< The PNG or JPEG behind `image`, if any, so that a bake passes it on unchanged.
    std::shared_ptr<const PixelSource<ByteImage>> source;  ///< Of `image`.
};

enum class Wrap { Repeat, Mirror, Clamp };

/// How a material reads one texture.
struct Map {
    int texture = -1;  ///< Index into `Scene::textures`, or -1 for none.
    int uvSet = 0;
    glm::mat3x2 transform{1};  ///< Applied to (u, v, 1).
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    bool nearest = false;  ///< Magnifies without filtering, for pixel art.
    int channel = 0;       ///< Where a map of one number keeps it: 0 to 3 for R, G, B and A.

    explicit operator bool() const { return texture >= 0; }
    bool operator==(const Map&) const = default;
};

/// What a map is for. Each multiplies the material's value of the same name.
enum class MapSlot {
    Color,     ///< sRGB. Its alpha multiplies the opacity.
    Emission,  ///< sRGB.
    Specular,  ///< sRGB.
    Normal,    ///< Tangent space. X and Y are read, and Z follows from them.
    Gloss,
    Shininess,
    Roughness,  ///< The classic models have no roughness: their gloss is multiplied by one minus this map.
    Metallic,
    Occlusion,
    Opacity,
    Transmission,
};
inline constexpr int kMapSlotCount = 11;

inline bool holdsSrgb(MapSlot slot) {
    return slot == MapSlot::Color || slot == MapSlot::Emission || slot == MapSlot::Specular;
}

/// One to four numbers, for a uniform. A single one also fills a vector.
struct ShaderValue {
    glm::vec4 numbers{0};
    int count = 1;

    ShaderValue(float number = 0) : numbers(number) {}
    ShaderValue(const glm::vec2& vector) : numbers(vector, 0, 0), count(2) {}
    ShaderValue(const glm::vec3& vector) : numbers(vector, 0), count(3) {}
    ShaderValue(const glm::vec4& vector) : numbers(vector), count(4) {}

    bool operator==(const ShaderValue&) const = default;
};

/// A snippet of GLSL that changes a material's vertices or its surface. docs/materials.md says how to write one.
struct Shader {
    struct Uniform {
        std::string name;
        ShaderValue value;

        bool operator==(const Uniform&) const = default;
    };
    struct Sampler {
        std::string name;
        Map map;           ///< Its texture, wrapping and filter count.
        bool srgb = true;  ///< Otherwise the image is data, such as noise.

        bool operator==(const Sampler&) const = default;
    };

    std::string file;  ///< For messages.
    std::string source;
    std::vector<Uniform> uniforms;  ///< Any that the source declares besides is 0.
    std::vector<Sampler> textures;
    float reach = 0.5f;  ///< The furthest that it moves a vertex, in metres. Culling allows for that.

    explicit operator bool() const { return !source.empty(); }
    bool operator==(const Shader&) const = default;
};

enum class Shading { Unlit, Gouraud, Lambert, Phong, BlinnPhong, Pbr };
enum class AlphaMode { Opaque, Mask, Blend };

/// Colours are linear.
struct Material {
    std::string name;
    Shading shading = Shading::BlinnPhong;
    glm::vec3 color{1};
    glm::vec3 emission{0};  ///< Radiance.

    glm::vec3 specular{0};
    float shininess = 64;
    float gloss = 1;
    float reflectivity = 0;

    float metallic = 0;
    float roughness = 1;

    /// Makes it thin glass, which passes this share of the light times its colour, less what it reflects.
    float transmission = 0;

    AlphaMode alphaMode = AlphaMode::Opaque;
    float opacity = 1;
    float alphaCutoff = 0.5f;
    bool doubleSided = false;

    float normalScale = 1;
    bool normalYDown = false;  ///< The normal map's green points down the image, as DirectX tools write it.
    float occlusionStrength = 1;
    bool hideTiling = false;  ///< Gives each repeat of the maps a random turn.

    std::array<Map, kMapSlotCount> maps;

    /// The share of the light that a bake scatters out of its other side, as a leaf, a curtain or a lampshade does.
    float translucency = 0;
    /// Multiplies that light. Where absent, the surface's own colour does.
    std::optional<glm::vec3> translucentColor;
    int emissionSwitch = -1;  ///< Index into `Scene::lights`, of a `LightType::Emission`; or -1 if it is always on.
    Shader shader;            ///< A bake and an exported glTF see the material without it.

    Map& map(MapSlot slot) { return maps[static_cast<int>(slot)]; }
    const Map& map(MapSlot slot) const { return maps[static_cast<int>(slot)]; }
};

/// Calls `visit` with each map that has a texture, its shader's included.
template <class AnyMaterial, class Visitor>
void forEachMap(AnyMaterial& material, const Visitor& visit) {
    for (auto& map : material.maps) {
        if (map) visit(map);
    }
    for (auto& sampler : material.shader.textures) {
        if (sampler.map) visit(sampler.map);
    }
}

/// Whether it stops all light, everywhere.
inline bool isOpaque(const Material& material) {
    return material.alphaMode == AlphaMode::Opaque && material.transmission == 0;
}

}  // namespace sconce
