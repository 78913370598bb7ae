#include "bake/gather/cosine_fan.hpp"

namespace sconce::baking {

CosineFan::CosineFan(std::span<const SurfacePoint> sites, Index texels,
                     const std::array<glm::vec2, kPatchTexels>& shifts)
    : sites_(sites), texels_(texels) {
    for (Index t = 0; t < texels; ++t) {
        const DiscPoint shift(shifts[t]);
        radiiSquared_[t] = shift.radiusSquared;
        cosines_[t] = shift.turn.x;
        sines_[t] = shift.turn.y;
        for (int site = 0; site < kSitesPerTexel; ++site) {
            const SurfacePoint& point = sites[site * texels + t];
            const glm::mat3 frame = frameAround(point.normal);
            for (int k = 0; k < 3; ++k) {
                for (int axis = 0; axis < 3; ++axis) frames_[site].axes[axis][k][t] = frame[axis][k];
                frames_[site].faceNormals[k][t] = point.faceNormal[k];
            }
        }
    }
}

void CosineFan::aim(Index site, const DiscPoint& point, Ray* rays) const {
    const auto& [axes, faceNormals] = frames_[site];
    Vectors directions;
    const Index lanes = (texels_ + 3) & ~3U;  // Whole vectors, so that the loop needs no tail.
    for (std::size_t t = 0; t < lanes; ++t) {
        const auto lane = [t](const Vectors& vectors) {
            return glm::vec3(vectors[0][t], vectors[1][t], vectors[2][t]);
        };
        DiscPoint shift;
        shift.radiusSquared = radiiSquared_[t];
        shift.turn = {cosines_[t], sines_[t]};
        const glm::vec3 local = point.shifted(shift).raised();
        glm::vec3 direction = lane(axes[0]) * local.x + lane(axes[1]) * local.y + lane(axes[2]) * local.z;
        // A ray that the vertex normal sends into the face is mirrored out, so that no light is lost.
        const float height = glm::dot(direction, lane(faceNormals));
        direction -= (height - std::abs(height)) * lane(faceNormals);
        directions[0][t] = direction.x;
        directions[1][t] = direction.y;
        directions[2][t] = direction.z;
    }
    for (Index t = 0; t < texels_; ++t) {
        rays[t] = {sites_[site * texels_ + t].position, {directions[0][t], directions[1][t], directions[2][t]}};
    }
}

}  // namespace sconce::baking
