#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/wording.hpp"
#include "formats/files/limits.hpp"
#include "formats/json/json_node.hpp"

namespace sconce {
namespace {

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

void checkJson(std::string_view text, const std::string& where) {
    JsonChecker checker(text, where);
    nlohmann::json::sax_parse(text, &checker, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
}

}  // namespace sconce
