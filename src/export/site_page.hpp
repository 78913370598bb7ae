#pragma once

#include <filesystem>
#include <string>

namespace sconce::exporting {

/// A site's HTML. It names no file of an export, so neither a cache's copy nor the owner's edited one goes out of date.
class SitePage {
public:
    /// Joins the player's index.html and start.js.
    explicit SitePage(const std::filesystem::path& player);

    const std::string& html() const { return html_; }
    /// The element that starts the player, which is all that a page needs.
    std::string script() const { return startScriptOf(html_); }
    /// Empty if the page has none.
    static std::string startScriptOf(const std::string& html);

    /// Makes a page of Sconce 0.1.0, which loaded main.js and style.css, start this player. The rest stays as it is.
    void upgrade(std::string& html, bool keepsStyleSheet) const;

private:
    std::string html_;
};

/// Replaces the first `part` of `text`, if it has one.
void replacePart(std::string& text, const std::string& part, const std::string& replacement);

}  // namespace sconce::exporting
