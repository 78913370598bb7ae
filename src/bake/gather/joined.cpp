#include "bake/gather/joined.hpp"

namespace sconce::baking {

bool areJoined(const Tracer& tracer, const SurfacePoint& a, const SurfacePoint& b, float texelSize) {
    const float lift = 0.1f * texelSize;
    const glm::vec3 from = a.position + a.faceNormal * lift;
    const glm::vec3 to = b.position + b.faceNormal * lift;
    if (!tracer.meetsWall(segment(from, to))) return true;

    // A convex surface hides one point from the other, so go over it, by where their tangent planes meet.
    const float height = 0.3f * glm::dot(to - from, b.faceNormal - a.faceNormal);
    if (height < lift / 2) return false;
    const glm::vec3 ridge = (from + to) / 2.0f + normalizeOr(a.faceNormal + b.faceNormal, a.faceNormal) * height;
    return !tracer.meetsWall(segment(from, ridge)) && !tracer.meetsWall(segment(ridge, to));
}

}  // namespace sconce::baking
