#include "formats/obj/mtl_map.hpp"

#include <glm/vec2.hpp>

#include "formats/files/files.hpp"

namespace sconce {
namespace {

// One to three numbers, of which the third is for solid textures.
glm::vec2 readUvOption(StatementReader& in, float fallback) {
    const glm::vec2 value{in.number(), in.optionalNumber().value_or(fallback)};
    in.optionalNumber();
    return value;
}

bool takesOneWord(std::string_view option) {
    return option == "-blendu" || option == "-blendv" || option == "-boost" || option == "-cc" ||
           option == "-colorspace" || option == "-texres" || option == "-type" || option == "-clamp" ||
           option == "-imfchan";
}

bool isMapOption(std::string_view word) {
    const std::string option = lowerCase(word);
    return option == "-s" || option == "-o" || option == "-t" || option == "-mm" || option == "-bm" ||
           takesOneWord(option);
}

}  // namespace

MtlMap parseMtlMap(StatementReader& in) {
    MtlMap result;
    glm::vec2 scale(1), offset(0);
    while (!in.peek().empty()) {
        if (!isMapOption(in.peek())) {
            result.file = in.name(isMapOption);
            continue;
        }
        const std::string option = lowerCase(in.word());
        const std::string value = takesOneWord(option) ? lowerCase(in.word()) : "";
        if (option == "-s") scale = readUvOption(in, 1);
        if (option == "-o") offset = readUvOption(in, 0);
        if (option == "-t" || option == "-mm") readUvOption(in, 0);
        if (option == "-bm") result.bumpScale = in.number();
        if (option == "-clamp" && value == "on") result.map.wrapU = result.map.wrapV = Wrap::Clamp;
        if (option == "-imfchan") {
            // The matte is alpha. Luminance and depth are grey, so red serves for them.
            const std::size_t channel = std::string_view("rgbm").find(value);
            result.map.channel = channel == std::string_view::npos ? 0 : static_cast<int>(channel);
            result.channelGiven = true;
        }
    }
    // The options count V from the bottom of the image, and the mesh from the top.
    result.map.transform = {glm::vec2(scale.x, 0), glm::vec2(0, scale.y), glm::vec2(offset.x, 1 - scale.y - offset.y)};
    return result;
}

}  // namespace sconce
