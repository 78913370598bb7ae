#include "formats/obj/polypaint.hpp"

#include <algorithm>
#include <charconv>

#include "core/color.hpp"

namespace sconce {

void Polypaint::read(StatementReader& in, std::size_t vertexCount) {
    if (blocks_.empty() || blocks_.back().verticesBefore != vertexCount) blocks_.push_back({vertexCount, in.where()});
    while (!in.peek().empty()) blocks_.back().digits += in.word();
}

bool Polypaint::paint(std::vector<glm::vec4>& colors, std::size_t vertexCount, const WarningSink& warn) const {
    constexpr std::size_t kDigitsInColor = 8;
    std::size_t vertex = 0;
    for (const Block& block : blocks_) {
        const std::size_t count = block.digits.size() / kDigitsInColor;
        const std::size_t first = std::max(vertex, block.verticesBefore - std::min(count, block.verticesBefore));
        if (block.digits.size() % kDigitsInColor != 0 || first + count > vertexCount ||
            block.digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
            warn(block.where + ": the #MRGB colours from here on are ignored: each vertex needs 8 hexadecimal digits");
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

}  // namespace sconce
