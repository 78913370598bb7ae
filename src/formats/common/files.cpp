#include "formats/common/files.hpp"

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <memory>

#include <fmt/core.h>
#ifdef SCONCE_UTF8PROC
#include <utf8proc.h>
#endif

#include "formats/common/limits.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

namespace fs = std::filesystem;

thread_local FileLog* currentFileLog = nullptr;

// No system has a longer path, and searching the tails of one would take long.
bool canBeFileName(const std::string& name) {
    constexpr std::size_t kLongestPath = 4096;
    return name.size() <= kLongestPath && name.find('\0') == std::string::npos;
}

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

template <class Container>
Container readWhole(const fs::path& path, const std::string& where) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) throw Error(where, "no such file");
    if (error) throw Error(where, "cannot be read: " + error.message());
    if (!fs::is_regular_file(status)) throw Error(where, "is not a plain file");
    std::ifstream stream(path, std::ios::binary | std::ios::ate);
    if (!stream) throw Error(where, "cannot be read: " + lastSystemError());

    const std::streamoff size = stream.tellg();
    if (size <= 0) throw Error(where, "the file is empty");
    checkFileSize(size, where);
    Container content(static_cast<std::size_t>(size), 0);
    if (!stream.seekg(0).read(reinterpret_cast<char*>(content.data()), size)) {
        throw Error(where, "cannot be read: " + lastSystemError());
    }
    return content;
}

// The entry of `folder` that is spelt like `name`, or else the first in alphabetical order that folds to the same.
std::optional<fs::path> findEntry(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    std::optional<fs::path> found;
    const std::string wanted = foldedName(utf8Of(name));
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const fs::path candidate = folder / entry.path().filename();
        if (foldedName(utf8Of(candidate.filename())) == wanted && (!found || candidate < *found)) found = candidate;
    }
    return found;
}

enum class LetterCase { Kept, Folded };

// In Unicode's form NFKC. Nothing if it is not UTF-8.
std::optional<std::string> normalizedName(std::string_view name, LetterCase letterCase) {
#ifdef SCONCE_UTF8PROC
    const int options = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | (letterCase == LetterCase::Folded ? UTF8PROC_CASEFOLD : 0);
    std::uint8_t* letters = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(bytesOf(name).data(), std::ssize(name), &letters, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(letters, std::free);
    if (length < 0) return std::nullopt;
    return std::string(letters, letters + length);
#else
    return letterCase == LetterCase::Folded ? lowerCase(name) : std::string(name);
#endif
}

}  // namespace

std::string utf8Of(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

fs::path pathFromUtf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

void checkFileSize(std::uintmax_t size, const std::string& where) {
    if (size > kMaxFileSize) throw Error(where, "the file is over the limit of 2 GiB");
}

Bytes readFile(const fs::path& path) {
    return readFile(path, utf8Of(path));
}

Bytes readFile(const fs::path& path, const std::string& where) {
    return readWhole<Bytes>(path, where);
}

std::string readTextFile(const fs::path& path) {
    auto text = readWhole<std::string>(path, utf8Of(path));
    const std::string_view checked = checkedText(text, utf8Of(path));
    text.erase(0, checked.data() - text.data()).resize(checked.size());
    return text;
}

std::string_view checkedText(std::string_view content, const std::string& where) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF", kUtf16Mark = "\xFF\xFE";
    if (content.starts_with(kByteOrderMark)) content.remove_prefix(kByteOrderMark.size());
    if (content.empty()) throw Error(where, "the file is empty");
    // Some programs, such as ZBrush, end their text with a zero byte.
    constexpr std::string_view kPadding("\0 \r\n", 4);
    const std::size_t end = content.find('\0');
    if (end == 0 || content.starts_with(kUtf16Mark) || content.find_first_not_of(kPadding, end) != std::string::npos) {
        throw Error(where, "is not UTF-8 text: it is binary, or was saved as UTF-16");
    }
    return content.substr(0, end);
}

void writeFile(const fs::path& path, ByteSpan bytes) {
    std::ofstream stream(path, std::ios::binary);
    stream.write(textOf(bytes).data(), static_cast<std::streamsize>(bytes.size()));
    if (stream) stream.close();  // A full disk may show only now.
    if (!stream) throw Error(utf8Of(path), "cannot be written: " + lastSystemError());
}

void checkIsNoInput(const fs::path& output, const std::set<fs::path>& inputs) {
    for (const fs::path& input : inputs) {
        if (std::error_code error; !fs::equivalent(input, output, error)) continue;
        const std::string alias = input == output ? "" : " (as " + utf8Of(input) + ")";
        throw Error(utf8Of(output),
                    "is an input of this command" + alias + ", so it is not written over; choose another output");
    }
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string extensionOf(const fs::path& path) {
    return lowerCase(utf8Of(path.extension()));
}

std::string foldedName(std::string_view name) {
    return normalizedName(name, LetterCase::Folded).value_or(lowerCase(name));
}

std::string spelledAsIn(const std::vector<std::string>& names, const std::string& name) {
    if (std::find(names.begin(), names.end(), name) != names.end()) return name;
    const std::optional<std::string> wanted = normalizedName(name, LetterCase::Kept);
    for (const std::string& known : names) {
        if (wanted && normalizedName(known, LetterCase::Kept) == wanted) return known;
    }
    return name;
}

std::string faultInFileName(std::string_view name) {
    constexpr std::string_view kControls = "\t\n\r\b\f", kEscapes = "tnrbf";
    if (const std::size_t place = name.find_first_of(kControls); place != std::string_view::npos) {
        return fmt::format(R"(; JSON reads \{} as a control character, so write a path's backslash as / or \\)",
                           kEscapes[kControls.find(name[place])]);
    }
    return normalizedName(name, LetterCase::Kept) ? ""
                                                  : "; its name is not UTF-8, so save the file that gives it as UTF-8";
}

FileLog::FileLog() {
    assert(currentFileLog == nullptr);
    currentFileLog = this;
}

FileLog::~FileLog() {
    currentFileLog = nullptr;
}

std::optional<fs::path> findFile(const fs::path& folder, std::string name) {
    if (!canBeFileName(name)) return std::nullopt;
    std::replace(name.begin(), name.end(), '\\', '/');
    // Under Node on Windows the baker has POSIX paths, in which a drive is a folder of the root.
    if (name.find(":/") == 1 && pathFromUtf8(name).is_relative()) name.insert(0, "/");
    std::optional<fs::path> found = folder;
    for (const fs::path& part : pathFromUtf8(name)) {
        if (part != ".") found = findEntry(*found, part);
        if (!found) break;
    }
    if (currentFileLog != nullptr) currentFileLog->files.insert(found.value_or(folder / name));
    std::error_code error;
    return found && fs::is_regular_file(*found, error) ? found : std::nullopt;
}

std::optional<fs::path> findMovedFile(const fs::path& folder, const std::string& name) {
    if (!canBeFileName(name)) return std::nullopt;
    for (std::size_t start = 0;;) {
        if (auto found = findFile(folder, name.substr(start))) return found;
        const std::size_t slash = name.find_first_of("/\\", start);
        if (slash == std::string::npos) return findFile(folder, "textures/" + name.substr(start));
        start = slash + 1;
    }
}

void checkLimit(const Limit& limit, double amount, const std::string& where) {
    if (amount <= static_cast<double>(limit.most)) return;
    constexpr std::uint64_t kMillion = 1'000'000;
    const std::string most =
        limit.most % kMillion == 0 ? fmt::format("{} million", limit.most / kMillion) : std::to_string(limit.most);
    throw Error(where, fmt::format("is over the limit of {} {}", most, limit.what));
}

}  // namespace sconce
