#pragma once

#include "render/frame.hpp"

namespace sconce::render {

/// In `Mode::Probes`, draws a ball at each probe of the finest level, or the light plane as a sheet.
class ProbePass : public Pass {
public:
    explicit ProbePass(const Context& context) : context_(context) {}

    void prepare(const Frame& frame) override;
    void drawOpaque(const Frame& frame) override;

private:
    void listBalls(const Frame& frame);

    const Context& context_;
    std::optional<std::uint64_t> lightRevision_;
    std::size_t copies_ = 0;
    gpu::IndexRange indices_;
    gpu::Buffer corners_{gpu::BufferUse::Vertices};
    gpu::Buffer balls_{gpu::BufferUse::Stream};
    gpu::VertexArray vertices_;
};

}  // namespace sconce::render
