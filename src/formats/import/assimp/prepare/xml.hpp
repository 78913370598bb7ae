#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sconce {

/// As much of XML as COLLADA uses, as a value that can be copied and edited.
struct XmlElement {
    std::string name;
    std::map<std::string, std::string, std::less<>> attributes;
    std::string text;  ///< All that lies between its children.
    std::vector<XmlElement> children;

    /// Empty if it has none of that name.
    const std::string& attribute(std::string_view key) const;
    /// The first of that name at any depth below it, or else an element with no name.
    const XmlElement& find(std::string_view descendant) const;
    explicit operator bool() const { return !name.empty(); }

    /// Visits those of that name at any depth below it, parents first.
    void forEach(std::string_view descendant, const std::function<void(XmlElement&)>& visit);
    /// Removes the same.
    void remove(std::string_view descendant);
};

/// The root element. Throws `Error` at `where` for text that is not well formed, or is over a limit.
XmlElement parseXml(std::string_view text, const std::string& where);

void writeXml(const XmlElement& element, std::string& text);

}  // namespace sconce
