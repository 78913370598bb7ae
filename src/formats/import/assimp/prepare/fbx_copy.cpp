#include "formats/import/assimp/prepare/fbx_copy.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/wording.hpp"

namespace sconce {
namespace {

constexpr std::array<std::string_view, 3> kTransformProperties{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

constexpr double kTicksPerSecond = 46'186'158'000;
constexpr double kLatestTick = kTicksPerSecond * (1 << 22);  // Some 48 days, before or after 0.

// Blender puts its object's name before a clip's: "Armature|Walk".
std::string shortClipName(const std::string& name) {
    return name.substr(name.find_last_of('|') + 1);
}

}  // namespace

FbxCopy::FbxCopy(FbxFile& source, PreparedFile& file, const WarningSink& warn)
    : source_(source),
      graph_(source, file.where),
      file_(file),
      warn_(warn),
      triangles_(kTriangleLimit, file.where),
      keys_(kKeyLimit, file.where),
      lastId_(static_cast<std::int64_t>(graph_.size())) {}

std::string FbxCopy::write() && {
    file_.blenderVersion = blenderVersionIn(source_.text(source_.root()["FBXHeaderExtension"]["Creator"]));
    file_.modelFromFile = readFbxAxesAndUnit(graph_, file_);
    for (const FbxObject* video : graph_.all("Video")) {
        if (!source_.text(video->record["Content"]).empty())
            videosByPath_.try_emplace(source_.text(video->record["RelativeFilename"]), video);
    }
    const std::set<const FbxObject*> hidden = hiddenModels();
    for (const FbxObject* model : graph_.all("Model")) addModel(*model, hidden.contains(model));

    std::map<std::string, int> uses;
    for (const FbxObject* stack : graph_.all("AnimationStack")) addStack(*stack);
    for (const auto& clip : file_.clips) ++uses[shortClipName(clip.second.name)];
    for (auto& clip : file_.clips) {
        std::string& name = clip.second.name;
        if (uses[shortClipName(name)] == 1) name = shortClipName(name);
        if (name == "mixamo.com") name.clear();  // All of its clips are called so, and it names the file instead.
    }

    constexpr int kVersion = 7400;
    return source_.write(std::array{block({"FBXHeaderExtension"}, {record("FBXVersion", kVersion)}),
                                    block({"Objects"}, std::move(objects_)),
                                    block({"Connections"}, std::move(connections_))});
}

std::int64_t FbxCopy::add(std::string_view ofClass, std::string_view name, std::string_view type,
                          std::vector<FbxRecord> children) {
    std::erase_if(children, [](const FbxRecord& child) { return !child; });
    objects_.push_back(block(record(ofClass, ++lastId_, name, type), std::move(children)));
    return lastId_;
}

void FbxCopy::connect(std::int64_t input, std::int64_t user, std::string_view driven) {
    connections_.push_back(record("C", driven.empty() ? "OO" : "OP", input, user, driven));
}

void FbxCopy::warnOnce(const std::string& message) {
    if (warnings_.insert(message).second) warn_(file_.where + ": " + message);
}

// Those that the artist hid, and the coarser levels of detail. If that leaves nothing to see, none.
std::set<const FbxObject*> FbxCopy::hiddenModels() const {
    const std::vector<const FbxObject*> models = graph_.all("Model");
    std::set<const FbxObject*> marked, hidden;
    for (const FbxObject* model : models) {
        const bool isLevel = model->parent != nullptr && model->parent->type == "LodGroup";
        if (!isLevel && graph_.propertiesOf(model->record).number("Visibility", 1) == 0) marked.insert(model);
        if (model->type != "LodGroup") continue;
        const std::vector<const FbxObject*> levels = model->parts("Model");
        if (!levels.empty()) marked.insert(levels.begin() + 1, levels.end());
    }
    bool anyShown = false;
    for (const FbxObject* model : models) {
        // In Blender, a parent does not hide its children.
        for (const FbxObject* above = model; above != nullptr; above = file_.fromBlender() ? nullptr : above->parent) {
            if (marked.contains(above)) hidden.insert(model);
        }
        anyShown |= !hidden.contains(model) && !model->parts("Geometry", "Mesh").empty();
    }
    return anyShown ? hidden : std::set<const FbxObject*>();
}

void FbxCopy::addModel(const FbxObject& model, bool hidden) {
    const std::string name = std::to_string(model.id);
    NodeNotes& notes = file_.nodes[name] = readFbxNode(graph_, model, file_);
    const FbxProperties properties = graph_.propertiesOf(model.record, "FbxNode");
    const double order = hasOwnRotationSpace(properties) ? properties.number("RotationOrder", 0) : 0;
    std::vector<FbxRecord> transform{property("RotationOrder", "enum", order >= 0 && order < 6 ? int(order) : 0)};
    for (const std::string_view part : kTransformProperties)
        transform.push_back(vectorProperty(part, properties.vector(part, part == "Lcl Scaling" ? 1 : 0)));
    objects_.push_back(block(record("Model", model.id, name, "Null"), {block({"Properties70"}, std::move(transform))}));
    connect(model.id, model.parent != nullptr ? model.parent->id : 0);

    for (const auto& [input, driven] : model.inputs) {
        if (std::count(kTransformProperties.begin(), kTransformProperties.end(), driven) > 0)
            drivenBy_[input].push_back({&model, driven});
    }
    if (!hidden) return addSurfaces(model, notes);
    notes.lamp.reset();
    if (!model.parts("Geometry").empty()) warnOnce("hidden objects and coarser levels of detail are left out");
}

void FbxCopy::addStack(const FbxObject& stack) {
    // Assimp would drop the keys outside a stack's range, which still shape what is within it. So it gets all of time.
    const auto latest = static_cast<std::int64_t>(kLatestTick);
    const FbxRecord always =
        block({"Properties70"}, {property("LocalStart", "KTime", -latest), property("LocalStop", "KTime", latest)});
    const std::string name = std::to_string(stack.id);
    const std::int64_t layerId = add("AnimationLayer", "", "", {});
    connect(layerId, add("AnimationStack", name, "", {always}));
    glm::dvec2 keyed(kLatestTick, -kLatestTick);

    // Assimp would let a layer replace those below it, where most are meant to add to them.
    std::set<std::pair<const FbxObject*, std::string_view>> moved;
    for (const FbxObject* layer : stack.parts("AnimationLayer")) {
        for (const FbxObject* curves : layer->parts("AnimationCurveNode")) {
            if (curves->inputs.empty()) continue;
            for (const auto& [model, driven] : drivenBy_[curves]) {
                if (!moved.emplace(model, driven).second) {
                    warnOnce("only the lowest layer of the clip " + inQuotes(stack.name) + " plays; bake it on export");
                    continue;
                }
                const std::int64_t id = add("AnimationCurveNode", "", "", {});
                connect(id, layerId);
                connect(id, model->id, driven);
                for (const auto& [curve, axis] : curves->inputs) {
                    if (source_.length(curve->record["KeyTime"]) > 0)
                        connect(addCurve(*curve, driven == "Lcl Rotation", keyed), id, axis);
                }
            }
        }
    }
    if (moved.empty()) return;
    const FbxProperties properties = graph_.propertiesOf(stack.record);
    const glm::dvec2 given(properties.number("LocalStart", 0), properties.number("LocalStop", 0));
    const glm::dvec2 seconds = ((given.x < given.y ? given : keyed) + kLatestTick) / kTicksPerSecond;
    file_.clips[name] = {stack.name, seconds.x, seconds.y};
}

std::int64_t FbxCopy::addCurve(const FbxObject& curve, bool turns, glm::dvec2& keyed) {
    const FbxRecord &timeRecord = curve.record["KeyTime"], &valueRecord = curve.record["KeyValueFloat"];
    keys_.add(static_cast<double>(source_.length(timeRecord)));
    file_.requireSound(source_.length(timeRecord) == source_.length(valueRecord), "a key has no time or no value");
    const std::vector<double> ticks = source_.array<double>(timeRecord), values = source_.array<double>(valueRecord);
    for (std::size_t key = 0; key < ticks.size(); ++key) {
        const double span = key > 0 ? ticks[key] - ticks[key - 1] : 1;
        file_.requireSound(span > 0 && std::abs(ticks[key]) < kLatestTick, "the times of a curve do not rise");
        // Assimp adds a key for every half turn, and never ends if they are less than a tick apart.
        const double degrees = turns && key > 0 ? std::abs(values[key] - values[key - 1]) : 0;
        constexpr double kMostDegrees = 1e7;
        file_.requireSound(
            degrees < 180 || (degrees < span && std::abs(values[key]) < kMostDegrees && degrees < kMostDegrees),
            "a node spins impossibly fast");
        keys_.add(degrees / 180);
    }
    keyed = {std::min(keyed.x, ticks.front()), std::max(keyed.y, ticks.back())};
    return add("AnimationCurve", "", "", {timeRecord, valueRecord});
}

void prepareFbx(std::string_view content, PreparedFile& file, const WarningSink& warn) {
    file.format = ModelFormat::Fbx;
    FbxFile source(content, file.where);
    file.content = FbxCopy(source, file, warn).write();
}

}  // namespace sconce
