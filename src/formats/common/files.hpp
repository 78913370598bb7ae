#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "sconce/image.hpp"

namespace sconce {

using ByteSpan = std::span<const std::uint8_t>;

/// A file's content, with its name for messages.
struct NamedFile {
    Bytes bytes;
    std::string where;
};

// Names in files and messages are UTF-8 everywhere. On Windows, a path's own conversions use the local code page.
std::string utf8Of(const std::filesystem::path& path);
std::filesystem::path pathFromUtf8(std::string_view text);

void checkFileSize(std::uintmax_t size, const std::string& where);

/// The whole of a file. Throws `Error` if it is missing, unreadable, empty, not a plain file, or 2 GiB or more.
Bytes readFile(const std::filesystem::path& path);
/// The same, with another name for it in messages.
Bytes readFile(const std::filesystem::path& path, const std::string& where);

/// The whole of a UTF-8 text file, without its byte order mark or any zero bytes at its end.
std::string readTextFile(const std::filesystem::path& path);
std::string_view checkedText(std::string_view content, const std::string& where);

void writeFile(const std::filesystem::path& path, ByteSpan bytes);

/// Throws `Error` if `output` is one of the `inputs` under any name: through links, `..` or another letter case.
void checkIsNoInput(const std::filesystem::path& output, const std::set<std::filesystem::path>& inputs);

inline ByteSpan bytesOf(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

template <class Item>
ByteSpan bytesOf(const std::vector<Item>& items) {
    return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(Item)};
}

inline void append(Bytes& file, ByteSpan bytes) {
    file.insert(file.end(), bytes.begin(), bytes.end());
}

/// Appends a value as it lies in memory.
template <class Record>
void appendRecord(Bytes& file, const Record& record) {
    append(file, {reinterpret_cast<const std::uint8_t*>(&record), sizeof record});
}

inline std::string_view textOf(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Changes only A to Z.
std::string lowerCase(std::string_view text);

/// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

// Unicode can spell one name in several ways: macOS writes an accent apart from its letter, and other systems do not.
// A build of the runtime alone has no Unicode tables, and knows only the two cases of A to Z.

/// The same for all names that differ only in their spelling, or in the case of their letters.
std::string foldedName(std::string_view name);

/// The one of `names` that differs from `name` in spelling at most, or else `name` itself.
std::string spelledAsIn(const std::vector<std::string>& names, const std::string& name);

/// Where a file's name itself shows why nothing has it, a semicolon and that cause. Otherwise nothing.
std::string faultInFileName(std::string_view name);

/// Finds a file that another names, as Windows or macOS would: with either kind of slash, and in any letter case
/// or spelling of accents.
std::optional<std::filesystem::path> findFile(const std::filesystem::path& folder, std::string name);

/// The same, and failing that the tail of the path, since exporters write paths from their author's machine.
std::optional<std::filesystem::path> findMovedFile(const std::filesystem::path& folder, const std::string& name);

/// While one exists, it lists the files that `findFile` looks for on its thread, whether they are there or not.
class FileLog {
public:
    FileLog();
    ~FileLog();
    FileLog(const FileLog&) = delete;
    FileLog& operator=(const FileLog&) = delete;

    std::set<std::filesystem::path> files;
};

}  // namespace sconce
