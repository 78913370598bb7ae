#include "formats/gltf/glb_builder.hpp"

#include <algorithm>
#include <limits>

namespace sconce {
namespace {

std::size_t paddedToWords(std::size_t size) {
    return (size + 3) / 4 * 4;
}

void appendWord(std::string& bytes, std::size_t word) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

}  // namespace

GlbBuilder::GlbBuilder() {
    json_["asset"] = {{"version", "2.0"}, {"generator", "Sconce"}};
}

int GlbBuilder::add(const char* list, Json item) {
    json_[list].push_back(std::move(item));
    return static_cast<int>(json_[list].size()) - 1;
}

int GlbBuilder::addOnce(const char* list, const Json& item) {
    const Json& items = json_[list];
    const auto found = std::find(items.begin(), items.end(), item);
    return found != items.end() ? static_cast<int>(found - items.begin()) : add(list, item);
}

int GlbBuilder::addBufferView(ByteSpan bytes, int target) {
    Json view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    if (target != 0) view["target"] = target;
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    buffer_.resize(paddedToWords(buffer_.size()));
    return add("bufferViews", std::move(view));
}

int GlbBuilder::addIndices(const std::vector<std::uint32_t>& indices, std::size_t vertexCount) {
    const bool narrow = vertexCount <= std::numeric_limits<std::uint16_t>::max();  // The top value restarts a strip.
    const int view =
        narrow ? addBufferView(asBytes(std::vector<std::uint16_t>(indices.begin(), indices.end())), kElementArrayBuffer)
               : addBufferView(asBytes(indices), kElementArrayBuffer);
    return addAccessor(view, indices.size(), 1, narrow ? kUnsignedShort : kUnsignedInt, Json::object());
}

int GlbBuilder::addAccessor(int view, std::size_t count, int width, int componentType, const Json& extra) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
    Json accessor{{"bufferView", view}, {"componentType", componentType}, {"count", count}, {"type", type}};
    accessor.update(extra);
    return add("accessors", std::move(accessor));
}

void GlbBuilder::save(const std::filesystem::path& path) {
    std::vector<bool> isChild(count("nodes"));
    std::vector<int> roots;
    for (int node = 0; node < count("nodes"); ++node) {
        if (!isChild[node]) roots.push_back(node);
        for (const Json& child : json_["nodes"][node].value("children", Json::array()))
            isChild.at(child.get<int>()) = true;
    }
    // glTF forbids empty lists and buffers.
    json_["scene"] = add("scenes", roots.empty() ? Json::object() : Json{{"nodes", roots}});
    if (!buffer_.empty()) add("buffers", {{"byteLength", buffer_.size()}});
    std::string text = toText(json_, -1);
    text.resize(paddedToWords(text.size()), ' ');

    constexpr std::size_t kFileHeader = 12, kChunkHeader = 8;
    const std::size_t size =
        kFileHeader + kChunkHeader + text.size() + (buffer_.empty() ? 0 : kChunkHeader + buffer_.size());
    checkFileSize(size, utf8Of(path));
    std::string head = "glTF";
    appendWord(head, 2);
    appendWord(head, size);
    appendWord(head, text.size());
    head += "JSON" + text;
    if (!buffer_.empty()) {
        appendWord(head, buffer_.size());
        head.append("BIN\0", 4);
    }
    buffer_.insert(buffer_.begin(), head.begin(), head.end());
    writeFile(path, buffer_);
}

}  // namespace sconce
