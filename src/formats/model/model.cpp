#include "formats/model/model.hpp"

#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/wording.hpp"
#include "formats/common/files.hpp"

namespace sconce {
namespace {

// A clone that was made without Git LFS has a few lines of text in place of each model.
void checkIsNoLfsPointer(const std::filesystem::path& path) {
    constexpr std::uintmax_t kLargestPointer = 1024;
    std::error_code absent;
    if (std::filesystem::file_size(path, absent) > kLargestPointer) return;
    if (textOf(readFile(path)).starts_with("version https://git-lfs."))
        throw Error(utf8Of(path), "is only Git LFS's pointer to a model; run `git lfs pull`");
}

}  // namespace

Model readModel(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn) {
    const auto format = formats.models.find(extensionOf(path));
    if (format == formats.models.end()) {
        std::vector<std::string> extensions;
        for (const auto& known : formats.models) extensions.push_back(known.first);
        const char* advice = formats.models.contains(".obj") ? "" : ". For another format, bake the level first";
        throw Error(utf8Of(path), "is not a model: its name must end in " + listOfChoices(extensions) + advice);
    }
    checkIsNoLfsPointer(path);
    Model model = format->second(path, warn);
    if (model.scene.instances.empty() && model.scene.lights.empty() && model.scene.spawnPoints.empty() &&
        !model.camera) {
        throw Error(utf8Of(path), "has no triangles to draw");
    }
    model.rig.name = utf8Of(path.stem());
    if (model.rig.parts.empty()) {
        for (const Instance& instance : model.scene.instances) {
            model.rig.parts.push_back(
                {.mesh = instance.mesh, .material = instance.material, .nodeFromMesh = instance.worldFromObject});
        }
    }
    for (int part = 0; part < countOf(model.rig.parts); ++part)
        model.rig.parts[part].origin = model.scene.instances[part].origin.part = part;
    if (!model.source && formats.keepSource != nullptr) model.source = formats.keepSource(model);
    return model;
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
        material.emission =
            glm::min(glm::dvec3(material.emission) * kLumensPerWatt, double{std::numeric_limits<float>::max()});
    }
}

glm::vec3 movedPoint(const glm::vec3& point, const glm::mat4& transform) {
    return transform * glm::vec4(point, 1);
}

glm::vec3 movedDirection(const glm::vec3& direction, const glm::mat4& transform) {
    return normalizeOr(glm::mat3(transform) * direction, direction);
}

}  // namespace sconce
