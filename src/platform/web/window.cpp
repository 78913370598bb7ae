// A window that is the page's canvas.

#include "sconce/window.hpp"

#include <span>
#include <string_view>

#include <emscripten/emscripten.h>
#include <emscripten/html5.h>

#include "platform/input_state.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

constexpr const char* kCanvas = "#view";
constexpr double kMostPixelRatio = 2;  // A phone's third pixel costs more than it shows.

// By `KeyboardEvent.code`, which names a key's place, as `Key` does.
std::optional<Key> keyAt(std::string_view code) {
    const auto after = [](Key first, int steps) { return static_cast<Key>(static_cast<int>(first) + steps); };
    if (code.size() == 4 && code.starts_with("Key")) return after(Key::A, code[3] - 'A');
    if (code.size() == 6 && code.starts_with("Digit"))
        return code[5] == '0' ? Key::Digit0 : after(Key::Digit1, code[5] - '1');
    int steps = 0;
    for (const std::string_view name : {"Enter", "Escape", "Backspace", "Tab", "Space", "ArrowRight", "ArrowLeft",
                                        "ArrowDown", "ArrowUp", "Shift", "Control"}) {
        if (code.starts_with(name)) return after(Key::Enter, steps);
        ++steps;
    }
    return std::nullopt;
}

glm::vec2 sizeInPoints() {
    glm::dvec2 size(1);
    emscripten_get_element_css_size(kCanvas, &size.x, &size.y);
    return glm::max(size, 1.0);
}

bool isPointerLocked() {
    EmscriptenPointerlockChangeEvent status{};
    return emscripten_get_pointerlock_status(&status) == EMSCRIPTEN_RESULT_SUCCESS && status.isActive != 0;
}

}  // namespace

struct Window::State {
    platform::InputState events;
    Input input;
    std::bitset<kKeyCount> padKeys;
    glm::ivec2 size{1};
    bool mouseLook = false;
    bool closed = false;
    bool contextLost = false;

    static State& of(void* address) { return *static_cast<State*>(address); }

    // Each returns whether the browser is to do nothing more with the event.
    static EM_BOOL onKey(int type, const EmscriptenKeyboardEvent* event, void* self) {
        const std::optional<Key> key = keyAt(event->code);
        of(self).events.setKey(key, type == EMSCRIPTEN_EVENT_KEYDOWN);
        return key && event->metaKey == 0 && event->altKey == 0 && (event->ctrlKey == 0 || isPointerLocked());
    }

    static EM_BOOL onMouse(int type, const EmscriptenMouseEvent* event, void* self) {
        State& state = of(self);
        if (type == EMSCRIPTEN_EVENT_MOUSEMOVE) {
            state.events.coming.cursor = glm::vec2(event->targetX, event->targetY) / sizeInPoints();
            if (event->buttons != 0 || isPointerLocked())
                state.events.coming.look += glm::vec2(event->movementX, event->movementY);
        } else if (type == EMSCRIPTEN_EVENT_MOUSEDOWN && event->button == 0 && state.mouseLook && !isPointerLocked()) {
            emscripten_request_pointerlock(kCanvas, EM_FALSE);  // A browser grants that only within a click.
        } else if (event->button == 0 || event->button == 2) {
            state.events.setKey(event->button == 0 ? Key::MouseLeft : Key::MouseRight,
                                type == EMSCRIPTEN_EVENT_MOUSEDOWN);
        }
        return EM_FALSE;
    }

    static EM_BOOL onWheel(int /*type*/, const EmscriptenWheelEvent* event, void* self) {
        constexpr double kPointsPerNotch = 100, kLinesPerNotch = 3;
        of(self).events.coming.wheel -=
            static_cast<float>(event->deltaY / (event->deltaMode == 0 ? kPointsPerNotch : kLinesPerNotch));
        return EM_TRUE;
    }

    static EM_BOOL onTouch(int type, const EmscriptenTouchEvent* event, void* self) {
        const glm::vec2 points = sizeInPoints();
        for (const EmscriptenTouchPoint& finger : std::span(event->touches, event->numTouches)) {
            if (finger.isChanged == 0) continue;
            of(self).events.setFinger(static_cast<int>(finger.identifier),
                                      glm::vec2(finger.targetX, finger.targetY) / points, points,
                                      type == EMSCRIPTEN_EVENT_TOUCHEND || type == EMSCRIPTEN_EVENT_TOUCHCANCEL);
        }
        return EM_TRUE;
    }

    static EM_BOOL onBlur(int /*type*/, const EmscriptenFocusEvent* /*event*/, void* self) {
        of(self).events.releaseAll();
        return EM_FALSE;
    }

    static EM_BOOL onContextLost(int /*type*/, const void* /*event*/, void* self) {
        of(self).contextLost = true;
        return EM_FALSE;
    }

    void listen() {
        emscripten_set_keydown_callback(EMSCRIPTEN_EVENT_TARGET_WINDOW, this, EM_FALSE, onKey);
        emscripten_set_keyup_callback(EMSCRIPTEN_EVENT_TARGET_WINDOW, this, EM_FALSE, onKey);
        emscripten_set_blur_callback(EMSCRIPTEN_EVENT_TARGET_WINDOW, this, EM_FALSE, onBlur);
        emscripten_set_mousemove_callback(kCanvas, this, EM_FALSE, onMouse);
        emscripten_set_mousedown_callback(kCanvas, this, EM_FALSE, onMouse);
        emscripten_set_mouseup_callback(EMSCRIPTEN_EVENT_TARGET_WINDOW, this, EM_FALSE, onMouse);
        emscripten_set_wheel_callback(kCanvas, this, EM_FALSE, onWheel);
        emscripten_set_touchstart_callback(kCanvas, this, EM_FALSE, onTouch);
        emscripten_set_touchmove_callback(kCanvas, this, EM_FALSE, onTouch);
        emscripten_set_touchend_callback(kCanvas, this, EM_FALSE, onTouch);
        emscripten_set_touchcancel_callback(kCanvas, this, EM_FALSE, onTouch);
        emscripten_set_webglcontextlost_callback(kCanvas, this, EM_FALSE, onContextLost);
    }

    // The numbers are those of the W3C's standard gamepad.
    void readGamepads() {
        constexpr int kButtons[]{0, 1, 2, 3, 4, 5, 10, 9, 12, 13, 14, 15};  // As in PadButton.
        constexpr int kLeftTrigger = 6, kRightTrigger = 7;
        std::bitset<kKeyCount> keys;
        const int count =
            emscripten_sample_gamepad_data() == EMSCRIPTEN_RESULT_SUCCESS ? emscripten_get_num_gamepads() : 0;
        for (int index = 0; index < count; ++index) {
            EmscriptenGamepadEvent pad{};
            if (emscripten_get_gamepad_status(index, &pad) != EMSCRIPTEN_RESULT_SUCCESS) continue;
            events.addAxes({pad.axis[0], pad.axis[1]}, {pad.axis[2], pad.axis[3]},
                           static_cast<float>(pad.analogButton[kRightTrigger] - pad.analogButton[kLeftTrigger]));
            for (std::size_t i = 0; i < std::size(kButtons); ++i) {
                if (pad.digitalButton[kButtons[i]] != 0)
                    keys.set(static_cast<std::size_t>(keyOf(static_cast<platform::PadButton>(i))));
            }
        }
        for (std::size_t key = 0; key < kKeyCount; ++key) {
            if (keys[key] != padKeys[key]) events.setKey(static_cast<Key>(key), keys[key]);
        }
        padKeys = keys;
    }

    void fitCanvas() {
        const auto ratio = static_cast<float>(std::min(emscripten_get_device_pixel_ratio(), kMostPixelRatio));
        const glm::ivec2 wanted = glm::max(glm::round(sizeInPoints() * ratio), 1.0f);
        if (std::exchange(size, wanted) != wanted) emscripten_set_canvas_element_size(kCanvas, size.x, size.y);
    }
};

Window::Window(const WindowOptions& options) : state_(std::make_unique<State>()) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.antialias = EM_FALSE;  // The renderer has targets of its own.
    attributes.depth = options.depthBuffer;
    emscripten_webgl_make_context_current(emscripten_webgl_create_context(kCanvas, &attributes));
    if (emscripten_webgl_get_current_context() == 0) throw Error("this browser refuses the page a WebGL 2 context");
    state_->mouseLook = options.mouseLook;
    state_->listen();
    state_->fitCanvas();
    setTitle(options.title);
}

Window::~Window() {
    emscripten_html5_remove_all_event_listeners();
    captureMouse(false);
}

GlLoader Window::loader() {
    return emscripten_webgl_get_proc_address;
}

bool Window::nextFrame() {
    if (state_->contextLost) throw Error("the browser has taken the GPU away from this page");
    state_->fitCanvas();
    state_->readGamepads();
    state_->input = state_->events.takeFrame();
    return !state_->closed;
}

void Window::close() {
    state_->closed = true;
}

const Input& Window::input() const {
    return state_->input;
}

bool Window::wasUncovered() const {
    return false;
}

glm::ivec2 Window::size() const {
    return state_->size;
}

float Window::pixelsPerPoint() const {
    return static_cast<float>(state_->size.x) / sizeInPoints().x;
}

void Window::setTitle(const std::string& title) {
    emscripten_set_window_title(title.c_str());
}

void Window::captureMouse(bool captured) {
    captured ? emscripten_request_pointerlock(kCanvas, EM_TRUE) : emscripten_exit_pointerlock();
}

bool Window::mouseCaptured() const {
    return isPointerLocked();
}

void Window::present() {}

}  // namespace sconce
