#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>

#include "sconce/context.hpp"
#include "sconce/debug_lines.hpp"
#include "sconce/hud.hpp"
#include "sconce/load.hpp"
#include "sconce/world.hpp"

namespace sconce {

namespace gpu {
class ProgramStore;
}
namespace render {
class ViewRenderer;
}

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

/// How much bandwidth a GPU has to spare, judged by the name of its family.
enum class DeviceClass {
    Desktop,    ///< And any GPU that is not known to be a phone's.
    Phone,      ///< Or a tablet, or a headset.
    WeakPhone,  ///< An old or a cheap one, or a small board.
};

/// The quality settings, which mean the same on every driver.
/// They last as long as a renderer. Numbers beyond what the GPU offers are lowered to that.
struct RenderOptions {
    Detail detail = Detail::High;
    std::optional<int> msaa;        ///< Samples per pixel. If absent, 4.
    std::optional<int> anisotropy;  ///< Of the maps of meshes. If absent, 8, 4 or 2, by the `DeviceClass`.
    /// Of terrain and water. They fill the picture at a slant, where anisotropic filtering costs the most.
    int terrainAnisotropy = 1;
    float terrainDetail = 1;  ///< The share of its budget of triangles that a terrain gets: above 0, and at most 1.
    /// Lets `draw` overwrite all of its destination's depth buffer, if that has one. It can then draw many frames
    /// straight into the destination, which saves a copy of the picture.
    bool borrowDepth = false;
    /// For the shadows of lamps, from 0 to 16. A spot takes one, a point six, and a second sun up to four.
    int shadowMaps = 16;
};

/// A camera as OpenGL's matrices, such as a headset gives for each eye.
struct CameraMatrices {
    /// Looks along its own -Z. It may turn, move and scale evenly, but not mirror.
    glm::mat4 viewFromWorld{1};
    /// Any perspective, as from `glm::frustum`. Its near and far planes clip nothing: they serve `Destination::depth`.
    glm::mat4 clipFromView{1};
};

/// One picture of the world.
struct View {
    Camera camera;
    glm::ivec2 size{1280, 720};  ///< In pixels. With none, as in a minimised window, nothing is drawn.
    Show show = Show::Final;
    const Hud* hud = nullptr;                ///< Drawn over it after tone mapping, and so left out of linear pictures.
    std::optional<CameraMatrices> matrices;  ///< In place of `camera`.
    std::optional<float> exposure;           ///< In place of the scene's.
    /// Above 0, and at most 1. The world is drawn this much smaller each way, and stretched to `size` under the HUD.
    /// Linear pictures ignore it.
    float scale = 1;
    const DebugLines* lines = nullptr;
    std::optional<Post> post;  ///< In place of the scene's.
    /// Number the views that one frame has. Each then keeps its own automatic exposure and its own targets.
    int id = 0;
};

/// Through a place in the view, from (0, 0) at its top left to (1, 1), for picking. It passes what is hidden.
Ray rayThrough(const View& view, const glm::vec2& place);
/// The other way, for a label. Absent for a point behind the camera.
std::optional<glm::vec2> placeInView(const View& view, const glm::vec3& point);

/// The rectangle of an OpenGL framebuffer that a view fills. The rest is left as it is.
struct Destination {
    unsigned framebuffer = 0;  ///< 0 is the window's. It may be sRGB or not, and needs no depth buffer.
    glm::ivec2 corner{0};      ///< The bottom left, as for `glViewport`.
    /// Also fills the depth buffer as `View::matrices` would, so that the host can draw its own things into the scene.
    bool depth = false;
    /// Says that it is not sRGB, and that OpenGL must not be asked about it, as WebXR demands of its own.
    bool opaque = false;
};

/// One of a headset's two.
struct Eye {
    CameraMatrices matrices;
    Destination destination;
};

struct FrameStatistics {
    std::size_t triangles = 0;  ///< Those that culling left in view.
    std::size_t drawCalls = 0;  ///< Of every pass, shadows included.
};

/// How a new frame would differ from the last.
enum class Change {
    None,
    Settling,  ///< Only in that the exposure is adapting, or that a texture has been replaced.
    Moving,
};

/// What the current context's GPU takes, for `LoadOptions`. It changes no OpenGL state.
TextureSupport queryTextureSupport(GlLoader loader);
DeviceClass queryDeviceClass(GlLoader loader);

/// `sconce/programs` in the user's cache folder, for `Renderer::cacheProgramsIn`. Empty if the system names none.
std::filesystem::path userProgramCache();

/// Draws a world with the host's OpenGL context. The world must outlive it, and the context must be current in every
/// call, the destructor included. Each call throws `Error` for a view or a level that the GPU cannot draw.
/// If another world is assigned to its own, as for the next level, the next drawing frees the old one on the
/// GPU and uploads the new one. It keeps the programs that it has linked.
/// It sets the OpenGL state that it needs and does not restore the host's, but leaves none of its own vertex arrays,
/// samplers or programs bound.
class Renderer {
public:
    Renderer(GlLoader loader, const World& world, const RenderOptions& options = {});
    Renderer(GlLoader loader, World&& world, const RenderOptions& options = {}) = delete;
    ~Renderer();
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;

    /// Those that it was given, with what was absent chosen, and all within what the GPU offers.
    RenderOptions options();

    /// Keeps the programs that it links from now on in a folder, which it makes, and takes them from there in later
    /// runs. An entry that is damaged or out of date is linked again. An empty path keeps none.
    void cacheProgramsIn(const std::filesystem::path& folder);

    /// Links and uploads all that the world, as it is, can need in views like this one from any place and with its
    /// doors and lights in any state, so that nothing hitches on first sight. It draws into no destination.
    void prepare(const View& view);

    /// What `draw` would show that the last one did not, whatever the `scale`. It calls no OpenGL.
    /// The world's time may bring a change at any moment, so ask again after each `World::advance`.
    Change pendingChange(const View& view) const;

    /// Draws sRGB colour, and leaves the destination bound with its viewport set. Automatic exposure adapts as the
    /// world's time passes, so views with one `id` that are drawn at one time share it.
    FrameStatistics draw(const View& view, const Destination& destination = {});

    /// Draws a view of that size for each eye, in place of its camera. With `OVR_multiview2` both are drawn at once,
    /// where docs/headsets.md says so.
    FrameStatistics drawStereo(const View& view, const std::array<Eye, 2>& eyes);

    /// Has the materials that read one of the world's textures show this view in its place, as a screen would, until
    /// the next such call or `World::setTexture`. Give the view an `id` of its own.
    FrameStatistics drawToTexture(const View& view, int texture);

    /// Draws the same frame where nobody sees it, and waits for the GPU to finish. For timing.
    FrameStatistics drawOffscreen(const View& view);

    /// What a window shows once its exposure has settled.
    ByteImage capture(const View& view);

    /// Linear values, before exposure and tone mapping. Alpha is 0 where no surface was drawn.
    HdrImage captureLinear(const View& view);

    /// Forgets all that was on the GPU, without calling OpenGL. Call it when a phone or a browser has taken the context
    /// away. The next drawing uploads the world again, into the context that is current by then.
    void forgetContext();

private:
    render::ViewRenderer& rebuilt();

    GlLoader loader_;
    const World* world_;
    RenderOptions options_;
    std::shared_ptr<const gpu::ProgramStore> programs_;
    std::unique_ptr<render::ViewRenderer> implementation_;
};

}  // namespace sconce
