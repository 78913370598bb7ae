#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sconce/image.hpp"

namespace sconce {

/// An FBX file is a tree of these, whether it is binary or text.
struct FbxRecord {
    std::string_view name;
    std::vector<std::string_view> values;  ///< As the file spells them. An array is one value.
    std::vector<FbxRecord> children;
    bool isBlock = false;  ///< It has a list of children, even if that is empty.

    /// The first child of that name, or else a record with no name.
    const FbxRecord& operator[](std::string_view child) const;
    explicit operator bool() const { return !name.empty(); }
};

/// Reads and writes records in the encoding of one file. Arrays are not unpacked until they are asked for.
class FbxFile {
public:
    /// Throws `Error` unless every record, and every size that one claims, fits. `content` must outlive this.
    FbxFile(std::string_view content, std::string where);

    const FbxRecord& root() const { return root_; }

    bool isText(const FbxRecord& record, std::size_t value) const;
    /// Empty if there is no such value, or it is not text.
    std::string_view text(const FbxRecord& record, std::size_t value = 0) const;
    /// These throw if there is no such value, or it is not a number.
    double number(const FbxRecord& record, std::size_t value = 0) const;
    std::int64_t id(const FbxRecord& record, std::size_t value = 0) const;

    /// Of the record's array. 0 if it has none.
    std::size_t length(const FbxRecord& record) const;
    /// For `int` and `double`.
    template <class Number>
    std::vector<Number> array(const FbxRecord& record) const;
    /// The file that the record embeds. Empty if there is none.
    Bytes embedded(const FbxRecord& record) const;

    // New values, which last as long as this does.
    std::string_view spell(std::string_view text);
    std::string_view spell(int number);
    std::string_view spell(std::int64_t id);
    std::string_view spell(double number);
    std::string_view spell(std::span<const int> array);

    /// A whole file that holds the records.
    std::string write(std::span<const FbxRecord> records) const;

private:
    [[noreturn]] void failAt(const FbxRecord& record) const;
    template <class Number>
    std::string_view spellNumber(char type, Number number);

    std::string where_;
    bool binary_;
    FbxRecord root_;
    std::deque<std::string> spelled_;
};

}  // namespace sconce
