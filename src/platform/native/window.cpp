#include "sconce/window.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <SDL.h>

#include "platform/input_state.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

std::optional<Key> keyAt(SDL_Scancode code) {
    const auto counted = [code](Key first, SDL_Scancode firstCode) {
        return static_cast<Key>(static_cast<int>(first) + code - firstCode);
    };
    // Both lists follow the order of the USB keyboard standard.
    if (code >= SDL_SCANCODE_A && code <= SDL_SCANCODE_SPACE) return counted(Key::A, SDL_SCANCODE_A);
    if (code >= SDL_SCANCODE_RIGHT && code <= SDL_SCANCODE_UP) return counted(Key::Right, SDL_SCANCODE_RIGHT);
    if (code == SDL_SCANCODE_LSHIFT || code == SDL_SCANCODE_RSHIFT) return Key::Shift;
    if (code == SDL_SCANCODE_LCTRL || code == SDL_SCANCODE_RCTRL) return Key::Control;
    return std::nullopt;
}

std::optional<Key> keyOfButton(int button) {
    if (button == SDL_BUTTON_LEFT) return Key::MouseLeft;
    if (button == SDL_BUTTON_RIGHT) return Key::MouseRight;
    return std::nullopt;
}

std::optional<Key> keyOfPadButton(int button) {
    // As in PadButton.
    constexpr SDL_GameControllerButton kButtons[]{SDL_CONTROLLER_BUTTON_A,
                                                  SDL_CONTROLLER_BUTTON_B,
                                                  SDL_CONTROLLER_BUTTON_X,
                                                  SDL_CONTROLLER_BUTTON_Y,
                                                  SDL_CONTROLLER_BUTTON_LEFTSHOULDER,
                                                  SDL_CONTROLLER_BUTTON_RIGHTSHOULDER,
                                                  SDL_CONTROLLER_BUTTON_LEFTSTICK,
                                                  SDL_CONTROLLER_BUTTON_START,
                                                  SDL_CONTROLLER_BUTTON_DPAD_UP,
                                                  SDL_CONTROLLER_BUTTON_DPAD_DOWN,
                                                  SDL_CONTROLLER_BUTTON_DPAD_LEFT,
                                                  SDL_CONTROLLER_BUTTON_DPAD_RIGHT};
    const auto* found = std::find(std::begin(kButtons), std::end(kButtons), button);
    if (found == std::end(kButtons)) return std::nullopt;
    return platform::keyOf(static_cast<platform::PadButton>(found - kButtons));
}

// Those that are plugged in, which all steer together. Where SDL cannot look for any, there are none.
class Gamepads {
public:
    Gamepads() = default;
    Gamepads(const Gamepads&) = delete;
    Gamepads& operator=(const Gamepads&) = delete;

    ~Gamepads() {
        pads_.clear();
        if (started_) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    }

    // For each that SDL announces, which includes those that were there at the start.
    void open(int device) {
        std::erase_if(pads_, [](const auto& pad) { return !SDL_GameControllerGetAttached(pad.get()); });
        if (SDL_GameController* pad = SDL_GameControllerOpen(device)) pads_.emplace_back(pad, SDL_GameControllerClose);
    }

    void readAxes(platform::InputState& input) const {
        for (const auto& pad : pads_) {
            const auto axis = [&](SDL_GameControllerAxis which) {
                return static_cast<float>(SDL_GameControllerGetAxis(pad.get(), which)) / SDL_JOYSTICK_AXIS_MAX;
            };
            input.addAxes({axis(SDL_CONTROLLER_AXIS_LEFTX), axis(SDL_CONTROLLER_AXIS_LEFTY)},
                          {axis(SDL_CONTROLLER_AXIS_RIGHTX), axis(SDL_CONTROLLER_AXIS_RIGHTY)},
                          axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT) - axis(SDL_CONTROLLER_AXIS_TRIGGERLEFT));
        }
    }

private:
    bool started_ = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
    std::vector<std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)>> pads_;
};

struct VideoSystem {
    VideoSystem() {
        // Where Wayland cannot be running, merely trying it prints an error.
        if (std::string_view(SDL_GetPlatform()) == "Linux" && SDL_getenv("XDG_RUNTIME_DIR") == nullptr &&
            SDL_getenv("WAYLAND_DISPLAY") == nullptr) {
            SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11,KMSDRM,offscreen", SDL_HINT_DEFAULT);
        }
        if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) throw Error(std::string("no display: ") + SDL_GetError());
    }
    ~VideoSystem() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
    VideoSystem(const VideoSystem&) = delete;
    VideoSystem& operator=(const VideoSystem&) = delete;
};

}  // namespace

struct Window::State {
    VideoSystem video;
    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window{nullptr, SDL_DestroyWindow};
    std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> context{nullptr, SDL_GL_DeleteContext};
    Gamepads gamepads;
    bool mouseLook = false;
    bool escapeCloses = true;
    bool closed = false;
    bool uncovered = false;
    Input input;
    platform::InputState events;

    glm::vec2 sizeInPoints() const {
        glm::ivec2 points;
        SDL_GetWindowSize(window.get(), &points.x, &points.y);
        return points;
    }

    void moveMouse(const SDL_MouseMotionEvent& motion) {
        events.coming.cursor = (glm::vec2(motion.x, motion.y) + 0.5f) / sizeInPoints();
        if (SDL_GetRelativeMouseMode() || motion.state != 0) events.coming.look += glm::vec2(motion.xrel, motion.yrel);
    }

    void handle(const SDL_Event& event) {
        switch (event.type) {
            case SDL_QUIT:
                closed = true;
                break;
            case SDL_WINDOWEVENT:
                uncovered |= event.window.event == SDL_WINDOWEVENT_EXPOSED;
                break;
            case SDL_KEYDOWN:
            case SDL_KEYUP:
                events.setKey(keyAt(event.key.keysym.scancode), event.type == SDL_KEYDOWN);
                break;
            case SDL_MOUSEBUTTONDOWN:
            case SDL_MOUSEBUTTONUP:
                events.setKey(keyOfButton(event.button.button), event.type == SDL_MOUSEBUTTONDOWN);
                break;
            case SDL_MOUSEMOTION:
                moveMouse(event.motion);
                break;
            case SDL_MOUSEWHEEL:
                events.coming.wheel += static_cast<float>(event.wheel.y);
                break;
            case SDL_FINGERDOWN:
            case SDL_FINGERMOTION:
            case SDL_FINGERUP:
                if (SDL_GetTouchDeviceType(event.tfinger.touchId) != SDL_TOUCH_DEVICE_DIRECT) break;  // A touchpad.
                events.setFinger(static_cast<int>(event.tfinger.fingerId), {event.tfinger.x, event.tfinger.y},
                                 sizeInPoints(), event.type == SDL_FINGERUP);
                break;
            case SDL_DROPFILE:
                events.coming.droppedFile = event.drop.file;
                [[fallthrough]];
            case SDL_DROPTEXT:
                SDL_free(event.drop.file);
                break;
            case SDL_CONTROLLERDEVICEADDED:
                gamepads.open(event.cdevice.which);
                break;
            case SDL_CONTROLLERBUTTONDOWN:
            case SDL_CONTROLLERBUTTONUP:
                events.setKey(keyOfPadButton(event.cbutton.button), event.type == SDL_CONTROLLERBUTTONDOWN);
                break;
            default:
                break;
        }
    }
};

Window::Window(const WindowOptions& options) : state_(std::make_unique<State>()) {
    // With no display, SDL settles for a driver whose windows nobody can see.
    if (std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen") throw Error("no display was found");

    const bool desktop = options.api == Api::Gl;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, desktop ? SDL_GL_CONTEXT_PROFILE_CORE : SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, desktop ? 3 : 0);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) {
        SDL_GL_SetAttribute(channel, 8);
    }
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, options.depthBuffer ? 24 : 0);
    state_->window.reset(SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          options.size.x, options.size.y,
                                          SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
    if (state_->window) state_->context.reset(SDL_GL_CreateContext(state_->window.get()));
    if (!state_->context) throw Error(std::string("cannot open a window: ") + SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput();  // Or an input method would take held keys for typing.
    state_->mouseLook = options.mouseLook;
    state_->escapeCloses = options.escapeCloses;
    if (options.mouseLook) SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, "0");  // Or a finger would capture the mouse.
}

Window::~Window() = default;

GlLoader Window::loader() {
    return SDL_GL_GetProcAddress;
}

bool Window::nextFrame() {
    state_->uncovered = false;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) state_->handle(event);
    state_->gamepads.readAxes(state_->events);
    if (state_->mouseLook && state_->events.coming.pressed(Key::MouseLeft) && !mouseCaptured()) {
        captureMouse(true);
        state_->events.swallow(Key::MouseLeft);
    }
    state_->input = state_->events.takeFrame();

    if (state_->input.pressed(Key::Escape)) {
        if (state_->escapeCloses && !mouseCaptured()) state_->closed = true;
        captureMouse(false);
    }
    return !state_->closed;
}

void Window::close() {
    state_->closed = true;
}

const Input& Window::input() const {
    return state_->input;
}

bool Window::wasUncovered() const {
    return state_->uncovered;
}

glm::ivec2 Window::size() const {
    glm::ivec2 pixels;
    SDL_GL_GetDrawableSize(state_->window.get(), &pixels.x, &pixels.y);
    return {std::max(pixels.x, 1), std::max(pixels.y, 1)};
}

float Window::pixelsPerPoint() const {
    int points = 0;
    SDL_GetWindowSize(state_->window.get(), &points, nullptr);
    return static_cast<float>(size().x) / static_cast<float>(std::max(points, 1));
}

void Window::setTitle(const std::string& title) {
    SDL_SetWindowTitle(state_->window.get(), title.c_str());
}

void Window::captureMouse(bool captured) {
    SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

bool Window::mouseCaptured() const {
    return SDL_GetRelativeMouseMode() == SDL_TRUE;
}

void Window::present() {
    SDL_GL_SwapWindow(state_->window.get());
}

}  // namespace sconce
