#include <utility>

#include <fmt/core.h>

#include "formats/common/files.hpp"
#include "formats/import/assimp/prepare/prepared.hpp"
#include "formats/import/assimp/prepare/scan.hpp"
#include "formats/import/common/number.hpp"

namespace sconce {
namespace {

constexpr std::size_t kStlTitleSize = 80, kStlHeaderSize = 84, kFacetSize = 50;

void prepareBinaryStl(std::string_view content, PreparedFile& file) {
    if (content.size() < kStlHeaderSize) file.fail("is not an STL model, or is cut off");
    const std::uint64_t count = valueAtStart<std::uint32_t>(content.substr(kStlTitleSize));
    if (count > (content.size() - kStlHeaderSize) / kFacetSize) {
        file.fail(fmt::format("is cut off, or is not an STL model: it lacks some of its {} triangles", count));
    }
    if (count == 0) file.fail("has no triangles to draw");
    file.content = content.substr(0, kStlHeaderSize + count * kFacetSize);
    file.content.front() = ' ';  // Or Assimp might take it for the mark of an encoding.

    // The top bit of a facet says that it has a colour. In Materialise's files it says that it has none.
    if (content.substr(0, kStlTitleSize).find("COLOR=") == std::string_view::npos) return;
    file.content.replace(0, 10, std::string("COLOR=\xE7\xE7\xE7\xFF"));  // So those without are the usual grey.
    for (std::size_t end = kStlHeaderSize + kFacetSize; end <= file.content.size(); end += kFacetSize) {
        if (file.content[end - 2] != 0 || file.content[end - 1] != 0) file.content[end - 1] ^= '\x80';
    }
}

// Assimp knows one spelling of the text, and accepts a file that stops anywhere. So it gets the binary form.
void prepareTextStl(std::string_view text, PreparedFile& file) {
    std::string facets, corners;
    bool ended = false;
    for (std::string word; !(word = lowerCase(takeWord(text))).empty();) {
        ended = word == "endsolid";
        if (word == "solid" || ended) takeBytes(text, text.find_first_of("\r\n"));  // Its name.
        for (int axis = 0; axis < 3 && word == "vertex"; ++axis) {
            const std::optional<double> number = numberInWord(takeWord(text));
            file.requireSound(number || text.empty(), "a vertex does not have three numbers");
            appendValue(corners, static_cast<float>(number.value_or(0)));
        }
        if (word != "endfacet") continue;
        file.requireSound(corners.size() == 3 * sizeof(glm::vec3), "a facet does not have three vertices");
        facets.append(sizeof(glm::vec3), '\0').append(std::exchange(corners, {})).append(2, '\0');
    }
    if (!ended || !corners.empty()) file.fail("is cut off: it does not end in \"endsolid\"");
    std::string binary(kStlTitleSize, ' ');
    appendValue(binary, static_cast<std::uint32_t>(facets.size() / kFacetSize));
    prepareBinaryStl(binary += facets, file);
}

}  // namespace

void prepareStl(std::string_view content, PreparedFile& file, const WarningSink& /*warn*/) {
    file.format = ModelFormat::Stl;
    // Many binary files start with "solid" too, but their count and first facet have some byte that no text has.
    const std::string_view start = content.substr(std::min(content.size(), kStlTitleSize), 4 + kFacetSize);
    if (std::any_of(start.begin(), start.end(), [](unsigned char byte) { return byte < '\t'; })) {
        return prepareBinaryStl(content, file);
    }
    std::string_view text = content.substr(content.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    skipSpaces(text);
    const bool isText = lowerCase(text.substr(0, 5)) == "solid";
    isText ? prepareTextStl(checkedText(text, file.where), file) : prepareBinaryStl(content, file);
}

}  // namespace sconce
