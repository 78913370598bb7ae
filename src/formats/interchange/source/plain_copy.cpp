#include <limits>

#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "formats/common/limits.hpp"
#include "formats/gltf/gltf_extensions.hpp"
#include "formats/gltf/gltf_parts.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/images/png_writer.hpp"
#include "formats/interchange/source/document.hpp"

namespace sconce {
namespace {

// Null for what is no image that glTF knows, so that a model cannot have any other file published.
const char* mimeTypeOf(ByteSpan file) {
    const std::string_view text = textOf(file);
    if (isWebp(file)) return "image/webp";
    if (text.starts_with("\xABKTX 20\xBB")) return "image/ktx2";
    if (text.size() > 12 && text.substr(4, 8) == "ftypavif") return "image/avif";
    return gltfMimeType(file);
}

class PlainCopier {
public:
    explicit PlainCopier(const GltfFile& file)
        : file_(file), json_(Json::parse(file.text())), bytes_(kUnpackedLimit, file.name()) {
        for (const char* list : {"buffers", "bufferViews", "accessors"}) json_.erase(list);
        for (const char* name :
             {kDracoExtension, kMeshoptExtensions[0], kMeshoptExtensions[1], "KHR_mesh_quantization"})
            unlistExtension(json_, name);
    }

    GlbBuilder copy(const std::function<bool(int, int)>& wanted) && {
        for (int mesh = 0; mesh < countOf(file_->meshes); ++mesh) {
            Json& primitives = json_.at("meshes").at(mesh).at("primitives");
            require(primitives.size() == file_->meshes[mesh].primitives.size(), file_.where("meshes", mesh),
                    "has a primitive with no attributes");
            for (int i = 0; i < static_cast<int>(primitives.size()); ++i) {
                removeExtension(primitives[i], kDracoExtension);
                for (const char* key : {"attributes", "indices", "targets"}) primitives[i].erase(key);
                if (wanted(mesh, i)) copyVertices(file_->meshes[mesh].primitives[i], primitives[i]);
            }
        }
        copyOtherAccessors();
        forEachObject(json_, [&](const std::string& key, Json& object) {
            if (key != "images" && object.contains("bufferView")) object["bufferView"] = copyView(object["bufferView"]);
        });
        copyImages();

        for (const char* list : {"bufferViews", "accessors"}) {
            if (data_.count(list) > 0) json_[list] = std::move(data_.json()[list]);
        }
        data_.json() = std::move(json_);
        for (int index = 0; index < data_.count("textures"); ++index) {
            Json texture = data_.json()["textures"][index];
            if (webps_.contains(texture.value("source", -1))) markAsWebp(data_, texture);
            data_.json()["textures"][index] = std::move(texture);
        }
        return std::move(data_);
    }

private:
    enum class Use { Data, Bounded, Attribute, Position, Direction, Joints };

    void copyVertices(const tinygltf::Primitive& primitive, Json& json) {
        std::size_t vertexCount = 0;
        for (const auto& [name, accessor] : primitive.attributes) {
            const Use use = name == "POSITION"                      ? Use::Position
                            : name == "NORMAL" || name == "TANGENT" ? Use::Direction
                            : name.starts_with("JOINTS_")           ? Use::Joints
                                                                    : Use::Attribute;
            json["attributes"][name] = copyAccessor(accessor, use);
            vertexCount = file_->accessors[accessor].count;
        }
        if (primitive.indices != -1) {
            json["indices"] = memoized(indices_, primitive.indices, [&] {
                bytes_.add(4.0 * static_cast<double>(file_.at(file_->accessors, primitive.indices, "accessors").count));
                return data_.addIndices(readIndices(file_, primitive.indices, vertexCount), vertexCount);
            });
        }
        for (const auto& target : primitive.targets) {
            Json& offsets = json["targets"].emplace_back();
            for (const auto& [name, accessor] : target)
                offsets[name] = copyAccessor(accessor, name == "POSITION" ? Use::Position : Use::Attribute);
        }
    }

    void copyOtherAccessors() {
        const auto replace = [&](Json& accessor, Use use) { accessor = copyAccessor(accessor, use); };
        for (Json& skin : itemsOf(json_, "skins")) {
            if (skin.contains("inverseBindMatrices")) replace(skin["inverseBindMatrices"], Use::Data);
        }
        for (Json& animation : itemsOf(json_, "animations")) {
            for (Json& sampler : itemsOf(animation, "samplers")) {
                replace(sampler.at("input"), Use::Bounded);
                replace(sampler.at("output"), Use::Data);
            }
        }
        for (Json& node : itemsOf(json_, "nodes")) {
            if (Json* copies = extensionOf(node, kInstancingExtension)) {
                for (Json& accessor : itemsOf(*copies, "attributes")) replace(accessor, Use::Data);
            }
        }
    }

    int copyAccessor(int index, Use use) {
        return memoized(accessors_, {index, use}, [&] {
            const tinygltf::Accessor& accessor = file_.at(file_->accessors, index, "accessors");
            const int width = tinygltf::GetNumComponentsInType(accessor.type);
            bytes_.add(4.0 * width * static_cast<double>(accessor.count));
            std::vector<float> values = readFloats(file_, index, width);
            require(!values.empty() && allFinite(values), file_.where("accessors", index), "is empty, or not finite");
            if (use == Use::Joints) {
                const std::vector<std::uint16_t> joints(values.begin(), values.end());
                return data_.addAccessor(data_.addBufferView(bytesOf(joints), GlbBuilder::kArrayBuffer), accessor.count,
                                         width, GlbBuilder::kUnsignedShort);
            }
            for (std::size_t i = 0; use == Use::Direction && width >= 3 && i < values.size(); i += width)
                std::copy_n(glm::value_ptr(normalizeOr(glm::make_vec3(&values[i]), {0, 1, 0})), 3, &values[i]);
            const bool ofVertices = use != Use::Data && use != Use::Bounded;
            const int view = data_.addBufferView(bytesOf(values), ofVertices ? GlbBuilder::kArrayBuffer : 0);
            const bool bounded = use == Use::Bounded || use == Use::Position;
            return data_.addAccessor(view, accessor.count, width, GlbBuilder::kFloat,
                                     bounded ? boundsJson(values, width) : Json::object());
        });
    }

    static Json boundsJson(const std::vector<float>& values, int width) {
        std::vector<float> least(values.begin(), values.begin() + width), most = least;
        for (std::size_t i = 0; i < values.size(); ++i) {
            least[i % width] = std::min(least[i % width], values[i]);
            most[i % width] = std::max(most[i % width], values[i]);
        }
        return {{"min", least}, {"max", most}};
    }

    int copyView(int index) {
        return memoized(views_, index, [&] { return addCounted(file_.bufferView(index)); });
    }

    int addCounted(ByteSpan bytes) {
        bytes_.add(static_cast<double>(bytes.size()));
        return data_.addBufferView(bytes);
    }

    // One that is missing or damaged has had its warning, if Sconce draws it. It becomes white, to keep its number.
    Bytes fileOfImage(int index) const try {
        const tinygltf::Image& image = file_->images[index];
        const std::optional<std::filesystem::path> path =
            image.uri.empty() || !file_.folder() ? std::nullopt : findMovedFile(*file_.folder(), decodeUri(image.uri));
        const ByteSpan embedded = file_.embeddedImage(index);
        Bytes file = path ? readFile(*path) : Bytes(embedded.begin(), embedded.end());
        return mimeTypeOf(file) != nullptr ? file : encodeSmallPng(decodeImage(file, image.uri));
    } catch (const Error&) {
        return encodeSmallPng(ByteImage(1, 1, BytePixel(255)));
    }

    void copyImages() {
        for (int index = 0; index < countOf(file_->images); ++index) {
            const Bytes file = fileOfImage(index);
            Json& image = json_.at("images").at(index);
            image.erase("uri");
            image["mimeType"] = mimeTypeOf(file);
            image["bufferView"] = addCounted(file);
            if (isWebp(file)) webps_.insert(index);
        }
    }

    const GltfFile& file_;
    Json json_;
    GlbBuilder data_;
    Tally bytes_;
    std::map<std::pair<int, Use>, int> accessors_;
    std::map<int, int> views_, indices_;
    std::set<int> webps_;
};

}  // namespace

GlbBuilder plainCopyOf(const GltfFile& file, const std::function<bool(int, int)>& wanted) try {
    return PlainCopier(file).copy(wanted);
} catch (const Json::exception& error) {
    throw Error(file.name(), std::string("is not valid glTF: ") + error.what());
}

}  // namespace sconce
