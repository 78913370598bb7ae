#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "sconce/context.hpp"
#include "sconce/hud.hpp"
#include "sconce/load.hpp"
#include "sconce/world.hpp"

namespace sconce {

/// What the pixels show. All but `Final` are black where no surface was drawn.
enum class Show {
    Final,
    Lighting,   ///< Irradiance / pi on the vertex normal, ambient included.
    Albedo,     ///< The material's colour.
    Normal,     ///< In world space, with the normal map applied.
    Depth,      ///< Metres along the view axis.
    Backfaces,  ///< The backs of single-sided faces in red.
    Charts,     ///< Each lightmap chart in a colour of its own.
    Texels,     ///< A chequerboard of lightmap texels.
    Probes,     ///< The lighting, with a ball at each probe.
};

enum class Detail {
    High,
    Low,  ///< Colour times light, with no normal maps, highlights or reflections.
};

/// Numbers beyond what the GPU offers are lowered to that.
struct RenderOptions {
    Detail detail = Detail::High;
    std::optional<int> msaa;        ///< Samples per pixel. If absent, 4 on a GPU and 1 on a software driver.
    std::optional<int> anisotropy;  ///< If absent, 8 on a GPU and 1 on a software driver.
};

/// One picture of the world.
struct View {
    Camera camera;
    glm::ivec2 size{1280, 720};  ///< In pixels.
    Show show = Show::Final;
    const Hud* hud = nullptr;  ///< Drawn over it after tone mapping, and so left out of linear pictures.
};

struct FrameStatistics {
    std::size_t triangles = 0;  ///< Those that culling left in view.
    std::size_t drawCalls = 0;  ///< Of every pass, shadows included.
};

/// What the current context's GPU takes, for `LoadOptions`.
TextureSupport queryTextureSupport(GlLoader loader);

/// Draws a world with the host's OpenGL context. The world must outlive it, and the context must be current
/// in every call, the destructor included. It sets the OpenGL state that it needs, and does not restore the host's.
class Renderer {
public:
    Renderer(GlLoader loader, const World& world, const RenderOptions& options = {});
    Renderer(GlLoader loader, World&& world, const RenderOptions& options = {}) = delete;
    ~Renderer();
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;

    /// Draws sRGB colour into an OpenGL framebuffer, which needs no depth; 0 is the window's.
    /// Automatic exposure adapts as the world's time passes.
    FrameStatistics draw(const View& view, unsigned framebuffer = 0);

    /// Draws the same frame where nobody sees it, and waits for the GPU to finish. For timing.
    FrameStatistics drawOffscreen(const View& view);

    /// What a window shows once its exposure has settled.
    ByteImage capture(const View& view);

    /// Linear values, before exposure and tone mapping. Alpha is 0 where no surface was drawn.
    HdrImage captureLinear(const View& view);

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace sconce
