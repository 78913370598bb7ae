#include "formats/import/assimp/prepare/collada_geometry.hpp"

#include <charconv>
#include <numeric>

#include "formats/import/assimp/prepare/scan.hpp"

namespace sconce {
namespace {

std::size_t countWords(std::string_view text) {
    std::size_t count = 0;
    while (!takeWord(text).empty()) ++count;
    return count;
}

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

// Exporters write -1 for a corner that has no UV, and Assimp takes it for 0.
std::vector<std::uint32_t> wholeNumbers(std::string_view text, const PreparedFile& file) {
    std::vector<std::uint32_t> numbers;
    for (std::string_view word; !(word = takeWord(text)).empty();) {
        int number = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
        file.requireSound(error == std::errc() && end == word.data() + word.size(),
                          "an index or a count is not a number");
        numbers.push_back(std::max(number, 0));
    }
    return numbers;
}

// 0 if it is absent. It is written back plainly, so that Assimp reads the same.
std::size_t wholeAttribute(XmlElement& element, const std::string& key, const PreparedFile& file) {
    const std::vector<std::uint32_t> numbers = wholeNumbers(element.attribute(key), file);
    const std::size_t number = numbers.empty() ? 0 : numbers.front();
    element.attributes[key] = std::to_string(number);
    return number;
}

// Assimp never ends on text that it cannot step over, so it gets what was read.
void setWholeNumbers(XmlElement& element, const std::vector<std::uint32_t>& numbers) {
    element.text.clear();
    for (const std::uint32_t number : numbers) (element.text += std::to_string(number)) += ' ';
}

// Keeps the inputs that are of use, with the one that places the vertex first. Returns the indices that a corner has.
std::size_t checkVertexInputs(XmlElement& owner, std::string_view first, const ColladaSources& sources,
                              const PreparedFile& file) {
    std::size_t stride = 1;
    std::vector<XmlElement> inputs(1);
    for (XmlElement& input : owner.children) {
        if (input.name != "input") continue;
        stride = std::max(stride, wholeAttribute(input, "offset", file) + 1);
        const std::string& semantic = input.attribute("semantic");
        if (semantic != first && !isAnyOf(semantic, {"NORMAL", "TEXCOORD", "COLOR"})) continue;
        if (semantic != "VERTEX") file.requireSound(sources.of(input).width <= 4, "a vertex has too many numbers");
        (semantic == first ? inputs.front() : inputs.emplace_back()) = {input.name, input.attributes};
    }
    file.requireSound(bool(inputs.front()), "a mesh has no positions");
    // Assimp finds the stride from the inputs that it keeps. A vertex is the one that can be named twice.
    if (first == "VERTEX") {
        inputs.insert(inputs.begin(), XmlElement(inputs.front()));
        inputs.front().attributes["offset"] = std::to_string(stride - 1);
    }
    std::erase_if(owner.children, [&](const XmlElement& child) {
        return first != "VERTEX" || !isAnyOf(child.name, {"vcount", "p", "ph"});
    });
    owner.children.insert(owner.children.begin(), inputs.begin(), inputs.end());
    return stride;
}

// Returns its triangles.
double checkPrimitives(XmlElement& primitives, const ColladaSources& sources, const PreparedFile& file) {
    const bool oneList = primitives.name == "triangles" || primitives.name == "polylist";
    const std::size_t claimed = wholeAttribute(primitives, "count", file);
    if (claimed == 0 && oneList) return 0;
    const std::size_t stride = checkVertexInputs(primitives, "VERTEX", sources, file);
    std::vector<std::uint32_t> sides;
    double triangles = 0;
    int lists = 0;
    for (XmlElement& child : primitives.children) {
        if (child.name == "ph") file.fail("has a polygon with holes, which is not read; export it as triangles");
        child.children.clear();
        if (child.name == "vcount") {
            sides = wholeNumbers(child.text, file);
            file.requireSound(sides.size() == claimed, "a mesh does not have the faces that it counts");
            setWholeNumbers(child, sides);
        }
        if (child.name != "p") continue;
        const std::vector<std::uint32_t> indices = wholeNumbers(child.text, file);
        setWholeNumbers(child, indices);
        const std::size_t corners = indices.size() / stride;
        const std::uint64_t wanted = primitives.name == "triangles" ? std::uint64_t{3} * claimed
                                                                    : std::accumulate(sides.begin(), sides.end(), 0ULL);
        file.requireSound(
            indices.size() % stride == 0 && (oneList ? corners == wanted && corners > 0 && lists == 0 : corners >= 3),
            "a mesh does not have the faces that it counts");
        ++lists;
        triangles += std::max(static_cast<double>(corners) - 2.0 * (oneList ? claimed : 1), 1.0);
    }
    if (!oneList) primitives.attributes["count"] = std::to_string(lists);
    return triangles;
}

}  // namespace

ColladaSources::ColladaSources(XmlElement& owner, const std::string& prefix, const PreparedFile& file) : file_(file) {
    std::map<std::string, std::string> newUrls;
    owner.forEach("source", [&](XmlElement& source) {
        const auto array = std::find_if(source.children.begin(), source.children.end(), [](const XmlElement& child) {
            return isAnyOf(child.name, {"float_array", "Name_array", "IDREF_array"});
        });
        XmlElement accessor = source.find("accessor");
        if (array == source.children.end() || !accessor) return source.children.clear();

        // Exporters get the counts wrong, so they are cut to what is there.
        const std::size_t length = countWords(array->text);
        Source checked{.holdsNumbers = array->name == "float_array",
                       .stride = std::max<std::size_t>(wholeAttribute(accessor, "stride", file), 1),
                       .offset = wholeAttribute(accessor, "offset", file)};
        accessor.forEach("param",
                         [&](XmlElement& part) { checked.width += part.attribute("type") == "float4x4" ? 16 : 1; });
        file.requireSound(checked.offset <= length && checked.width <= checked.stride,
                          "a source is not laid out as it says");
        checked.count = std::min(wholeAttribute(accessor, "count", file), (length - checked.offset) / checked.stride);

        const std::string id = prefix + "-" + std::to_string(sources_.size());
        newUrls["#" + source.attribute("id")] = accessor.attributes["source"] = "#" + id;
        accessor.attributes["count"] = std::to_string(checked.count);
        accessor.attributes["stride"] = std::to_string(checked.stride);
        XmlElement values{array->name, {{"id", id}, {"count", std::to_string(length)}}, std::move(array->text)};
        source = {"source", {{"id", id}}};
        source.children.push_back(std::move(values));
        source.children.push_back({.name = "technique_common", .children = {accessor}});
        checked.array = source.children.data();
        sources_["#" + id] = checked;
    });
    owner.forEach("input", [&](XmlElement& input) {
        const auto found = newUrls.find(input.attribute("source"));
        if (found != newUrls.end() && input.attribute("semantic") != "VERTEX")
            input.attributes["source"] = found->second;
    });
}

const ColladaSources::Source& ColladaSources::of(const XmlElement& input, bool numbers) const {
    const auto found = sources_.find(input.attribute("source"));
    file_.requireSound(found != sources_.end() && found->second.holdsNumbers == numbers,
                       "the data of a mesh, a skin or an animation is missing");
    return found->second;
}

const XmlElement& inputOf(const XmlElement& owner, std::string_view semantic) {
    for (const XmlElement& child : owner.children) {
        if (child.name == "input" && child.attribute("semantic") == semantic) return child;
    }
    return owner.find("");
}

ColladaMesh checkColladaMesh(XmlElement& mesh, const std::string& prefix, const PreparedFile& file) {
    mesh.remove("extra");
    const ColladaSources sources(mesh, prefix, file);
    ColladaMesh checked;
    for (XmlElement& child : mesh.children) {
        if (child.name == "source") continue;
        if (child.name == "vertices" && checked.vertexCount == 0) {
            checkVertexInputs(child, "POSITION", sources, file);
            checked.vertexCount = sources.of(child.children.front()).count;
            if (checked.vertexCount > 0) continue;
        }
        const bool hasFaces = isAnyOf(child.name, {"triangles", "polylist", "polygons", "trifans", "tristrips"});
        const double triangles = hasFaces ? checkPrimitives(child, sources, file) : 0;
        file.requireSound(triangles == 0 || checked.vertexCount > 0, "a mesh has no positions");
        checked.triangles += triangles;
        checked.partCount += triangles > 0 ? 1 : 0;
        if (triangles == 0) child = {"extra"};
    }
    return checked;
}

void checkColladaSkin(XmlElement& skin, const ColladaMesh& mesh, const std::string& prefix,
                      const std::function<std::string(const std::string&)>& idOfJoint, const PreparedFile& file) {
    const ColladaSources sources(skin, prefix, file);
    const XmlElement &joints = skin.find("joints"), &influences = skin.find("vertex_weights");
    const ColladaSources::Source& names = sources.of(inputOf(joints, "JOINT"), /*numbers=*/false);
    const ColladaSources::Source& binds = sources.of(inputOf(joints, "INV_BIND_MATRIX"));
    const ColladaSources::Source& weights = sources.of(inputOf(influences, "WEIGHT"));
    file.requireSound(binds.stride >= 16, "a bone has no bind matrix");

    XmlElement counts{"vcount"}, pairs{"v"};
    const std::vector<std::uint32_t> perVertex = wholeNumbers(influences.find("vcount").text, file);
    const std::vector<std::uint32_t> indices = wholeNumbers(influences.find("v").text, file);
    file.requireSound(perVertex.size() >= mesh.vertexCount &&
                          2 * std::accumulate(perVertex.begin(), perVertex.end(), 0ULL) == indices.size(),
                      "a skin does not have weights for each vertex");
    for (std::size_t i = 0; i < indices.size(); i += 2) {
        file.requireSound(indices[i] < std::min(names.count, binds.count) && indices[i + 1] < weights.count,
                          "a skin uses a bone or a weight that it lacks");
    }
    setWholeNumbers(counts, perVertex);
    setWholeNumbers(pairs, indices);

    std::string ids;
    std::string_view unread = names.array->text;
    for (std::string_view name; !(name = takeWord(unread)).empty();) (ids += idOfJoint(std::string(name))) += ' ';
    names.array->text = ids;

    const XmlElement& shape = skin.find("bind_shape_matrix");
    std::vector<XmlElement> plain{
        {.name = "bind_shape_matrix", .text = shape ? shape.text : "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"},
        {.name = "joints", .children = {inputOf(joints, "JOINT"), inputOf(joints, "INV_BIND_MATRIX")}},
        {.name = "vertex_weights",
         .attributes = {{"count", std::to_string(perVertex.size())}},
         .children = {inputOf(influences, "JOINT"), inputOf(influences, "WEIGHT"), counts, pairs}}};
    file.requireSound(bool(inputOf(influences, "JOINT")), "a skin has no bones");
    std::erase_if(skin.children, [](const XmlElement& child) { return child.name != "source"; });
    skin.children.insert(skin.children.end(), plain.begin(), plain.end());
}

}  // namespace sconce
