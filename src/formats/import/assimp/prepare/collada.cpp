#include <charconv>
#include <cmath>
#include <set>

#include <assimp/material.h>
#include <fmt/core.h>

#include "core/containers.hpp"
#include "core/wording.hpp"
#include "formats/import/assimp/prepare/collada_geometry.hpp"
#include "formats/import/assimp/prepare/collada_notes.hpp"
#include "formats/import/assimp/prepare/scan.hpp"
#include "formats/import/common/number.hpp"

namespace sconce {
namespace {

Bytes bytesOfHex(std::string_view text) {
    Bytes bytes;
    for (skipSpaces(text); !text.empty(); skipSpaces(text)) {
        const std::string_view digits = takeBytes(text, 2);
        std::from_chars(digits.data(), digits.data() + digits.size(), bytes.emplace_back(), 16);
    }
    return bytes;
}

// Makes each texture name its image, as it otherwise does through a sampler and a surface.
void nameImagesDirectly(XmlElement& effect) {
    std::map<std::string, std::string> links;
    effect.forEach("newparam", [&](XmlElement& link) {
        const std::string& url = link.find("instance_image").attribute("url");
        links[link.attribute("sid")] =
            !url.empty() ? url.substr(1) : link.find("source").text + link.find("init_from").text;
    });
    effect.forEach("texture", [&](XmlElement& texture) {
        std::string& name = texture.attributes["texture"];
        for (int step = 0; step < 2 && links.contains(name); ++step) name = links[name];
        constexpr std::size_t kLongestName = 1000;  // That Assimp has room for.
        name.resize(std::min(name.size(), kLongestName));
    });
    effect.remove("newparam");
}

/// Makes the COLLADA 1.4 file that Assimp gets, of only what the scene uses. Its nodes have new ids, which differ.
class ColladaCopy {
public:
    ColladaCopy(XmlElement& source, PreparedFile& file, const WarningSink& warn)
        : source_(source), file_(file), warn_(warn) {}

    std::string write() && {
        source_.remove("bind_vertex_input");  // Versions of Assimp disagree on it.
        file_.blenderVersion = blenderVersionIn(source_.find("asset").find("authoring_tool").text);
        metres_ = numberInWord(source_.find("asset").find("unit").attribute("meter")).value_or(1);
        file_.requireSound(metres_ > 0 && std::isfinite(metres_), "its unit of length is not above 0");
        copyMaterials();
        indexElements();

        XmlElement* scene = named("visual_scene", source_.find("instance_visual_scene").attribute("url"));
        if (scene == nullptr) file_.fail("has no scene");
        copyNode(*scene, 0);
        copyAnimations();
        scene->attributes = {{"id", "scene"}};
        writeXml(*scene, libraries_["visual_scenes"]);

        std::string text = fmt::format(R"(<COLLADA version="1.4.1"><asset><unit meter="{}"/>)", metres_);
        writeXml({.name = "up_axis", .text = source_.find("asset").find("up_axis").text}, text);
        text += "</asset>";
        for (const auto& [name, items] : libraries_)
            text.append("<library_" + name + ">").append(items).append("</library_" + name + ">");
        text += R"(<scene><instance_visual_scene url="#scene"/></scene></COLLADA>)";
        return text;
    }

private:
    /// What a node brings, with its children and the nodes that it instances.
    struct Expansion {
        double nodes = 1;
        double triangles = 0;
        int depth = 0;
    };

    XmlElement* named(const std::string& name, const std::string& url) const {
        const auto found = elements_.find(name + url);
        return found == elements_.end() ? nullptr : found->second;
    }

    std::string newId() { return "n" + std::to_string(++lastId_); }

    void copyMaterials() {
        source_.forEach("image", [&](XmlElement& image) {
            std::string path = image.find("ref") ? image.find("ref").text : image.find("init_from").text;
            if (const XmlElement& hex = image.find("hex") ? image.find("hex") : image.find("data"))
                file_.images[path = "*" + newId()] = {image.attribute("name"), bytesOfHex(hex.text)};
            if (path.empty() || path == "file://") path = "unnamed";
            writeXml({"image", {{"id", image.attribute("id")}}, "", {{"init_from", {}, path}}}, libraries_["images"]);
        });
        source_.remove("image");
        source_.forEach("effect", [&](XmlElement& effect) {
            nameImagesDirectly(effect);
            effect.forEach("color", [](XmlElement& color) { color.text += " 1"; });  // Some have no alpha.
            writeXml(effect, libraries_["effects"]);
        });
        source_.forEach("material", [&](XmlElement& material) { writeXml(material, libraries_["materials"]); });
        // Assimp gives a face that has no material the one whose id comes first.
        libraries_["effects"] += R"(<effect id="!"/>)";
        libraries_["materials"] +=
            R"(<material id="!" name=")" AI_DEFAULT_MATERIAL_NAME R"("><instance_effect url="#!"/></material>)";
    }

    // From here on, it must not move.
    void index(XmlElement& item) { elements_.try_emplace(item.name + "#" + item.attribute("id"), &item); }

    void indexElements() {
        for (XmlElement& library : source_.children) {
            for (XmlElement& item : library.children) {
                if (library.name == (item.name == "geometry" ? "library_geometries" : "library_" + item.name + "s"))
                    index(item);
            }
            if (library.name != "library_nodes" && library.name != "library_visual_scenes") continue;
            library.forEach("node", [&](XmlElement& node) {
                index(node);
                const std::string id = newId();
                file_.nodes[id].name = node.attribute(node.attribute("name").empty() ? "id" : "name");
                for (const char* key : {"sid", "id", "name"}) jointIds_[key].try_emplace(node.attribute(key), id);
                sids_[id] = node.attribute("sid");
                node.attributes = {{"id", id}};
            });
        }
        checkLimit(kNodeLimit, static_cast<double>(file_.nodes.size()), file_.where);
    }

    Expansion copyNode(XmlElement& node, int depth) {
        if (const auto known = expansions_.find(&node); known != expansions_.end()) return known->second;
        checkLimit(kNestingLimit, depth, file_.where);  // Which a node that instances itself passes too.
        Expansion whole;
        for (XmlElement& child : node.children) {
            const std::string url = child.attribute("url");
            XmlElement* below = child.name == "node"            ? &child
                                : child.name == "instance_node" ? named("node", url)
                                                                : nullptr;
            if (below != nullptr) {
                const Expansion part = copyNode(*below, depth + 1);
                whole = {whole.nodes + part.nodes, whole.triangles + part.triangles,
                         std::max(whole.depth, part.depth + 1)};
                if (below != &child) copyInstanceOfNode(child, *below);
            } else if (child.name == "skew") {
                warn_(file_.where + ": the skew of " + inQuotes(file_.nodes[node.attribute("id")].name) +
                      " is left out");
                child.name = "extra";
            } else if (child.name.starts_with("instance_")) {
                whole.triangles += copyInstance(child, file_.nodes[node.attribute("id")]);
            }
        }
        checkLimit(kNodeLimit, whole.nodes, file_.where);
        checkLimit(kTriangleLimit, whole.triangles, file_.where);
        checkLimit(kNestingLimit, whole.depth, file_.where);
        return expansions_[&node] = whole;
    }

    void copyInstanceOfNode(XmlElement& instance, const XmlElement& node) {
        const std::string url = instance.attributes["url"] = "#" + node.attribute("id");
        if (copiedNodes_.insert(url).second) writeXml(node, libraries_["nodes"]);
    }

    // Of anything but a node. Returns its triangles.
    double copyInstance(XmlElement& instance, NodeNotes& notes) {
        const std::string kind = instance.name.substr(instance.name.find('_') + 1), url = instance.attribute("url");
        instance.name = "extra";  // Unless it turns out to have faces.
        XmlElement* target = named(kind, url);
        if (target == nullptr) warn_(file_.where + ": " + inQuotes(url) + " is not in the file, and is left out");
        if (target == nullptr) return 0;
        if (kind == "light") notes.lamp = readColladaLamp(*target, metres_, file_.blenderVersion);
        if (kind == "camera") notes.camera = readColladaCamera(*target);

        // A skin may bend a morph, which keeps the shape of its own source.
        const XmlElement& skin = target->find("skin");
        for (int step = 0; step < 2 && target != nullptr && target->name == "controller"; ++step) {
            const std::string& base = target->find(target->find("skin") ? "skin" : "morph").attribute("source");
            target = named(named("geometry", base) != nullptr ? "geometry" : "controller", base);
        }
        if (target == nullptr || target->name != "geometry") return 0;
        const ColladaMesh& mesh = memoized(meshes_, target, [&] {
            std::erase_if(target->children, [](const XmlElement& child) { return child.name != "mesh"; });
            target->children.resize(1, {"mesh"});
            return checkColladaMesh(target->children.front(), newId(), file_);
        });
        if (mesh.triangles == 0) return 0;
        triangles_.add(mesh.triangles);

        // Assimp mixes up the parts of a mesh if its uses differ in only some of their materials.
        std::string materials;
        if (mesh.partCount > 1) writeXml(instance.find("bind_material"), materials);
        std::string id = memoized(meshIds_, {target, materials}, [&] {
            target->attributes["id"] = newId();
            writeXml(*target, libraries_["geometries"]);
            target->remove("source");  // Any other copy shares them.
            return target->attribute("id");
        });
        if (skin && kind == "controller") id = copySkin(skin, id, mesh, instance);
        instance.name = "instance_geometry";
        instance.attributes["url"] = "#" + id;
        return mesh.triangles;
    }

    std::string copySkin(XmlElement skin, const std::string& meshId, const ColladaMesh& mesh, XmlElement& instance) {
        // Two characters may have bones of one name, so those below its own skeleton come first.
        std::map<std::string, std::string> own;
        const auto addBone = [&](XmlElement& bone) {
            own.try_emplace(sids_[bone.attribute("id")], bone.attribute("id"));
        };
        instance.forEach("skeleton", [&](XmlElement& skeleton) {
            if (XmlElement* root = named("node", skeleton.text)) {
                addBone(*root);
                root->forEach("node", addBone);
            }
        });
        const auto idOfJoint = [&](const std::string& name) {
            for (const auto* ids : {&own, &jointIds_["sid"], &jointIds_["id"], &jointIds_["name"]}) {
                if (ids->contains(name)) return ids->at(name);
            }
            return std::string("absent");
        };
        std::string id = newId();
        checkColladaSkin(skin, mesh, id, idOfJoint, file_);
        skin.attributes["source"] = "#" + meshId;
        writeXml({"controller", {{"id", id}}, "", {std::move(skin)}}, libraries_["controllers"]);
        return id;
    }

    // Assimp ignores clips, and makes one of every animation. But those play together unless a clip says otherwise.
    void copyAnimations() {
        const auto library = std::find_if(source_.children.begin(), source_.children.end(),
                                          [](const XmlElement& child) { return child.name == "library_animations"; });
        if (library == source_.children.end()) return;
        const ColladaSources sources(*library, newId(), file_);
        for (const char* name : {"animation", "sampler"})
            library->forEach(name, [&](XmlElement& item) { index(item); });
        std::string& text = libraries_["animations"] = "<animation>";
        library->forEach("source", [&](XmlElement& source) { writeXml(source, text); });
        text += "</animation>";

        const auto addClip = [&](const ClipNotes& notes, const std::vector<XmlElement*>& animations) {
            const std::string id = newId();
            file_.clips[id] = notes;
            text += fmt::format(R"(<animation name="{}">)", id);
            for (XmlElement* animation : animations)
                animation->forEach("channel", [&](XmlElement& channel) { copyChannel(channel, sources, text); });
            text += "</animation>";
        };
        source_.forEach("animation_clip", [&](XmlElement& clip) {
            std::vector<XmlElement*> animations;
            for (const XmlElement& use : clip.children) {
                if (XmlElement* animation = named("animation", use.attribute("url"))) animations.push_back(animation);
            }
            addClip({clip.attribute(clip.attribute("name").empty() ? "id" : "name"),
                     numberInWord(clip.attribute("start")).value_or(0), numberInWord(clip.attribute("end"))},
                    animations);
        });
        if (file_.clips.empty()) addClip({}, {&*library});
    }

    void copyChannel(const XmlElement& channel, const ColladaSources& sources, std::string& text) {
        // Its target is a node's id, a slash and one of the node's transforms, or one number of that:
        // "door/turn.ANGLE".
        std::string_view part = channel.attribute("target");
        const XmlElement* node = named("node", "#" + std::string(takeBytes(part, part.find('/'))));
        const XmlElement* sampler = named("sampler", channel.attribute("source"));
        if (node == nullptr || sampler == nullptr || part.empty() || part.find("morph-weights") != std::string::npos)
            return;
        const XmlElement &input = inputOf(*sampler, "INPUT"), &output = inputOf(*sampler, "OUTPUT");
        const ColladaSources::Source &times = sources.of(input), &values = sources.of(output);
        const bool oneNumber = part.find_first_of(".(") != std::string::npos;
        file_.requireSound(times.count == values.count && values.width <= (oneNumber ? 1 : 16),
                           "an animation does not have a value for each time");
        if (times.count == 0) return;
        keys_.add(static_cast<double>(times.count));
        if (part.ends_with("ANGLE") || part.ends_with("(3)(0)")) checkSpin(times, values);
        const std::string id = newId();
        writeXml({"sampler", {{"id", id}}, "", {input, output}}, text);
        writeXml({"channel", {{"source", "#" + id}, {"target", node->attribute("id") + std::string(part)}}}, text);
    }

    // Assimp adds a key for every quarter turn, and never ends if their times round to the same.
    void checkSpin(const ColladaSources::Source& times, const ColladaSources::Source& angles) {
        const auto numbersOf = [](const ColladaSources::Source& source) {
            std::vector<double> numbers;
            std::string_view unread = source.array->text;
            for (std::size_t i = 0; numbers.size() < source.count; ++i) {
                const double number = numberInWord(takeWord(unread)).value_or(NAN);
                if (i >= source.offset && (i - source.offset) % source.stride == 0) numbers.push_back(number);
            }
            return numbers;
        };
        const std::vector<double> seconds = numbersOf(times), degrees = numbersOf(angles);
        for (std::size_t key = 1; key < seconds.size(); ++key) {
            const double quarters = std::abs(degrees[key] - degrees[key - 1]) / 90,
                         span = seconds[key] - seconds[key - 1];
            constexpr double kFinestShare = 1e-5;  // Of a time, that a float tells apart with room to spare.
            const double size = std::max(std::abs(seconds[key]), std::abs(seconds[key - 1]));
            file_.requireSound(quarters < 2 || span == 0 || span / quarters > kFinestShare * size,
                               "a node spins impossibly fast");
            keys_.add(quarters);
        }
    }

    XmlElement& source_;
    PreparedFile& file_;
    const WarningSink& warn_;
    Tally triangles_{kTriangleLimit, file_.where}, keys_{kKeyLimit, file_.where};
    double metres_ = 1;
    int lastId_ = 0;
    std::map<std::string, std::string> libraries_;  ///< The text of each.

    std::map<std::string, XmlElement*> elements_;                         ///< By name and URL.
    std::map<std::string, std::map<std::string, std::string>> jointIds_;  ///< By an attribute and its old value.
    std::map<std::string, std::string> sids_;                             ///< By new id.
    std::map<const XmlElement*, Expansion> expansions_;
    std::set<std::string> copiedNodes_;
    std::map<const XmlElement*, ColladaMesh> meshes_;
    std::map<std::pair<const XmlElement*, std::string>, std::string> meshIds_;
};

}  // namespace

void prepareCollada(std::string_view content, PreparedFile& file, const WarningSink& warn) {
    file.format = ModelFormat::Collada;
    XmlElement root = parseXml(content, file.where);
    if (root.name != "COLLADA") file.fail("is not a COLLADA model");
    file.content = ColladaCopy(root, file, warn).write();
}

}  // namespace sconce
