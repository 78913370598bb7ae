// Wavelet coefficients, quantised, and coded by how large their neighbours are: Chrysafis and Ortega, "Efficient
// Context-Based Entropy Coding for Lossy Wavelet Image Compression", 1997.

#include "formats/packed/image_code.hpp"

#include <cmath>
#include <cstring>

#include "formats/packed/range_coder.hpp"
#include "formats/packed/wavelet.hpp"

namespace sconce::packed {
namespace {

constexpr int kFractionBits = 3;  // Of a code, in a plane. More would let a difference of differences overflow.
constexpr int kCode = 1 << kFractionBits;
constexpr int kMostStep = 255 * kCode;
constexpr int kTileSide = 8;  // Coefficients that are all zero cost one bit a tile.

// A colour becomes luma and two chromas (YCoCg) in the places of red, green and blue. Data keeps its channels.
std::vector<int> channelsOf(const TextureUse& use) {
    std::vector<int> channels;
    for (int channel = 0; channel < 4; ++channel) {
        if (use.channels[channel] || (use.srgb && channel < 3)) channels.push_back(channel);
    }
    return channels;
}

Plane planeOf(const ByteImage& image, int channel, const TextureUse& use) {
    Plane plane(image.width, image.height);
    std::transform(image.pixels.begin(), image.pixels.end(), plane.pixels.begin(), [&](const BytePixel& texel) {
        const int r = texel.r * kCode, g = texel.g * kCode, b = texel.b * kCode;
        if (use.srgb && channel < 3) return std::array{(r + 2 * g + b) / 4, (r - b) / 2, (2 * g - r - b) / 4}[channel];
        // What is clear or solid lies beyond the range, so that an error leaves it so.
        constexpr int kBeyond = 6;
        const int value = texel[channel];
        const bool isOpacity = channel == use.maskChannel || (channel == 3 && use.alphaIsOpacity);
        return kCode * (value + (isOpacity ? kBeyond * ((value == 255) - (value == 0)) : 0));
    });
    return plane;
}

inline std::uint32_t byteOf(int sample) {
    return std::min(std::max((sample + kCode / 2) >> kFractionBits, 0), 255);
}

// A lone channel of data becomes a grey, which blocks hold best.
ByteImage imageOf(const std::vector<Plane>& planes, const TextureUse& use) {
    const std::size_t count = planes[0].pixels.size();
    std::vector<std::uint32_t> words(count, use.channels.a ? 0 : 0xFF000000);
    if (use.srgb) {
        const std::int16_t *luma = planes[0].pixels.data(), *orange = planes[1].pixels.data(),
                           *green = planes[2].pixels.data();
        for (std::size_t i = 0; i < count; ++i) {
            const int rest = luma[i] - green[i];
            words[i] |= byteOf(rest + orange[i]) | byteOf(luma[i] + green[i]) << 8 | byteOf(rest - orange[i]) << 16;
        }
    }
    const std::vector<int> channels = channelsOf(use);
    const bool grey = use.channels.r + use.channels.g + use.channels.b == 1;
    for (std::size_t plane = use.srgb ? 3 : 0; plane < planes.size(); ++plane) {
        const std::uint32_t places = grey && channels[plane] < 3 ? 0x010101 : 1U << 8 * channels[plane];
        const std::int16_t* samples = planes[plane].pixels.data();
        for (std::size_t i = 0; i < count; ++i) words[i] |= byteOf(samples[i]) * places;
    }
    ByteImage image(planes[0].width, planes[0].height);
    std::memcpy(&image.pixels[0].r, words.data(), count * sizeof words[0]);
    return image;
}

// A difference of differences moves its texels half as far as the others do. The finest step loses nothing.
int stepOfBand(int step, int band) {
    return band == 2 && step > 1 ? 2 * step : step;
}

// Rounds towards zero a little, and drops a small value that stands alone: its bits buy more elsewhere.
void quantise(Plane& band, int step) {
    constexpr float kRounding = 0.39f, kLeastAlone = 0.9f, kLeastBesideOne = 0.7f;
    const Plane exact = band;
    const float perStep = 1.0f / static_cast<float>(step);
    const auto sizeAt = [&](int x, int y) { return static_cast<float>(std::abs(exact.at(x, y))) * perStep; };
    for (int y = 0; y < band.height; ++y) {
        for (int x = 0; x < band.width; ++x) {
            const float size = sizeAt(x, y);
            auto steps = static_cast<int>(size + kRounding);
            if (steps == 1 && size < kLeastAlone) {
                int others = -1;
                for (int i = 0; i < 9; ++i) {
                    const int column = x + i % 3 - 1, row = y + i / 3 - 1;
                    others += exact.contains(column, row) && sizeAt(column, row) + kRounding >= 1;
                }
                if (others == 0 || (others <= 2 && size < kLeastBesideOne)) steps = 0;
            }
            band.at(x, y) = static_cast<std::int16_t>(exact.at(x, y) < 0 ? -steps : steps);
        }
    }
}

// Codes the mips of an image in turn, and carries what it has learnt from each to the next.
class DetailCoder {
public:
    explicit DetailCoder(std::size_t planes) : odds_(planes), coarser_(planes) {}

    /// The decoder's bands must be of the right size, and zero.
    template <class Coder>
    void codeMip(Coder& coder, std::vector<Details>& planes) {
        for (std::size_t plane = 0; plane < planes.size(); ++plane) {
            for (int band = 0; band < 3; ++band) {
                const Plane* earlier = band > 0 ? &planes[plane][band - 1] : nullptr;
                const Relatives relatives{coarser_[plane][band], earlier, plane > 0 ? &planes[0][band] : nullptr};
                codeBand(coder, odds_[plane], band, relatives, planes[plane][band]);
            }
        }
        coarser_ = planes;
    }

private:
    static constexpr int kMostActivity = 255;
    static constexpr int kActivityClasses = 18;

    struct PlaneOdds {
        std::array<Odds, 3> tileIsUsed;  ///< By how many of the tiles left of it and above it are.
        std::array<std::array<NumberOdds, 3>, kActivityClasses> size;
        std::array<std::array<Odds, 9>, 3> isNegative;
    };

    /// Bands that are coded already, and have detail in much the same places.
    struct Relatives {
        const Plane& coarser;
        const Plane* earlier;
        const Plane* ofFirstPlane;

        void sizesInRow(int y, std::vector<int>& sizes) const {
            std::fill(sizes.begin(), sizes.end(), 0);
            const auto add = [&](const Plane* other, int shift, int weight) {
                if (other == nullptr || other->empty()) return;
                const std::int16_t* row = &other->at(0, y >> shift);
                for (std::size_t x = 0; x < sizes.size(); ++x) sizes[x] += weight * std::abs(row[x >> shift]);
            };
            add(&coarser, 1, 1);
            add(earlier, 0, 2);
            add(ofFirstPlane, 0, 2);
        }
    };

    // About two classes to each doubling.
    static constexpr auto kClassOfActivity = [] {
        std::array<std::uint8_t, kMostActivity + 1> classes{};
        for (int activity = 1, next = 1, known = 0; activity <= kMostActivity; ++activity) {
            if (activity == next && known + 1 < kActivityClasses) ++known, next += 1 + next / 3;
            classes[activity] = static_cast<std::uint8_t>(known);
        }
        return classes;
    }();

    template <class Coder>
    static Image<std::uint8_t> codeTiles(Coder& coder, PlaneOdds& odds, const Plane& band) {
        Image<std::uint8_t> used((band.width + kTileSide - 1) / kTileSide, (band.height + kTileSide - 1) / kTileSide);
        for (int y = 0; Coder::kEncodes && y < band.height; ++y) {
            for (int x = 0; x < band.width; ++x) used.at(x / kTileSide, y / kTileSide) |= band.at(x, y) != 0;
        }
        for (int y = 0; y < used.height; ++y) {
            for (int x = 0; x < used.width; ++x) {
                const int around = (x > 0 ? used.at(x - 1, y) : 0) + (y > 0 ? used.at(x, y - 1) : 0);
                used.at(x, y) = codeBit(coder, odds.tileIsUsed[around], used.at(x, y) != 0);
            }
        }
        return used;
    }

    template <class Coder>
    static void codeBand(Coder& coder, PlaneOdds& odds, int kind, const Relatives& relatives, Plane& band) {
        const Image<std::uint8_t> used = codeTiles(coder, odds, band);
        // The sizes in this row and the two above, with room on both sides.
        std::array<std::vector<int>, 3> rows;
        rows.fill(std::vector<int>(band.width + 4));
        std::vector<int> related(band.width);
        const auto signOf = [](int value) { return (value > 0) - (value < 0) + 1; };
        for (int y = 0; y < band.height; ++y) {
            std::rotate(rows.begin(), rows.end() - 1, rows.end());
            std::fill(rows[0].begin(), rows[0].end(), 0);
            const std::uint8_t* tiles = &used.at(0, y / kTileSide);
            if (std::count(tiles, tiles + used.width, 1) == 0) continue;
            relatives.sizesInRow(y, related);
            int* const here = &rows[0][2];
            const int *above = &rows[1][2], *twoAbove = &rows[2][2];
            std::int16_t* const values = &band.at(0, y);
            for (int x = 0; x < band.width; ++x) {
                if (tiles[x / kTileSide] == 0) {
                    x += kTileSide - 1;
                    continue;
                }
                const int near = 2 * (here[x - 1] + above[x]) + above[x - 1] + above[x + 1] + here[x - 2] + twoAbove[x];
                const int activity = kClassOfActivity[std::min(near + related[x] / 2, kMostActivity)];
                const int size =
                    codeNumber(coder, odds.size[activity][std::min(related[x] / 2, 2)], std::abs(values[x]));
                if (size == 0) continue;
                here[x] = std::min(size, 0x7FFF);
                const int signs = 3 * signOf(x > 0 ? values[x - 1] : 0) + signOf(y > 0 ? values[x - band.width] : 0);
                const bool negative = codeBit(coder, odds.isNegative[kind][signs], values[x] < 0);
                values[x] = static_cast<std::int16_t>(negative ? -here[x] : here[x]);
            }
        }
    }

    std::vector<PlaneOdds> odds_;
    std::vector<Details> coarser_;
};

constexpr int kWordBits = 16;

int sideOfMip(int side, int mip) {
    return ((side - 1) >> mip) + 1;
}

}  // namespace

int chunkCountOf(int width, int height) {
    return 1 + bitLengthOf(std::max(width, height) - 1);
}

std::vector<Bytes> encodeImageChunks(const ByteImage& image, const TextureUse& use, const StepOfMip& stepOf) {
    const std::vector<int> channels = channelsOf(use);
    const int halvings = chunkCountOf(image.width, image.height) - 1;
    std::vector<std::vector<Details>> details(halvings);
    RangeEncoder means;
    for (const int channel : channels) {
        Plane plane = planeOf(image, channel, use);
        for (std::vector<Details>& ofMip : details) ofMip.push_back(split(plane));
        codeRawBits(means, kWordBits, static_cast<std::uint16_t>(plane.pixels[0]));
    }
    std::vector<Bytes> chunks{std::move(means).finish()};
    DetailCoder detailCoder(channels.size());
    for (int mip = halvings - 1; mip >= 0; --mip) {
        RangeEncoder coder;
        for (Details& bands : details[mip]) {
            const int step = std::clamp(static_cast<int>(std::lround(stepOf(mip) * kCode)), 1, kMostStep);
            codeRawBits(coder, kWordBits, step);
            for (int band = 0; band < 3; ++band) quantise(bands[band], stepOfBand(step, band));
        }
        detailCoder.codeMip(coder, details[mip]);
        chunks.push_back(std::move(coder).finish());
    }
    return chunks;
}

ByteImage decodeImageChunks(std::span<const ByteSpan> chunks, int width, int height, const TextureUse& use,
                            const std::string& where) {
    std::vector<Plane> planes(channelsOf(use).size(), Plane(1, 1));
    int mip = chunkCountOf(width, height) - 1;
    if (planes.empty() || std::ssize(chunks) > mip + 1) throw Error(where, "has no channels, or too many mips");
    if (chunks.empty()) return imageOf(planes, use);
    RangeDecoder means(chunks[0], where);
    for (Plane& plane : planes) plane.pixels[0] = static_cast<std::int16_t>(codeRawBits(means, kWordBits, 0));

    DetailCoder detailCoder(planes.size());
    for (const ByteSpan chunk : chunks.subspan(1)) {
        RangeDecoder coder(chunk, where);
        std::vector<int> steps(planes.size());
        for (int& step : steps) step = std::min(static_cast<int>(codeRawBits(coder, kWordBits, 0)), kMostStep);
        std::vector<Details> details(planes.size());
        for (Details& bands : details) bands.fill(Plane(planes[0].width, planes[0].height));
        detailCoder.codeMip(coder, details);
        --mip;
        for (std::size_t i = 0; i < planes.size(); ++i) {
            for (int band = 0; band < 3; ++band) {
                const int step = stepOfBand(steps[i], band);
                for (std::int16_t& value : details[i][band].pixels) value = static_cast<std::int16_t>(value * step);
            }
            planes[i] = joined(planes[i], details[i], sideOfMip(width, mip), sideOfMip(height, mip));
        }
    }
    return imageOf(planes, use);
}

}  // namespace sconce::packed
