// The player as JavaScript sees it. page/runtime.d.ts has the types.

#include <memory>

#include <emscripten/bind.h>
#include <emscripten/html5.h>
#include <sconce/baked_files.hpp>

#include "guarded.hpp"
#include "player.hpp"

namespace sconce::web {
namespace {

using emscripten::val;

// Also after a lost context, whose extensions must be asked for again.
void openContext(const std::string& canvas, bool withDepth) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.antialias = EM_FALSE;  // The renderer has targets of its own.
    attributes.depth = withDepth;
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
        if (consume) files.call<void>("delete", name);
        return bytesIn(file);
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
    options.borrowDepth = options.msaa == 1;
    const auto scale = settings["scale"].isNumber() ? std::optional(settings["scale"].as<float>()) : std::nullopt;
    Scene scene = loadBakedLevel(sourceOf(files, true), {.support = queryTextureSupport(findFunction), .warn = warn});
    return new Player(std::move(scene), findFunction, options, scale);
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

val listOf(const glm::vec3& point) {
    return val::array(std::vector{point.x, point.y, point.z});
}

val objectOf(const Camera& camera, bool exactFov) {
    val object = val::object();
    object.set("eye", listOf(camera.position));
    object.set("at", listOf(camera.lookAt));
    object.set("up", listOf(camera.up));
    object.set("fov", camera.fov);
    object.set("exactFov", exactFov);
    return object;
}

void update(Player& player, const val& input) {
    const std::bitset<kKeyCount> wentDown = keysOf(input["wentDown"]);
    player.update({.seconds = input["seconds"].as<float>(),
                   .held = keysOf(input["held"]) | wentDown,
                   .wentDown = wentDown,
                   .look = pairOf(input["look"]),
                   .wheel = input["wheel"].as<float>(),
                   .leftStick = pairOf(input["stick"])});
}

bool tap(Player& player, const val& place) {
    return player.tap(pairOf(place));
}

void skip(Player& player, double seconds) {
    player.world().advance(seconds);
}

void resize(Player& player, int width, int height) {
    player.resize({width, height});
}

void prepare(Player& player) {
    player.prepare();
}

bool isStale(Player& player) {
    return player.isStale();
}

bool draw(Player& player, float seconds) {
    return player.draw(seconds);
}

glm::mat4 matrixOf(const val& list) {
    glm::mat4 matrix;
    val(emscripten::typed_memory_view(sizeof matrix / sizeof(float), &matrix[0].x)).call<void>("set", list);
    return matrix;
}

void drawInHeadset(Player& player, const val& given) {
    HeadsetFrame frame{given["seconds"].as<float>(), matrixOf(given["head"]), given["turn"].as<float>()};
    for (const val& pointer : emscripten::vecFromJSArray<val>(given["pointers"]))
        frame.pointers.push_back({matrixOf(pointer["pose"]), pointer["selects"].as<bool>()});
    for (const val& eye : emscripten::vecFromJSArray<val>(given["eyes"])) {
        frame.size = pairOf(eye["size"]);
        frame.eyes.push_back(
            {{matrixOf(eye["view"]), matrixOf(eye["projection"])},
             {.framebuffer = given["framebuffer"].as<unsigned>(), .corner = pairOf(eye["corner"]), .opaque = true}});
    }
    player.drawInHeadset(std::move(frame));
}

val cameraOf(Player& player) {
    return objectOf(player.visitor().camera(), player.visitor().exactFov());
}

void lookFrom(Player& player, const val& view) {
    player.visitor().lookFrom({pointOf(view["eye"]), pointOf(view["at"]), pointOf(view["up"]), view["fov"].as<float>()},
                              view["exactFov"].as<bool>());
}

void arrive(Player& player) {
    player.visitor().arrive();
}

bool isWalking(Player& player) {
    return player.visitor().walking();
}

void setWalking(Player& player, bool walks) {
    player.visitor().setWalking(walks);
}

std::string takeNotice(Player& player) {
    return std::string(player.visitor().takeNotice());
}

val viewpointsOf(Player& player) {
    val list = val::array();
    for (const NamedCamera& viewpoint : player.world().scene().viewpoints) {
        val item = val::object();
        item.set("name", viewpoint.name);
        item.set("camera", objectOf(viewpoint.camera, false));
        list.call<void>("push", item);
    }
    return list;
}

val switchesOf(Player& player) {
    val list = val::array();
    for (const Switch& entry : player.switchboard().switches()) {
        val item = val::object();
        item.set("name", entry.name);
        item.set("isDoor", entry.isDoor);
        item.set("value", entry.value);
        list.call<void>("push", item);
    }
    return list;
}

void turn(Player& player, const std::string& name, bool on) {
    player.switchboard().turn(name, on);
}

void set(Player& player, const std::string& name, float value) {
    player.switchboard().set(name, value);
}

}  // namespace

EMSCRIPTEN_BINDINGS(sconce) {
    emscripten::function("openContext", &Guarded<openContext>::call);
    emscripten::function("filesToLoad", &Guarded<listFiles>::call);
    emscripten::function("load", &Guarded<load>::call, emscripten::allow_raw_pointers());
    emscripten::class_<Player>("Player")
        .function("update", &Guarded<update>::call)
        .function("tap", &Guarded<tap>::call)
        .function("skip", &Guarded<skip>::call)
        .function("pause", &Player::pause)
        .function("resize", &resize)
        .function("prepare", &Guarded<prepare>::call)
        .function("isStale", &Guarded<isStale>::call)
        .function("draw", &Guarded<draw>::call)
        .function("drawInHeadset", &Guarded<drawInHeadset>::call)
        .function("leaveHeadset", &Player::leaveHeadset)
        .function("camera", &cameraOf)
        .function("lookFrom", &lookFrom)
        .function("arrive", &arrive)
        .function("walking", &isWalking)
        .function("setWalking", &setWalking)
        .function("takeNotice", &takeNotice)
        .function("viewpoints", &viewpointsOf)
        .function("switches", &switchesOf)
        .function("turn", &Guarded<turn>::call)
        .function("set", &Guarded<set>::call)
        .function("forgetContext", &Player::forgetContext);
}

}  // namespace sconce::web
