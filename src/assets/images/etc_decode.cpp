#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "assets/images/etc.hpp"

namespace sconce::etc {
namespace {

// Eight bytes, with the highest bits first.
class Word {
public:
    explicit Word(const std::uint8_t* bytes) {
        for (int i = 0; i < 8; ++i) bits_ = bits_ << 8 | bytes[i];
    }

    int operator()(int high, int low) const { return static_cast<int>(bits_ >> low & ((2U << (high - low)) - 1)); }
    int operator()(int bit) const { return (*this)(bit, bit); }
    /// The same bits of each of the top three bytes, counted from the lowest of the byte.
    glm::ivec3 inTopBytes(int high, int low) const {
        return {(*this)(56 + high, 56 + low), (*this)(48 + high, 48 + low), (*this)(40 + high, 40 + low)};
    }
    int indexOf(int texel) const { return 2 * (*this)(16 + texel) + (*this)(texel); }

private:
    std::uint64_t bits_ = 0;
};

BytePixel opaque(const glm::ivec3& color) {
    return {glm::clamp(color, 0, 255), 255};
}

Texels decodeHalves(const Word& word, const std::array<glm::ivec3, 2>& bases) {
    Texels texels;
    for (int i = 0; i < 16; ++i) {
        const int half = word(32) != 0 ? i % 4 / 2 : i / 8, index = word.indexOf(i);
        const int step = kColorSteps[half == 0 ? word(39, 37) : word(36, 34)][index % 2];
        texels[i] = opaque(bases[half] + (index < 2 ? step : -step));
    }
    return texels;
}

Texels decodePaints(const Word& word, const std::array<glm::ivec3, 4>& paints) {
    Texels texels;
    for (int i = 0; i < 16; ++i) texels[i] = opaque(paints[word.indexOf(i)]);
    return texels;
}

Texels decodeT(const Word& word) {
    const glm::ivec3 lone = 17 * glm::ivec3(word(60, 59) << 2 | word(57, 56), word(55, 52), word(51, 48));
    const glm::ivec3 other = 17 * glm::ivec3(word(47, 44), word(43, 40), word(39, 36));
    const int distance = kDistances[word(35, 34) << 1 | word(32)];
    return decodePaints(word, {lone, other + distance, other, other - distance});
}

Texels decodeH(const Word& word) {
    const int first = word(62, 56) << 5 | word(52, 51) << 3 | word(49, 47), second = word(46, 35);
    const int distance = kDistances[word(34) << 2 | word(32) << 1 | (first >= second ? 1 : 0)];
    const auto colorOf = [](int bits) { return 17 * glm::ivec3(bits >> 8, bits >> 4 & 15, bits & 15); };
    return decodePaints(word, {colorOf(first) + distance, colorOf(first) - distance, colorOf(second) + distance,
                               colorOf(second) - distance});
}

Texels decodePlanar(const Word& word) {
    const auto colorOf = [](int r, int g, int b) { return widened<glm::ivec3>({r, g, b}, {6, 7, 6}); };
    const glm::ivec3 origin =
        colorOf(word(62, 57), word(56) << 6 | word(54, 49), word(48) << 5 | word(44, 43) << 3 | word(41, 39));
    const glm::ivec3 across = colorOf(word(38, 34) << 1 | word(32), word(31, 25), word(24, 19)) - origin;
    const glm::ivec3 down = colorOf(word(18, 13), word(12, 6), word(5, 0)) - origin;
    Texels texels;
    for (int i = 0; i < 16; ++i) texels[i] = opaque((4 * origin + i / 4 * across + i % 4 * down + 2) >> 2);
    return texels;
}

// ETC2's three modes hide in the blocks whose second colour would be out of range in ETC1.
Texels decodeColors(const Word& word) {
    if (word(33) == 0) return decodeHalves(word, {17 * word.inTopBytes(7, 4), 17 * word.inTopBytes(3, 0)});
    const glm::ivec3 first = word.inTopBytes(7, 3), second = first + (word.inTopBytes(2, 0) ^ 4) - 4;
    const auto overflows = [](int value) { return value < 0 || value > 31; };
    if (overflows(second.r)) return decodeT(word);
    if (overflows(second.g)) return decodeH(word);
    if (overflows(second.b)) return decodePlanar(word);
    return decodeHalves(word, {widened(first, glm::ivec3(5)), widened(second, glm::ivec3(5))});
}

void decodeEac(const Word& word, int channel, Texels& texels) {
    const bool alpha = channel == 3;
    for (int i = 0; i < 16; ++i) {
        const int value =
            eacValue(word(63, 56), word(55, 52), eacStep(word(51, 48), word(47 - 3 * i, 45 - 3 * i)), alpha);
        texels[i][channel] =
            static_cast<std::uint8_t>(alpha ? value / 8 : (255 * value + kLargestEac / 2) / kLargestEac);
    }
}

}  // namespace

Texels decodeBlock(PixelFormat format, const std::uint8_t* block) {
    if (format == PixelFormat::Etc2Rgb) return decodeColors(Word(block));
    Texels texels = format == PixelFormat::Etc2Rgba ? decodeColors(Word(block + 8)) : Texels();
    decodeEac(Word(block), format == PixelFormat::Etc2Rgba ? 3 : 0, texels);
    if (format == PixelFormat::EacRg11) decodeEac(Word(block + 8), 1, texels);
    return texels;
}

}  // namespace sconce::etc
