#include <nlohmann/json.hpp>

#include "formats/import/obj/obj.hpp"
#include "formats/read_level.hpp"
#include "formats/scene_file/scene_file.hpp"
#include "import_fixture.hpp"

namespace sconce::test {
namespace {

using nlohmann::json;
using Keys = std::set<std::string>;

class Schema : public testing::Test {
protected:
    /// An object in the scene file, with the part of the schema that describes it.
    struct Place {
        std::string path;
        json::json_pointer pointer;
        const json* rules;
    };

    Schema() { findPlaces({"", json::json_pointer(), &schema}); }

    /// Follows references to their end, or to the first part that has the key `wanted`.
    const json& resolved(const json& rules, const char* wanted = "") const {
        if (!rules.contains("$ref") || rules.contains(wanted)) return rules;
        return resolved(schema.at(json::json_pointer(rules["$ref"].get<std::string>().substr(1))), wanted);
    }

    void findPlaces(const Place& place) {
        const json &value = scene.at(place.pointer), &rules = *place.rules;
        for (std::size_t i = 0; value.is_array() && i < value.size() && rules.contains("items"); ++i) {
            findPlaces({place.path + "[" + std::to_string(i) + "]", place.pointer / i, &resolved(rules["items"])});
        }
        if (!value.is_object()) return;
        if (rules.contains("properties")) places.push_back(place);
        for (const auto& [key, member] : value.items()) {
            const json& own =
                rules.contains("properties") ? rules["properties"].at(key) : rules["additionalProperties"];
            findPlaces({place.path.empty() ? key : place.path + "." + key, place.pointer / key, &resolved(own)});
        }
    }

    static std::map<std::string, Keys> keysAskedOf(const json& file) {
        Formats formats = runtimeFormats();
        formats.models[".obj"] = readObj;
        JsonDocument document(file.dump(), "scene.json");
        readSceneFile(document, "tests/data/source", formats, ignoreWarning);
        return document.askedKeys();
    }

    std::string errorWith(const Place& place, const std::string& key, const json& value) const {
        json changed = scene;
        changed[place.pointer / key] = value;
        return errorOf([&] { keysAskedOf(changed); });
    }

    void forEachKey(const std::function<void(const Place&, const std::string&, const json&)>& visit) const {
        std::set<const json*> seen;
        for (const Place& place : places) {
            for (const auto& [key, rules] : place.rules->at("properties").items()) {
                const bool given = scene.at(place.pointer).contains(key);
                if (given && seen.insert(&rules).second) visit(place, key, resolved(rules));
            }
        }
    }

    const json schema = json::parse(readText("schema/scene.schema.json"));
    const json scene = json::parse(readText("tests/data/source/every-key.json"), nullptr, true, true);
    std::vector<Place> places;
};

TEST_F(Schema, TheReaderTheSchemaAndTheSampleHaveTheSameKeys) {
    const std::map<std::string, Keys> asked = keysAskedOf(scene);
    std::map<const json*, Keys> read, given{{&schema["properties"]["sky"], {"color", "zenith", "horizon", "ground"}}};
    for (const Place& place : places) {
        read[place.rules].insert(asked.at(place.path).begin(), asked.at(place.path).end());
        for (const auto& member : scene.at(place.pointer).items()) given[place.rules].insert(member.key());
    }
    for (const Place& place : places) {
        Keys described;
        for (const auto& member : place.rules->at("properties").items()) described.insert(member.key());
        EXPECT_EQ(read[place.rules], described) << place.path;
        EXPECT_EQ(given[place.rules], described) << place.path;
    }
}

TEST_F(Schema, EveryKeyIsDescribedThereAndInTheManual) {
    const std::string manual = readText("docs/scene-file.md") + readText("docs/terrain.md");
    for (const Place& place : places) {
        for (const auto& [key, rules] : place.rules->at("properties").items()) {
            EXPECT_TRUE(resolved(rules, "description").contains("description")) << key;
            EXPECT_NE(manual.find("`" + key + "`"), std::string::npos) << key;
        }
    }
}

TEST_F(Schema, TheReaderOffersTheSameWords) {
    forEachKey([&](const Place& place, const std::string& key, const json& rules) {
        if (!rules.contains("enum") || !rules["enum"][0].is_string()) return;
        std::string choices;
        for (const json& word : rules["enum"]) {
            choices += (choices.empty() ? "" : word == rules["enum"].back() ? " or " : ", ") + word.dump();
        }
        EXPECT_TRUE(mentions(errorWith(place, key, "nonsense"), {key + ": must be " + choices + ", not"}));
    });
}

TEST_F(Schema, TheReaderRefusesTheNumbersThatItDoes) {
    forEachKey([&](const Place& place, const std::string& key, const json& rules) {
        for (const auto& [bound, sign] : {std::pair("minimum", -1), std::pair("maximum", 1)}) {
            if (!rules.contains(bound)) continue;
            const double beyond = rules[bound].get<double>() + sign * (std::abs(rules[bound].get<double>()) / 50 + 1);
            EXPECT_TRUE(mentions(errorWith(place, key, std::round(beyond)), {"scene.json: " + place.path, key}));
        }
    });
}

}  // namespace
}  // namespace sconce::test
