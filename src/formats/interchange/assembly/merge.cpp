#include "formats/interchange/assembly/merge.hpp"

#include <charconv>

#include <fmt/core.h>

#include "core/containers.hpp"
#include "formats/common/limits.hpp"
#include "formats/interchange/source/document.hpp"

namespace sconce {
namespace {

// Of a number, or of each in a list or an object.
void shift(Json& owner, const char* key, int offset) {
    for (Json& number : itemsOf(owner, key)) {
        if (number.is_number()) number = number.get<std::int64_t>() + offset;
    }
}

Json copyOf(const SourceModel& model, const char* list) {
    return model.document.json().value(list, Json::array());
}

void removeAll(Json& value, const std::set<std::string>& extensions) {
    if (extensions.empty()) return;
    forEachObject(value, [&](const std::string& /*key*/, Json& object) {
        for (const std::string& name : extensions) removeExtension(object, name);
    });
}

}  // namespace

void DocumentMerger::moveViews(const SourceModel& model, Json& value) {
    forEachObject(value, [&](const std::string& /*key*/, Json& object) {
        if (!object.contains("bufferView")) return;
        const int view = object["bufferView"];
        const ByteSpan bytes = model.document.bufferView(view);
        const auto add = [&] {
            return glb_.addBufferView(bytes, model.document.json()["bufferViews"][view].value("target", 0));
        };
        object["bufferView"] = object.contains("mimeType") ? memoized(imageViews_, textOf(bytes), add)
                                                           : memoized(views_, {&model, view}, add);
    });
}

void DocumentMerger::addTopLevel(Json& json, Offsets& offsets) {
    if (offsets_.empty()) {
        for (const char* key : {"extensions", "extras"}) {
            if (json.contains(key)) glb_.json()[key] = json[key];
        }
        for (const auto& entry : itemsOf(json, "asset").items()) {
            if (Json& asset = glb_.json()["asset"]; !asset.contains(entry.key())) asset[entry.key()] = entry.value();
        }
    } else {
        for (const auto& entry : itemsOf(json, "extensions").items()) offsets.lost.insert(entry.key());
        removeAll(json, offsets.lost);
        for (const std::string& name : offsets.lost) unlistExtension(json, name);
        // A licence may ask for its credit.
        if (const Json credit = itemsOf(itemsOf(json, "asset"), "copyright"); credit.is_string()) {
            Json& all = glb_.json()["asset"]["copyright"];
            const std::string before = all.is_string() ? all.get<std::string>() + "; " : "", own = credit;
            if (before.find(own) == before.npos) all = before + own;
        }
    }
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        for (const Json& name : itemsOf(json, list)) glb_.addOnce(list, name);
    }
}

const DocumentMerger::Offsets& DocumentMerger::addAssets(const SourceModel& model) {
    return memoized(offsets_, &model, [&] {
        Offsets offsets{glb_.count("accessors"), glb_.count("cameras"), glb_.count("materials")};
        const int images = glb_.count("images"), samplers = glb_.count("samplers"), textures = glb_.count("textures");
        Json json = model.document.json();
        moveViews(model, json);
        addTopLevel(json, offsets);
        for (Json& texture : itemsOf(json, "textures")) {
            shift(texture, "sampler", samplers);
            forEachObject(texture, [&](const std::string& /*key*/, Json& object) { shift(object, "source", images); });
        }
        for (Json& material : itemsOf(json, "materials"))
            forEachTextureInfo(material, [&](Json& info) { shift(info, "index", textures); });
        for (const char* list : {"accessors", "cameras", "images", "samplers", "textures", "materials"}) {
            for (Json& item : itemsOf(json, list)) glb_.add(list, std::move(item));
        }
        return offsets;
    });
}

int DocumentMerger::addNodes(const SourceModel& model) {
    const Offsets& offsets = addAssets(model);
    const int firstNode = glb_.count("nodes"), firstSkin = glb_.count("skins");
    for (Json& node : copyOf(model, "nodes")) {
        removeAll(node, offsets.lost);
        moveViews(model, node);
        node.erase("mesh");
        shift(node, "children", firstNode);
        shift(node, "camera", offsets.cameras);
        shift(node, "skin", firstSkin);
        if (Json* copies = extensionOf(node, kInstancingExtension)) shift(*copies, "attributes", offsets.accessors);
        if (Json* coarser = extensionOf(node, "MSFT_lod")) shift(*coarser, "ids", firstNode);
        glb_.add("nodes", std::move(node));
    }
    for (Json& skin : copyOf(model, "skins")) {
        for (const char* key : {"joints", "skeleton"}) shift(skin, key, firstNode);
        shift(skin, "inverseBindMatrices", offsets.accessors);
        glb_.add("skins", std::move(skin));
    }
    return firstNode;
}

// Returns whether what it animates is still there.
bool DocumentMerger::retarget(Json& target, const Offsets& offsets, int firstNode) {
    const auto hasWeights = [&](std::int64_t node) {
        if (node < 0 || node >= glb_.count("nodes")) return false;
        const int mesh = glb_.json()["nodes"][node].value("mesh", -1);
        return mesh >= 0 && glb_.json()["meshes"][mesh]["primitives"][0].contains("targets");
    };
    Json* keys = extensionOf(target, "KHR_animation_pointer");
    if (keys == nullptr) {
        shift(target, "node", firstNode);
        return itemsOf(target, "path") != "weights" || hasWeights(target.value("node", -1));
    }
    const std::string pointer = keys->value("pointer", "");
    const std::array<std::pair<std::string_view, int>, 3> lists{
        {{"/nodes/", firstNode}, {"/materials/", offsets.materials}, {"/cameras/", offsets.cameras}}};
    for (const auto& [list, offset] : lists) {
        if (!pointer.starts_with(list)) continue;
        std::int64_t index = 0;
        const std::string_view rest = std::from_chars(&pointer[list.size()], &pointer.back() + 1, index).ptr;
        index = std::min<std::int64_t>(index, kPartLimit.most);
        (*keys)["pointer"] = fmt::format("{}{}{}", list, index + offset, rest);
        return !rest.starts_with("/weights") || hasWeights(index + offset);
    }
    return pointer.starts_with("/extensions/") && pointer.find(kLampsExtension) == pointer.npos && offsets.lost.empty();
}

std::vector<int> DocumentMerger::addAnimations(const SourceModel& model, int firstNode) {
    const Offsets& offsets = addAssets(model);
    std::vector<int> numbers;
    for (Json& animation : copyOf(model, "animations")) {
        for (Json& sampler : itemsOf(animation, "samplers")) {
            for (const char* key : {"input", "output"}) shift(sampler, key, offsets.accessors);
        }
        Json channels;
        for (Json& channel : itemsOf(animation, "channels")) {
            if (retarget(itemsOf(channel, "target"), offsets, firstNode)) channels.push_back(channel);
        }
        animation["channels"] = channels;
        numbers.push_back(channels.empty() ? -1 : glb_.add("animations", std::move(animation)));
    }
    return numbers;
}

Json DocumentMerger::primitiveOf(const SourceModel& model, int mesh, int primitive) {
    const Offsets& offsets = addAssets(model);
    Json json = model.document.json()["meshes"][mesh]["primitives"][primitive];
    removeAll(json, offsets.lost);
    moveViews(model, json);
    for (const char* key : {"attributes", "indices"}) shift(json, key, offsets.accessors);
    for (Json& target : itemsOf(json, "targets")) {
        for (Json& accessor : target) accessor = accessor.get<int>() + offsets.accessors;
    }
    shift(json, "material", offsets.materials);
    return json;
}

}  // namespace sconce
