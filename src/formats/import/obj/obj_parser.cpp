#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include <fmt/core.h>

#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/common/limits.hpp"
#include "formats/import/obj/obj.hpp"
#include "formats/import/obj/statements.hpp"

namespace sconce {
namespace {

// Points, lines, curves and hints for other programs.
constexpr std::array<std::string_view, 31> kIgnoredKeywords{
    "bevel", "bmat",  "c_interp", "call", "con",       "csh",    "cstype", "ctech", "curv", "curv2", "d_interp",
    "deg",   "end",   "hole",     "l",    "lod",       "maplib", "mg",     "p",     "parm", "scrv",  "shadow_obj",
    "sp",    "stech", "step",     "surf", "trace_obj", "trim",   "usemap", "vp",    "vw"};

// Scanners write colours as the sRGB bytes that their cameras gave, and these give themselves away by passing 1.
void convertByteColors(std::vector<glm::vec4>& colors, const std::vector<bool>& given) {
    const bool areBytes =
        std::any_of(colors.begin(), colors.end(), [](const glm::vec4& c) { return maxComponent(c) >= 2; });
    for (std::size_t i = 0; i < colors.size(); ++i) {
        for (int channel = 0; channel < 3 && given[i]; ++channel) {
            float& value = colors[i][channel];
            value = areBytes ? linearFromSrgb(static_cast<std::uint8_t>(std::clamp(value, 0.0f, 255.0f)))
                             : std::clamp(value, 0.0f, 1.0f);
        }
    }
}

/// ZBrush's vertex colours. A block of `#MRGB` lines follows the vertices that it paints, with eight hexadecimal
/// digits for each: a mask, and then red, green and blue in sRGB.
class Polypaint {
public:
    /// Reads the rest of one line, which has `vertexCount` vertices before it.
    void read(StatementReader& in, std::size_t vertexCount) {
        if (blocks_.empty() || blocks_.back().verticesBefore != vertexCount)
            blocks_.push_back({vertexCount, in.where()});
        while (!in.peek().empty()) blocks_.back().digits += in.word();
    }

    /// Sets the colours of the vertices that are painted, and returns whether any are. Damaged paint is a warning.
    bool paint(std::vector<glm::vec4>& colors, std::size_t vertexCount, const WarningSink& warn) const {
        constexpr std::size_t kDigitsInColor = 8;
        std::size_t vertex = 0;
        for (const Block& block : blocks_) {
            const std::size_t count = block.digits.size() / kDigitsInColor;
            const std::size_t first = std::max(vertex, block.verticesBefore - std::min(count, block.verticesBefore));
            if (block.digits.size() % kDigitsInColor != 0 || first + count > vertexCount ||
                block.digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
                warn(block.where +
                     ": the #MRGB colours from here on are ignored: each vertex needs 8 hexadecimal digits");
                break;
            }
            if (count == 0) continue;
            colors.resize(vertexCount, glm::vec4(1));
            for (vertex = first; vertex < first + count; ++vertex) {
                const char* digits = &block.digits[(vertex - first) * kDigitsInColor];
                std::uint32_t mrgb = 0;
                std::from_chars(digits, digits + kDigitsInColor, mrgb, 16);
                for (int channel = 0; channel < 3; ++channel)
                    colors[vertex][channel] = linearFromSrgb(static_cast<std::uint8_t>(mrgb >> (16 - 8 * channel)));
            }
        }
        return vertex > 0;
    }

private:
    struct Block {
        std::size_t verticesBefore;
        std::string where;
        std::string digits;
    };

    std::vector<Block> blocks_;
};

class ObjParser {
public:
    ObjParser(const std::filesystem::path& path, const WarningSink& warn)
        : in_(path), warn_(warn), triangles_(kTriangleLimit, utf8Of(path)), name_(utf8Of(path.stem())) {}

    ObjFile parse() && {
        while (in_.next()) readStatement();
        positions_.check(in_, file_.positions.size());
        uvs_.check(in_, file_.uvs.size());
        normals_.check(in_, file_.normals.size());
        if (!file_.colors.empty()) file_.colors.resize(file_.positions.size(), glm::vec4(1));
        colored_.resize(file_.colors.size());
        convertByteColors(file_.colors, colored_);
        file_.polypainted = polypaint_.paint(file_.colors, file_.positions.size(), warn_);
        if (!file_.parts.empty() && !firstSkipped_.empty()) warn_(firstSkipped_);
        return std::move(file_);
    }

private:
    /// A face may name an element that comes later, so the highest index into a list is checked at the end.
    struct HighestIndex {
        const char* noun;
        int index = 0;
        int line = 0;

        void check(const StatementReader& in, std::size_t count) const {
            if (static_cast<std::size_t>(index) <= count) return;
            throw Error(in.where(line), fmt::format("a face uses {} {}, but the file has {}", noun, index, count));
        }
    };

    void readStatement() {
        const std::string_view keyword = in_.keyword();
        if (keyword == "v") {
            readVertex();
        } else if (keyword == "vt") {
            const float u = in_.number();
            file_.uvs.emplace_back(u, 1 - (in_.peek().empty() ? 0 : in_.number()));
        } else if (keyword == "vn") {
            readNormal();
        } else if (keyword == "f" || keyword == "fo") {
            readFace();
        } else if (keyword == "s") {
            const std::string group = lowerCase(in_.word());
            const auto id = static_cast<std::uint32_t>(smoothingGroups_.size());
            smoothingGroup_ = smoothingGroups_.try_emplace(group, id).first->second;
        } else if (keyword == "o" || keyword == "g") {
            if (std::string name = in_.name(); !name.empty()) name_ = std::move(name);
            part_ = -1;
        } else if (keyword == "usemtl") {
            material_ = in_.name();
            part_ = -1;
        } else if (keyword == "mrgb") {
            polypaint_.read(in_, file_.positions.size());
        } else if (keyword == "mtllib") {
            file_.libraries.push_back(in_.name());
        } else if (!std::binary_search(kIgnoredKeywords.begin(), kIgnoredKeywords.end(), keyword)) {
            skip("the unknown statement " + inQuotes(keyword));
        }
    }

    void skip(const std::string& what) {
        if (firstSkipped_.empty()) firstSkipped_ = in_.where() + ": " + what + " is ignored, as is any other";
    }

    void readVertex() {
        file_.positions.push_back({in_.number(), in_.number(), in_.number()});
        glm::vec4 extra(1);
        int count = 0;
        while (count < 4 && !in_.peek().empty()) extra[count++] = in_.number();
        if (count < 3) return;  // A lone fourth number is a weight, which only curves use.
        file_.colors.resize(file_.positions.size(), glm::vec4(1));
        file_.colors.back() = {glm::vec3(extra), 1};
        colored_.resize(file_.positions.size());
        colored_.back() = true;
    }

    // Exporters write NaN for a face with no area. Zero has the normal made anew.
    void readNormal() {
        glm::vec3 normal(0);
        if (!in_.holdsNan()) normal = {in_.number(), in_.number(), in_.number()};
        file_.normals.push_back(normalizeOr(normal, glm::vec3(0)));
    }

    int readIndex(std::string_view text, std::size_t count, HighestIndex& highest) {
        int index = 0;
        const auto [end, error] =
            std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), text.data() + text.size(), index);
        if (error != std::errc() || end != text.data() + text.size()) in_.fail(inQuotes(text) + " is not an index");
        if (index == 0) in_.fail(fmt::format("a face uses {} 0, but indices start at 1", highest.noun));
        if (index < -static_cast<int>(count)) {
            in_.fail(fmt::format("a face uses {} {}, but only {} come before it", highest.noun, index, count));
        }
        if (index > highest.index) highest = {highest.noun, index, in_.line()};
        return index < 0 ? static_cast<int>(count) + index : index - 1;
    }

    ObjFile::Corner readCorner(std::string_view text) {
        const auto takeField = [&text] {
            const std::string_view field = text.substr(0, std::find(text.begin(), text.end(), '/') - text.begin());
            text.remove_prefix(std::min(field.size() + 1, text.size()));
            return field;
        };
        ObjFile::Corner corner{readIndex(takeField(), file_.positions.size(), positions_)};
        if (const std::string_view uv = takeField(); !uv.empty()) corner.uv = readIndex(uv, file_.uvs.size(), uvs_);
        if (!text.empty()) corner.normal = readIndex(text, file_.normals.size(), normals_);
        return corner;
    }

    void readFace() {
        std::vector<ObjFile::Corner>& corners = file_.corners;
        const auto first = static_cast<std::uint32_t>(corners.size());
        for (std::string_view word = in_.word(); !word.empty(); word = in_.word()) corners.push_back(readCorner(word));
        const auto count = static_cast<std::uint32_t>(corners.size() - first);
        if (in_.unterminated() && (count < 3 || (corners[first].uv < 0) != (corners.back().uv < 0) ||
                                   (corners[first].normal < 0) != (corners.back().normal < 0))) {
            in_.fail("the face is incomplete");
        }
        if (count < 3) return skip("a face with fewer than three corners");
        if (count > kCornerLimit.most) checkLimit(kCornerLimit, count, in_.where());
        triangles_.add(count - 2);

        if (part_ < 0)
            part_ = memoized(parts_, {name_, material_}, [&] { return addTo(file_.parts, {name_, material_}); });
        file_.parts[part_].faces.push_back({first, count, smoothingGroup_});
    }

    StatementReader in_;
    const WarningSink& warn_;
    Tally triangles_;
    ObjFile file_;
    std::vector<bool> colored_;
    Polypaint polypaint_;
    HighestIndex positions_{"vertex"};
    HighestIndex uvs_{"texture coordinate"};
    HighestIndex normals_{"normal"};
    std::string firstSkipped_;

    std::string name_;
    std::string material_;
    int part_ = -1;
    std::map<std::pair<std::string, std::string>, int> parts_;
    std::uint32_t smoothingGroup_ = 0;
    std::map<std::string, std::uint32_t> smoothingGroups_{{"", 0}, {"0", 0}, {"off", 0}};
};

}  // namespace

ObjFile parseObj(const std::filesystem::path& path, const WarningSink& warn) {
    return ObjParser(path, warn).parse();
}

}  // namespace sconce
