#include "formats/import/assimp/prepare/xml.hpp"

#include <array>
#include <charconv>

#include <fmt/core.h>

#include "formats/common/files.hpp"
#include "formats/import/assimp/prepare/prepared.hpp"
#include "formats/import/assimp/prepare/scan.hpp"

namespace sconce {
namespace {

constexpr std::string_view kEscapedLetters = "&<>\"'";
constexpr std::array<std::string_view, 5> kEntities{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};

void appendUtf8(std::uint32_t code, std::string& text) {
    const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::array<std::uint32_t, 4> kLeads{0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(kLeads[following] | code >> 6 * following);
    for (int i = following - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

void appendUnescaped(std::string_view escaped, std::string& text) {
    while (text += takeBytes(escaped, escaped.find('&')), !escaped.empty()) {
        constexpr std::size_t kLongestEntity = 10;
        const std::string_view entity = escaped.substr(0, escaped.substr(0, kLongestEntity).find(';') + 1);
        const std::size_t known = std::find(kEntities.begin(), kEntities.end(), entity) - kEntities.begin();
        std::uint32_t code = known < kEntities.size() ? kEscapedLetters[known] : 0;
        if (entity.starts_with("&#")) {
            const bool hex = entity[2] == 'x';
            std::from_chars(entity.data() + (hex ? 3 : 2), entity.data() + entity.size(), code, hex ? 16 : 10);
        }
        appendUtf8(code != 0 ? code : '&', text);  // Exporters leave a bare & in names.
        takeBytes(escaped, code != 0 ? entity.size() : 1);
    }
}

void appendEscaped(std::string_view plain, std::string& text) {
    while (text += takeBytes(plain, plain.find_first_of(kEscapedLetters)), !plain.empty()) {
        text += kEntities[kEscapedLetters.find(takeBytes(plain, 1))];
    }
}

class XmlParser {
public:
    XmlParser(std::string_view text, const std::string& where)
        : text_(text), unread_(text), where_(where), records_(kRecordLimit, where) {}

    XmlElement parse() {
        XmlElement root;
        parseText(root.text);
        if (!withoutSpacesAround(root.text).empty()) throw Error(where_, "is not XML");
        parseElement(root, 0);
        return root;
    }

private:
    void expect(bool sound) const {
        if (sound) return;
        if (unread_.empty()) throw Error(where_, "is cut off");
        const auto line = 1 + std::count(text_.begin(), text_.end() - unread_.size(), '\n');
        throw Error(where_, fmt::format("is damaged: its XML is not well formed at line {}", line));
    }

    bool accept(std::string_view start) {
        return unread_.starts_with(start) && !takeBytes(unread_, start.size()).empty();
    }

    std::string_view takeUntil(std::string_view end) {
        const std::string_view before = takeBytes(unread_, unread_.find(end));
        expect(accept(end));
        return before;
    }

    std::string_view takeName() {
        const std::string_view name = takeBytes(unread_, unread_.find_first_of(" \t\r\n<>/=\"'"));
        skipSpaces(unread_);
        expect(!name.empty() && !unread_.empty());
        return name;
    }

    // Up to the next tag, past comments and declarations.
    void parseText(std::string& text) {
        for (;;) {
            appendUnescaped(takeBytes(unread_, unread_.find('<')), text);
            if (accept("<![CDATA[")) {
                text += takeUntil("]]>");
            } else if (accept("<!--")) {
                takeUntil("-->");
            } else if (accept("<?") || accept("<!")) {
                takeUntil(">");
            } else {
                return;
            }
        }
    }

    void parseElement(XmlElement& element, int depth) {
        checkLimit(kNestingLimit, depth, where_);
        expect(accept("<"));
        element.name = takeName();
        for (records_.add(1); !accept(">"); records_.add(1)) {
            if (accept("/>")) return;
            std::string& value = element.attributes[std::string(takeName())] = "";
            expect(accept("="));
            skipSpaces(unread_);
            const std::string_view quote = takeBytes(unread_, 1);
            expect(quote == "\"" || quote == "'");
            appendUnescaped(takeUntil(quote), value);
            skipSpaces(unread_);
        }
        for (parseText(element.text); !accept("</"); parseText(element.text))
            parseElement(element.children.emplace_back(), depth + 1);
        expect(takeName() == element.name && accept(">"));
        element.text = std::string(withoutSpacesAround(element.text));
    }

    std::string_view text_;
    std::string_view unread_;
    const std::string& where_;
    Tally records_;
};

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
    return XmlParser(checkedText(text, where), where).parse();
}

void writeXml(const XmlElement& element, std::string& text) {
    (text += '<') += element.name;
    for (const auto& [key, value] : element.attributes) {
        text += fmt::format(" {}=\"", key);
        appendEscaped(value, text);
        text += '"';
    }
    text += '>';
    appendEscaped(element.text, text);
    for (const XmlElement& child : element.children) writeXml(child, text);
    text += fmt::format("</{}>", element.name);
}

}  // namespace sconce
