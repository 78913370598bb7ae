#include "formats/import/assimp/prepare/xml.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "formats/import/assimp/prepare/prepared.hpp"
#include "formats/import/assimp/prepare/scan.hpp"

namespace sconce {
namespace {

XmlElement elementFrom(const pugi::xml_node& node, int depth, const std::string& where) {
    checkLimit(kNestingLimit, depth, where);
    XmlElement element{.name = node.name()};
    for (const pugi::xml_attribute& attribute : node.attributes())
        element.attributes[attribute.name()] = attribute.value();
    for (const pugi::xml_node& child : node) {
        if (child.type() == pugi::node_element) element.children.push_back(elementFrom(child, depth + 1, where));
        element.text += child.value();
    }
    element.text = std::string(withoutSpacesAround(element.text));
    return element;
}

void appendElement(const XmlElement& element, pugi::xml_node parent) {
    pugi::xml_node node = parent.append_child(element.name.c_str());
    for (const auto& [key, value] : element.attributes) node.append_attribute(key.c_str()) = value.c_str();
    if (!element.text.empty()) node.text() = element.text.c_str();
    for (const XmlElement& child : element.children) appendElement(child, node);
}

}  // namespace

const std::string& XmlElement::attribute(std::string_view key) const {
    static const std::string absent;
    const auto found = attributes.find(key);
    return found == attributes.end() ? absent : found->second;
}

const XmlElement& XmlElement::find(std::string_view descendant) const {
    static const XmlElement absent;
    for (const XmlElement& child : children) {
        if (const XmlElement& found = child.name == descendant ? child : child.find(descendant)) return found;
    }
    return absent;
}

void XmlElement::forEach(std::string_view descendant, const std::function<void(XmlElement&)>& visit) {
    for (XmlElement& child : children) {
        if (child.name == descendant) visit(child);
        child.forEach(descendant, visit);
    }
}

void XmlElement::remove(std::string_view descendant) {
    std::erase_if(children, [&](const XmlElement& child) { return child.name == descendant; });
    for (XmlElement& child : children) child.remove(descendant);
}

XmlElement parseXml(std::string_view text, const std::string& where) {
    const auto records = std::ranges::count_if(text, [](char letter) { return letter == '<' || letter == '='; });
    checkLimit(kRecordLimit, static_cast<double>(records), where);
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (result.status == pugi::status_no_document_element) throw Error(where, "is not XML");
    if (!result) {
        const auto line = 1 + std::ranges::count(text.substr(0, result.offset), '\n');
        throw Error(where, fmt::format("is damaged or cut off at line {}: {}", line, result.description()));
    }
    return elementFrom(document.document_element(), 0, where);
}

void writeXml(const XmlElement& element, std::string& text) {
    pugi::xml_document document;
    appendElement(element, document);
    std::ostringstream stream;
    document.print(stream, "", pugi::format_raw);
    text += stream.view();
}

}  // namespace sconce
