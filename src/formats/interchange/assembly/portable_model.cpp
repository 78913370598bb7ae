#include "formats/interchange/assembly/portable_model.hpp"

#include <glm/gtc/quaternion.hpp>

#include "core/containers.hpp"
#include "core/math.hpp"
#include "formats/interchange/assembly/node_meshes.hpp"
#include "formats/interchange/assembly/terrain_pieces.hpp"
#include "formats/interchange/source/document.hpp"

namespace sconce {
namespace {

constexpr int kInterchangeVersion = 1;

bool isViewOf(const Camera& camera, const Json& lens, const glm::mat4& worldFromNode, float reach) {
    constexpr float kRounding = 1e-4f;
    const auto pointsAlong = [](const glm::vec3& a, const glm::vec3& b) {
        return glm::distance(normalizeOr(a, glm::vec3(0)), normalizeOr(b, glm::vec3(0))) < 10 * kRounding;
    };
    return lens.contains("perspective") && lens["perspective"].value("zfar", reach) >= reach &&
           std::abs(lens["perspective"].value("yfov", 0.0f) - glm::radians(camera.fov)) < kRounding &&
           glm::distance(glm::vec3(worldFromNode[3]), camera.position) <
               kRounding * (1 + glm::length(camera.position)) &&
           pointsAlong(-worldFromNode[2], camera.lookAt - camera.position) && pointsAlong(worldFromNode[1], camera.up);
}

// Its camera needs to see no further than this.
float reachOf(const Scene& scene) {
    Bounds level = boundsOf(scene);
    level.add(scene.camera.position);
    return std::max(glm::length(level.size()), 1e-6f);
}

class LevelAssembler {
public:
    LevelAssembler(const Scene& scene, bool exact)
        : scene_(scene),
          reach_(reachOf(scene)),
          glb_(palette_, {.lightmapped = true, .withImages = true, .withExtras = false}),
          merger_(glb_),
          materials_(scene, palette_, glb_, merger_),
          meshes_(scene, glb_, merger_, materials_, exact),
          movers_(listOfEach(scene.actors, [](const Actor& actor) {
              return Json{{"name", actor.name}};
          })) {}

    GlbBuilder assemble(const std::vector<PlacedModel>& models, const std::vector<PortablePage>& pages) && {
        for (const PlacedModel& placed : models) merger_.addAssets(*placed.model);
        for (const PlacedModel& placed : models) addModel(placed, models.size() == 1);
        if (const std::optional<Terrain>& terrain = scene_.terrain) {
            const int side = terrain->lightmap >= 0 ? pages[terrain->lightmap].light.width : 1;
            glb_.addRoot(meshes_.nodeFor(lightmappedTerrain(scene_, side),
                                         {.name = "terrain", .shading = Shading::Lambert}, terrain->lightmap));
        }
        meshes_.finish();

        const auto addPage = [&](const PortablePage& page) {
            Json json{{"light", addCodes(glb_, page.light)}};
            if (page.direction.mips > 0) json["direction"] = addCodes(glb_, page.direction);
            return json;
        };
        Json light{{"version", kInterchangeVersion},
                   {"camera", camera_ >= 0 ? camera_ : addCamera()},
                   {"movers", movers_},
                   {"pages", listOfEach(pages, addPage)}};
        glb_.addExtension(glb_.json(), kLightExtension, std::move(light));
        return std::move(static_cast<GlbBuilder&>(glb_));
    }

private:
    void addModel(const PlacedModel& placed, bool isAlone) {
        const SourceModel& model = *placed.model;
        const int first = merger_.addNodes(model);
        for (int own = 0; own < countOf(model.modelFromNode); ++own) {
            Json node = meshes_.filled(placed, own, glb_.json()["nodes"][first + own]);
            glb_.json()["nodes"][first + own] = std::move(node);
        }
        const std::vector<int> animations = merger_.addAnimations(model, first);
        const int root = addToScene(placed, first, isAlone);
        findCamera(placed, first);
        for (const auto& [actor, node] : placed.actors) {
            if (node >= 0 || actor == placed.wholeActor) movers_[actor]["node"] = node >= 0 ? first + node : root;
            const auto clip = model.clips.find(scene_.actors[actor].animation);
            if (clip != model.clips.end() && clip->second >= 0 && animations[clip->second] >= 0)
                movers_[actor]["animation"] = animations[clip->second];
        }
    }

    // A model that is the level by itself keeps its scenes. Any other goes under a node, which is returned.
    int addToScene(const PlacedModel& placed, int first, bool isAlone) {
        const SourceModel& model = *placed.model;
        Json roots = listOfEach(model.roots, [&](int node) { return first + node; });
        const bool isPlaced = !placed.name.empty() || placed.wholeActor >= 0 || placed.worldFromPrefab != glm::mat4(1);
        if (!isPlaced && (isAlone || model.name.empty())) {
            const Json& own = model.document.json();
            Json& json = glb_.json();
            if (isAlone && own.contains("scenes") && !own["scenes"].empty()) {
                json["scenes"] = own["scenes"];
                json["scene"] = std::max(own.value("scene", 0), 0);
                return -1;
            }
            json["scene"] = 0;
            for (const Json& root : roots) json["scenes"][0]["nodes"].push_back(root);
            return -1;
        }
        const auto nodeAbove = [&](const std::string& name, const glm::mat4& matrix) {
            Json node{{"name", name}};
            if (matrix != glm::mat4(1)) node["matrix"] = listOf(matrix);
            if (!roots.empty()) node["children"] = roots;
            return node;
        };
        if (placed.prefabFromModel != glm::mat4(1))
            roots = Json::array({glb_.add("nodes", nodeAbove(model.name, placed.prefabFromModel))});
        return glb_.addRoot(nodeAbove(placed.name.empty() ? model.name : placed.name, placed.worldFromPrefab));
    }

    void findCamera(const PlacedModel& placed, int first) {
        const std::vector<glm::dmat4>& modelFromNode = placed.model->modelFromNode;
        for (int own = 0; camera_ < 0 && own < countOf(modelFromNode); ++own) {
            const int lens = glb_.json()["nodes"][first + own].value("camera", -1);
            if (lens >= 0 && lens < glb_.count("cameras") &&
                isViewOf(scene_.camera, glb_.json()["cameras"][lens],
                         placed.worldFromPrefab * placed.prefabFromModel * glm::mat4(modelFromNode[own]), reach_)) {
                camera_ = first + own;
            }
        }
    }

    int addCamera() {
        const Camera& camera = scene_.camera;
        // Depth buffers cannot span much more than this, and a level may be in any unit.
        constexpr float kUsualNear = 0.05f, kLeastShare = 1e-4f, kMostShare = 1e-2f;
        const Json lens{{"yfov", glm::radians(camera.fov)},
                        {"znear", std::clamp(kUsualNear, kLeastShare * reach_, kMostShare * reach_)}};
        Json node = nodeFacing("camera", camera.position, camera.lookAt - camera.position, camera.up);
        node["camera"] = glb_.add("cameras", {{"type", "perspective"}, {"perspective", lens}});
        return glb_.addRoot(std::move(node));
    }

    const Scene& scene_;
    float reach_;
    Scene palette_;
    GlbWriter glb_;
    DocumentMerger merger_;
    MaterialTable materials_;
    NodeMeshes meshes_;
    Json movers_;  ///< One for each actor.
    int camera_ = -1;
};

}  // namespace

Json addCodes(GlbBuilder& glb, const PackedCodes& codes) {
    return {{"bufferView", glb.addBufferView(codes.bytes)},
            {"width", codes.width},
            {"height", codes.height},
            {"mips", codes.mips},
            {"scale", codes.scale}};
}

Json nodeFacing(const std::string& name, const glm::vec3& position, const glm::vec3& forward, const glm::vec3& up) {
    const glm::vec3 back = -normalizeOr(forward, {0, 0, -1});
    const glm::vec3 right = normalizeOr(glm::cross(up, back), {1, 0, 0});
    const glm::quat turn = glm::normalize(glm::quat_cast(glm::mat3(right, glm::cross(back, right), back)));
    return {{"name", name}, {"translation", listOf(position)}, {"rotation", {turn.x, turn.y, turn.z, turn.w}}};
}

GlbBuilder portableModelOf(const Scene& scene, const std::vector<PortablePage>& pages, bool exact) try {
    return LevelAssembler(scene, exact).assemble(placedModelsOf(scene, scene.sources.get()), pages);
} catch (const Json::exception& error) {
    // What a model passes on unread may be of any type. That must not cost the bake, which has no use for it.
    GlbBuilder glb = LevelAssembler(scene, exact).assemble(placedModelsOf(scene, nullptr), pages);
    glb.json()["extensions"][kLightExtension][kFaultKey] = error.what();
    return glb;
}

}  // namespace sconce
