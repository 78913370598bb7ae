#pragma once

#include "bake/geometry/geometry.hpp"

// What a bake needs to know about a point of a surface.

namespace sconce::baking {

/// A place that rays start from.
struct SurfacePoint {
    glm::vec3 position;  ///< Just clear of the face, on its front.
    glm::vec3 normal;    ///< From the vertex normals.
    glm::vec3 faceNormal;
};

SurfacePoint surfaceAt(const Geometry& geometry, const FacePoint& point);

/// How far from a face a ray must start, so that rounding cannot put it behind. It grows with the coordinates.
float rayOffset(const Geometry& geometry, const Face& face);

/// The way from a point of a flat face up to the curved surface that its vertex normals imply.
/// Hanika, "Hacking the Shadow Terminator", 2021.
glm::vec3 bulgeAt(const Geometry& geometry, const FacePoint& point);

glm::vec3 albedoAt(const Geometry& geometry, const FacePoint& point);
glm::vec3 emissionAt(const Geometry& geometry, const FacePoint& point);

/// The share of the point that is there at all, by its mask or its alpha.
float opacityAt(const Geometry& geometry, const FacePoint& point);

/// What a surface does to the light that meets it.
struct Translucency {
    float stopped = 1;  ///< The share that it reflects, as a surface of its base colour would.
    glm::vec3 tint{1};  ///< Multiplies the rest.
};

Translucency translucencyAt(const Geometry& geometry, const FacePoint& point, const glm::vec3& direction);

/// The emission that a ray finds where it was stopped. Glass stops few, so each of those stands for many.
glm::vec3 emissionMet(const Geometry& geometry, const FacePoint& point, const glm::vec3& direction);

}  // namespace sconce::baking
