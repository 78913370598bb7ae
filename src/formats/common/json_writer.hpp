#pragma once

#include <cassert>

#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include "formats/common/json_node.hpp"

namespace sconce {

/// The double that is written with the same digits as this float.
double withSameDigits(float value);

template <class Value, class = void>
struct JsonSerializer : nlohmann::adl_serializer<Value> {};

template <>
struct JsonSerializer<float> : nlohmann::adl_serializer<float> {
    template <class AnyJson>
    static void to_json(AnyJson& json, float value) {  // NOLINT(readability-identifier-naming): the library's name.
        json = withSameDigits(value);
    }
};

/// JSON to be written. Keys keep their order, and a float of 0.1 does not become 0.10000000149011612.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t,
                                  double, std::allocator, JsonSerializer>;

/// A GLM vector or matrix of floats as a list, column by column.
template <class Floats>
Json listOf(const Floats& value) {
    const float* first = glm::value_ptr(value);
    return Json::array_t(first, first + sizeof value / sizeof(float));
}

template <class Item, class Convert>
Json listOfEach(const std::vector<Item>& items, const Convert& convert) {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(convert(item));
    return list;
}

template <class Enum>
Json wordFor(Enum value, Words words) {
    assert(static_cast<std::size_t>(value) < words.size());
    return words[static_cast<std::size_t>(value)];
}

/// Names from old files may not be UTF-8, and their stray bytes are replaced. An indent of -1 gives one line.
inline std::string toText(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace sconce
