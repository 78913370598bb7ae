#include "panel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "atlas_picture.hpp"
#include "core/containers.hpp"
#include "drawing/drawing.hpp"
#include "formats/baked/report_file.hpp"
#include "gui.hpp"
#include "world/state.hpp"

namespace sconce::app {
namespace {

constexpr float kPanelWidth = 22;  // In heights of the font.
constexpr std::chrono::milliseconds kLeastNoticeTime(3000), kTimeToReadALetter(50);

bool section(const char* name, bool open = true) {
    return ImGui::CollapsingHeader(name, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

template <class Enum>
void choose(const char* label, Enum& value, std::span<const char* const> names) {
    int index = static_cast<int>(value);
    ImGui::Combo(label, &index, names.data(), static_cast<int>(names.size()), static_cast<int>(names.size()));
    value = static_cast<Enum>(index);
}

void showCamera(Viewer& viewer) {
    constexpr std::array kNames{"Orbit", "Fly", "Walk"};
    constexpr std::array kHints{"Drag turns, right drag pans, and the wheel zooms.",
                                "Click to look. WASD flies, E and Q rise and sink.",
                                "Click to look. WASD walks, and Enter works a door."};
    for (int i = 0; i < static_cast<int>(kNames.size()); ++i) {
        if (i > 0) ImGui::SameLine();
        const auto mode = static_cast<CameraMode>(i);
        if (ImGui::RadioButton(kNames[i], viewer.cameraMode() == mode)) viewer.setCameraMode(mode);
    }
    ImGui::SameLine();
    if (ImGui::Button("Reset view")) viewer.resetView();
    ImGui::TextDisabled("%s", kHints[static_cast<int>(viewer.cameraMode())]);
}

void showPicture(Viewer& viewer) {
    choose("Show", viewer.view.show, kShowNames);
    std::optional<float>& exposure = viewer.view.exposure;
    const std::optional<float> own = viewer.world().scene().exposure;
    float stops = std::log2(std::max(exposure.value_or(own.value_or(1)), 1e-6f));
    const char* format = exposure ? "%+.1f stops" : own ? "the level's" : "automatic";
    if (ImGui::SliderFloat("Exposure", &stops, -12, 12, format, ImGuiSliderFlags_NoRoundToFormat)) {
        exposure = std::exp2(stops);
    }
    if (ImGui::Button("Screenshot")) viewer.saveScreenshot();
    if (exposure) {
        ImGui::SameLine();
        if (ImGui::Button("Reset exposure")) exposure.reset();
    }
    if (!viewer.status().notice.empty()) ImGui::TextDisabled("%s", viewer.status().notice.c_str());
}

void showBake(Viewer& viewer) {
    const Viewer::Status& status = viewer.status();
    ImGui::Text("Light: %s", status.light.c_str());
    if (!status.bakeable) return;
    choose("Quality", viewer.quality, std::array{"draft", "standard", "final"});
    if (status.stage.empty()) {
        if (ImGui::Button("Bake")) viewer.bake();
    } else {
        if (ImGui::Button("Stop")) viewer.cancelBake();
        ImGui::SameLine();
        ImGui::ProgressBar(status.fraction, {-FLT_MIN, 0}, status.stage.c_str());
    }
}

void showFindings(Viewer& viewer) {
    const Viewer::Status& status = viewer.status();
    if (status.findings.empty() || !section("To fix")) return;
    ImGui::TextDisabled("A click flies there, and N to the next.");
    for (int i = 0; i < countOf(status.findings); ++i) {
        const BakeReport::Finding& finding = status.findings[i];
        ImGui::PushID(i);
        if (ImGui::Selectable(titleOf(finding.kind), i == status.shownFinding)) viewer.showFinding(i);
        ImGui::SameLine(7.5f * ImGui::GetFontSize());
        ImGui::TextUnformatted(finding.object.c_str());
        if (i == status.shownFinding) ImGui::TextDisabled("%s", finding.advice.c_str());
        ImGui::PopID();
    }
}

void showSwitches(Viewer& viewer) {
    const World& world = viewer.world();
    std::map<std::string, float> values;
    for (const ActorId actor : world.actors()) {
        if (world.actor(actor).door) values.try_emplace(world.actor(actor).name, world.openness(actor));
    }
    for (const Light& light : world.scene().lights) {
        if (light.mode != LightMode::Baked && !light.name.empty()) values.try_emplace(light.name, light.level);
    }
    if (values.empty() || !section("Doors and lights")) return;
    for (auto& [name, value] : values) {
        // A name is never a label, in which ImGui would give "##" a meaning.
        ImGui::PushID(name.c_str());
        ImGui::SetNextItemWidth(0.4f * ImGui::GetContentRegionAvail().x);
        if (ImGui::SliderFloat("##value", &value, 0, 1, "%.2f")) viewer.set(name, value);
        ImGui::SameLine();
        ImGui::TextUnformatted(name.c_str());
        ImGui::PopID();
    }
}

}  // namespace

void Panel::show(Viewer& viewer, const Input& input) {
    const Viewer::Status& status = viewer.status();
    if (input.pressed(Key::Tab)) unfolded_ = !unfolded_;
    if (std::exchange(lastError_, status.error) != status.error && !status.error.empty()) unfolded_ = true;

    const std::string title = status.stage.empty() ? "Tab" : fmt::format("{:.0f}%", 100 * status.fraction);
    const float em = ImGui::GetFontSize(), width = (unfolded_ ? kPanelWidth : 4) * em;
    ImGui::SetNextWindowPos({em / 2, em / 2});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, ImGui::GetIO().DisplaySize.y - em});
    ImGui::SetNextWindowCollapsed(!unfolded_);
    const bool wasUnfolded = unfolded_;
    ImGui::Begin((title + "###panel").c_str(), nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
    if (ImGui::IsItemClicked()) unfolded_ = !unfolded_;  // The item is the title bar.
    if (wasUnfolded) {
        ImGui::PushTextWrapPos(0);
        ImGui::TextUnformatted(status.path.c_str());
        if (!status.error.empty()) ImGui::TextColored({1, 0.45f, 0.4f, 1}, "%s", status.error.c_str());
        if (section("Frame")) showFrame(viewer);
        if (section("Camera")) showCamera(viewer);
        if (section("Picture")) showPicture(viewer);
        if (section("Bake")) showBake(viewer);
        showFindings(viewer);
        showSwitches(viewer);
        if (!bakedLightOf(viewer.world().scene()).lightmaps.empty() && section("Atlas", false)) showAtlas(viewer);
        ImGui::PopTextWrapPos();
    }
    ImGui::End();
    showCameraNotice(viewer);
}

void Panel::addFrameTime(float seconds) {
    std::shift_left(milliseconds_.begin(), milliseconds_.end(), 1);
    milliseconds_.back() = 1000 * seconds;
}

// At the foot of the window, since the panel is mostly folded.
void Panel::showCameraNotice(Viewer& viewer) {
    const auto now = std::chrono::steady_clock::now();
    if (const std::string notice = viewer.takeCameraNotice(); !notice.empty()) {
        cameraNotice_ = notice;
        cameraNoticeEnds_ = now + std::max(kLeastNoticeTime, kTimeToReadALetter * static_cast<int>(notice.size()));
    }
    if (now >= cameraNoticeEnds_) return;
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y - ImGui::GetFontSize()}, ImGuiCond_Always, {0.5f, 1});
    ImGui::Begin("##camera", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PushTextWrapPos(window.x - 3 * ImGui::GetFontSize());
    ImGui::TextUnformatted(cameraNotice_.c_str());
    ImGui::PopTextWrapPos();
    ImGui::End();
}

void Panel::showFrame(const Viewer& viewer) {
    const std::string latest =
        fmt::format("{:.1f} ms at {}x{}", milliseconds_.back(), viewer.view.size.x, viewer.view.size.y);
    ImGui::PlotHistogram("##frames", milliseconds_.data(), static_cast<int>(milliseconds_.size()), 0, latest.c_str(), 0,
                         FLT_MAX, {ImGui::GetContentRegionAvail().x, 2.5f * ImGui::GetFontSize()});
    const FrameStatistics& frame = viewer.status().frame;
    ImGui::Text("%zu triangles, %zu draw calls", frame.triangles, frame.drawCalls);
    const RenderOptions& options = viewer.status().options;
    ImGui::Text("Scale %.2f, MSAA %d, anisotropy %d", viewer.view.scale, options.msaa.value_or(1),
                options.anisotropy.value_or(1));
}

void Panel::showAtlas(const Viewer& viewer) {
    const std::vector<Lightmap>& pages = bakedLightOf(viewer.world().scene()).lightmaps;
    const int last = static_cast<int>(pages.size()) - 1;
    if (last > 0) ImGui::SliderInt("Page", &page_, 0, last);
    page_ = std::clamp(page_, 0, last);
    const std::pair wanted(viewer.status().scenes, page_);
    if (std::exchange(atlasOf_, wanted) != wanted)  // The world may have let go of the page's pixels.
        atlas_ = Gui::textureOf(pictureOf(world::State::of(viewer.world()).takeLightmap(page_)));

    const ImVec2 texels(static_cast<float>(pages[page_].light.width), static_cast<float>(pages[page_].light.height));
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::Text("%.0fx%.0f texels", texels.x, texels.y);
    ImGui::Image(Gui::idOf(atlas_), {width, width * texels.y / texels.x});
    if (!ImGui::IsItemHovered()) return;
    constexpr float kLens = 48;  // Texels to each side of the cursor.
    const ImVec2 mouse = ImGui::GetMousePos(), corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    const ImVec2 uv((mouse.x - corner.x) / size.x, (mouse.y - corner.y) / size.y);
    ImGui::BeginTooltip();
    ImGui::Image(Gui::idOf(atlas_), {width, width}, {uv.x - kLens / texels.x, uv.y - kLens / texels.y},
                 {uv.x + kLens / texels.x, uv.y + kLens / texels.y});
    ImGui::EndTooltip();
}

}  // namespace sconce::app
