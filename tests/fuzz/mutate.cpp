#include "mutate.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <string_view>

namespace sconce::test {
namespace {

constexpr std::array kOddNumbers{"0",     "1",     "-1",     "2",          "3",           "7",          "0.5",
                                 "255",   "65536", "999999", "2147483647", "-2147483648", "4294967296", "1e-30",
                                 "1e-44", "1e9",   "1e18",   "3e38",       "-3e38",       "1e300"};
constexpr std::array kOddValues{"[]", "{}", "null", "true", "0", R"("")", R"("\n\u0000")", "[[]]", "[0, 0, 0]"};
// As floats, the last five are the largest, infinity, NaN, -1 and the halves' infinity twice.
constexpr std::array<std::uint32_t, 11> kOddWords{
    0, 1, 255, 65536, 0x80000000, 0xFFFFFFFF, 0x7F7FFFFF, 0x7F800000, 0x7FC00000, 0xBF800000, 0x7C007C00};

class Mutator {
public:
    explicit Mutator(std::uint32_t seed) : random_(seed) {}

    void damage(std::string& file) {
        if (file.empty()) return;
        if (below(50) == 0) return file.resize(below(file.size()));
        if (file.find('\0') == std::string::npos) return damageText(file);
        if (file.starts_with("glTF") && below(4) != 0) return damageGlbJson(file);
        damageBinary(file);
    }

    // The standard's distributions differ between libraries.
    std::size_t below(std::size_t count) { return random_() % count; }

private:
    struct Span {
        std::size_t start;
        std::size_t size;
    };

    template <class List>
    auto anyOf(const List& list) {
        return list[below(list.size())];
    }

    Span anyNumber(const std::string& text) {
        const std::size_t digit = std::min(text.find_first_of("0123456789", below(text.size())), text.size());
        constexpr std::string_view kLetters = "0123456789.-e";
        const std::size_t start = digit == 0 ? 0 : text.find_last_not_of(kLetters, digit - 1) + 1;
        return {start, text.find_first_not_of(kLetters, digit) - start};
    }

    Span anyString(const std::string& text) {
        const std::size_t from = below(text.size());
        std::size_t start = std::min(text.find('"', from), text.size());
        if (std::count(text.begin(), text.begin() + start, '"') % 2 != 0) start = text.rfind('"', start - 1);
        return {start, text.find('"', start + 1) + 1 - start};
    }

    Span anyBrackets(const std::string& text) {
        const std::size_t start = std::min(text.find_first_of("[{", below(text.size())), text.size());
        std::size_t end = start;
        for (int depth = 0; end < text.size() && (end == start || depth > 0); ++end) {
            depth += int{text[end] == '[' || text[end] == '{'} - int{text[end] == ']' || text[end] == '}'};
        }
        return {start, end - start};
    }

    Span anyLine(const std::string& text) {
        const std::size_t start = text.rfind('\n', below(text.size())) + 1;
        return {start, text.find('\n', start) + 1 - start};
    }

    void damageText(std::string& text) {
        const auto at = [&](Span span) { return text.substr(span.start, span.size); };
        const auto put = [&](Span span, const std::string& other) { text.replace(span.start, span.size, other); };
        const bool json = text.front() == '{';
        const std::size_t choice = below(10);
        const Span span = choice < 6   ? anyNumber(text)
                          : !json      ? anyLine(text)
                          : choice < 8 ? anyString(text)
                                       : anyBrackets(text);
        if (choice < 4) return put(span, anyOf(kOddNumbers));
        if (choice < 6) return put(span, at(anyNumber(text)));
        if (!json) return put(span, choice < 8 ? "" : at(anyLine(text)));
        if (choice < 8) return put(span, at(anyString(text)));
        put(span, choice == 8 ? anyOf(kOddValues) : below(2) == 0 ? at(anyBrackets(text)) : at(span) + "," + at(span));
    }

    void damageBinary(std::string& file) {
        constexpr std::size_t kHeaderSize = 128;
        const std::size_t place = below(below(2) == 0 ? std::min(file.size(), kHeaderSize) : file.size());
        const std::uint32_t word = anyOf(kOddWords);
        if (below(3) == 0 || file.size() - place < sizeof word) {
            file[place] = static_cast<char>(below(256));
        } else {
            std::memcpy(&file[place / sizeof word * sizeof word], &word, sizeof word);
        }
    }

    void damageGlbJson(std::string& file) {
        std::array<std::uint32_t, 5> header{};  // Magic, version, length, and the first chunk's length and type.
        if (file.size() <= sizeof header) return;
        std::memcpy(header.data(), file.data(), sizeof header);
        std::string json = file.substr(sizeof header, header[3]);
        if (json.empty()) return;
        damageText(json);
        json.resize((json.size() + 3) / 4 * 4, ' ');
        file.replace(sizeof header, header[3], json);
        header[2] = file.size();
        header[3] = json.size();
        std::memcpy(file.data(), header.data(), sizeof header);
    }

    std::mt19937 random_;
};

}  // namespace

std::string mutated(std::string file, std::uint32_t seed) {
    Mutator mutator(seed);
    for (std::size_t faults = 1 + mutator.below(3); faults > 0; --faults) mutator.damage(file);
    return file;
}

}  // namespace sconce::test
