#include "formats/import/assimp/prepare/fbx_file.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/common/inflate.hpp"
#include "formats/import/assimp/prepare/prepared.hpp"
#include "formats/import/assimp/prepare/scan.hpp"
#include "formats/import/common/number.hpp"

// Autodesk publishes no specification. The binary layout is as in the Blender Foundation's "FBX binary file format
// specification", 2013, with offsets of 64 bits from version 7500.

namespace sconce {
namespace {

constexpr std::string_view kFbxMagic("Kaydara FBX Binary  \0\x1A\0", 23);
constexpr std::uint32_t kFirstWideVersion = 7500;
constexpr int kFirstReadVersion = 7000;

// An array's value is its type, then this, and then its data.
struct ArrayHeader {
    std::uint32_t length;
    std::uint32_t packed;
    std::uint32_t size;
};

// Of a binary number, or of an item of an array, whose type is in lower case. 0 for any other type.
std::size_t sizeOfType(char type) {
    const auto isAmong = [&](std::string_view types) { return types.find(type) != std::string_view::npos; };
    return isAmong("BCZbc") ? 1 : type == 'Y' ? 2 : isAmong("IFif") ? 4 : isAmong("DLdl") ? 8 : 0;
}

bool isArrayType(char type) {
    return type >= 'a' && sizeOfType(type) > 0;
}

double binaryNumber(char type, std::string_view bytes) {
    if (type == 'D' || type == 'd') return valueAtStart<double>(bytes);
    if (type == 'F' || type == 'f') return valueAtStart<float>(bytes);
    if (type == 'I' || type == 'i') return valueAtStart<std::int32_t>(bytes);
    if (type == 'L' || type == 'l') return static_cast<double>(valueAtStart<std::int64_t>(bytes));
    return type == 'Y' ? valueAtStart<std::int16_t>(bytes) : valueAtStart<std::uint8_t>(bytes);
}

void checkFbxVersion(double version, const std::string& where) {
    if (version >= kFirstReadVersion) return;
    throw Error(where, fmt::format("is FBX {}, from before 2011, which is not read; export it again, or convert it "
                                   "with Autodesk's FBX Converter",
                                   version / 1000));
}

class BinaryFbxParser {
public:
    BinaryFbxParser(std::string_view content, const std::string& where)
        : size_(content.size()), unread_(content), where_(where), records_(kRecordLimit, where) {}

    void parse(FbxRecord& root) {
        const std::string_view magic = take(kFbxMagic.size());
        if (magic.back() == 1) throw Error(where_, "is big-endian FBX, which is not read");
        expect(magic == kFbxMagic);
        const auto version = valueAtStart<std::uint32_t>(take(4));
        checkFbxVersion(version, where_);
        wide_ = version >= kFirstWideVersion;
        while (parseRecord(root, 0)) continue;
    }

private:
    std::uint64_t place() const { return size_ - unread_.size(); }

    void expect(bool sound) const {
        if (!sound) throw Error(where_, fmt::format("is damaged near byte {}", place()));
    }

    std::string_view take(std::uint64_t count) {
        if (count > unread_.size()) throw Error(where_, "is cut off, or damaged");
        return takeBytes(unread_, count);
    }

    std::uint64_t takeOffset() {
        return wide_ ? valueAtStart<std::uint64_t>(take(8)) : valueAtStart<std::uint32_t>(take(4));
    }

    std::string_view takeValue() {
        const std::string_view start = unread_;
        const char type = take(1).front();
        if (type == 'S' || type == 'R') {
            take(valueAtStart<std::uint32_t>(take(4)));
        } else if (isArrayType(type)) {
            const auto header = valueAtStart<ArrayHeader>(take(sizeof(ArrayHeader)));
            const std::uint64_t size = std::uint64_t{header.length} * sizeOfType(type);
            constexpr std::uint64_t kBestDeflation = 1032;
            expect(header.packed == 1 ? size <= kBestDeflation * header.size
                                      : header.packed == 0 && size == header.size);
            if ((unpacked_ += size) > kMaxFileSize) throw Error(where_, "is over the limit of 2 GiB once unpacked");
            take(header.size);
        } else {
            expect(sizeOfType(type) > 0);
            take(sizeOfType(type));
        }
        return start.substr(0, start.size() - unread_.size());
    }

    // False for the record of zeros that ends a list.
    bool parseRecord(FbxRecord& parent, int depth) {
        const std::uint64_t end = takeOffset(), count = takeOffset();
        takeOffset();
        const std::string_view name = take(valueAtStart<std::uint8_t>(take(1)));
        if (end == 0) return false;
        checkLimit(kNestingLimit, depth, where_);
        FbxRecord& record = parent.children.emplace_back(FbxRecord{name});
        while (record.values.size() < count) record.values.push_back(takeValue());
        records_.add(1 + static_cast<double>(count));
        record.isBlock = place() < end;
        while (place() < end && parseRecord(record, depth + 1)) continue;
        expect(place() == end);
        return true;
    }

    std::size_t size_;
    std::string_view unread_;
    const std::string& where_;
    Tally records_;
    bool wide_ = false;
    std::uint64_t unpacked_ = 0;
};

// Empty at the end of the array.
std::string_view takeArrayItem(std::string_view& text) {
    const auto parts = [](unsigned char letter) {
        return letter <= ' ' || letter == ',' || letter == ':' || letter == '}';
    };
    takeBytes(text, std::find_if_not(text.begin(), text.end(), parts) - text.begin());
    return takeBytes(text, std::find_if(text.begin(), text.end(), parts) - text.begin());
}

// A record is `Name: values {children}`, and an array is `*length {a: numbers}`.
class TextFbxParser {
public:
    TextFbxParser(std::string_view text, const std::string& where)
        : text_(text), unread_(text), where_(where), records_(kRecordLimit, where) {}

    void parse(FbxRecord& root) {
        skipToToken();
        if (!unread_.starts_with("FBXHeaderExtension")) throw Error(where_, "is not an FBX model");
        while (skipToToken()) parseRecord(root, 0);
    }

private:
    void expect(bool sound) const {
        if (sound) return;
        if (unread_.empty()) throw Error(where_, "is cut off");
        const auto line = 1 + std::count(text_.begin(), text_.end() - unread_.size(), '\n');
        throw Error(where_, fmt::format("is damaged at line {}", line));
    }

    bool skipToToken() {
        for (skipSpaces(unread_); unread_.starts_with(',') || unread_.starts_with(';'); skipSpaces(unread_)) {
            takeBytes(unread_, unread_.front() == ',' ? 1 : unread_.find_first_of("\r\n"));
        }
        return !unread_.empty();
    }

    std::string_view nextWord() const { return unread_.substr(0, unread_.find_first_of(" \t\r\n,;:{}\"")); }
    bool atName() const { return unread_.substr(nextWord().size()).starts_with(':'); }

    std::string_view takeThrough(char last) {
        const std::size_t end = unread_.find(last, 1);
        if (end == std::string_view::npos) throw Error(where_, "is cut off");
        return takeBytes(unread_, end + 1);
    }

    std::string_view takeValue() {
        if (unread_.front() == '"') return takeThrough('"');
        if (unread_.front() != '*') return takeBytes(unread_, nextWord().size());
        const double length = numberInWord(nextWord().substr(1)).value_or(-1);
        const std::string_view array = takeThrough('}');
        std::string_view numbers = array.substr(std::min(array.find(':'), array.size() - 1));
        expect(array.find('{') != std::string_view::npos && array.find('{') == array.rfind('{'));
        expect(numbers.find_first_of("\";:", 1) == std::string_view::npos);
        double count = 0;
        while (!takeArrayItem(numbers).empty()) ++count;
        expect(count == length);
        return array;
    }

    void parseRecord(FbxRecord& parent, int depth) {
        checkLimit(kNestingLimit, depth, where_);
        const std::string_view name = takeBytes(unread_, nextWord().size());
        expect(!name.empty() && takeBytes(unread_, 1) == ":");
        FbxRecord& record = parent.children.emplace_back(FbxRecord{name});
        records_.add(1);
        while (skipToToken() && unread_.front() != '{' && unread_.front() != '}' && !atName()) {
            record.values.push_back(takeValue());
            records_.add(1);
        }
        record.isBlock = unread_.starts_with('{');
        if (!record.isBlock) return;
        unread_.remove_prefix(1);
        while (skipToToken() && unread_.front() != '}') parseRecord(record, depth + 1);
        expect(takeBytes(unread_, 1) == "}");
    }

    std::string_view text_;
    std::string_view unread_;
    const std::string& where_;
    Tally records_;
};

void writeBinaryRecords(std::span<const FbxRecord> records, std::string& file) {
    constexpr std::size_t kHeaderSize = 3 * sizeof(std::uint64_t);
    for (const FbxRecord& record : records) {
        const std::size_t start = file.size();
        file.append(kHeaderSize, '\0').append(1, static_cast<char>(record.name.size())).append(record.name);
        const std::size_t firstValue = file.size();
        for (const std::string_view value : record.values) file += value;
        std::array<std::uint64_t, 3> header{0, record.values.size(), file.size() - firstValue};
        if (record.isBlock) writeBinaryRecords(record.children, file);
        header[0] = file.size();
        std::memcpy(&file[start], header.data(), kHeaderSize);
    }
    file.append(kHeaderSize + 1, '\0');
}

void writeTextRecords(std::span<const FbxRecord> records, std::string& file) {
    for (const FbxRecord& record : records) {
        file += fmt::format("{}: {}{}\n", record.name, fmt::join(record.values, ","), record.isBlock ? " {" : "");
        writeTextRecords(record.children, file);
        if (record.isBlock) file += "}\n";
    }
}

void appendBase64(std::string_view text, Bytes& bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned bits = 0;
    int held = 0;
    for (const char letter : text) {
        const std::size_t digit = kDigits.find(letter);
        if (digit == std::string_view::npos) continue;
        bits = bits << 6 | static_cast<unsigned>(digit);
        held += 6;
        if (held >= 8) bytes.push_back(static_cast<std::uint8_t>(bits >> (held -= 8)));
    }
}

}  // namespace

const FbxRecord& FbxRecord::operator[](std::string_view child) const {
    static const FbxRecord absent;
    const auto found =
        std::find_if(children.begin(), children.end(), [&](const auto& own) { return own.name == child; });
    return found == children.end() ? absent : *found;
}

FbxFile::FbxFile(std::string_view content, std::string where)
    : where_(std::move(where)), binary_(content.starts_with(kFbxMagic.substr(0, 18))) {
    if (binary_) {
        BinaryFbxParser(content, where_).parse(root_);
    } else {
        TextFbxParser(checkedText(content, where_), where_).parse(root_);
        if (const FbxRecord& version = root_["FBXHeaderExtension"]["FBXVersion"])
            checkFbxVersion(number(version), where_);
    }
    if (!root_["Objects"] || !root_["Connections"]) throw Error(where_, "is cut off, or holds no objects");
}

void FbxFile::failAt(const FbxRecord& record) const {
    throw Error(where_, "is damaged: a record " + inQuotes(record.name) + " does not hold the numbers that it should");
}

bool FbxFile::isText(const FbxRecord& record, std::size_t value) const {
    if (value >= record.values.size()) return false;
    const char first = record.values[value].front();
    return binary_ ? first == 'S' || first == 'R' : first == '"';
}

std::string_view FbxFile::text(const FbxRecord& record, std::size_t value) const {
    if (!isText(record, value)) return {};
    const std::string_view spelling = record.values[value];
    return binary_ ? spelling.substr(5) : spelling.substr(1, spelling.size() - 2);
}

double FbxFile::number(const FbxRecord& record, std::size_t value) const {
    if (value >= record.values.size() || isText(record, value)) failAt(record);
    const std::string_view spelling = record.values[value];
    if (binary_ && !isArrayType(spelling.front())) return binaryNumber(spelling.front(), spelling.substr(1));
    if (const std::optional<double> number = numberInWord(spelling)) return *number;
    if (spelling.find("1.#") != std::string_view::npos) return NAN;  // As Windows once printed it.
    failAt(record);
}

std::int64_t FbxFile::id(const FbxRecord& record, std::size_t value) const {
    if (value >= record.values.size()) failAt(record);
    const std::string_view spelling = record.values[value];
    if (binary_ && spelling.front() == 'L') return valueAtStart<std::int64_t>(spelling.substr(1));
    if (binary_ && spelling.front() == 'I') return valueAtStart<std::int32_t>(spelling.substr(1));
    std::int64_t number = 0;
    const char* end = spelling.data() + spelling.size();
    if (std::from_chars(spelling.data(), end, number).ptr != end) failAt(record);
    return number;
}

std::size_t FbxFile::length(const FbxRecord& record) const {
    if (record.values.empty()) return 0;
    const std::string_view array = record.values[0];
    if (binary_ ? !isArrayType(array.front()) : array.front() != '*') failAt(record);
    if (binary_) return valueAtStart<ArrayHeader>(array.substr(1)).length;
    std::size_t count = 0;
    std::from_chars(array.data() + 1, array.data() + array.size(), count);
    return count;
}

template <class Number>
std::vector<Number> FbxFile::array(const FbxRecord& record) const {
    const std::size_t count = length(record);
    if (count == 0) return {};
    std::string_view data = record.values[0];
    const char type = data.front();
    std::string unpacked;
    if (binary_) {
        const bool packed = valueAtStart<ArrayHeader>(data.substr(1)).packed != 0;
        data.remove_prefix(1 + sizeof(ArrayHeader));
        if (packed) {
            unpacked.resize(count * sizeOfType(type));
            if (!inflateExactly(data, unpacked)) failAt(record);
            data = unpacked;
        }
    } else {
        takeBytes(data, data.find(':'));
    }
    std::vector<Number> numbers(count);
    for (Number& number : numbers) {
        const std::optional<double> value =
            binary_ ? binaryNumber(type, takeBytes(data, sizeOfType(type))) : numberInWord(takeArrayItem(data));
        if (!value || !(std::abs(*value) <= std::numeric_limits<Number>::max())) failAt(record);
        number = static_cast<Number>(*value);
    }
    return numbers;
}

template std::vector<int> FbxFile::array(const FbxRecord& record) const;
template std::vector<double> FbxFile::array(const FbxRecord& record) const;

Bytes FbxFile::embedded(const FbxRecord& record) const {
    Bytes file;
    for (std::size_t value = 0; value < record.values.size(); ++value) {
        binary_ ? append(file, bytesOf(text(record, value))) : appendBase64(text(record, value), file);
    }
    return file;
}

std::string_view FbxFile::spell(std::string_view text) {
    if (!binary_) return spelled_.emplace_back(fmt::format("\"{}\"", text));
    std::string& value = spelled_.emplace_back("S");
    appendValue(value, static_cast<std::uint32_t>(text.size()));
    return value += text;
}

template <class Number>
std::string_view FbxFile::spellNumber(char type, Number number) {
    if (!binary_) return spelled_.emplace_back(fmt::to_string(number));
    appendValue(spelled_.emplace_back(1, type), number);
    return spelled_.back();
}

std::string_view FbxFile::spell(int number) {
    return spellNumber('I', number);
}

std::string_view FbxFile::spell(std::int64_t id) {
    return spellNumber('L', id);
}

std::string_view FbxFile::spell(double number) {
    return spellNumber('D', number);
}

std::string_view FbxFile::spell(std::span<const int> array) {
    if (!binary_) return spelled_.emplace_back(fmt::format("*{} {{\na: {}\n}}", array.size(), fmt::join(array, ",")));
    std::string& value = spelled_.emplace_back("i");
    const auto count = static_cast<std::uint32_t>(array.size());
    appendValue(value, ArrayHeader{count, 0, count * 4});
    for (const int number : array) appendValue(value, number);
    return value;
}

std::string FbxFile::write(std::span<const FbxRecord> records) const {
    std::string file;
    if (binary_) {
        appendValue(file = kFbxMagic, kFirstWideVersion);
        writeBinaryRecords(records, file);
    } else {
        writeTextRecords(records, file);
    }
    return file;
}

}  // namespace sconce
