#pragma once

#include "render/lighting/lighting.hpp"

namespace sconce::render {

/// In `Mode::Probes`, draws a ball at each probe of the finest spacing, or the light plane as a sheet.
class ProbePass {
public:
    ProbePass(const Context& context, const Lighting& lighting) : context_(context), lighting_(lighting) {}

    void draw(Drawing& drawing);

private:
    void uploadShape(const Mesh& mesh);
    void listBalls(const ProbeGrid& grid);

    const Context& context_;
    const Lighting& lighting_;
    std::optional<std::uint64_t> lightRevision_;
    std::size_t copies_ = 1;
    gpu::IndexRange indices_;
    gpu::Buffer corners_{gpu::BufferUse::Vertices};
    gpu::Buffer balls_{gpu::BufferUse::Stream};
    gpu::VertexArray vertices_;
};

}  // namespace sconce::render
