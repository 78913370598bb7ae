#include "render/meshes/blended_parts.hpp"

#include "core/math.hpp"

namespace sconce::render {

const BlendedMesh& BlendedParts::meshOf(const Part& part) {
    const auto [mesh, isNew] = meshes_.try_emplace(part.mesh);
    if (isNew) mesh->second = splitIntoSheets(part.mesh->source());
    return mesh->second;
}

gpu::VertexArray& BlendedParts::verticesFor(const Part& part, const Viewpoint& viewpoint) {
    const BlendedMesh& mesh = meshOf(part);
    const glm::dmat4 worldFromObject(world_.scene.instances[part.instance].worldFromObject);
    const glm::vec3 eye =
        glm::inverse(worldFromObject) * glm::dvec4(viewpoint.eye() + glm::dvec3(viewpoint.lookingFrom()), 1);
    Sorted& sorted = sorted_[{part.instance, viewpoint.isMirrored()}];
    if (std::exchange(sorted.mesh, &mesh) != &mesh) {
        sorted.vertices = part.mesh->verticesWithoutIndices();
    } else if (glm::distance(eye, sorted.eye) <= sorted.reach) {
        return sorted.vertices;
    }

    constexpr float kReachOfAnOrder = 0.03f;  // As a share of the distance to the mesh.
    std::vector<std::uint32_t> indices = mesh.indices;
    const BlendedMesh::Piece& last = mesh.pieces.back();
    const std::span curved = std::span(indices).subspan(last.triangles.range.first);
    sorted.eye = eye;
    sorted.reach = last.flat ? std::numeric_limits<float>::infinity() : 0;
    if (!last.flat && std::isfinite(lengthSquared(eye)))  // It is not, for an instance that has shrunk to nothing.
        sorted.reach = kReachOfAnOrder * sortFarToNear(curved, part.mesh->source().positions, eye);
    sorted.vertices.setIndices(indices);
    return sorted.vertices;
}

void BlendedParts::addInstance(const Part& part, const Viewpoint& viewpoint) {
    if (!world_.jointRows(part.instance).empty()) {  // Only the GPU knows where a skin's triangles are.
        whole_.push_back({part, &part.mesh->vertices()});
        BlendedShape& shape = shapes_.emplace_back();
        const glm::vec3 middle(part.box.center - viewpoint.eye());
        for (int i = 0; i < 8; ++i)
            shape.corners[i] =
                middle + glm::mix(-part.box.halfSize, part.box.halfSize, glm::bvec3(i & 1, i & 2, i & 4));
        return;
    }
    const glm::dmat4 worldFromObject(world_.scene.instances[part.instance].worldFromObject);
    const glm::mat3 normalMatrix = glm::transpose(glm::inverse(glm::mat3(worldFromObject)));
    gpu::VertexArray& vertices = verticesFor(part, viewpoint);
    for (const BlendedMesh::Piece& piece : meshOf(part).pieces) {
        BlendedPart blended{part, &vertices, normalizeOr(normalMatrix * piece.facing, glm::vec3(0))};
        blended.part.piece = &piece.triangles;
        blended.part.box = boxAround(piece.triangles.bounds, worldFromObject);
        if (!viewpoint.sees(blended.part.box)) continue;
        whole_.push_back(blended);
        BlendedShape& shape = shapes_.emplace_back();
        if (piece.flat) shape.normal = blended.facing;
        for (int i = 0; i < 8; ++i)
            shape.corners[i] = glm::dvec3(worldFromObject * glm::dvec4(piece.corners[i], 1)) - viewpoint.eye();
    }
}

const std::vector<BlendedPart>& BlendedParts::inOrder(std::span<const Part* const> seen, const Viewpoint& viewpoint) {
    whole_.clear();
    shapes_.clear();
    ordered_.clear();
    for (std::size_t i = 0; i < seen.size(); ++i) {
        if (i == 0 || seen[i]->instance != seen[i - 1]->instance) addInstance(*seen[i], viewpoint);
    }
    for (const Slice& slice : backToFront(shapes_, viewpoint.lookingFrom()))
        ordered_.emplace_back(whole_[slice.shape]).cuts = slice.cuts;
    return ordered_;
}

}  // namespace sconce::render
