#pragma once

#include <bit>

#include <imgui.h>

#include "gpu/program.hpp"
#include "sconce/window.hpp"

namespace sconce::app {

/// Dear ImGui's back end: feeds it a `Window`'s input, and draws its lists. It measures in pixels.
class Gui {
public:
    explicit Gui(GlLoader loader);

    void beginFrame(const Window& window);
    /// Returns whether it looks any different from the last.
    bool endFrame();
    /// Over what the window's framebuffer holds.
    void draw();

    /// From the codes as they are, with no mips.
    static gpu::Texture textureOf(const ByteImage& image);
    /// For a texture whose colours are sRGB codes. An id is a pointer or a number, by ImGui's version.
    static ImTextureID idOf(const gpu::Texture& texture) { return std::bit_cast<ImTextureID>(&texture); }

private:
    void setScale(int scale);

    std::unique_ptr<ImGuiContext, decltype(&ImGui::DestroyContext)> context_;
    gpu::Device device_;
    gpu::Program program_;
    gpu::Buffer vertices_{gpu::BufferUse::Stream};
    gpu::VertexArray array_;
    gpu::Texture font_;
    int scale_ = 0;
    std::string lastVertices_;
};

}  // namespace sconce::app
