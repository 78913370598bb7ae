#include <algorithm>
#include <cerrno>
#include <fstream>

#include "bake/cache/cache.hpp"
#include "sconce/bake_store.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

constexpr const char* kEntryExtension = ".sconce-stage";

}  // namespace

Bytes FolderStore::load(const std::string& name) {
    const std::filesystem::path path = folder_ / (name + kEntryExtension);
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(path, missing);
    if (missing) return {};
    Bytes entry(size);
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(entry.data()), std::ssize(entry));
    return entry;
}

// An entry that is cut short fails its checksum, so it needs no temporary name.
void FolderStore::save(const std::string& name, const Bytes& entry) {
    std::error_code failure;
    std::filesystem::create_directories(folder_, failure);
    if (failure) throw Error(folder_.string(), failure.message());

    const std::filesystem::path path = folder_ / (name + kEntryExtension);
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(entry.data()), std::ssize(entry));
    file.close();
    if (file) return;
    const std::string cause = std::generic_category().message(errno);
    std::filesystem::remove(path, failure);  // The disc may be full, and the level matters more.
    throw Error(folder_.string(), cause);
}

void FolderStore::keepOnly(const std::set<std::string>& names) {
    std::error_code ignored;
    for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(folder_, ignored)) {
        const std::filesystem::path& path = file.path();
        if (path.extension() == kEntryExtension && !names.contains(path.stem().string()))
            std::filesystem::remove(path, ignored);
    }
}

// What a bake remembers goes last. Of the rest, the largest are a stage's working arrays, which save the least.
void FolderStore::shrinkTo(std::uintmax_t bytes) {
    std::vector<std::tuple<bool, std::uintmax_t, std::filesystem::path>> entries;
    std::error_code ignored;
    for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(folder_, ignored)) {
        if (file.path().extension() != kEntryExtension) continue;
        const bool remembered = file.path().stem().string().starts_with(baking::kMemoryPrefix);
        entries.emplace_back(!remembered, file.file_size(ignored), file.path());
    }
    std::ranges::sort(entries);
    for (const auto& [plain, size, path] : entries) {
        if (size < bytes) {
            bytes -= size;
        } else {
            std::filesystem::remove(path, ignored);
        }
    }
}

}  // namespace sconce
