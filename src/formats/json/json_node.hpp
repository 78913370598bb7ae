#pragma once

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
    int integer(int least, int most = std::numeric_limits<int>::max()) const;
    std::int64_t wholeNumber(std::int64_t least, std::int64_t most) const;
    /// The position of the text among `words`, in any letter case.
    int word(Words words) const;

    /// Also takes 1 and 0, which is how Blender writes true and false.
    void read(bool& target) const;
    void read(std::string& target) const;
    void read(float& target, NumberRange range = {}) const;
    void read(std::optional<float>& target, NumberRange range = {}) const;
    void read(std::span<float> target, NumberRange range = {}) const;
    /// As `read`, and one number may stand for all of them.
    void readOneOrAll(std::span<float> target, NumberRange range = {}) const;
    void readColor(glm::vec3& target, NumberRange range = kNotNegative) const { readOneOrAll({&target.r, 3}, range); }
    void readPoint(glm::vec3& target) const { read({&target.x, 3}); }
    void readDirection(glm::vec3& target) const;

    template <class Enum>
    void readWord(Enum& target, Words words) const {
        if (value_ != nullptr) target = static_cast<Enum>(word(words));
    }

    /// The file and the key path.
    std::string where() const;
    [[noreturn]] void fail(const std::string& cause) const { throw Error(where(), cause); }

private:
    friend class JsonDocument;
    JsonNode(JsonDocument& document, const nlohmann::json* value, std::string path);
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

    JsonNode root();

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
