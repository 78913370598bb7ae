#include "formats/json/json_node.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "assets/meshes/triangle.hpp"
#include "core/wording.hpp"
#include "formats/files/files.hpp"

namespace sconce {
namespace {

using nlohmann::json;

std::string describe(const json& value) {
    if (value.is_string()) return "the text " + inQuotes(value.get_ref<const std::string&>());
    if (value.is_array()) return fmt::format("a list of {}", value.size());
    return value.is_object() ? "an object" : value.dump();
}

std::string describe(NumberRange range) {
    if (range.most < NumberRange().most) return fmt::format("a number from {} to {}", range.least, range.most);
    if (range.least > NumberRange().least) return fmt::format("a finite number of at least {}", range.least);
    return "a finite number";
}

std::string placeIn(const std::string& file, const std::string& path) {
    return path.empty() ? file : file + ": " + path;
}

// Levenshtein's distance, one row at a time.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

// The candidate that the fewest edits turn `word` into, ignoring case. There must be at least one.
const std::string& nearestWord(std::string_view word, const std::set<std::string>& candidates) {
    constexpr std::size_t kLongestCompared = 200;
    const std::string lower = lowerCase(word.substr(0, kLongestCompared));
    return *std::min_element(candidates.begin(), candidates.end(), [&](const std::string& a, const std::string& b) {
        return editDistance(lower, a) < editDistance(lower, b);
    });
}

}  // namespace

JsonNode::JsonNode(JsonDocument& document, const json* value, std::string path)
    : document_(&document), value_(value), path_(std::move(path)) {}

std::string JsonNode::where() const {
    return placeIn(document_->where_, path_);
}

void JsonNode::expect(bool matches, const std::string& wanted) const {
    if (value_ == nullptr) fail("is missing; it must be " + wanted);
    if (!matches) fail("must be " + wanted + ", not " + describe(*value_));
}

bool JsonNode::isObject() const {
    return value_ != nullptr && value_->is_object();
}

bool JsonNode::isList() const {
    return value_ != nullptr && value_->is_array();
}

bool JsonNode::isNumber() const {
    return value_ != nullptr && value_->is_number();
}

bool JsonNode::isText() const {
    return value_ != nullptr && value_->is_string();
}

JsonNode JsonNode::operator[](const std::string& key) const {
    std::string path = path_.empty() ? printable(key) : path_ + "." + printable(key);
    if (value_ == nullptr) return {*document_, nullptr, std::move(path)};
    expect(isObject(), "an object in { }");
    JsonDocument::Visit& visit = document_->visits_[path_];
    visit.object = value_;
    visit.askedKeys.insert(key);
    const auto member = value_->find(key);
    return {*document_, member == value_->end() ? nullptr : &*member, std::move(path)};
}

std::vector<JsonNode> JsonNode::items() const {
    std::vector<JsonNode> nodes;
    if (value_ == nullptr) return nodes;
    expect(value_->is_array(), "a list in [ ]");
    for (const json& item : *value_) nodes.push_back({*document_, &item, fmt::format("{}[{}]", path_, nodes.size())});
    return nodes;
}

std::vector<std::string> JsonNode::keys() const {
    std::vector<std::string> names;
    if (value_ == nullptr) return names;
    expect(isObject(), "an object in { }");
    for (const auto& member : value_->items()) names.push_back(member.key());
    return names;
}

std::string JsonNode::text() const {
    expect(isText(), "text in quotes");
    return value_->get<std::string>();
}

float JsonNode::number(NumberRange range) const {
    const double value = isNumber() ? value_->get<double>() : std::nan("");
    if (!(value >= range.least && value <= range.most)) expect(false, describe(range));
    return static_cast<float>(value);
}

int JsonNode::integer(int least, int most) const {
    return static_cast<int>(wholeNumber(least, most));
}

std::int64_t JsonNode::wholeNumber(std::int64_t least, std::int64_t most) const {
    const double value = isNumber() ? value_->get<double>() : std::nan("");
    if (!(value >= least && value <= most && value == std::floor(value))) {
        const bool bounded = most != std::numeric_limits<int>::max();
        expect(false, fmt::format("a whole number from {}", least) + (bounded ? fmt::format(" to {}", most) : ""));
    }
    return static_cast<std::int64_t>(value);
}

int JsonNode::word(Words words) const {
    const auto found = isText() ? std::find(words.begin(), words.end(), lowerCase(text())) : words.end();
    if (found == words.end()) {
        std::vector<std::string> choices;
        for (const std::string_view choice : words) choices.push_back(inQuotes(choice));
        expect(false, listOfChoices(choices));
    }
    return static_cast<int>(found - words.begin());
}

void JsonNode::read(bool& target) const {
    if (value_ == nullptr) return;
    target = *value_ == true || *value_ == 1;
    expect(target || *value_ == false || *value_ == 0, "true or false");
}

void JsonNode::read(std::string& target) const {
    if (value_ != nullptr) target = text();
}

void JsonNode::read(float& target, NumberRange range) const {
    if (value_ != nullptr) target = number(range);
}

void JsonNode::read(std::optional<float>& target, NumberRange range) const {
    if (value_ != nullptr) target = number(range);
}

void JsonNode::read(std::span<float> target, NumberRange range) const {
    if (value_ == nullptr) return;
    expect(value_->is_array() && value_->size() == target.size(), fmt::format("a list of {} numbers", target.size()));
    const std::vector<JsonNode> numbers = items();
    for (std::size_t i = 0; i < target.size(); ++i) target[i] = numbers[i].number(range);
}

void JsonNode::readOneOrAll(std::span<float> target, NumberRange range) const {
    if (isNumber()) {
        std::fill(target.begin(), target.end(), number(range));
    } else {
        read(target, range);
    }
}

void JsonNode::readDirection(glm::vec3& target) const {
    if (value_ == nullptr) return;
    readPoint(target);
    if (target == glm::vec3(0)) fail("a direction must not be zero");
    target = directionOf(target);
}

JsonDocument::JsonDocument(std::string_view text, std::string where) : where_(std::move(where)) {
    if (text.empty()) return;
    checkJson(text, where_);
    root_ = std::make_unique<json>(json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true));
}

JsonDocument::~JsonDocument() = default;

JsonNode JsonDocument::root() {
    return {*this, root_.get(), ""};
}

std::map<std::string, std::set<std::string>> JsonDocument::askedKeys() const {
    std::map<std::string, std::set<std::string>> keys;
    for (const auto& [path, visit] : visits_) keys[path] = visit.askedKeys;
    return keys;
}

void JsonDocument::warnOfUnknownKeys(const WarningSink& warn) const {
    for (const auto& [path, visit] : visits_) {
        const std::set<std::string>& known = visit.askedKeys;
        for (const auto& member : visit.object->items()) {
            if (known.contains(member.key())) continue;
            warn(fmt::format("{}: unknown key {} is ignored; the nearest known key is {}", placeIn(where_, path),
                             inQuotes(member.key()), inQuotes(nearestWord(member.key(), known))));
        }
    }
}

}  // namespace sconce
