#pragma once

#include <map>

#include "background_loader.hpp"
#include "navigator.hpp"
#include "sconce/renderer.hpp"

namespace sconce::app {

/// The level in the window, and all that can be done to it. The keys and the panel both work through this.
class Viewer {
public:
    struct Status {
        std::string path;
        std::string light = "unbaked";  ///< How the level is lit, in a word or two.
        bool bakeable = false;
        std::string stage;  ///< Of a load or a bake; empty when there is none.
        float fraction = 0;
        std::string error;
        std::string notice;
        RenderOptions options;  ///< As the renderer has chosen them.
        FrameStatistics frame;
        std::vector<BakeReport::Finding> findings;
        int shownFinding = -1;  ///< The one that was last flown to.
        int scenes = 0;         ///< Rises whenever the world is replaced.
    };

    /// Throws `Error` if the input cannot be loaded. After that, a failure only sets `Status::error`.
    Viewer(const ViewArguments& arguments, GlLoader loader);

    void update(const Input& input);
    Change pendingChange() const { return renderer_->pendingChange(view); }
    void draw();

    /// Shows another level instead, as soon as it has loaded.
    void open(const std::string& path);
    void bake();
    void cancelBake() { background_.cancel(); }
    /// Returns at the deadline, or as soon as no bake is keeping a scene back.
    void waitForBake(std::chrono::steady_clock::time_point deadline) { background_.waitForScene(deadline); }
    /// As `World::set`, and the value outlasts a reload.
    void set(const std::string& name, float value);
    void setCameraMode(CameraMode mode) { navigator_->setCameraMode(mode, *world_); }
    void resetView() { navigator_->reset(); }
    /// Flies to one of `Status::findings`.
    void showFinding(int index);
    std::string takeCameraNotice() { return navigator_->takeNotice(); }
    /// To the first free sconce-N.png of the current folder.
    void saveScreenshot();

    const Status& status() const { return status_; }
    const World& world() const { return *world_; }
    CameraMode cameraMode() const { return navigator_->cameraMode(); }

    View view;
    Quality quality = Quality::Draft;

private:
    void request(const InputArguments& input, bool bakes);
    void apply(BackgroundLoader::Update latest);
    void adopt(Scene scene);
    void toggleDoorInView();
    void fail(const std::string& message);

    bool watching_;
    GlLoader loader_;
    RenderOptions options_;
    InputArguments shown_, requested_;
    Status status_;
    std::map<std::string, float> settings_;
    std::unique_ptr<World> world_;
    std::optional<Renderer> renderer_;
    bool prepared_ = false;
    std::optional<Navigator> navigator_;
    std::optional<FileWatch> files_;
    std::chrono::steady_clock::time_point requestedAt_;
    BackgroundLoader background_;
};

}  // namespace sconce::app
