#include "render/draw_scene/gpu_mesh.hpp"

#include <algorithm>
#include <cassert>

#include "assets/meshes/draw_plan.hpp"
#include "core/math.hpp"

namespace sconce::render {
namespace {

// Only a distant mesh is moved, and by a round number, so that the vertices which meshes share stay equal.
glm::vec3 originFor(const Bounds& bounds) {
    if (bounds.empty()) return glm::vec3(0);
    const float grid = std::exp2(std::ceil(std::log2(std::max(maxComponent(bounds.size()), 256.0f))));
    return glm::trunc(bounds.center() / grid) * grid;
}

}  // namespace

// Halves the triangles across their longest extent, until each part is small enough.
void GpuMesh::addClusters(std::span<Triangle> triangles, std::size_t mostTriangles) {
    if (triangles.size() > mostTriangles) {
        Bounds centers;
        for (const Triangle& triangle : triangles) centers.add(triangle.center);
        const glm::vec3 size = centers.size();
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        const std::size_t half = triangles.size() / 2;
        std::nth_element(triangles.begin(), triangles.begin() + static_cast<std::ptrdiff_t>(half), triangles.end(),
                         [axis](const auto& a, const auto& b) { return a.center[axis] < b.center[axis]; });
        addClusters(triangles.first(half), mostTriangles);
        return addClusters(triangles.subspan(half), mostTriangles);
    }
    // The mesh's own order is the one that suits the vertex cache.
    std::sort(triangles.begin(), triangles.end(),
              [](const auto& a, const auto& b) { return a.firstIndex < b.firstIndex; });
    clusters_.emplace_back().levels.push_back({{indices_.size(), 3 * triangles.size()}});
    for (const Triangle& triangle : triangles) {
        const std::uint32_t* first = &source().indices[triangle.firstIndex];
        indices_.insert(indices_.end(), first, first + 3);
    }
}

void GpuMesh::makeClusters(std::size_t mostTriangles) {
    const Mesh& mesh = source();
    std::vector<Triangle> triangles;
    for (std::uint32_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto at = [&](int i) { return mesh.positions[mesh.indices[first + i]]; };
        triangles.push_back({(at(0) + at(1) + at(2)) / 3.0f, first});
    }
    addClusters(triangles, mostTriangles);
}

void GpuMesh::takeClusters(const DrawPlan& plan) {
    if (plan.startsInMesh) indices_ = source().indices;
    indices_.insert(indices_.end(), plan.indices.begin(), plan.indices.end());
    clusters_.resize(plan.clusters.size());
    for (std::size_t depth = 0, first = 0; first < indices_.size(); ++depth) {
        for (std::size_t i = 0; i < clusters_.size(); ++i) {
            if (depth >= plan.clusters[i].size()) continue;
            const auto [triangles, error] = plan.clusters[i][depth];
            clusters_[i].levels.push_back({{first, std::size_t{3} * triangles}, error});
            first += std::size_t{3} * triangles;
        }
    }
}

void GpuMesh::measureClusters() {
    std::vector<BoxTree::Node> leaves;
    whole_ = clusters_.front();
    for (Cluster& cluster : clusters_) {
        Bounds bounds;
        const gpu::IndexRange& range = cluster.levels[0].range;
        for (std::size_t i = range.first; i < range.first + range.count; ++i) bounds.add(corner(i));
        cluster.box = boxAround(bounds);
        leaves.push_back({.box = cluster.box, .item = static_cast<int>(leaves.size())});

        whole_.levels.resize(std::min(whole_.levels.size(), cluster.levels.size()));
        for (std::size_t depth = 0; depth < whole_.levels.size(); ++depth) {
            const Cluster::Level& own = cluster.levels[depth];
            Cluster::Level& all = whole_.levels[depth];
            all.range.count = own.range.first + own.range.count - all.range.first;
            all.error = std::max(all.error, own.error);
        }
    }
    clusterTree_ = BoxTree(std::move(leaves));
    whole_.box = clusterTree_.bounds().value_or(Box());
}

void GpuMesh::takeOccluders(const DrawPlan& plan) {
    std::vector<BoxTree::Node> leaves;
    std::span<const glm::vec3> rest = plan.corners;
    for (const auto& [count, lostAt] : plan.occluders) {
        const std::span<const glm::vec3> corners = rest.first(count);
        rest = rest.subspan(count);
        Bounds bounds;
        float area = 0;
        for (std::size_t i = 0; i < count; ++i) {
            bounds.add(corners[i]);
            if (i > 1) area += glm::length(glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0])) / 2;
        }
        leaves.push_back({boxAround(bounds), area, static_cast<int>(leaves.size())});
        occluders_.push_back({corners, lostAt});
    }
    occluderTree_ = BoxTree(std::move(leaves));
}

GpuMesh::GpuMesh(const std::vector<Mesh>& meshes, std::size_t index) : meshes_(&meshes), index_(index) {
    const Mesh& mesh = source();
    assert(!mesh.indices.empty());
    if (!mesh.targets.empty()) morphs_.emplace(mesh);
    const bool bends = morphs_ || !mesh.joints.empty();  // Then there is no knowing where a cluster will be.
    if (!bends && planOf(mesh) != nullptr) plan_ = mesh.plan;
    if (plan_ && !plan_->clusters.empty()) {
        takeClusters(*plan_);
    } else {
        makeClusters(bends ? mesh.triangleCount() : kTrianglesPerCall);
    }
    measureClusters();
    if (plan_) takeOccluders(*plan_);
    if (!bends) origin_ = originFor(boundsOf(mesh));

    buffers_ = VertexBuffers(mesh, origin_);
    buffers_.attachTo(vertices_);
    vertices_.setIndices(indices_);
}

gpu::VertexArray GpuMesh::verticesWithoutIndices() const {
    gpu::VertexArray vertices;
    buffers_.attachTo(vertices);
    return vertices;
}

void GpuMesh::addChartColors() {
    if (buffers_.addChartColors(source())) buffers_.attachTo(vertices_);
}

float GpuMesh::clearance(const gpu::IndexRange& range, const glm::dmat4& transform) const {
    const std::vector<glm::vec3>& positions = source().positions;
    const glm::mat3 linear(transform);
    const glm::vec3 offset = transform * glm::dvec4(origin_, 1);
    float leastSquared = std::numeric_limits<float>::infinity();
    for (std::size_t i = range.first; i < range.first + range.count; i += 3) {
        const auto placed = [&](int k) { return linear * (positions[indices_[i + k]] - origin_) + offset; };
        const glm::vec3 a = placed(0), b = placed(1), c = placed(2);
        // A triangle is no nearer than its box, nor than its plane.
        const glm::vec3 nearestInBox =
            glm::clamp(glm::vec3(0), glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)));
        const float toBox = lengthSquared(nearestInBox);
        if (toBox >= leastSquared) continue;
        const glm::vec3 normal = normalizeOr(glm::cross(b - a, c - a), glm::vec3(0));
        if (normal != glm::vec3(0)) leastSquared = std::min(leastSquared, std::max(toBox, square(glm::dot(normal, a))));
    }
    return std::sqrt(leastSquared);
}

}  // namespace sconce::render
