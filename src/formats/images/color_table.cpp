// Colour-grading tables. Adobe, "Cube LUT Specification 1.0", 2013.

#include <sstream>

#include <fmt/core.h>
#include <glm/common.hpp>

#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "scene/validation/validation.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace {

class CubeReader {
public:
    explicit CubeReader(std::string file) : file_(std::move(file)) {}

    ByteImage read(std::string_view text) && {
        for (line_ = 1; !text.empty(); ++line_) {
            const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
            readLine(text.substr(0, std::min(end, text.substr(0, end).find('#'))));
            text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        }
        require(!table_.empty(), file_, "it has no LUT_3D_SIZE");
        if (count_ < std::ssize(table_.pixels))
            throw Error(file_, fmt::format("it ends after {} of its {} colours", count_, table_.pixels.size()));
        return std::move(table_);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const { throw Error(fmt::format("{}:{}", file_, line_), cause); }

    template <int Count>
    glm::vec<Count, float> numbersIn(std::string_view text) {
        words_.clear();
        words_.str(std::string(text));
        glm::vec<Count, float> numbers(0);
        for (int i = 0; i < Count; ++i) words_ >> numbers[i];
        if (std::string more; words_.fail() || words_ >> more) fail(fmt::format("expected {} numbers", Count));
        return numbers;
    }

    void readLine(std::string_view line) {
        const std::size_t start = line.find_first_not_of(" \t");
        if (start == std::string_view::npos) return;
        const std::size_t end = std::min(line.find_first_of(" \t", start), line.size());
        const std::string key = lowerCase(line.substr(start, end - start));
        const std::string_view rest = line.substr(end);
        if (key[0] < 'a' || key[0] > 'z') return addColor(numbersIn<3>(line));
        if (key == "lut_3d_size") return setSide(numbersIn<1>(rest).x);
        if (key == "title" || key.ends_with("_video_range")) return;
        if (key.starts_with("lut_1d")) fail("only a 3D table is read");
        if (key != "domain_min" && key != "domain_max" && key != "lut_3d_input_range")
            fail("unknown keyword " + inQuotes(key));
        const bool usual = key == "lut_3d_input_range" ? numbersIn<2>(rest) == glm::vec2(0, 1)
                                                       : numbersIn<3>(rest) == glm::vec3(key == "domain_max" ? 1 : 0);
        if (!usual) fail("the table must take colours from 0 to 1");
    }

    void setSide(float side) {
        if (!table_.empty()) fail("it has a second LUT_3D_SIZE");
        if (!isWithin(side, 2, kLargestColorTable) || side != std::floor(side))
            fail(fmt::format("LUT_3D_SIZE must be from 2 to {}", kLargestColorTable));
        table_ = ByteImage(static_cast<int>(side * side), static_cast<int>(side));
    }

    // Red changes fastest, and then green.
    void addColor(const glm::vec3& color) {
        const int side = table_.height;
        if (count_ == std::ssize(table_.pixels))
            fail(side == 0 ? "LUT_3D_SIZE must come first" : "it has too many colours");
        table_.at(count_ % side + count_ / (side * side) * side, count_ / side % side) = {
            glm::round(glm::clamp(color, 0.0f, 1.0f) * 255.0f), 255};
        ++count_;
    }

    std::string file_;
    std::istringstream words_ = [] {
        std::istringstream words;
        words.imbue(std::locale::classic());
        return words;
    }();
    ByteImage table_;
    int line_ = 0;
    int count_ = 0;
};

}  // namespace

ByteImage loadColorTable(const std::filesystem::path& path) {
    if (extensionOf(path) == ".cube") return CubeReader(utf8Of(path)).read(readTextFile(path));
    ByteImage table = loadImage(path);
    if (table.height < 2 || table.height > kLargestColorTable || table.width != table.height * table.height) {
        throw Error(utf8Of(path),
                    fmt::format("a colour table is a row of N squares of N pixels, such as 256x16, and this is {}x{}",
                                table.width, table.height));
    }
    return table;
}

}  // namespace sconce
