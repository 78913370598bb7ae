#include <algorithm>

#include <fmt/core.h>

#include "core/color.hpp"
#include "core/math.hpp"
#include "formats/common/files.hpp"
#include "formats/import/common/bump_maps.hpp"
#include "formats/import/decoders/import_decoders.hpp"
#include "formats/import/obj/obj.hpp"
#include "formats/import/obj/statements.hpp"
#include "formats/model/textures.hpp"

namespace sconce {
namespace {

/// One `newmtl` block, as it is written.
struct MtlEntry {
    Material material;
    std::optional<glm::vec3> diffuse;
    std::optional<float> dissolve;
    std::optional<float> transparency;
    std::optional<float> roughness;
    std::optional<float> metallic;
    std::optional<glm::vec3> filter;  ///< `Tf`.
    float illumination = 2;           ///< The number of its lighting model.
    bool hasBlenderPbr = false;
    bool normalMapMayBeHeights = false;
    bool opacityChannelGiven = false;
};

std::optional<MapSlot> slotOf(std::string_view keyword) {
    if (keyword == "map_kd") return MapSlot::Color;
    if (keyword == "map_ke") return MapSlot::Emission;
    if (keyword == "map_ks") return MapSlot::Specular;
    if (keyword == "map_ns") return MapSlot::Shininess;
    if (keyword == "map_pr") return MapSlot::Roughness;
    if (keyword == "map_pm") return MapSlot::Metallic;
    if (keyword == "map_ao") return MapSlot::Occlusion;
    if (keyword == "map_d" || keyword == "map_opacity") return MapSlot::Opacity;
    if (keyword == "norm" || keyword == "map_kn" || keyword.ends_with("bump")) return MapSlot::Normal;
    return std::nullopt;
}

glm::vec3 readMtlColor(StatementReader& in) {
    const float red = in.number();
    return glm::max(in.peek().empty() ? glm::vec3(red) : glm::vec3{red, in.number(), in.number()}, 0.0f);
}

// A colour that is a share of the light, and so cannot pass 1. People paste the bytes from a colour picker.
glm::vec3 readReflectance(StatementReader& in, const WarningSink& warn) {
    const glm::vec3 color = readMtlColor(in);
    const float most = maxComponent(color);
    if (most <= 2 || most > 255) return color;
    const glm::vec<3, std::uint8_t> bytes(glm::round(color));
    const glm::vec3 linear(linearFromSrgb(bytes.r), linearFromSrgb(bytes.g), linearFromSrgb(bytes.b));
    warn(fmt::format("{}: colours run from 0 to 1, not to 255; {} {} {} is taken for sRGB, as {:.3f} {:.3f} {:.3f}",
                     in.where(), color.r, color.g, color.b, linear.r, linear.g, linear.b));
    return linear;
}

float readFraction(StatementReader& in, const WarningSink& warn) {
    const float given = in.number(), fraction = std::clamp(given, 0.0f, 1.0f);
    if (fraction != given)
        warn(fmt::format("{}: {} is not from 0 to 1, and is taken as {}", in.where(), given, fraction));
    return fraction;
}

// One to three numbers, of which the third is for solid textures.
glm::vec2 readUvOption(StatementReader& in, float fallback) {
    const glm::vec2 value{in.number(), in.optionalNumber().value_or(fallback)};
    in.optionalNumber();
    return value;
}

bool takesOneWord(std::string_view option) {
    return option == "-blendu" || option == "-blendv" || option == "-boost" || option == "-cc" ||
           option == "-colorspace" || option == "-texres" || option == "-type" || option == "-clamp" ||
           option == "-imfchan";
}

bool isMapOption(std::string_view word) {
    const std::string option = lowerCase(word);
    return option == "-s" || option == "-o" || option == "-t" || option == "-mm" || option == "-bm" ||
           takesOneWord(option);
}

// The rest of a statement such as `map_Kd`: a file name, which may hold spaces, with options before or after it.
void readMtlMap(StatementReader& in, MapSlot slot, const std::filesystem::path& folder, TextureLoader& textures,
                MtlEntry& entry) {
    const bool bump = in.keyword().ends_with("bump");
    if (bump && entry.material.map(slot) && !entry.normalMapMayBeHeights) return;  // A `norm` is the better of the two.
    std::string file;
    Map map;
    glm::vec2 scale(1), offset(0);
    float bumpScale = 1;
    bool channelGiven = false;
    while (!in.peek().empty()) {
        if (!isMapOption(in.peek())) {
            file = in.name(isMapOption);
            continue;
        }
        const std::string option = lowerCase(in.word());
        const std::string value = takesOneWord(option) ? lowerCase(in.word()) : "";
        if (option == "-s") scale = readUvOption(in, 1);
        if (option == "-o") offset = readUvOption(in, 0);
        if (option == "-t" || option == "-mm") readUvOption(in, 0);
        if (option == "-bm") bumpScale = in.number();
        if (option == "-clamp" && value == "on") map.wrapU = map.wrapV = Wrap::Clamp;
        if (option == "-imfchan") {
            // The matte is alpha. Luminance and depth are grey, so red serves for them.
            const std::size_t channel = std::string_view("rgbm").find(value);
            map.channel = channel == std::string_view::npos ? 0 : static_cast<int>(channel);
            channelGiven = true;
        }
    }
    if (file.empty()) return;

    // The options count V from the bottom of the image, and the mesh from the top.
    map.transform = {glm::vec2(scale.x, 0), glm::vec2(0, scale.y), glm::vec2(offset.x, 1 - scale.y - offset.y)};
    map.texture = textures.addFile(folder, file, in.where());
    entry.material.map(slot) = map;
    if (slot == MapSlot::Opacity) entry.opacityChannelGiven = channelGiven;
    if (slot == MapSlot::Normal) {
        entry.material.normalScale = bumpScale;
        entry.normalMapMayBeHeights = bump;
    }
}

void readMtlValue(StatementReader& in, MtlEntry& entry, const WarningSink& warn) {
    const std::string& keyword = in.keyword();
    const auto fraction = [&] { return readFraction(in, warn); };
    if (keyword == "kd") entry.diffuse = glm::min(readReflectance(in, warn), 1.0f);
    if (keyword == "ks") entry.material.specular = readReflectance(in, warn);
    if (keyword == "tf" || keyword == "kt") entry.filter = glm::min(readReflectance(in, warn), 1.0f);
    if (keyword == "ke") entry.material.emission = readMtlColor(in);
    if (keyword == "ns") entry.material.shininess = std::max(in.number(), 0.0f);
    if (keyword == "d" && in.peek() == "-halo") in.word();
    if (keyword == "d") entry.dissolve = fraction();
    if (keyword == "tr") entry.transparency = fraction();
    if (keyword == "pr") entry.roughness = fraction();
    if (keyword == "pm") entry.metallic = fraction();
    if (keyword == "illum") entry.illumination = in.number();
    if (keyword == "pcr") entry.hasBlenderPbr = true;
}

void readMtlFile(const std::filesystem::path& path, const std::set<std::string>& wanted, TextureLoader& textures,
                 std::vector<MtlEntry>& entries, const WarningSink& warn) {
    StatementReader in(path);
    bool reading = false;
    while (in.next()) {
        try {
            if (in.keyword() == "newmtl") {
                const std::string name = in.name();
                reading = wanted.contains(foldedName(name));
                if (reading) entries.push_back({.material = {.name = name}});
            } else if (const std::optional<MapSlot> slot = slotOf(in.keyword()); slot && reading) {
                readMtlMap(in, *slot, path.parent_path(), textures, entries.back());
            } else if (reading) {
                readMtlValue(in, entries.back(), warn);
            }
        } catch (const Error& error) {
            warn(std::string(error.what()) + "; the line is ignored");
        }
    }
}

// The colour of the light that passes, if it is glass. A coloured `Tf` always means that. A grey one often does not:
// 3ds Max and Maya write their opacity there, and Maya gives every material `illum 4`.
std::optional<glm::vec3> glassTintOf(const MtlEntry& entry, const Material& material) {
    const glm::vec3 filter = entry.filter.value_or(glm::vec3(1));
    if (filter != glm::vec3(filter.r)) return filter;
    if (material.opacity < 1 || material.map(MapSlot::Opacity)) return std::nullopt;

    const bool refracts = entry.illumination == 6 || entry.illumination == 7;
    const bool mayBeClear =
        entry.illumination == 4 || entry.illumination == 9 || !(entry.dissolve || entry.transparency);
    if (!refracts && !(mayBeClear && filter.r > 0 && filter.r < 1)) return std::nullopt;
    constexpr float kDarkestGlass = 0.15f;  // Below it, the author gave the share that is stopped.
    return filter.r < kDarkestGlass ? 1.0f - filter : filter;
}

void readGlass(const MtlEntry& entry, Material& material) {
    if (entry.hasBlenderPbr && entry.filter) {  // Blender writes glTF's transmission.
        material.transmission = maxComponent(*entry.filter);
    } else if (const std::optional<glm::vec3> tint = glassTintOf(entry, material)) {
        material.shading = Shading::Pbr;
        material.color = *tint;
        material.roughness = entry.roughness.value_or(material.map(MapSlot::Roughness) ? 1 : 0);
        material.transmission = material.opacity < 1 ? 1 - material.opacity : 1;
        material.opacity = 1;
    }
}

Material materialOf(const MtlEntry& entry) {
    Material material = entry.material;
    // Maya and others write black beside a map, to mean that the map alone decides.
    const auto beside = [&](MapSlot slot, const glm::vec3& color) {
        return material.map(slot) && color == glm::vec3(0) ? glm::vec3(1) : color;
    };
    material.color =
        beside(MapSlot::Color, entry.diffuse.value_or(material.map(MapSlot::Color) ? glm::vec3(1) : kDefaultObjColor));
    material.emission = beside(MapSlot::Emission, material.emission);
    material.specular = beside(MapSlot::Specular, material.specular);
    // An exponent of 0 would wash the whole lit side in the highlight's colour, where its author saw a matte surface.
    if (entry.illumination < 2 || material.shininess == 0) material.specular = glm::vec3(0);

    // MeshLab writes `Tr 1` for opaque, and nobody exports a surface that cannot be seen at all.
    const float transparency = entry.transparency.value_or(0);
    material.opacity = entry.dissolve.value_or(transparency < 1 ? 1 - transparency : 1);

    if (entry.roughness || entry.metallic || material.map(MapSlot::Roughness) || material.map(MapSlot::Metallic)) {
        material.shading = Shading::Pbr;
        material.roughness = entry.roughness.value_or(1);
        material.metallic = entry.metallic.value_or(material.map(MapSlot::Metallic) ? 1 : 0);
    }
    readGlass(entry, material);
    return material;
}

}  // namespace

Scene readMtlFiles(const std::vector<std::filesystem::path>& paths, const std::set<std::string>& wanted,
                   const WarningSink& warn) {
    Scene scene;
    TextureLoader textures(scene, warn, kWebpDecoder);
    std::vector<MtlEntry> entries;
    for (const std::filesystem::path& path : paths) {
        try {
            readMtlFile(path, wanted, textures, entries, warn);
        } catch (const Error& error) {
            warn(error.what());
        }
    }
    for (const MtlEntry& entry : entries) scene.materials.push_back(materialOf(entry));
    if (!paths.empty()) textures.decodeAll(utf8Of(paths.front()));

    BumpMaps bumps(scene.textures);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        Material& material = scene.materials[i];
        settleOpacity(material, scene.textures, entries[i].opacityChannelGiven);
        if (entries[i].normalMapMayBeHeights) bumps.settle(material.map(MapSlot::Normal));
    }
    return scene;
}

}  // namespace sconce
