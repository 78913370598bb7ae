#include "export/site_page.hpp"

#include "formats/files/files.hpp"

namespace sconce::exporting {
namespace {

constexpr const char* kStartId = "sconce-start";

// Whether an opening tag gives an attribute this value, however it is quoted. A path may have "./" and a query.
bool hasValue(const std::string& tag, const std::string& value) {
    for (const char* before : {"=", "=\"", "='", "=./", "=\"./", "='./"}) {
        const std::string start = before + value;
        const std::size_t at = tag.find(start);
        if (at != std::string::npos && tag.find_first_of("\"'?> \t\r\n", at + start.size()) == at + start.size()) {
            return true;
        }
    }
    return false;
}

// The first stretch from `open` to `close` whose opening tag has `value`, if that is given. Empty if there is none.
std::string elementOf(const std::string& html, const std::string& open, const std::string& close,
                      const std::string& value = "") {
    for (std::size_t at = html.find(open); at != std::string::npos; at = html.find(open, at + 1)) {
        const std::size_t end = html.find(close, at);
        if (end == std::string::npos) break;
        const std::string tag = html.substr(at, html.find('>', at) + 1 - at);
        if (value.empty() || hasValue(tag, value)) return html.substr(at, end + close.size() - at);
    }
    return "";
}

}  // namespace

SitePage::SitePage(const std::filesystem::path& player) : html_(readTextFile(player / "index.html")) {
    const std::string code = readTextFile(player / "start.js");
    replacePart(html_, script(), std::string("<script id=\"") + kStartId + "\">\n" + code + "</script>");
}

std::string SitePage::startScriptOf(const std::string& html) {
    return elementOf(html, "<script", "</script>", kStartId);
}

void SitePage::upgrade(std::string& html, bool keepsStyleSheet) const {
    const std::string main = elementOf(html, "<script", "</script>", "main.js");
    if (main.empty() || !startScriptOf(html).empty()) return;
    replacePart(html, "Loading. This page needs a web server: a browser will not run it from a file.", "Loading");
    replacePart(html, main, script());
    if (keepsStyleSheet) return;
    replacePart(html, elementOf(html, "<link", ">", "style.css"), elementOf(html_, "<style", "</style>"));
}

void replacePart(std::string& text, const std::string& part, const std::string& replacement) {
    const std::size_t at = part.empty() ? std::string::npos : text.find(part);
    if (at != std::string::npos) text.replace(at, part.size(), replacement);
}

}  // namespace sconce::exporting
