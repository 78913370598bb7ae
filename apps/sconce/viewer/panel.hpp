#pragma once

#include "gpu/texture.hpp"
#include "viewer.hpp"

namespace sconce::app {

/// The viewer's controls. It folds up into its title, which still tells of a bake.
class Panel {
public:
    explicit Panel(bool unfolded) : unfolded_(unfolded) {}

    /// Between `Gui::beginFrame` and `Gui::endFrame`. Tab folds and unfolds it, and an error unfolds it.
    void show(Viewer& viewer, const Input& input);
    /// Of a frame in which the picture moved. Any other would change the graph, and so ask for one more.
    void addFrameTime(float seconds);

private:
    void showCameraNotice(Viewer& viewer);
    void showFrame(const Viewer& viewer);
    void showAtlas(const Viewer& viewer);

    bool unfolded_;
    std::string lastError_;
    std::string cameraNotice_;
    std::chrono::steady_clock::time_point cameraNoticeEnds_;
    std::array<float, 90> milliseconds_{};  // The latest is the last.
    int page_ = 0;
    std::pair<int, int> atlasOf_{-1, -1};  // The scene and the page.
    gpu::Texture atlas_;
};

}  // namespace sconce::app
