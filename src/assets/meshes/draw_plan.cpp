#include "assets/meshes/draw_plan.hpp"

#include <glm/matrix.hpp>

#include "assets/meshes/weld.hpp"

namespace sconce {
namespace {

// It goes by places, so that it outlasts the making of tangents, which copies some vertices.
std::uint32_t fingerprintOf(const Mesh& mesh, const DrawPlan& plan) {
    std::vector<std::uint32_t> places;
    places.reserve(mesh.positions.size());
    for (const glm::vec3& position : mesh.positions) {
        const glm::uvec3 bits = bitsOf(position);
        places.push_back(hash(bits.x, bits.y, bits.z));
    }
    std::uint32_t sum = 0;
    for (const std::vector<std::uint32_t>* indices : {&mesh.indices, &plan.indices}) {
        for (const std::uint32_t index : *indices) sum = sum * 31 + (index < places.size() ? places[index] : 1);
    }
    return sum;
}

}  // namespace

void setPlan(Mesh& mesh, DrawPlan plan) {
    plan.fingerprint = fingerprintOf(mesh, plan);
    mesh.plan = std::make_shared<const DrawPlan>(std::move(plan));
}

const DrawPlan* planOf(const Mesh& mesh) {
    return mesh.plan && mesh.plan->fingerprint == fingerprintOf(mesh, *mesh.plan) ? mesh.plan.get() : nullptr;
}

DrawPlan transformed(DrawPlan plan, const glm::dmat4& transform) {
    const float stretch = greatestStretch(transform);
    for (std::vector<DrawPlan::Level>& levels : plan.clusters) {
        for (DrawPlan::Level& level : levels) level.error *= stretch;
    }
    for (DrawPlan::Occluder& occluder : plan.occluders) occluder.lostAt *= stretch;
    for (glm::vec3& corner : plan.corners) corner = transform * glm::dvec4(corner, 1);
    if (glm::determinant(glm::dmat3(transform)) >= 0) return plan;

    for (std::size_t i = 0; i < plan.indices.size(); i += 3) std::swap(plan.indices[i + 1], plan.indices[i + 2]);
    std::reverse(plan.occluders.begin(), plan.occluders.end());
    std::reverse(plan.corners.begin(), plan.corners.end());
    return plan;
}

// Gershgorin's bound, which is exact unless there is shear.
float greatestStretch(const glm::dmat3& transform) {
    const glm::dmat3 products = glm::transpose(transform) * transform;
    const glm::dvec3 sums = glm::abs(products[0]) + glm::abs(products[1]) + glm::abs(products[2]);
    return static_cast<float>(std::sqrt(std::max({sums.x, sums.y, sums.z})));
}

}  // namespace sconce
