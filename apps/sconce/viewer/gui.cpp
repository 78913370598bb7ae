#include "gui.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace sconce::app {
namespace {

constexpr const char* kGuiVertexShader = R"(
layout(location = 0) in vec4 aPixelAndUv;
layout(location = 1) in vec4 aColor;
uniform vec2 uViewSize;
out vec4 vPixelAndUv;
out vec4 vColor;

void main() {
    gl_Position = vec4((2.0 * aPixelAndUv.xy / uViewSize - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    vPixelAndUv = aPixelAndUv;
    vColor = aColor;
})";

constexpr const char* kGuiFragmentShader = R"(
uniform sampler2D uImage;
uniform vec4 uClip;
in vec4 vPixelAndUv;
in vec4 vColor;
out vec4 fragColor;

void main() {
    vec4 color = vColor * texture(uImage, vPixelAndUv.zw);
    vec2 inside = step(uClip.xy, vPixelAndUv.xy) * step(vPixelAndUv.xy, uClip.zw);
    fragColor = vec4(color.rgb, 1.0) * (color.a * inside.x * inside.y);
})";

void applyTheme(ImGuiStyle& style) {
    const ImVec4 dark(0.09f, 0.09f, 0.1f, 0.94f), field(0.2f, 0.2f, 0.22f, 1), lit(0.3f, 0.29f, 0.29f, 1);
    const ImVec4 brass(0.85f, 0.6f, 0.25f, 1), bronze(0.42f, 0.29f, 0.13f, 1);
    const auto paint = [&](const ImVec4& color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = color;
    };
    paint(dark, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_TitleBgCollapsed});
    paint(field, {ImGuiCol_FrameBg, ImGuiCol_Header, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(lit, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive});
    paint(bronze, {ImGuiCol_Button, ImGuiCol_PlotHistogram, ImGuiCol_SliderGrab});
    paint(brass, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive});
    style.WindowRounding = 4;
    style.FrameRounding = style.GrabRounding = 2;
    style.WindowBorderSize = 0;
}

}  // namespace

Gui::Gui(GlLoader loader)
    : context_(ImGui::CreateContext(), ImGui::DestroyContext),
      device_(loader),
      program_(device_, "the panel", kGuiVertexShader, kGuiFragmentShader) {
    ImGui::GetIO().IniFilename = nullptr;
    static_assert(offsetof(ImDrawVert, uv) == sizeof(ImVec2));
    array_.setAttribute(vertices_, {0, 4, gpu::Component::Float, 0, sizeof(ImDrawVert)});
    array_.setAttribute(vertices_, {1, 4, gpu::Component::Unorm8, offsetof(ImDrawVert, col), sizeof(ImDrawVert)});
}

gpu::Texture Gui::textureOf(const ByteImage& image) {
    const std::uint8_t* first = &image.pixels.front().r;
    return gpu::Texture(PackedTexture{
        .width = image.width, .height = image.height, .mips = {Bytes(first, first + 4 * image.pixels.size())}});
}

void Gui::setScale(int scale) {
    scale_ = scale;
    ImGuiStyle& style = ImGui::GetStyle() = {};
    applyTheme(style);
    style.ScaleAllSizes(static_cast<float>(scale));

    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    ImFontConfig font;
    font.SizePixels = 13.0f * static_cast<float>(scale);  // The font is drawn on a grid of 13.
    font.OversampleH = 1;
    font.PixelSnapH = true;
    fonts.Clear();
    fonts.AddFontDefault(&font);
    unsigned char* pixels = nullptr;
    glm::ivec2 size;
    fonts.GetTexDataAsRGBA32(&pixels, &size.x, &size.y);
    ByteImage image(size.x, size.y);
    std::memcpy(&image.pixels.front().r, pixels, 4 * image.pixels.size());
    font_ = textureOf(image);
    fonts.SetTexID(idOf(font_));
}

void Gui::beginFrame(const Window& window) {
    // X11 says nothing of a dense display, but a window this tall is on one.
    constexpr int kRowsPerScale = 1500;
    const glm::vec2 size = window.size();
    const int scale = std::max<int>(std::lround(window.pixelsPerPoint()), 1 + window.size().y / kRowsPerScale);
    if (scale != scale_) setScale(scale);

    const Input& input = window.input();
    const bool pointing = !window.mouseCaptured();
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {size.x, size.y};
    io.DeltaTime = std::max(input.seconds, 1e-6f);
    io.MousePos = pointing ? ImVec2(input.cursor.x * size.x, input.cursor.y * size.y) : ImVec2(-FLT_MAX, -FLT_MAX);
    io.MouseDown[0] = pointing && input.down(Key::MouseLeft);
    io.MouseDown[1] = pointing && input.down(Key::MouseRight);
    io.MouseWheel = input.wheel;
    ImGui::NewFrame();
}

bool Gui::endFrame() {
    ImGui::Render();
    const ImDrawData& data = *ImGui::GetDrawData();
    std::string vertices;
    for (int i = 0; i < data.CmdListsCount; ++i) {
        const ImVector<ImDrawVert>& own = data.CmdLists[i]->VtxBuffer;
        vertices.append(reinterpret_cast<const char*>(own.Data), own.size_in_bytes());
    }
    return std::exchange(lastVertices_, vertices) != vertices;
}

void Gui::draw() {
    const ImDrawData& data = *ImGui::GetDrawData();
    const glm::vec2 size(data.DisplaySize.x, data.DisplaySize.y);
    device_.beginFrame();
    device_.bindHostFramebuffer(0, {0, 0}, size, false);
    device_.setState({.cull = gpu::Cull::None, .depthTest = false, .depthWrite = false, .blend = gpu::Blend::Over});
    program_.use();
    program_.set("uViewSize", size);
    for (int i = 0; i < data.CmdListsCount; ++i) {
        const ImDrawList* list = data.CmdLists[i];
        vertices_.write(list->VtxBuffer.Data, list->VtxBuffer.size_in_bytes());
        array_.setIndices(std::vector<std::uint32_t>(list->IdxBuffer.begin(), list->IdxBuffer.end()));
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const ImVec4& clip = command.ClipRect;
            program_.set("uClip", glm::vec4(clip.x, clip.y, clip.z, clip.w));
            program_.set("uImage", *std::bit_cast<const gpu::Texture*>(command.GetTexID()), {.mips = false});
            device_.draw(array_, {command.IdxOffset, command.ElemCount});
        }
    }
}

}  // namespace sconce::app
