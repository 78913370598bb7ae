#include <algorithm>

#include <glm/trigonometric.hpp>

#include "core/containers.hpp"
#include "formats/common/files.hpp"
#include "formats/import/assimp/prepare/fbx_copy.hpp"

namespace sconce {
namespace {

// Assimp passes on, as it is, any property that it does not know. Which of Maya's and 3ds Max's it knows depends on
// its version, so their names get a dot for the bar: "Maya.baseColor".
std::string unknownToAssimp(std::string_view name) {
    constexpr std::size_t kLongestName = 500;  // Assimp has room for about twice that.
    std::string changed(name.substr(0, kLongestName));
    std::replace(changed.begin(), changed.end(), '|', '.');
    return changed;
}

// The first image behind a texture, which may be a stack of layers or a node that adjusts another.
const FbxObject* imageBehind(const FbxFile& file, const FbxObject* texture) {
    constexpr int kDeepest = 8;
    for (int depth = 0; depth < kDeepest && texture->record.name.ends_with("Texture"); ++depth) {
        const auto names = [&](std::string_view key) { return !file.text(texture->record[key]).empty(); };
        if (names("RelativeFilename") || names("FileName")) return texture;
        const auto below = std::find_if(texture->inputs.begin(), texture->inputs.end(), [](const auto& input) {
            return input.object->record.name.ends_with("Texture");
        });
        if (below == texture->inputs.end()) break;
        texture = below->object;
    }
    return nullptr;
}

}  // namespace

std::int64_t FbxCopy::addMaterial(const FbxObject& material) {
    const bool matte = lowerCase(source_.text(material.record["ShadingModel"])) == "lambert";
    const FbxProperties given = graph_.propertiesOf(material.record, matte ? "FbxSurfaceLambert" : "FbxSurfacePhong");
    std::map<std::string, const FbxObject*> textures;
    for (const auto& [input, driven] : material.inputs) {
        if (const FbxObject* image = imageBehind(source_, input)) textures.try_emplace(unknownToAssimp(driven), image);
    }

    std::vector<FbxRecord> properties;
    for (const auto& [slot, texture] : textures) {
        const FbxProperties settings = graph_.propertiesOf(texture->record, "FbxFileTexture");
        const glm::dvec3 clamps(settings.number("WrapModeU", 0), settings.number("WrapModeV", 0), 0);
        properties.push_back(vectorProperty(slot + ".clamps", clamps));
    }
    for (const auto& [name, value] : given.all()) {
        if (source_.isText(*value, FbxProperties::kFirstValue)) continue;
        const std::string key = unknownToAssimp(name);
        const std::string_view type = source_.text(*value, 1);
        // A texture takes the place of a colour, and is still multiplied by that colour's factor.
        if ((key == "DiffuseColor" || key == "EmissiveColor") && textures.contains(key)) {
            properties.push_back(vectorProperty(key, glm::dvec3(1)));
        } else if (type.starts_with("Color") || type.starts_with("Vector")) {
            properties.push_back(vectorProperty(key, given.vector(name, 0)));
        } else {
            properties.push_back(property(key, "Number", given.number(name, 0)));
        }
    }
    const std::int64_t id =
        add("Material", material.name, "",
            {record("ShadingModel", matte ? "lambert" : "phong"), block({"Properties70"}, std::move(properties))});
    for (const auto& use : textures)
        connect(memoized(copies_, use.second, [&] { return addTexture(*use.second); }), id, use.first);
    return id;
}

std::int64_t FbxCopy::addTexture(const FbxObject& texture) {
    const FbxProperties given = graph_.propertiesOf(texture.record, "FbxFileTexture");
    glm::dvec3 scale = given.vector("Scaling", 1), rotation = given.vector("Rotation", 0);
    if (file_.fromBlender()) {  // It writes the inverse of its Mapping node's scale and turn, and that in radians.
        scale = 1.0 / scale;
        rotation = -glm::degrees(rotation);
    }
    return add("Texture", "", "",
               {record("RelativeFilename", pathOf(texture)),
                block({"Properties70"},
                      {vectorProperty("Translation", given.vector("Translation", 0)), vectorProperty("Scaling", scale),
                       vectorProperty("Rotation", rotation), property("UVSet", "KString", given.text("UVSet"))})});
}

// Of its file, or else the key of its embedded image.
std::string FbxCopy::pathOf(const FbxObject& texture) {
    std::string relative(source_.text(texture.record["RelativeFilename"]));
    std::string absolute(source_.text(texture.record["FileName"]));
    // Of the videos that name one file, only the first holds it.
    const auto first = videosByPath_.find(relative);
    const FbxObject* holder = first != videosByPath_.end() ? first->second : nullptr;
    for (const FbxObject* video : texture.parts("Video")) {
        if (!source_.text(video->record["Content"]).empty()) holder = video;
    }
    if (holder != nullptr) {
        std::string key = "*" + std::to_string(holder->id);
        const std::string name = relative.substr(relative.find_last_of("/\\") + 1);
        memoized(file_.images, key, [&] { return EmbeddedImage{name, source_.embedded(holder->record["Content"])}; });
        return key;
    }
    const std::filesystem::path folder = file_.path.parent_path();
    if (relative.empty() || (!findMovedFile(folder, relative) && findMovedFile(folder, absolute))) return absolute;
    return relative;
}

}  // namespace sconce
