#include "formats/import/obj/statements.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/import/common/number.hpp"

namespace sconce {
namespace {

constexpr auto isBlank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
    return text;
}

// Through a double, so that a number too small for a float is zero and not an error.
std::optional<float> parseNumber(std::string_view word) {
    const auto number = static_cast<float>(numberInWord(word).value_or(NAN));
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

// Text that was pasted from a web page has no-break spaces.
std::string withPlainSpaces(std::string text) {
    constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
    std::size_t kept = std::min(text.find(kNoBreakSpace), text.size());
    for (std::size_t i = kept; i < text.size(); ++i) {
        const bool noBreak = text.compare(i, kNoBreakSpace.size(), kNoBreakSpace) == 0;
        text[kept++] = noBreak ? ' ' : text[i];
        if (noBreak) ++i;
    }
    text.resize(kept);
    return text;
}

}  // namespace

StatementReader::StatementReader(const std::filesystem::path& path)
    : path_(utf8Of(path)), text_(withPlainSpaces(readTextFile(path))), unread_(text_) {}

std::string_view StatementReader::takeLine() {
    const auto endsLine = [](char letter) { return letter == '\n' || letter == '\r'; };
    const std::string_view line =
        unread_.substr(0, std::find_if(unread_.begin(), unread_.end(), endsLine) - unread_.begin());
    unread_.remove_prefix(line.size());
    unterminated_ = unread_.empty();
    if (!unterminated_) unread_.remove_prefix(unread_.starts_with("\r\n") ? 2 : 1);
    ++line_;
    return trimmed(line);
}

bool StatementReader::next() {
    do {
        if (unread_.empty()) return false;
        statement_ = takeLine();
        if (statement_.starts_with("#MRGB ")) statement_.remove_prefix(1);
    } while (statement_.empty() || statement_.starts_with('#'));

    if (statement_.ends_with('\\')) {
        joined_ = statement_;
        while (joined_.ends_with('\\')) {
            joined_.back() = ' ';
            joined_ += takeLine();
        }
        statement_ = trimmed(joined_);
    }
    keyword_ = lowerCase(word());
    return true;
}

std::string_view StatementReader::peek() const {
    const auto endsWord = [](char letter) { return isBlank(letter) || letter == '#'; };
    return statement_.substr(0, std::find_if(statement_.begin(), statement_.end(), endsWord) - statement_.begin());
}

std::string_view StatementReader::word() {
    const std::string_view taken = peek();
    statement_ = trimmed(statement_.substr(taken.size()));
    return taken;
}

float StatementReader::number() {
    const std::string_view text = word();
    if (const std::optional<float> value = parseNumber(text)) return *value;
    if (text.empty()) fail(inQuotes(keyword_) + " has too few numbers");
    const bool hasComma = text.find(',') != std::string_view::npos;
    fail(inQuotes(text) + " is not a finite number" +
         (hasComma ? "; use decimal points, and spaces between numbers" : ""));
}

std::optional<float> StatementReader::optionalNumber() {
    const std::optional<float> value = parseNumber(peek());
    if (value) word();
    return value;
}

bool StatementReader::holdsNan() const {
    const std::string_view numbers = statement_.substr(0, statement_.find('#'));
    return std::any_of(numbers.begin(), numbers.end(), [](char letter) { return letter == 'n' || letter == 'N'; }) ||
           statement_.find("1.#") != std::string_view::npos;
}

std::string StatementReader::name(bool (*ends)(std::string_view word)) {
    const std::string_view whole = statement_;
    while (!statement_.empty()) {
        const auto next =
            statement_.substr(0, std::find_if(statement_.begin(), statement_.end(), isBlank) - statement_.begin());
        // 3ds Max writes names such as "Material #25", so here only a sign that stands alone starts a comment.
        if (next == "#" || (ends != nullptr && ends(next))) break;
        statement_ = trimmed(statement_.substr(next.size()));
    }
    const std::string_view text = trimmed(whole.substr(0, whole.size() - statement_.size()));
    const bool quoted = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
    return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

std::string StatementReader::where(int line) const {
    return fmt::format("{}: line {}", path_, line);
}

void StatementReader::fail(const std::string& cause) const {
    throw Error(where(), unterminated_ ? cause + "; the file may be cut off" : cause);
}

}  // namespace sconce
