// An entry is the binary's bytes and then a `Trailer`. Drivers trust what they are given, so the checksum is of both
// the binary and its key. An entry that two writers have mixed up, or that one has not finished, fails it too.

#include "gpu/program_folder.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>

namespace sconce::gpu {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEntryExtension = ".sconce-program";

struct Trailer {
    std::uint64_t format = 0;
    std::uint64_t checksum = 0;
};

// Fowler, Noll and Vo's FNV-1a.
template <class Range>
std::uint64_t fnvHash(const Range& bytes, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const auto byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
    return hash;
}

std::uint64_t checksumOf(std::string_view key, const ProgramBinary& binary) {
    return fnvHash(key, fnvHash(binary.bytes) + binary.format);
}

}  // namespace

ProgramFolder::ProgramFolder(fs::path folder, std::uintmax_t mostBytes) : folder_(std::move(folder)) {
    std::error_code failure, ignored;
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (fs::directory_iterator file(folder_, failure); !failure && file != fs::end(file); file.increment(failure)) {
        if (file->path().extension() == kEntryExtension && file->is_regular_file(ignored))
            entries.emplace_back(file->last_write_time(ignored), file->path());
    }
    std::sort(entries.rbegin(), entries.rend());
    std::uintmax_t total = 0;
    for (const auto& [time, path] : entries) {
        const std::uintmax_t size = fs::file_size(path, failure);
        if (!failure && (total += size) > mostBytes) fs::remove(path, ignored);
    }
}

fs::path ProgramFolder::fileOf(std::string_view key) const {
    return folder_ / fmt::format("{:016x}{}", fnvHash(key), kEntryExtension);
}

std::optional<ProgramBinary> ProgramFolder::load(std::string_view key) const {
    const fs::path path = fileOf(key);
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(path, failure);
    if (failure || size <= sizeof(Trailer) || size > kMostBytes) return std::nullopt;
    ProgramBinary binary{.bytes = Bytes(size - sizeof(Trailer))};
    Trailer trailer;
    std::ifstream file(path, std::ios::binary);
    file.read(reinterpret_cast<char*>(binary.bytes.data()), static_cast<std::streamsize>(binary.bytes.size()));
    file.read(reinterpret_cast<char*>(&trailer), sizeof trailer);
    binary.format = static_cast<unsigned>(trailer.format);
    if (!file || trailer.checksum != checksumOf(key, binary)) return std::nullopt;
    fs::last_write_time(path, fs::file_time_type::clock::now(), failure);
    return binary;
}

void ProgramFolder::save(std::string_view key, const ProgramBinary& binary) const {
    std::error_code ignored;
    fs::create_directories(folder_, ignored);
    const Trailer trailer{binary.format, checksumOf(key, binary)};
    std::ofstream file(fileOf(key), std::ios::binary);
    file.write(reinterpret_cast<const char*>(binary.bytes.data()), static_cast<std::streamsize>(binary.bytes.size()));
    file.write(reinterpret_cast<const char*>(&trailer), sizeof trailer);
}

}  // namespace sconce::gpu
