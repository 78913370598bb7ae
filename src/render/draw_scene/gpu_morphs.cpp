#include "render/draw_scene/gpu_morphs.hpp"

#include <algorithm>
#include <cassert>

namespace sconce::render {

GpuMorphs::GpuMorphs(const Mesh& mesh) {
    HdrImage table;
    for (const MorphTarget& target : mesh.targets) {
        const auto at = [](const std::vector<glm::vec3>& offsets, std::uint32_t vertex) {
            return offsets.empty() ? glm::vec4(0) : glm::vec4(offsets[vertex], 0);
        };
        const auto stays = [&](std::uint32_t vertex) {
            return at(target.positions, vertex) == glm::vec4(0) && at(target.normals, vertex) == glm::vec4(0);
        };
        std::uint32_t first = 0, end = mesh.positions.size();
        while (first < end && stays(first)) ++first;
        while (first < end && stays(end - 1)) --end;
        runs_.push_back({first, end - first, static_cast<std::uint32_t>(table.pixels.size())});
        for (std::uint32_t vertex = first; vertex < end; ++vertex)
            table.pixels.insert(table.pixels.end(), {at(target.positions, vertex), at(target.normals, vertex)});
    }
    // Every GPU takes this width, which morph.glsl assumes.
    constexpr std::size_t kWidth = 2048;
    table.width = static_cast<int>(std::clamp<std::size_t>(table.pixels.size(), 1, kWidth));
    table.height = std::max(static_cast<int>((table.pixels.size() + kWidth - 1) / kWidth), 1);
    table.pixels.resize(static_cast<std::size_t>(table.width) * table.height);
    offsets_ = gpu::Texture::forTable(table);
}

std::vector<GpuMorphs::Run> GpuMorphs::runsFor(std::span<const float> weights) const {
    assert(weights.size() == runs_.size());
    std::vector<Run> active;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        if (weights[i] != 0 && runs_[i].vertexCount > 0) active.emplace_back(runs_[i]).weight = weights[i];
    }
    return active;
}

}  // namespace sconce::render
