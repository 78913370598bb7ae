#pragma once

#include <memory>
#include <string>

#include "sconce/context.hpp"
#include "sconce/input.hpp"

// OpenGL contexts, for a program that has none of its own. Part of Sconce::platform.

namespace sconce {

struct WindowOptions {
    std::string title = "Sconce";
    glm::ivec2 size{1280, 720};  ///< In points, which a dense display fills with more pixels.
    Api api = Api::Gl;
    bool mouseLook = false;    ///< A click captures the mouse, and does nothing else.
    bool depthBuffer = false;  ///< For `RenderOptions::borrowDepth`, or for `Destination::depth`.
    bool escapeCloses = true;  ///< With the mouse free. Turn it off for a game whose Esc opens a menu.
};

/// A resizable window, whose context is current from the start. Throws `Error` where there is no display.
/// In a browser it is the page's canvas, and its frames must come from `run` in app.hpp.
class Window {
public:
    explicit Window(const WindowOptions& options = {});
    ~Window();

    static GlLoader loader();

    /// Reads the input for a new frame. False once the window is closed.
    bool nextFrame();
    /// Has the next `nextFrame` return false.
    void close();
    const Input& input() const;
    /// Whether the system has asked for the picture again, as when another window has moved off this one.
    bool wasUncovered() const;

    /// In pixels.
    glm::ivec2 size() const;
    float pixelsPerPoint() const;
    void setTitle(const std::string& title);

    /// A captured mouse has no cursor, and gives all of its motion to `Input::look`. Esc frees it.
    void captureMouse(bool captured);
    bool mouseCaptured() const;

    /// Shows what was drawn, in step with the display.
    void present();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// A context that needs no display, current from the start. Throws `Error` where there is no driver.
/// A browser has none.
class HeadlessContext {
public:
    explicit HeadlessContext(Api api = Api::Gl);
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

    static GlLoader loader();

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace sconce
