#include "formats/interchange/source/document.hpp"

#include <algorithm>

namespace sconce {

Json& itemsOf(Json& owner, const char* key) {
    thread_local Json none;
    return owner.contains(key) ? owner[key] : none;
}

Json* extensionOf(Json& owner, const std::string& name) {
    return itemsOf(owner, "extensions").contains(name) ? &owner["extensions"][name] : nullptr;
}

void removeExtension(Json& owner, const std::string& name) {
    if (extensionOf(owner, name) == nullptr) return;
    owner["extensions"].erase(name);
    if (owner["extensions"].empty()) owner.erase("extensions");
}

void unlistExtension(Json& document, const std::string& name) {
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
        if (!document.contains(key)) continue;
        std::erase(document[key].get_ref<Json::array_t&>(), name);
        if (document[key].empty()) document.erase(key);
    }
}

void forEachObject(Json& value, const std::function<void(const std::string&, Json&)>& visit) {
    const auto walk = [&](const auto& self, const std::string& key, Json& inner) -> void {
        if (inner.is_array()) {
            for (Json& item : inner) self(self, key, item);
        } else if (inner.is_object() && key != "extras") {
            visit(key, inner);
            for (auto& [name, member] : inner.get_ref<Json::object_t&>()) self(self, name, member);
        }
    };
    walk(walk, "", value);
}

void forEachTextureInfo(Json& material, const std::function<void(Json&)>& visit) {
    forEachObject(material, [&](const std::string& key, Json& object) {
        if (key.find("Texture") != key.npos && itemsOf(object, "index").is_number()) visit(object);
    });
}

}  // namespace sconce
