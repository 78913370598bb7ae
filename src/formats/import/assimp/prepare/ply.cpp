#include <array>
#include <cmath>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/import/assimp/prepare/prepared.hpp"
#include "formats/import/assimp/prepare/scan.hpp"
#include "formats/import/common/number.hpp"

// Assimp loops on a PLY file that is cut off, and misreads blank lines, unknown elements and strips. What it gets here
// is always binary, with floats for vertices and plain lists for faces.

namespace sconce {
namespace {

struct PlyType {
    std::string_view name;
    std::string_view sizedName;
    std::size_t size;
    double (*read)(std::string_view bytes);
    double white;  ///< As a colour.
};

template <class Value>
constexpr PlyType plyType(std::string_view name, std::string_view sizedName, double white) {
    return {name, sizedName, sizeof(Value), [](std::string_view at) -> double { return valueAtStart<Value>(at); },
            white};
}

constexpr std::array kPlyTypes{
    plyType<std::int8_t>("char", "int8", 127),    plyType<std::uint8_t>("uchar", "uint8", 255),
    plyType<std::int16_t>("short", "int16", 255), plyType<std::uint16_t>("ushort", "uint16", 65535),
    plyType<std::int32_t>("int", "int32", 255),   plyType<std::uint32_t>("uint", "uint32", 255),
    plyType<float>("float", "float32", 1),        plyType<double>("double", "float64", 1)};

struct PlyProperty {
    std::string name;
    const PlyType* type = nullptr;
    const PlyType* countType = nullptr;  ///< If it is a list.
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties;
};

// Assimp's name for a property of vertices, or nothing if it is of no use.
std::string_view plainNameOf(const PlyProperty& property) {
    static constexpr std::array<std::array<std::string_view, 3>, 11> kNames{{{"x"},
                                                                             {"y"},
                                                                             {"z"},
                                                                             {"nx", "normal_x"},
                                                                             {"ny", "normal_y"},
                                                                             {"nz", "normal_z"},
                                                                             {"red", "r", "diffuse_red"},
                                                                             {"green", "g", "diffuse_green"},
                                                                             {"blue", "b", "diffuse_blue"},
                                                                             {"s", "u", "texture_u"},
                                                                             {"t", "v", "texture_v"}}};
    for (const auto& names : kNames) {
        if (property.countType == nullptr && std::count(names.begin(), names.end(), property.name) > 0) return names[0];
    }
    return {};
}

class PlyRewriter {
public:
    PlyRewriter(std::string_view content, PreparedFile& file, const WarningSink& warn)
        : unread_(content), file_(file), warn_(warn) {}

    void rewrite() {
        readHeader();
        const auto hasFaces = [](const PlyElement& element) {
            return element.count > 0 && (element.name == "face" || element.name == "tristrips");
        };
        if (std::none_of(elements_.begin(), elements_.end(), hasFaces))
            file_.fail("has no faces: a cloud of points must first be meshed, as MeshLab can");
        for (const PlyElement& element : elements_) {
            if (element.properties.empty()) continue;
            if (element.count > unread_.size() / element.properties.size()) failAsCutOff();
            if (element.name == "vertex") {
                copyVertices(element);
            } else {
                copyFaces(element);
            }
        }
        if (faceCount_ == 0) file_.fail("has no triangles to draw");
        file_.requireSound(highestIndex_ < static_cast<double>(vertexCount_), "a face uses a vertex that it lacks");
        if (file_.cornerUvs.size() != cornerCount_) file_.cornerUvs.clear();
        file_.content = fmt::format(
            "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{}"
            "element face {}\nproperty list uint uint vertex_indices\nend_header\n",
            vertexCount_, vertexProperties_, faceCount_);
        (file_.content += vertices_) += faces_;
    }

private:
    [[noreturn]] void failAsCutOff() const { file_.fail("is cut off: it holds less than its header says"); }

    std::string_view takeLine() {
        const std::string_view line = takeBytes(unread_, unread_.find_first_of("\r\n"));
        if (unread_.empty()) file_.fail("is cut off within its header");
        takeBytes(unread_, unread_.starts_with("\r\n") ? 2 : 1);
        return line;
    }

    const PlyType* typeNamed(std::string_view word) const {
        const std::string name = lowerCase(word);
        for (const PlyType& type : kPlyTypes) {
            if (name == type.name || name == type.sizedName) return &type;
        }
        file_.fail("has a property of the unknown type " + inQuotes(word));
    }

    void readHeader() {
        if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
        if (lowerCase(takeWord(unread_)) != "ply") file_.fail("is not a PLY model: it does not start with \"ply\"");
        for (std::string keyword; keyword != "end_header";) {
            std::string_view line = takeLine();
            keyword = lowerCase(takeWord(line));
            const std::string word = lowerCase(takeWord(line));
            if (keyword == "format") {
                encoding_ = word;
            } else if (keyword == "comment" && word == "texturefile") {
                if (!file_.texture.empty()) warn_(file_.where + ": has several textures, and all faces get the first");
                if (file_.texture.empty()) file_.texture = withoutSpacesAround(line);
            } else if (keyword == "element") {
                const double count = numberInWord(takeWord(line)).value_or(-1);
                file_.requireSound(count >= 0, "an element has no count");
                if (word == "face") checkLimit(kTriangleLimit, count, file_.where);
                elements_.push_back({word, static_cast<std::size_t>(std::min<double>(count, kMaxFileSize))});
            } else if (keyword == "property") {
                file_.requireSound(!elements_.empty(), "a property belongs to no element");
                PlyProperty& property = elements_.back().properties.emplace_back();
                if (word == "list") property.countType = typeNamed(takeWord(line));
                property.type = typeNamed(word == "list" ? takeWord(line) : word);
                property.name = lowerCase(takeWord(line));
                file_.requireSound(!property.name.empty(), "a property has no name");
            }
        }
        isText_ = encoding_ == "ascii";
        bigEndian_ = encoding_ == "binary_big_endian";
        file_.requireSound(isText_ || bigEndian_ || encoding_ == "binary_little_endian", "its format is unknown");
    }

    double takeNumber(const PlyType& type) {
        if (isText_) {
            const std::string_view word = takeWord(unread_);
            if (word.empty()) failAsCutOff();
            if (const std::optional<double> number = numberInWord(word)) return *number;
            file_.fail("is damaged: " + inQuotes(word) + " is not a number");
        }
        std::string bytes(takeBytes(unread_, type.size));
        if (bytes.size() < type.size) failAsCutOff();
        if (bigEndian_) std::reverse(bytes.begin(), bytes.end());
        return type.read(bytes);
    }

    // It is one number, unless the property is a list.
    const std::vector<double>& takeValues(const PlyProperty& property) {
        const double count = property.countType != nullptr ? takeNumber(*property.countType) : 1;
        file_.requireSound(count >= 0, "a list has no length");
        if (count > static_cast<double>(unread_.size())) failAsCutOff();
        values_.clear();
        while (static_cast<double>(values_.size()) < count) values_.push_back(takeNumber(*property.type));
        return values_;
    }

    void copyVertices(const PlyElement& element) {
        file_.requireSound(vertexProperties_.empty(), "it has two lists of vertices");
        vertexProperties_ = "property uchar padding\n";  // Assimp 5.2 skips a first byte that is a line feed.
        std::vector<double> divisors;                    // Zero for what is left out.
        for (const PlyProperty& property : element.properties) {
            const std::string_view name = plainNameOf(property);
            const std::string line = fmt::format("property float {}\n", name);
            const bool kept = !name.empty() && vertexProperties_.find(line) == std::string::npos;
            const bool color = name == "red" || name == "green" || name == "blue";
            divisors.push_back(!kept ? 0 : color ? property.type->white : 1);
            if (kept) vertexProperties_ += line;
        }
        file_.requireSound(vertexProperties_.find(" x\n") != std::string::npos, "its vertices have no positions");
        for (; vertexCount_ < element.count; ++vertexCount_) {
            vertices_ += '\0';
            for (std::size_t i = 0; i < divisors.size(); ++i) {
                const std::vector<double>& values = takeValues(element.properties[i]);
                if (divisors[i] != 0) appendValue(vertices_, static_cast<float>(values[0] / divisors[i]));
            }
        }
    }

    // Any other element is passed over.
    void copyFaces(const PlyElement& element) {
        const bool faces = element.name == "face", strips = element.name == "tristrips";
        for (std::size_t i = 0; i < element.count; ++i) {
            for (const PlyProperty& property : element.properties) {
                const std::vector<double>& values = takeValues(property);
                const bool corners = property.name == "vertex_indices" || property.name == "vertex_index";
                if (corners && faces) addFace(values);
                if (corners && strips) addStrips(values);
                if (!faces || property.name != "texcoord" || values.size() < 6) continue;
                for (std::size_t u = 0; u + 1 < values.size(); u += 2)
                    file_.cornerUvs.emplace_back(values[u], values[u + 1]);
            }
        }
    }

    void addFace(std::span<const double> corners) {
        if (corners.size() < 3) return;
        checkLimit(kCornerLimit, static_cast<double>(corners.size()), file_.where);
        triangles_.add(static_cast<double>(corners.size() - 2));
        appendValue(faces_, static_cast<std::uint32_t>(corners.size()));
        for (const double index : corners) {
            file_.requireSound(index >= 0 && index < kMaxFileSize, "a face uses a vertex that it lacks");
            highestIndex_ = std::max(highestIndex_, index);
            appendValue(faces_, static_cast<std::uint32_t>(index));
        }
        ++faceCount_;
        cornerCount_ += corners.size();
    }

    // An index of -1 parts one strip from the next.
    void addStrips(std::span<const double> indices) {
        for (std::size_t i = 0, length = 0; i < indices.size(); ++i) {
            length = indices[i] < 0 ? 0 : length + 1;
            if (length < 3) continue;
            const double a = indices[i - 1 - length % 2], b = indices[i - 2 + length % 2], c = indices[i];
            if (a != b && b != c && c != a) addFace(std::array{a, b, c});
        }
    }

    std::string_view unread_;
    PreparedFile& file_;
    const WarningSink& warn_;
    Tally triangles_{kTriangleLimit, file_.where};
    std::string encoding_;
    bool isText_ = false, bigEndian_ = false;
    std::vector<PlyElement> elements_;
    std::vector<double> values_;

    std::string vertexProperties_, vertices_, faces_;
    std::size_t vertexCount_ = 0, faceCount_ = 0, cornerCount_ = 0;
    double highestIndex_ = 0;
};

}  // namespace

void preparePly(std::string_view content, PreparedFile& file, const WarningSink& warn) {
    file.format = ModelFormat::Ply;
    PlyRewriter(content, file, warn).rewrite();
}

}  // namespace sconce
