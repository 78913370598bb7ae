#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "formats/common/files.hpp"
#include "sconce/error.hpp"

// Adaptive binary arithmetic coding, in the carry-free form of Mahoney's "Data Compression Explained".
//
// A format is written once, as a template that takes either coder. Each call is given the value and returns it: the
// encoder writes what it is given, and the decoder ignores that and returns what it reads.

namespace sconce::packed {

/// The chance that a bit is set, which follows the bits that it has seen: quickly at first, then more and more slowly.
struct Odds {
    std::uint16_t ofOne = 1 << 15;
    std::uint16_t seen = 0;

    void learn(bool bit) {
        constexpr int kMemory = 125;
        seen += seen < kMemory;
        const int shift = std::bit_width(seen + 1U);
        ofOne += bit ? (0xFFFF - ofOne) >> shift : -(ofOne >> shift);
    }
};

/// What both coders share: the interval that the bits so far have left.
class Interval {
protected:
    std::uint32_t splitAt(std::uint32_t odds) const {
        return low_ + static_cast<std::uint32_t>(std::uint64_t{high_ - low_} * odds >> 16);
    }

    /// Calls `settle` with each leading byte that can no longer change.
    template <class Settle>
    void narrow(bool bit, std::uint32_t split, const Settle& settle) {
        high_ = bit ? split : high_;
        low_ = bit ? low_ : split + 1;
        for (; (low_ ^ high_) >> 24 == 0; low_ <<= 8, high_ = high_ << 8 | 0xFF) settle(low_ >> 24);
    }

    std::uint32_t low_ = 0;
    std::uint32_t high_ = 0xFFFFFFFF;
};

class RangeEncoder : Interval {
public:
    static constexpr bool kEncodes = true;

    bool bit(std::uint32_t odds, bool value) {
        narrow(value, splitAt(odds), [&](std::uint8_t byte) { bytes_.push_back(byte); });
        return value;
    }

    Bytes finish() && {
        for (int shift = 24; shift >= 0; shift -= 8) bytes_.push_back(static_cast<std::uint8_t>(low_ >> shift));
        return std::move(bytes_);
    }

private:
    Bytes bytes_;
};

class RangeDecoder : Interval {
public:
    static constexpr bool kEncodes = false;

    /// Both must outlive it.
    RangeDecoder(ByteSpan bytes, const std::string& where) : bytes_(bytes), where_(where) {
        for (int i = 0; i < 4; ++i) takeByte();
    }

    bool bit(std::uint32_t odds, bool /*unknown*/) {
        const std::uint32_t split = splitAt(odds);
        const bool value = point_ <= split;
        narrow(value, split, [&](std::uint8_t) { takeByte(); });
        return value;
    }

    [[noreturn]] void fail() const { throw Error(where_, "its packed data is damaged or cut off"); }

private:
    void takeByte() {
        if (taken_ == bytes_.size()) fail();
        point_ = point_ << 8 | bytes_[taken_++];
    }

    ByteSpan bytes_;
    const std::string& where_;
    std::size_t taken_ = 0;
    std::uint32_t point_ = 0;
};

template <class Coder>
inline bool codeBit(Coder& coder, Odds& odds, bool value) {
    value = coder.bit(odds.ofOne, value);
    odds.learn(value);
    return value;
}

/// The lowest `count` bits, each as likely set as not.
template <class Coder>
inline std::uint32_t codeRawBits(Coder& coder, int count, std::uint32_t value) {
    std::uint32_t coded = 0;
    while (count-- > 0) coded = coded << 1 | coder.bit(1 << 15, (value >> count & 1) != 0);
    return coded;
}

/// For numbers from 0 to 2^30 - 1: their length in bits, in unary, and then the bits below the top one.
struct NumberOdds {
    static constexpr int kMostBits = 30;

    std::array<Odds, kMostBits> isLonger;
    std::array<Odds, kMostBits + 1> secondBit;
    Odds isNegative;
};

template <class Coder>
inline int codeNumber(Coder& coder, NumberOdds& odds, int value) {
    int length = 0;
    while (length < NumberOdds::kMostBits && codeBit(coder, odds.isLonger[length], value >> length != 0)) ++length;
    if (length < 2) return length;
    const int rest = length - 2;
    const int top = 2 + codeBit(coder, odds.secondBit[length], (value >> rest & 1) != 0);
    return top << rest | static_cast<int>(codeRawBits(coder, rest, value));
}

template <class Coder>
inline int codeSigned(Coder& coder, NumberOdds& odds, int value) {
    const int size = codeNumber(coder, odds, std::abs(value));
    return size != 0 && codeBit(coder, odds.isNegative, value < 0) ? -size : size;
}

inline int bitLengthOf(int value) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::abs(value))));
}

}  // namespace sconce::packed
