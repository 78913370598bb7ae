#include <algorithm>
#include <span>
#include <utility>

#include <assimp/material.h>
#include <glm/trigonometric.hpp>

#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/wording.hpp"
#include "formats/import/assimp/parts.hpp"
#include "formats/import/common/bump_maps.hpp"
#include "formats/import/decoders/import_decoders.hpp"
#include "formats/model/textures.hpp"

namespace sconce {
namespace {

constexpr glm::vec3 kPlainGrey(0.8f);

/// The names that one of Maya's or 3ds Max's PBR materials has for each thing, after its prefix. Null is none.
struct PbrNames {
    const char* prefix;
    const char *color, *colorMap, *colorWeight;
    const char *metallic, *metallicMap;
    const char *roughness, *roughnessMap;
    const char *emission, *emissionMap, *emissionWeight;
    const char *normalMap, *occlusionMap, *opacityMap;
    const char* transmission;
};

constexpr std::array<PbrNames, 4> kPbrMaterials{{
    // Standard Surface, Maya's and Arnold's.
    {"Maya.", "baseColor", "baseColor", "base", "metalness", "metalness", "specularRoughness", "specularRoughness",
     "emissionColor", "emissionColor", "emission", "normalCamera", nullptr, "opacity", "transmission"},
    // Stingray PBS.
    {"Maya.", "base_color", "TEX_color_map", nullptr, "metallic", "TEX_metallic_map", "roughness", "TEX_roughness_map",
     "emissive", "TEX_emissive_map", "emissive_intensity", "TEX_normal_map", "TEX_ao_map", nullptr, nullptr},
    // Physical Material.
    {"3dsMax.Parameters.", "base_color", "base_color_map", "base_weight", "metalness", "metalness_map", "roughness",
     "roughness_map", "emit_color", "emit_color_map", "emission", "bump_map", nullptr, "cutout_map", "transparency"},
    // PBR Material.
    {"3dsMax.main.", "basecolor", "base_color_map", nullptr, "metalness", "metalness_map", "roughness", "roughness_map",
     "emit_color", "emit_color_map", nullptr, "norm_map", "ao_map", "opacity_map", nullptr},
}};

/// The slots of a classic material, as FBX names them and as Assimp reports COLLADA's. The first that is there counts.
struct ClassicSlot {
    MapSlot slot;
    const char* fbx;
    aiTextureType collada;
};

constexpr std::array<ClassicSlot, 7> kClassicSlots{{{MapSlot::Color, "DiffuseColor", aiTextureType_DIFFUSE},
                                                    {MapSlot::Emission, "EmissiveColor", aiTextureType_EMISSIVE},
                                                    {MapSlot::Specular, "SpecularColor", aiTextureType_SPECULAR},
                                                    {MapSlot::Normal, "NormalMap", aiTextureType_NORMALS},
                                                    {MapSlot::Normal, "Bump", aiTextureType_NORMALS},
                                                    {MapSlot::Opacity, "TransparentColor", aiTextureType_OPACITY},
                                                    {MapSlot::Opacity, "TransparencyFactor", aiTextureType_OPACITY}}};

Wrap wrapOf(int mode) {
    return mode == aiTextureMapMode_Clamp ? Wrap::Clamp : mode == aiTextureMapMode_Mirror ? Wrap::Mirror : Wrap::Repeat;
}

// The file scales, turns and then moves its UVs, whose V runs up the image.
glm::mat3x2 transformOf(const aiUVTransform& given) {
    const float cosine = std::cos(glm::radians(given.mRotation)), sine = std::sin(glm::radians(given.mRotation));
    const glm::vec2 u = glm::vec2(cosine, -sine) * given.mScaling.x, v = glm::vec2(sine, cosine) * given.mScaling.y;
    const glm::mat3x2 transform(u, v, glm::vec2(given.mTranslation.x, 1 - given.mTranslation.y) - v);
    return isFinite(transform) ? transform : glm::mat3x2(1);
}

class MaterialReader {
public:
    MaterialReader(const aiMaterial& source, const PreparedFile& file, std::function<int(const std::string&)> textureOf)
        : source_(source), file_(file), textureOf_(std::move(textureOf)) {}

    Material read() {
        material_.name = source_.GetName().C_Str();
        readClassic();
        if (file_.fromBlender() && file_.format == ModelFormat::Fbx) readBlenderPbr();
        for (const PbrNames& names : kPbrMaterials) readPbr(names);

        material_.color = glm::min(material_.color, 1.0f);
        material_.metallic = std::min(material_.metallic, 1.0f);
        // Nobody exports a surface that cannot be seen at all. Its writer has opacity the other way round.
        const bool unseen = material_.opacity == 0 && !file_.fromBlender();
        if (unseen || material_.opacity > 1 || material_.map(MapSlot::Opacity)) material_.opacity = 1;
        return material_;
    }

    unsigned secondUvs() const { return secondUvs_; }

private:
    // Each takes one of Assimp's AI_MATKEY_ triples, and gives nothing that is negative or not finite.
    float number(const char* key, unsigned type, unsigned index, float otherwise) const {
        float value = otherwise;
        source_.Get(key, type, index, value);
        return isFinite(value) ? std::max(value, 0.0f) : otherwise;
    }

    glm::vec3 color(const char* key, unsigned type, unsigned index, const glm::vec3& otherwise) const {
        aiColor3D value(otherwise.r, otherwise.g, otherwise.b);
        if (source_.Get(key, type, index, value) != aiReturn_SUCCESS) return otherwise;
        const glm::vec3 read(value.r, value.g, value.b);
        return isFinite(read) ? glm::max(read, 0.0f) : otherwise;
    }

    // An FBX property by its own name.
    float number(const std::string& name, float otherwise) const {
        return number(("$raw." + name).c_str(), 0, 0, otherwise);
    }
    glm::vec3 color(const std::string& name, const glm::vec3& otherwise) const {
        return color(("$raw." + name).c_str(), 0, 0, otherwise);
    }

    // Returns whether the file has that map.
    bool readFbxMap(MapSlot slot, const std::string& name) {
        const auto get = [&](const char* part, auto& value) {
            return source_.Get(("$raw." + name + part).c_str(), aiTextureType_UNKNOWN, 0, value) == aiReturn_SUCCESS;
        };
        aiString path;
        aiUVTransform transform;
        int uvSet = 0;
        if (!get("|file", path)) return false;
        get("|uvtrafo", transform);
        get("|uvwsrc", uvSet);
        if (uvSet > 0) secondUvs_ = uvSet;
        const glm::vec3 clamps = color(name + ".clamps", glm::vec3(0));
        material_.map(slot) = {.texture = textureOf_(path.C_Str()),
                               .uvSet = uvSet > 0 ? 1 : 0,
                               .transform = transformOf(transform),
                               .wrapU = clamps.x > 0 ? Wrap::Clamp : Wrap::Repeat,
                               .wrapV = clamps.y > 0 ? Wrap::Clamp : Wrap::Repeat};
        return true;
    }

    void readColladaMap(MapSlot slot, aiTextureType type) {
        aiString path;
        aiUVTransform transform;
        int wrapU = 0, wrapV = 0;
        if (source_.Get(AI_MATKEY_TEXTURE(type, 0), path) != aiReturn_SUCCESS) return;
        source_.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
        source_.Get(AI_MATKEY_MAPPINGMODE_U(type, 0), wrapU);
        source_.Get(AI_MATKEY_MAPPINGMODE_V(type, 0), wrapV);
        material_.map(slot) = {.texture = textureOf_(path.C_Str()),
                               .transform = transformOf(transform),
                               .wrapU = wrapOf(wrapU),
                               .wrapV = wrapOf(wrapV)};
    }

    void readClassic() {
        const bool fbx = file_.format == ModelFormat::Fbx;
        for (const ClassicSlot& entry : kClassicSlots) {
            if (material_.map(entry.slot)) continue;
            fbx ? void(readFbxMap(entry.slot, entry.fbx)) : readColladaMap(entry.slot, entry.collada);
        }
        // A black colour beside a map means that the map alone decides.
        const auto beside = [&](MapSlot slot, const glm::vec3& given) {
            return material_.map(slot) && given == glm::vec3(0) ? glm::vec3(1) : given;
        };
        material_.color = beside(MapSlot::Color, color(AI_MATKEY_COLOR_DIFFUSE, kPlainGrey));
        material_.emission = color(AI_MATKEY_COLOR_EMISSIVE, glm::vec3(0));
        material_.opacity = number(AI_MATKEY_OPACITY, 1);
        material_.normalScale = number(AI_MATKEY_BUMPSCALING, 1);

        int shading = aiShadingMode_Gouraud, twoSided = 0;
        source_.Get(AI_MATKEY_SHADING_MODEL, shading);
        source_.Get(AI_MATKEY_TWOSIDED, twoSided);
        // FBX has no such setting for a material, and its programs show both sides.
        material_.doubleSided = twoSided != 0 || fbx || file_.fromBlender();
        const float shininess = number(AI_MATKEY_SHININESS, 0);
        // A low exponent would wash the whole lit side in the highlight's colour.
        if ((shading == aiShadingMode_Phong || shading == aiShadingMode_Blinn) && shininess > 1) {
            material_.shininess = shininess;
            material_.specular = glm::min(beside(MapSlot::Specular, color(AI_MATKEY_COLOR_SPECULAR, glm::vec3(0))) *
                                              number(AI_MATKEY_SHININESS_STRENGTH, 1),
                                          1.0f);
        }
        if (shading == aiShadingMode_NoShading) {  // COLLADA's "constant" has only an emission.
            material_.shading = Shading::Unlit;
            if (material_.map(MapSlot::Color) || material_.emission == glm::vec3(0)) return;
            material_.color = std::exchange(material_.emission, glm::vec3(0));
            std::swap(material_.map(MapSlot::Color), material_.map(MapSlot::Emission));
        }
    }

    // Blender writes its Principled material into the slots of a Phong one.
    void readBlenderPbr() {
        usePbr();
        const float roughness = std::max(1 - std::sqrt(number(AI_MATKEY_SHININESS, 25)) / 10, 0.0f);
        material_.roughness = readFbxMap(MapSlot::Roughness, "ShininessExponent") ? 1 : roughness;
        material_.metallic = readFbxMap(MapSlot::Metallic, "ReflectionFactor") ? 1 : number(AI_MATKEY_REFLECTIVITY, 0);
    }

    void readPbr(const PbrNames& names) {
        const auto key = [&](const char* name) { return name == nullptr ? "" : names.prefix + std::string(name); };
        const glm::vec3 base = color(key(names.color), glm::vec3(-1));
        if (base.r < 0) return;
        usePbr();
        // A map takes the place of its value.
        const auto mapped = [&](MapSlot slot, const char* name) {
            return readFbxMap(slot, key(name)) || material_.map(slot);
        };
        material_.color =
            (mapped(MapSlot::Color, names.colorMap) ? glm::vec3(1) : base) * number(key(names.colorWeight), 1);
        material_.emission =
            mapped(MapSlot::Emission, names.emissionMap) ? glm::vec3(1) : color(key(names.emission), {});
        material_.emission *= number(key(names.emissionWeight), 1);
        material_.metallic = mapped(MapSlot::Metallic, names.metallicMap) ? 1 : number(key(names.metallic), 0);
        const float roughness = std::min(number(key(names.roughness), number(key("glossiness"), 0.5f)), 1.0f);
        if (number(key("roughness_inv"), 0) == 1 || number(key("useGlossiness"), 0) == 1) {
            material_.roughness = 1 - roughness;
        } else {
            material_.roughness = mapped(MapSlot::Roughness, names.roughnessMap) ? 1 : roughness;
        }
        mapped(MapSlot::Normal, names.normalMap);
        mapped(MapSlot::Occlusion, names.occlusionMap);
        mapped(MapSlot::Opacity, names.opacityMap);
        material_.normalScale = 1;
        material_.transmission = std::min(number(key(names.transmission), 0), 1.0f);
        if (material_.transmission > 0) material_.opacity = 1;  // Which only stood in for that.
    }

    void usePbr() {
        material_.shading = Shading::Pbr;
        material_.specular = glm::vec3(0);
        material_.map(MapSlot::Specular) = {};
    }

    const aiMaterial& source_;
    const PreparedFile& file_;
    std::function<int(const std::string&)> textureOf_;
    Material material_;
    unsigned secondUvs_ = 1;
};

// A set that is all black holds a mask, or was never painted.
bool hasPaint(const aiMesh& mesh) {
    const std::span<const aiColor4D> colors(mesh.mColors[0], mesh.mColors[0] != nullptr ? mesh.mNumVertices : 0);
    return std::any_of(colors.begin(), colors.end(),
                       [](const aiColor4D& color) { return color.r + color.g + color.b > 0; });
}

// Exporters link the colour's image to the opacity whether or not it has any alpha.
void dropOpacityOfSolidImage(Material& material, const std::vector<Texture>& textures) {
    Map& map = material.map(MapSlot::Opacity);
    if (!map || map.texture != material.map(MapSlot::Color).texture) return;
    const std::vector<BytePixel>& pixels = textures[map.texture].image.pixels;
    if (std::all_of(pixels.begin(), pixels.end(), [](BytePixel pixel) { return pixel.a == 255; })) map = {};
}

}  // namespace

std::vector<Finish> readFinishes(const aiScene& source, const PreparedFile& file, Scene& scene,
                                 const WarningSink& warn) {
    TextureLoader textures(scene, warn, kWebpDecoder);
    std::map<std::string, int> byName;
    const auto textureOf = [&](const std::string& name) {
        return memoized(byName, name, [&] {
            const auto embedded = file.images.find(name);
            if (embedded == file.images.end()) return textures.addFile(file.path.parent_path(), name, file.where);
            const auto& [own, bytes] = embedded->second;
            return textures.add({.name = own, .file = bytes}, file.where + ": " + inQuotes(own));
        });
    };

    std::vector<Finish> finishes;
    std::map<std::pair<unsigned, bool>, Finish> known;
    for (const aiMesh* mesh : std::span(source.mMeshes, source.mNumMeshes)) {
        file.requireSound(mesh->mMaterialIndex < source.mNumMaterials, "a mesh has no material");
        const aiMaterial& given = *source.mMaterials[mesh->mMaterialIndex];
        const bool plain = file.format == ModelFormat::Ply || given.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME);
        const bool painted = hasPaint(*mesh);
        finishes.push_back(memoized(known, {mesh->mMaterialIndex, plain && painted}, [&] {
            if (!plain) {
                MaterialReader reader(given, file, textureOf);
                const int material = addTo(scene.materials, reader.read());
                return Finish{material, reader.secondUvs()};
            }
            Material material{.name = "default",
                              .color = painted || !file.texture.empty() ? glm::vec3(1) : kPlainGrey,
                              .doubleSided = file.format == ModelFormat::Fbx || file.format == ModelFormat::Ply ||
                                             file.fromBlender()};
            if (!file.texture.empty()) material.map(MapSlot::Color).texture = textureOf(file.texture);
            return Finish{addTo(scene.materials, material)};
        }));
        finishes.back().painted = painted;
    }

    textures.decodeAll(file.where);
    BumpMaps bumps(scene.textures);
    for (Material& material : scene.materials) {
        dropOpacityOfSolidImage(material, scene.textures);
        settleOpacity(material, scene.textures, /*channelGiven=*/false);
        bumps.settle(material.map(MapSlot::Normal));
    }
    // Beside a texture, vertex colours are masks, old baked light or the paint that the texture was made from.
    for (Finish& finish : finishes) finish.painted &= !scene.materials[finish.material].map(MapSlot::Color);
    return finishes;
}

}  // namespace sconce
