#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec3.hpp>
#include <nlohmann/json_fwd.hpp>

#include "sconce/error.hpp"

namespace sconce {

struct NumberRange {
    double least = std::numeric_limits<float>::lowest();
    double most = std::numeric_limits<float>::max();
};
inline constexpr NumberRange kNotNegative{.least = 0};
inline constexpr NumberRange kZeroToOne{0, 1};

/// A list of numbers, for all of which a single one may stand.
struct OneOrAll {
    NumberRange range;
};
inline constexpr OneOrAll kRadiance{kNotNegative}, kReflectance{kZeroToOne};

/// A vector that must not be zero, and is read at unit length.
struct AsDirection {};
inline constexpr AsDirection kAsDirection;

/// The words for the values of an enumeration, in their order.
using Words = std::span<const std::string_view>;

class JsonDocument;

/// A place in a JSON document, which may be absent. A value of the wrong type or range throws an `Error` that gives
/// the key path, as does asking for an absent one. The `read` functions instead leave their target as it is.
class JsonNode {
public:
    JsonNode operator[](const std::string& key) const;
    std::vector<JsonNode> items() const;
    std::vector<std::string> keys() const;

    explicit operator bool() const { return value_ != nullptr; }
    bool isObject() const;
    bool isList() const;
    bool isNumber() const;
    bool isText() const;

    std::string text() const;
    float number(NumberRange range = {}) const;
    int integer(int least, int most = std::numeric_limits<int>::max()) const {
        return static_cast<int>(wholeNumber(least, most));
    }
    template <class Item>
    int indexInto(const std::vector<Item>& list) const {
        return integer(0, static_cast<int>(list.size()) - 1);
    }
    /// The position of the text among `words`, in any letter case.
    int word(Words words) const;
    /// The position of the text among the `names` of the things that `what` says, however Unicode spells it.
    int nameAmong(const std::vector<std::string>& names, std::string_view what) const;

    /// Also takes 1 and 0, which is how Blender writes true and false.
    void read(bool& target) const;
    void read(std::optional<bool>& target) const;
    void read(std::string& target) const;
    void read(float& target, NumberRange range = {}) const;
    void read(std::optional<float>& target, NumberRange range = {}) const;
    void read(std::span<float> target, NumberRange range = {}) const;
    void read(std::span<float> target, OneOrAll how) const;
    void read(glm::vec3& target, AsDirection how) const;

    template <glm::length_t Size, class How = NumberRange>
    void read(glm::vec<Size, float>& target, How how = {}) const {
        read(std::span<float>(&target.x, Size), how);
    }

    template <glm::length_t Columns, glm::length_t Height>
    void read(glm::mat<Columns, Height, float>& target) const {
        read(std::span<float>(&target[0].x, Columns * Height));
    }

    template <class Whole, std::enable_if_t<std::is_integral_v<Whole>, int> = 0>
    void read(Whole& target, NumberRange range) const {
        const double most = std::min<double>(range.most, std::numeric_limits<Whole>::max());
        if (value_ != nullptr) target = static_cast<Whole>(wholeNumber(range.least, most));
    }

    template <class Enum, std::size_t Count>
    void read(Enum& target, const std::array<std::string_view, Count>& words) const {
        if (value_ != nullptr) target = static_cast<Enum>(word(words));
    }

    /// The file and the key path.
    std::string where() const;
    [[noreturn]] void fail(const std::string& cause) const { throw Error(where(), cause); }

private:
    friend class JsonDocument;
    JsonNode(JsonDocument& document, const nlohmann::json* value, std::string path)
        : document_(&document), value_(value), path_(std::move(path)) {}
    std::int64_t wholeNumber(std::int64_t least, std::int64_t most) const;
    void expect(bool matches, const std::string& wanted) const;

    JsonDocument* document_;
    const nlohmann::json* value_;
    std::string path_;
};

/// Parsed JSON, which may hold comments. It must outlive its nodes.
class JsonDocument {
public:
    /// Empty text gives an absent root.
    JsonDocument(std::string_view text, std::string where);
    ~JsonDocument();
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    JsonNode root() { return {*this, root_.get(), ""}; }

    /// By the key path of each object, the keys that were asked of it.
    std::map<std::string, std::set<std::string>> askedKeys() const;

    /// Warns of each key that nothing asked for, with the nearest that something did.
    void warnOfUnknownKeys(const WarningSink& warn) const;

private:
    friend class JsonNode;
    struct Visit {
        const nlohmann::json* object = nullptr;
        std::set<std::string> askedKeys;
    };

    std::string where_;
    std::unique_ptr<nlohmann::json> root_;
    std::map<std::string, Visit> visits_;  ///< By key path.
};

/// Throws `Error` for text that is not JSON, that is over a limit, or in which an object has a key twice.
void checkJson(std::string_view text, const std::string& where);

}  // namespace sconce
