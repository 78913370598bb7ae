#include "formats/scene_file/game_keys.hpp"

#include "formats/scene_file/scene_keys.hpp"

namespace sconce {
namespace {

ShaderValue readShaderValue(const JsonNode& node) {
    if (node.isNumber()) return node.number();
    ShaderValue value;
    if (!node.isList()) {
        bool flag = false;
        node.read(flag);
        return flag ? 1.0f : 0.0f;
    }
    value.count = static_cast<int>(node.items().size());
    if (value.count < 2 || value.count > 4) node.fail("must be a number, a list of two to four, or an image");
    node.read(std::span<float>(&value.numbers.x, value.count));
    return value;
}

}  // namespace

void readShaderKeys(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf, Shader& shader) {
    node["reach"].read(shader.reach, NumberRange{0, kLengths.most});
    for (const std::string& name : node["uniforms"].keys()) {
        const JsonNode entry = node["uniforms"][name];
        if (!entry.isText() && !entry.isObject()) {
            shader.uniforms.push_back({name, readShaderValue(entry)});
            continue;
        }
        Shader::Sampler& sampler = shader.textures.emplace_back(Shader::Sampler{name});
        if (entry.isText() || entry["image"]) readMap(entry, textureOf, sampler.map);
        if (entry.isObject()) entry["srgb"].read(sampler.srgb);
    }
}

void readEvents(const JsonNode& node, Clip& clip) {
    for (const std::string& name : node.keys()) {
        for (const JsonNode& time : node[name].isNumber() ? std::vector{node[name]} : node[name].items())
            clip.events.push_back({name, time.number({0, clip.duration})});
    }
}

}  // namespace sconce
