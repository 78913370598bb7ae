// Each texel's value is foretold from those before it and from the smaller mip. That tells which index is likely.

#include "formats/packed/rgtc_code.hpp"

#include <cstring>
#include <utility>

#include "assets/images/block_decode.hpp"
#include "core/pixel_format.hpp"
#include "formats/packed/range_coder.hpp"

namespace sconce::packed {
namespace {

// Codes the mips of one channel in turn.
class ChannelCoder {
public:
    /// The blocks lie `stride` bytes apart.
    template <class Coder>
    void codeMip(Coder& coder, std::uint8_t* blocks, int stride, int width, int height) {
        const int columns = (width + 3) / 4, rows = (height + 3) / 4;
        const Image<std::uint8_t> smaller = std::exchange(values_, Image<std::uint8_t>(4 * columns, 4 * rows));
        std::vector<Neighbor> above(columns);
        for (int row = 0; row < rows; ++row) {
            Neighbor left;
            for (int column = 0; column < columns; ++column, blocks += stride) {
                std::uint64_t bits = 0;
                std::memcpy(&bits, blocks, sizeof bits);
                left = above[column] = codeBlock(coder, bits, {left, above[column], smaller, 4 * column, 4 * row});
                std::memcpy(blocks, &left.bits, sizeof bits);
            }
        }
    }

private:
    static constexpr int kLengths = 9;  // Of a byte, in bits.
    static constexpr int kPlaces = 26;  // Thirds of a step along the palette, and a little beyond both ends.

    struct Neighbor {
        std::uint64_t bits = 0;
        bool repeats = false;

        int span() const { return std::abs(static_cast<int>(bits & 255) - static_cast<int>(bits >> 8 & 255)); }
        bool hasEight() const { return (bits & 255) > (bits >> 8 & 255); }
    };

    struct Surroundings {
        const Neighbor &left, &above;
        const Image<std::uint8_t>& smaller;
        int x, y;
    };

    /// Of a block, and of the row above it and the column on its left.
    using Patch = std::array<std::array<int, 5>, 5>;

    // The smaller mip, enlarged, in sixteenths. Without one, all is the mean of the texels beside the block.
    static Patch enlarged(const Surroundings& at, const Patch& values) {
        Patch patch{};
        int sum = 0;
        for (int i = 1; i < 5; ++i) sum += values[0][i] + values[i][0];
        const auto texel = [&](int x, int y) {
            return at.smaller.at(std::clamp(x, 0, at.smaller.width - 1), std::clamp(y, 0, at.smaller.height - 1));
        };
        for (int i = 0; i < 25; ++i) {
            const int x = at.x + i % 5 - 1, y = at.y + i / 5 - 1, u = x >> 1, v = y >> 1;
            const int nextU = u + 2 * (x & 1) - 1, nextV = v + 2 * (y & 1) - 1;
            patch[i / 5][i % 5] = at.smaller.empty()
                                      ? 2 * sum
                                      : 9 * texel(u, v) + 3 * (texel(nextU, v) + texel(u, nextV)) + texel(nextU, nextV);
        }
        return patch;
    }

    template <class Coder>
    Neighbor codeBlock(Coder& coder, std::uint64_t bits, const Surroundings& at) {
        const int context = at.left.repeats + 2 * at.above.repeats + 4 * (at.left.bits == at.above.bits);
        Neighbor block{at.left.bits, codeBit(coder, repeatsLeft_[context], bits == at.left.bits)};
        if (!block.repeats && at.left.bits != at.above.bits)
            block = {at.above.bits, codeBit(coder, repeatsAbove_[context], bits == at.above.bits)};
        if (!block.repeats) block.bits = codeNewBlock(coder, {bits}, at);
        const auto palette = bc4Palette(block.bits & 255, block.bits >> 8 & 255);
        for (int i = 0; i < 16; ++i) values_.at(at.x + i % 4, at.y + i / 4) = palette[block.bits >> (16 + 3 * i) & 7];
        return block;
    }

    template <class Coder>
    std::uint64_t codeNewBlock(Coder& coder, const Neighbor& wanted, const Surroundings& at) {
        Patch values{};
        for (int i = 0; i < 5; ++i) {
            values[0][i] = values_.at(std::max(at.x + i - 1, 0), std::max(at.y - 1, 0));
            values[i][0] = values_.at(std::max(at.x - 1, 0), std::max(at.y + i - 1, 0));
        }
        const Patch guide = enlarged(at, values);
        int least = guide[1][1], most = least;
        for (int i = 0; i < 16; ++i) {
            least = std::min(least, guide[1 + i / 4][1 + i % 4]);
            most = std::max(most, guide[1 + i / 4][1 + i % 4]);
        }
        const int spread = bitLengthOf((most - least) / 16),
                  nearby = bitLengthOf((at.left.span() + at.above.span()) / 2);
        const int span = codeNumber(coder, span_[spread][nearby], wanted.span()) & 255, length = bitLengthOf(span);
        const bool eight =
            codeBit(coder, hasEight_[length][at.left.hasEight() + at.above.hasEight()], wanted.hasEight());
        const int likelyLow = ((least + most) / 16 - span + 1) / 2;
        const auto wantedLow = static_cast<int>(wanted.bits >> (eight ? 8 : 0) & 255);
        const int low =
            (likelyLow + codeSigned(coder, low_[length][std::max(spread, nearby)], wantedLow - likelyLow)) & 255;
        const int high = (low + span) & 255;
        std::uint64_t bits = eight ? high | low << 8 : low | high << 8;

        // The indices, from that of the lowest value up.
        static constexpr std::array<std::array<int, 8>, 2> kRising{
            {{6, 0, 2, 3, 4, 5, 1, 7}, {1, 7, 6, 5, 4, 3, 2, 0}}};
        const std::array<int, 8>& rising = kRising[eight];
        const auto palette = bc4Palette(bits & 255, bits >> 8 & 255);
        const float placesPerValue = (eight ? 21.0f : 15.0f) / 16 / static_cast<float>(std::max(span, 1));
        int endsSeen = 0;
        for (int i = 0; i < 16; ++i) {
            const int x = 1 + i % 4, y = 1 + i / 4;
            const auto miss = [&](int column, int row) { return 16 * values[row][column] - guide[row][column]; };
            const int left = miss(x - 1, y), up = miss(x, y - 1), corner = miss(x - 1, y - 1);
            const int median = std::clamp(left + up - corner, std::min(left, up), std::max(left, up));
            const int guess =
                guide[y][x] + (at.smaller.empty() ? (2 * median + left + up) / 4 : (median + left + up) / 4);
            const auto placesIn = [&](int sixteenths) {
                return static_cast<int>(static_cast<float>(sixteenths) * placesPerValue);
            };
            const int place = std::clamp(placesIn(guess - 16 * low) + 2, 0, kPlaces - 1);
            const int doubt = std::min(bitLengthOf(placesIn(std::abs(left - corner) + std::abs(up - corner)) / 2), 4);
            auto& tree = rank_[span == 0 ? 2 : span < 8 ? eight : 3 + eight][endsSeen][doubt][place];

            const int index = static_cast<int>(wanted.bits >> (16 + 3 * i) & 7);
            const auto wantedRank =
                Coder::kEncodes ? std::find(rising.begin(), rising.end(), index) - rising.begin() : 0;
            int node = 1;
            for (int bit = 2; bit >= 0; --bit)
                node = 2 * node + codeBit(coder, tree[node], (wantedRank >> bit & 1) != 0);
            const int found = rising[node - 8];
            bits |= static_cast<std::uint64_t>(found) << (16 + 3 * i);
            values[y][x] = palette[found];
            endsSeen |= (palette[found] == low) | (palette[found] == high) << 1;
        }
        return bits;
    }

    Image<std::uint8_t> values_;
    std::array<Odds, 8> repeatsLeft_, repeatsAbove_;
    std::array<std::array<Odds, 3>, kLengths> hasEight_;
    std::array<std::array<NumberOdds, kLengths>, kLengths> span_, low_;
    std::array<std::array<std::array<std::array<std::array<Odds, 8>, kPlaces>, 5>, 4>, 5> rank_;
};

template <class Coder>
void codeRgtcMip(Coder& coder, std::vector<ChannelCoder>& channels, PackedTexture& texture, int mip) {
    const int stride = blockOf(texture.format).bytes;
    channels.resize(stride / 8);
    for (std::size_t i = 0; i < channels.size(); ++i) {
        channels[i].codeMip(coder, &texture.mips[mip][8 * i], stride, mipExtent(texture.width, mip),
                            mipExtent(texture.height, mip));
    }
}

}  // namespace

std::vector<Bytes> encodeRgtcChunks(PackedTexture texture) {
    std::vector<ChannelCoder> channels;
    std::vector<Bytes> chunks;
    for (auto mip = static_cast<int>(texture.mips.size()) - 1; mip >= 0; --mip) {
        RangeEncoder coder;
        codeRgtcMip(coder, channels, texture, mip);
        chunks.push_back(std::move(coder).finish());
    }
    return chunks;
}

void decodeRgtcChunks(std::span<const ByteSpan> chunks, PackedTexture& texture, const std::string& where) {
    std::vector<ChannelCoder> channels;
    texture.mips.resize(chunks.size());
    auto mip = static_cast<int>(chunks.size());
    for (const ByteSpan chunk : chunks) {
        RangeDecoder coder(chunk, where);
        --mip;
        texture.mips[mip].resize(
            byteCount(texture.format, mipExtent(texture.width, mip), mipExtent(texture.height, mip)));
        codeRgtcMip(coder, channels, texture, mip);
    }
}

}  // namespace sconce::packed
