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
NamedFile readNamedFile(const std::filesystem::path& path);

/// The whole of a UTF-8 text file, without its byte order mark or any zero bytes at its end.
std::string readTextFile(const std::filesystem::path& path);
std::string_view checkedText(std::string_view content, const std::string& where);

void writeFile(const std::filesystem::path& path, ByteSpan bytes);

inline ByteSpan bytesOf(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view textOf(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Changes only A to Z.
std::string lowerCase(std::string_view text);

/// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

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
