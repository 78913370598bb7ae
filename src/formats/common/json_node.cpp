#include "formats/common/json_node.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "assets/meshes/triangle.hpp"
#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/common/limits.hpp"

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

// The candidate that the fewest edits turn `word` into, ignoring case.
const std::string& nearestWord(std::string_view word, const std::set<std::string>& candidates) {
    assert(!candidates.empty());
    constexpr std::size_t kLongestCompared = 200;
    const std::string lower = lowerCase(word.substr(0, kLongestCompared));
    return *std::min_element(candidates.begin(), candidates.end(), [&](const std::string& a, const std::string& b) {
        return editDistance(lower, a) < editDistance(lower, b);
    });
}

class JsonChecker : public nlohmann::json::json_sax_t {
public:
    JsonChecker(std::string_view text, const std::string& where)
        : text_(text), where_(where), values_(kJsonValueLimit, where) {}

    bool null() override { return count(); }
    bool boolean(bool /*value*/) override { return count(); }
    bool number_integer(number_integer_t /*value*/) override { return count(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
    bool string(string_t& /*value*/) override { return count(); }
    bool binary(binary_t& /*value*/) override { return count(); }
    bool start_object(std::size_t /*size*/) override { return enter(); }
    bool start_array(std::size_t /*size*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        if (keys_.back().insert(name).second) return true;
        throw Error(where_, fmt::format("the key {} is given twice in one object", inQuotes(name)));
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::string_view before = text_.substr(0, position > 0 ? position - 1 : 0);
        const std::string place =
            fmt::format("{}: line {}, column {}", where_, 1 + std::count(before.begin(), before.end(), '\n'),
                        before.size() - before.rfind('\n'));
        if (position > text_.size()) throw Error(place, "the JSON ends early: it is cut off, or a bracket is missing");

        // The library's message starts with its own code and place, and may repeat any length of the input.
        std::string cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find("] ") + 2);
        cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
        const std::size_t previous = before.find_last_not_of(" \t\r\n");
        const bool closes = text_[before.size()] == '}' || text_[before.size()] == ']';
        if (closes && previous != std::string_view::npos && before[previous] == ',') {
            cause = "a comma must not come last in a list or an object";
        }
        if (cause.find("after backslash") != std::string::npos || cause.find("4 hex digits") != std::string::npos) {
            cause = R"(a backslash starts an escape here, so write a path's backslash as / or \\)";
        }
        throw Error(place, "not valid JSON: " + cause);
    }

private:
    bool count() {
        values_.add(1);
        return true;
    }

    bool enter() {
        keys_.emplace_back();
        checkLimit(kJsonDepthLimit, keys_.size(), where_);
        return count();
    }

    bool leave() {
        keys_.pop_back();
        return true;
    }

    std::string_view text_;
    const std::string& where_;
    Tally values_;
    std::vector<std::set<std::string>> keys_;  ///< Those seen so far, in each object that is open.
};

}  // namespace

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

int JsonNode::nameAmong(const std::vector<std::string>& names, std::string_view what) const {
    return indexOfName(names, spelledAsIn(names, text()), where(), what);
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

void JsonNode::read(std::optional<bool>& target) const {
    if (value_ != nullptr) read(target.emplace());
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

void JsonNode::read(std::span<float> target, OneOrAll how) const {
    if (!isNumber()) return read(target, how.range);
    std::fill(target.begin(), target.end(), number(how.range));
}

void JsonNode::read(glm::vec3& target, AsDirection /*how*/) const {
    if (value_ == nullptr) return;
    read(target);
    if (target == glm::vec3(0)) fail("a direction must not be zero");
    target = directionOf(target);
}

JsonDocument::JsonDocument(std::string_view text, std::string where) : where_(std::move(where)) {
    if (text.empty()) return;
    checkJson(text, where_);
    root_ = std::make_unique<json>(json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true));
}

JsonDocument::~JsonDocument() = default;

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

void checkJson(std::string_view text, const std::string& where) {
    JsonChecker checker(text, where);
    nlohmann::json::sax_parse(text, &checker, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
}

}  // namespace sconce
