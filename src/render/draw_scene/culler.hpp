#pragma once

#include <deque>
#include <utility>

#include "render/draw_scene/draw_instance.hpp"
#include "render/draw_scene/outlook.hpp"

namespace sconce::render {

class DrawScene;

/// Whether a lamp that shines in real time asks for one.
inline bool hasShadowMap(const Light& light) {
    return light.castsShadow.value_or(light.type != LightType::Point);
}

/// What a picture is drawn for. A light is stopped by both sides of a face, and takes the full detail.
enum class Seer {
    Eye,
    Light,
    LightInBulb,  ///< Some faces will be left out of its picture, so none may hide another.
};

/// Finds what a viewpoint may see, and in what detail. The occluders that are largest in view make a `Cover`, and all
/// that lies wholly behind that is left out. They are taken as they are now, so nothing can be out of date.
class Culler {
public:
    Culler(DrawScene& scene, const world::State& world) : scene_(scene), world_(world) {}

    /// Forgets what has been found.
    void beginFrame();
    const std::vector<DrawItem>& cull(const Viewpoint& viewpoint, Casters casters, Seer seer);
    /// Of this frame's eyes. It is empty in a world that has neither water nor emitters to ask about.
    Outlook takeOutlook() { return std::exchange(outlook_, {}); }

private:
    struct Sight {
        Viewpoint viewpoint;
        Casters casters;
        Seer seer;
        std::vector<DrawItem> items;
    };
    /// A node of a tree of instances, or of an instance's occluders.
    struct Candidate {
        float size = 0;  ///< No occluder below it takes more of the picture, at a depth of 1.
        const BoxTree* tree = nullptr;
        int node = 0;
        const DrawInstance* owner = nullptr;

        bool operator<(const Candidate& other) const { return size < other.size; }
    };

    void addOccluders(const Sight& sight, Cover& cover);
    void offer(const Sight& sight, Candidate candidate);
    void addOccluder(const Sight& sight, const DrawInstance& owner, const BoxTree::Node& leaf, Cover& cover);
    bool hidesThings(const Sight& sight, const DrawInstance& instance) const;
    std::array<Cover::Space, 2> spacesOf(const Sight& sight, const glm::dmat4& worldFromObject) const;
    bool anEyeSees(const Sight& sight, const Box& box, const Box& inSpace, const std::array<Cover::Space, 2>& spaces);
    void addItems(Sight& sight);
    void addClusters(Sight& sight, DrawInstance& instance);
    std::size_t levelOf(const Sight& sight, const DrawInstance& instance, const Cluster& cluster, const Box& box) const;

    DrawScene& scene_;
    const world::State& world_;
    std::deque<Sight> sights_;
    Outlook outlook_;
    Stamp lightsSeen_ = 0;
    std::vector<Light> shadingLights_;  // Those whose shadow maps fall on lightmaps.

    // Refilled for each sight.
    std::array<Cover, 2> covers_;  // For each of its eyes.
    std::vector<Candidate> candidates_;
    std::vector<int> instances_, clusters_;
};

}  // namespace sconce::render
