#include "viewer.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/containers.hpp"
#include "core/wording.hpp"
#include "drawing/drawing.hpp"
#include "drawing/quick_png.hpp"
#include "formats/baked/report_file.hpp"

namespace sconce::app {

Viewer::Viewer(const ViewArguments& arguments, GlLoader loader)
    : watching_(arguments.watch),
      loader_(loader),
      options_(optionsFrom(arguments.draw)),
      background_(queryTextureSupport(loader)) {
    options_.borrowDepth = true;
    request(arguments.input, watching_);
    background_.waitForScene(std::chrono::steady_clock::time_point::max());
    BackgroundLoader::Update latest = background_.takeUpdate();
    if (!latest.scene) throw Error(latest.error);
    apply(std::move(latest));
    applySettings(*world_, arguments.input, arguments.draw);
    for (const Setting& setting : arguments.draw.settings) settings_[setting.name] = setting.value;
    view = viewFrom(arguments.draw, world_->scene());
    navigator_.emplace(view.camera, *world_);
}

void Viewer::update(const Input& input) {
    if (!input.droppedFile.empty()) open(input.droppedFile);
    if (watching_ && files_ && files_->changed()) request(requested_, true);
    apply(background_.takeUpdate());
    navigator_->update(input, *world_);
    view.camera = navigator_->camera();
    if (input.pressed(Key::Enter)) toggleDoorInView();
    if (input.pressed(Key::P)) saveScreenshot();
    if (input.pressed(Key::B) && status_.bakeable) bake();
    if (const int count = countOf(status_.findings); input.pressed(Key::N) && count > 0) {
        const int shown = status_.shownFinding;
        showFinding(input.down(Key::Shift) ? (shown > 0 ? shown : count) - 1 : (shown + 1) % count);
    }
    world_->advance(input.seconds);
}

void Viewer::draw() {
    if (!std::exchange(prepared_, true)) renderer_->prepare(view);
    status_.frame = renderer_->draw(view);
}

void Viewer::open(const std::string& path) {
    request({.path = path}, watching_);
}

void Viewer::bake() {
    request(shown_, true);
}

void Viewer::request(const InputArguments& input, bool bakes) {
    requested_ = input;
    requestedAt_ = std::chrono::steady_clock::now();
    files_.reset();
    status_.error.clear();
    background_.start({input, input.path != shown_.path, bakes ? std::optional(quality) : std::nullopt});
}

void Viewer::apply(BackgroundLoader::Update latest) {
    status_.stage = latest.stage;
    status_.fraction = latest.fraction;
    if (latest.files) files_ = std::move(latest.files);
    if (!latest.error.empty()) fail(latest.error);
    if (!latest.scene) return;
    try {
        adopt(std::move(*latest.scene));
    } catch (const Error& error) {
        if (!world_) throw;
        return fail(requested_.path + ": " + error.what());
    }
    status_.light = latest.light;
    status_.findings = std::move(latest.findings);
    status_.shownFinding = -1;
    status_.bakeable = latest.light != BackgroundLoader::kFromFolder;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - requestedAt_;
    if (status_.scenes > 1) fmt::print(stderr, "{}: {}, after {:.1f} s\n", shown_.path, latest.light, elapsed.count());
}

// The same level keeps its camera, its time and its settings.
void Viewer::adopt(Scene scene) {
    auto world = std::make_unique<World>(std::move(scene));
    Renderer renderer(loader_, *world, options_);
    renderer.cacheProgramsIn(userProgramCache());
    // A material's own shader may not compile, and the last level must then stay.
    if (world_) renderer.prepare({.camera = world->scene().camera, .size = glm::ivec2(1), .show = view.show});
    prepared_ = world_ != nullptr;
    renderer_ = std::move(renderer);
    world_.swap(world);
    status_.options = renderer_->options();
    if (requested_.path == shown_.path) {
        world_->advance(world->time());
    } else {
        status_.path = requested_.path;
        shown_ = requested_;
        settings_.clear();
        navigator_.emplace(world_->scene().camera, *world_);
    }
    ++status_.scenes;
    for (const auto& [name, value] : settings_) {
        try {
            world_->set(name, value);
        } catch (const Error&) {
            // The level no longer has it.
        }
    }
}

void Viewer::set(const std::string& name, float value) {
    world_->set(name, value);
    settings_[name] = value;
}

void Viewer::showFinding(int index) {
    const auto& [kind, object, position, eye, advice] = status_.findings.at(index);
    status_.shownFinding = index;
    navigator_->flyTo(eye, position,
                      fmt::format("{} of {}, {}: {}\n{}", index + 1, status_.findings.size(), titleOf(kind),
                                  inQuotes(object), advice));
}

void Viewer::toggleDoorInView() {
    const Camera& camera = view.camera;
    const Ray ahead{.origin = camera.position, .direction = camera.lookAt - camera.position, .hitsActors = false};
    if (const ActorId door = world_->doorAlong(ahead)) {
        world_->isOpening(door) ? world_->shutDoor(door) : world_->openDoor(door);
        settings_[world_->actor(door).name] = world_->isOpening(door) ? 1 : 0;
    }
}

void Viewer::saveScreenshot() try {
    std::string file;
    for (int number = 1; file.empty() || std::filesystem::exists(file); ++number) {
        file = fmt::format("sconce-{}.png", number);
    }
    View sharp = view;
    sharp.scale = 1;
    savePngQuickly(renderer_->capture(sharp), file);
    status_.notice = "Saved " + file;
    fmt::print(stderr, "{}\n", status_.notice);
} catch (const std::exception& error) {
    fail(error.what());
}

void Viewer::fail(const std::string& message) {
    status_.error = message;
    fmt::print(stderr, "error: {}\n", message);
}

}  // namespace sconce::app
