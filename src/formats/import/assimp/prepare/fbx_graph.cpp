#include "formats/import/assimp/prepare/fbx_graph.hpp"

namespace sconce {
namespace {

// Text has "Class::name". Binary has the name first, and the bytes 0 and 1 before the class.
std::string withoutClass(std::string_view name) {
    if (const std::size_t end = name.find('\0'); end != std::string_view::npos) return std::string(name.substr(0, end));
    const std::size_t colons = name.find("::");
    return std::string(colons == std::string_view::npos ? name : name.substr(colons + 2));
}

}  // namespace

FbxProperties::FbxProperties(const FbxFile& file, const FbxRecord& owner, const FbxRecord& defaults) : file_(file) {
    for (const FbxRecord* holder : {&owner, &defaults}) {
        for (const FbxRecord& property : (*holder)["Properties70"].children) {
            if (property.values.size() > kFirstValue) records_.try_emplace(file.text(property), &property);
        }
    }
}

double FbxProperties::number(std::string_view name, double otherwise) const {
    const auto found = records_.find(name);
    const bool absent = found == records_.end() || file_.isText(*found->second, kFirstValue);
    return absent ? otherwise : file_.number(*found->second, kFirstValue);
}

glm::dvec3 FbxProperties::vector(std::string_view name, double otherwise) const {
    const auto found = records_.find(name);
    if (found == records_.end()) return glm::dvec3(otherwise);
    const auto at = [&](std::size_t axis) { return file_.number(*found->second, kFirstValue + axis); };
    return {at(0), at(1), at(2)};
}

std::string_view FbxProperties::text(std::string_view name) const {
    const auto found = records_.find(name);
    return found == records_.end() ? "" : file_.text(*found->second, kFirstValue);
}

std::vector<const FbxObject*> FbxObject::parts(std::string_view ofClass, std::string_view ofType) const {
    std::vector<const FbxObject*> found;
    for (const auto& [object, property] : inputs) {
        if (property.empty() && object->record.name == ofClass && (ofType.empty() || object->type == ofType))
            found.push_back(object);
    }
    return found;
}

FbxGraph::FbxGraph(const FbxFile& file, const std::string& where) : file_(file) {
    for (const FbxRecord& definition : file.root()["Definitions"].children) {
        for (const FbxRecord& defaults : definition.children) templates_.try_emplace(file.text(defaults), &defaults);
    }
    templates_.erase("");

    std::map<std::int64_t, FbxObject*> byId;
    for (const FbxRecord& record : file.root()["Objects"].children) {
        objects_.push_back(
            {record, std::ssize(objects_) + 1, withoutClass(file.text(record, 1)), file.text(record, 2)});
        byId[file.id(record)] = &objects_.back();
    }
    for (const FbxRecord& connection : file.root()["Connections"].children) {
        const std::string_view kind = file.text(connection);  // Of an object or a property, to one or the other.
        if (kind != "OO" && kind != "OP") continue;
        const auto from = byId.find(file.id(connection, 1)), to = byId.find(file.id(connection, 2));
        if (from == byId.end() || to == byId.end()) continue;
        FbxObject &input = *from->second, &user = *to->second;
        user.inputs.push_back({&input, file.text(connection, 3)});
        if (kind == "OO" && user.record.name == "Model" && input.parent == nullptr) input.parent = &user;
    }

    const std::vector<const FbxObject*> models = all("Model");
    checkLimit(kNodeLimit, static_cast<double>(models.size()), where);
    for (const FbxObject* model : models) {
        int depth = 0;
        for (const FbxObject* above = model->parent; above != nullptr; above = above->parent) {
            if (above == model) throw Error(where, "is damaged: a node is its own ancestor");
            checkLimit(kNestingLimit, ++depth, where);
        }
    }
}

std::vector<const FbxObject*> FbxGraph::all(std::string_view ofClass) const {
    std::vector<const FbxObject*> found;
    for (const FbxObject& object : objects_) {
        if (object.record.name == ofClass) found.push_back(&object);
    }
    return found;
}

FbxProperties FbxGraph::propertiesOf(const FbxRecord& owner, std::string_view className) const {
    const auto defaults = templates_.find(className);
    return {file_, owner, defaults == templates_.end() ? owner : *defaults->second};
}

}  // namespace sconce
