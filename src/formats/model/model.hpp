#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "formats/model/decoders.hpp"
#include "sconce/error.hpp"
#include "sconce/scene.hpp"

namespace sconce {

// In doubles, as JSON's numbers are.
inline constexpr double kLeastLightmapScale = 0.001;
inline constexpr double kMostLightmapScale = 1000;

/// Parts of a model that its author marked as a door, or as dynamic.
struct Mover {
    Actor actor;  ///< In the model's space, and with no prefab yet.
    std::vector<int> parts;
};

inline constexpr double kLumensPerWatt = 683;

/// What the numbers of a model's lamps and emitters mean.
enum class LightUnits {
    Sconce,
    BlenderWatts,         ///< Both are as they were in Blender.
    BlenderLumens,        ///< The lamps were converted from watts, and the emitters were not.
    BlenderWithoutLamps,  ///< It could be either, so it goes with the level that it is put in.
};

/// The sky of the scene that a model was made in.
struct ModelWorld {
    Sky sky;
    std::vector<Light> suns;  ///< Those that are a part of the sky, and not lamps.
};

struct SourceModel;

/// One use of a model. Two matrices, since their product may have a shear, which no node of a glTF can.
struct SourcePlacement {
    std::shared_ptr<const SourceModel> model;
    std::string name;  ///< The object's, if it has one.
    glm::mat4 worldFromPrefab{1};
    glm::mat4 prefabFromModel{1};
};

struct Sources {
    std::vector<SourcePlacement> placements;  ///< As `Origin::placement` counts them.
};

/// What one file brings. Unlike a scene, it may have no camera.
struct Model {
    Scene scene;  ///< Its instances are all of its parts, at rest.
    std::optional<Camera> camera;
    Prefab rig;  ///< The same parts in the same order, with what moves them.
    std::vector<Mover> movers;
    std::map<int, Light> switches;    ///< By part: the switch that its author gave to any emission that it has.
    std::set<int> reflectionChosen;   ///< The parts whose author has said whether they are planar mirrors.
    std::vector<std::string> extras;  ///< The custom properties of the rig's nodes, as JSON. Any may be empty.
    std::optional<ModelWorld> world;  ///< Placing the model brings neither this nor its scene's exposure.
    LightUnits units = LightUnits::Sconce;
    std::shared_ptr<const SourceModel> source;  ///< Null in the runtime, which exports nothing.
};

/// The readers that a load may use, by file extension.
struct Formats {
    std::map<std::string, std::function<Model(const std::filesystem::path&, const WarningSink&)>> models;
    std::map<std::string, HdrImage (*)(const std::filesystem::path&)> skies;  ///< Beyond what `loadHdrImage` takes.
    Decoders decoders;
    /// Makes the `source` of a model whose reader has not.
    std::shared_ptr<const SourceModel> (*keepSource)(const Model&) = nullptr;
};

/// Throws `Error` for a file that none of the formats reads, or that holds nothing.
Model readModel(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn);

/// For a level whose lamps are in Blender's lumens: converts the model's emission too, if that is in Blender's watts.
/// Its parts must index `materials`.
void convertEmissionToLumens(const Model& model, std::vector<Material>& materials);

glm::vec3 movedPoint(const glm::vec3& point, const glm::mat4& transform);
/// At unit length.
glm::vec3 movedDirection(const glm::vec3& direction, const glm::mat4& transform);

/// Hands out names that differ from each other and from those reserved.
class UniqueNames {
public:
    void reserve(const std::string& name) { lastNumbers_.try_emplace(name, 1); }

    /// `wish` if it is free, and else the first that is of "wish-2", "wish-3" and so on.
    std::string take(const std::string& wish) {
        std::string name = wish;
        while (!lastNumbers_.try_emplace(name, 1).second) name = wish + "-" + std::to_string(++lastNumbers_[wish]);
        return name;
    }

private:
    std::map<std::string, int> lastNumbers_;
};

}  // namespace sconce
