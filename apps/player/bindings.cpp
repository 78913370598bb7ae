// The player as JavaScript sees it. page/runtime.d.ts has the types.

#include <memory>

#include <emscripten/bind.h>
#include <emscripten/html5.h>
#include <sconce/baked_files.hpp>

#include "player.hpp"

namespace sconce::web {
namespace {

using emscripten::val;

void* findFunction(const char* name) {
    return emscripten_webgl_get_proc_address(name);
}

// JavaScript cannot read a C++ exception, so each is thrown again as one of its own.
template <auto Function>
struct Guarded;

template <class Result, class... Arguments, Result (*Function)(Arguments...)>
struct Guarded<Function> {
    static Result call(Arguments... arguments) {
        std::string message;
        try {
            return Function(arguments...);
        } catch (const std::bad_alloc&) {
            message = "the level needs more memory than this browser gives";
        } catch (const std::exception& error) {
            message = error.what();
        }
        val::global("Error").new_(message).throw_();
        __builtin_unreachable();
    }
};

// Also after a lost context, whose extensions must be asked for again.
void openContext(const std::string& canvas) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.depth = attributes.antialias = EM_FALSE;  // The renderer has targets of its own.
    if (emscripten_webgl_make_context_current(emscripten_webgl_create_context(canvas.c_str(), &attributes)) != 0 ||
        emscripten_webgl_get_current_context() == 0) {
        throw Error("this browser refuses the page a WebGL 2 context");
    }
}

// Each file is dropped from the map as it is read, so that it is in memory once.
FileSource sourceOf(const val& files, bool consume) {
    return [files, consume](const std::string& name) {
        const val file = files.call<val>("get", name);
        if (file.isUndefined()) return Bytes();
        Bytes bytes(file["length"].as<std::size_t>());
        val(emscripten::typed_memory_view(bytes.size(), bytes.data())).call<void>("set", file);
        if (consume) files.call<void>("delete", name);
        return bytes;
    };
}

val listFiles(const val& files) {
    return val::array(filesToLoad(sourceOf(files, false), queryTextureSupport(findFunction)));
}

Player* load(const val& files, const val& settings) {
    const auto warn = [](const std::string& message) { val::global("console").call<void>("warn", message); };
    RenderOptions options{.detail = settings["lowDetail"].as<bool>() ? Detail::Low : Detail::High};
    if (settings["msaa"].isNumber()) options.msaa = settings["msaa"].as<int>();
    if (settings["anisotropy"].isNumber()) options.anisotropy = settings["anisotropy"].as<int>();
    Scene scene = loadBakedLevel(sourceOf(files, true), {.support = queryTextureSupport(findFunction), .warn = warn});
    return new Player(std::move(scene), findFunction, options);
}

glm::vec2 pairOf(const val& list) {
    return {list[0].as<float>(), list[1].as<float>()};
}

glm::vec3 pointOf(const val& list) {
    return {pairOf(list), list[2].as<float>()};
}

// By `KeyboardEvent.code`, which names a key's place, as `Key` does.
std::bitset<kKeyCount> keysOf(const val& codes) {
    constexpr std::pair<const char*, Key> kKeys[]{
        {"KeyW", Key::W},      {"KeyA", Key::A},         {"KeyS", Key::S},          {"KeyD", Key::D},
        {"KeyE", Key::E},      {"KeyQ", Key::Q},         {"KeyF", Key::F},          {"KeyR", Key::R},
        {"Space", Key::Space}, {"Enter", Key::Enter},    {"ShiftLeft", Key::Shift}, {"ShiftRight", Key::Shift},
        {"ArrowUp", Key::Up},  {"ArrowDown", Key::Down}, {"ArrowLeft", Key::Left},  {"ArrowRight", Key::Right}};
    std::bitset<kKeyCount> keys;
    for (const auto& [code, key] : kKeys) {
        if (codes.call<bool>("has", val(code))) keys.set(static_cast<std::size_t>(key));
    }
    return keys;
}

void update(Player& player, const val& input) {
    for (const val& tap : emscripten::vecFromJSArray<val>(input["taps"])) player.workDoorAt(pairOf(tap));
    const std::bitset<kKeyCount> wentDown = keysOf(input["wentDown"]);
    player.update({.seconds = input["seconds"].as<float>(),
                   .held = keysOf(input["held"]) | wentDown,
                   .wentDown = wentDown,
                   .look = pairOf(input["look"]),
                   .wheel = input["wheel"].as<float>(),
                   .leftStick = pairOf(input["stick"])});
}

void draw(Player& player, int width, int height) {
    player.draw({width, height});
}

val cameraOf(Player& player) {
    const auto listOf = [](const glm::vec3& point) { return val::array(std::vector{point.x, point.y, point.z}); };
    val camera = val::object();
    camera.set("eye", listOf(player.camera().position));
    camera.set("at", listOf(player.camera().lookAt));
    camera.set("fov", player.camera().fov);
    return camera;
}

void lookFrom(Player& player, const val& view) {
    player.lookFrom({.position = pointOf(view["eye"]), .lookAt = pointOf(view["at"]), .fov = view["fov"].as<float>()});
}

val switchesOf(Player& player) {
    val list = val::array();
    for (const Switch& entry : player.switches()) {
        val item = val::object();
        item.set("name", entry.name);
        item.set("isDoor", entry.isDoor);
        item.set("on", entry.on);
        list.call<void>("push", item);
    }
    return list;
}

void turn(Player& player, const std::string& name, bool on) {
    player.turn(name, on);
}

void set(Player& player, const std::string& name, float value) {
    player.set(name, value);
}

void skip(Player& player, double seconds) {
    player.skip(seconds);
}

}  // namespace

EMSCRIPTEN_BINDINGS(sconce) {
    emscripten::function("openContext", &Guarded<openContext>::call);
    emscripten::function("filesToLoad", &Guarded<listFiles>::call);
    emscripten::function("load", &Guarded<load>::call, emscripten::allow_raw_pointers());
    emscripten::class_<Player>("Player")
        .function("update", &Guarded<update>::call)
        .function("draw", &Guarded<draw>::call)
        .function("skip", &Guarded<skip>::call)
        .function("pause", &Player::pause)
        .function("camera", &cameraOf)
        .function("lookFrom", &lookFrom)
        .function("walking", &Player::walking)
        .function("notice", &Player::notice)
        .function("switches", &switchesOf)
        .function("turn", &Guarded<turn>::call)
        .function("set", &Guarded<set>::call)
        .function("forgetContext", &Player::forgetContext);
}

}  // namespace sconce::web
