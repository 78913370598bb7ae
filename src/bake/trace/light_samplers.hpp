#pragma once

#include <optional>

#include <glm/mat2x3.hpp>

#include "bake/trace/distribution.hpp"
#include "bake/trace/tracer.hpp"
#include "scene/sky.hpp"

namespace sconce::baking {

/// A direction in which to look for light.
struct LightSample {
    Ray ray;  ///< It ends just short of the light.
    glm::vec3 radiance{0};
    float density = 0;  ///< Per steradian. 0 marks a sample with nothing to find.
    /// Multiplies the density of rays that are not aimed. It is 0 for a light that casts no shadow, which they pass.
    float metByChance = 1;
};

/// The faces that give off light, in a tree of nearby groups.
class EmitterTree {
public:
    EmitterTree(const Geometry& geometry, int emissionSwitch);

    bool empty() const { return faces_.empty(); }

    /// The radiance that a ray finds, if it has hit one of them.
    glm::vec3 emittedAt(const Ray& ray, const Hit& hit) const;

    // As those of a `Lamp`, as if all of the faces turned one way.
    float intensity() const { return static_cast<float>(powers_.total()); }
    Ray rayOut(const glm::vec2& way, const glm::vec2& place) const;

private:
    friend class EmitterSampler;

    struct Node {
        Bounds bounds;
        Index first = 0;  ///< Its faces are a run of `faces_`.
        Index count = 0;
        Index children = kNone;  ///< The first of two.
    };

    // A face as sampling needs it.
    struct Emitter {
        glm::vec3 corner;  ///< Just clear of the face.
        glm::mat2x3 edges;
        glm::vec3 areaVector;
        std::optional<glm::vec3> radiance;  ///< Where it is the same all over.
        bool castsShadow;
    };

    void split(Index node);

    const Geometry& geometry_;
    int emissionSwitch_;
    std::vector<Index> faces_;
    std::vector<Index> placeOfFace_;  ///< The way back from a face into `faces_`.
    std::vector<Emitter> emitters_;   ///< One for each of `faces_`.
    std::vector<Node> nodes_;
    Distribution powers_;
};

/// Samples the emitters for one small part of a surface. It cuts the tree finely nearby and coarsely far away
/// (Walter et al., "Lightcuts", 2005), and weighs each group by a few trial rays, so that hidden ones cost little.
class EmitterSampler {
public:
    EmitterSampler(const EmitterTree& tree, const Tracer& tracer, std::span<const SurfacePoint> points,
                   std::uint32_t seed);

    /// The irradiance / pi that the trial rays found, as a brightness.
    float lightFound() const { return lightFound_; }

    LightSample sample(const glm::vec3& from, const glm::vec2& u) const;

    /// The density with which `sample` finds what a ray of unit direction has hit.
    float density(const Ray& ray, const Hit& hit) const;

private:
    float importance(const EmitterTree::Node& node, const glm::vec3& from) const;
    void cutTree(const glm::vec3& from);
    LightSample sampleGroup(const EmitterTree::Node& group, const glm::vec3& from, const glm::vec2& u) const;
    float densityInGroup(const EmitterTree::Node& group, Index place, const glm::vec3& direction, float distance) const;

    const EmitterTree& tree_;
    std::vector<const EmitterTree::Node*> groups_;  ///< In the order of their faces.
    Distribution weights_;
    float lightFound_ = 0;
};

/// The scene's sky if that light is its switch, or if it has none and `light` is -1. Otherwise a black one.
const Sky& skySwitchedBy(int light, const Scene& scene);

/// Aims rays at the parts of a sky image that are brighter than its mean; cosine rays find the rest well enough.
/// Karlík et al., "MIS Compensation", 2019.
class SkySampler {
public:
    explicit SkySampler(const Sky& sky);

    /// A fairly even sky has nothing to aim at.
    bool empty() const { return !(rows_.total() > 0); }

    glm::vec3 radiance(const glm::vec3& direction) const { return skyRadiance(sky_, direction); }
    LightSample sample(const glm::vec3& from, const glm::vec2& u) const;
    float density(const glm::vec3& direction) const;

private:
    const Sky& sky_;
    Distribution rows_;
    std::vector<Distribution> cellsOfRow_;
};

}  // namespace sconce::baking
