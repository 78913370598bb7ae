#include "render/meshes/blended_parts.hpp"

#include "core/math.hpp"

namespace sconce::render {

BlendedParts::Entry& BlendedParts::entryOf(const DrawInstance& instance) {
    const auto [entry, isNew] = meshes_.try_emplace(instance.mesh);
    if (isNew) entry->second.mesh = splitIntoSheets(scene_.meshOf(instance).source());
    return entry->second;
}

gpu::VertexArray& BlendedParts::verticesFor(const DrawInstance& instance, const Viewpoint& viewpoint) {
    Entry& entry = entryOf(instance);
    const BlendedMesh& mesh = entry.mesh;
    const glm::vec3 eye = glm::inverse(glm::dmat4(instance.worldFromObject)) *
                          glm::dvec4(viewpoint.eye() + glm::dvec3(viewpoint.lookingFrom()), 1);
    const auto [place, isNew] = entry.sorted.try_emplace({instance.index, viewpoint.isMirrored()});
    Sorted& sorted = place->second;
    if (isNew) {
        sorted.vertices = scene_.meshOf(instance).verticesWithoutIndices();
    } else if (glm::distance(eye, sorted.eye) <= sorted.reach) {
        return sorted.vertices;
    }

    constexpr float kReachOfAnOrder = 0.03f;  // As a share of the distance to the mesh.
    std::vector<std::uint32_t> indices = mesh.indices;
    const BlendedMesh::Piece& last = mesh.pieces.back();
    const std::span curved = std::span(indices).subspan(last.range.first);
    sorted.eye = eye;
    sorted.reach = last.flat ? std::numeric_limits<float>::infinity() : 0;
    if (!last.flat && std::isfinite(lengthSquared(eye)))  // It is not, for an instance that has shrunk to nothing.
        sorted.reach = kReachOfAnOrder * sortFarToNear(curved, scene_.meshOf(instance).source().positions, eye);
    sorted.vertices.setIndices(indices);
    return sorted.vertices;
}

void BlendedParts::addInstance(const DrawItem& item, const Viewpoint& viewpoint) {
    const DrawInstance& instance = *item.instance;
    if (instance.bends()) {
        whole_.push_back({item, &scene_.meshOf(instance).vertices()});
        BlendedShape& shape = shapes_.emplace_back();
        const glm::vec3 middle(item.box.center - viewpoint.eye());
        for (int i = 0; i < 8; ++i)
            shape.corners[i] =
                middle + glm::mix(-item.box.halfSize, item.box.halfSize, glm::bvec3(i & 1, i & 2, i & 4));
        return;
    }
    const glm::dmat4 worldFromObject(instance.worldFromObject);
    const glm::mat3 normalMatrix = glm::transpose(glm::inverse(glm::mat3(worldFromObject)));
    gpu::VertexArray& vertices = verticesFor(instance, viewpoint);
    for (const BlendedMesh::Piece& piece : entryOf(instance).mesh.pieces) {
        const BlendedPart blended{{item.instance, piece.range, boxAround(piece.bounds, worldFromObject)},
                                  &vertices,
                                  normalizeOr(normalMatrix * piece.facing, glm::vec3(0))};
        if (!viewpoint.sees(blended.item.box)) continue;
        whole_.push_back(blended);
        BlendedShape& shape = shapes_.emplace_back();
        if (piece.flat) shape.normal = blended.facing;
        for (int i = 0; i < 8; ++i)
            shape.corners[i] = glm::dvec3(worldFromObject * glm::dvec4(piece.corners[i], 1)) - viewpoint.eye();
    }
}

const std::vector<BlendedPart>& BlendedParts::inOrder(std::span<const DrawItem> items, const Viewpoint& viewpoint) {
    whole_.clear();
    shapes_.clear();
    ordered_.clear();
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i == 0 || items[i].instance != items[i - 1].instance) addInstance(items[i], viewpoint);
    }
    for (const Slice& slice : backToFront(shapes_, viewpoint.lookingFrom()))
        ordered_.emplace_back(whole_[slice.shape]).cuts = slice.cuts;
    return ordered_;
}

}  // namespace sconce::render
