#include "formats/common/folder_writer.hpp"

#include <algorithm>
#include <cstdio>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "formats/common/replace_file.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

namespace fs = std::filesystem;

// Absolute, with no trailing slash, and through links, even one whose target is yet to be made.
fs::path resolveFolder(const fs::path& folder) {
    fs::path path = fs::weakly_canonical(fs::absolute(folder));
    if (!path.has_filename()) path = path.parent_path();
    return fs::is_symlink(path) ? resolveFolder(path.parent_path() / fs::read_symlink(path)) : path;
}

bool isWithin(const fs::path& inner, const fs::path& outer) {
    return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

bool isMountPoint(const fs::path& folder) {
    struct stat own {};
    struct stat parent {};
    return stat(folder.c_str(), &own) == 0 && stat(folder.parent_path().c_str(), &parent) == 0 &&
           own.st_dev != parent.st_dev;
}

void withStagedFile(const fs::path& path, const std::function<void(const fs::path&, const fs::path&)>& job) try {
    const fs::path destination = resolveFolder(path);
    if (fs::exists(destination) && !fs::is_regular_file(destination))
        throw Error(utf8Of(path), "is a folder or the like, and not a file; move it away, or choose another name");
    if (fs::exists(destination) && access(destination.c_str(), W_OK) != 0)
        throw Error(utf8Of(path), "cannot be written: it is read-only");
    const StagedFolder staged(fs::path(destination) += ".part");
    job(staged.path() / destination.filename(), destination);
} catch (const fs::filesystem_error& error) {
    throw Error(utf8Of(path), "cannot be written: " + error.code().message());
}

}  // namespace

std::string FileList::add(std::string name, Writer writer) {
    writers_.push_back(std::move(writer));
    return names_.emplace_back(std::move(name));
}

std::string FileList::addBytes(std::string name, std::function<Bytes()> content) {
    return add(std::move(name), [content = std::move(content)](const fs::path& path) { writeFile(path, content()); });
}

void FileList::addText(std::string name, std::string text) {
    add(std::move(name), [text = std::move(text)](const fs::path& path) { writeFile(path, bytesOf(text)); });
}

void FileList::writeInto(const fs::path& folder, const std::function<void()>& beforeEach) const {
    for (const std::string& name : names_) fs::create_directories((folder / name).parent_path());
    runJobs(names_.size(), [&](std::size_t i) {
        beforeEach();
        writers_[i](folder / names_[i]);
    });
}

void replaceFile(const fs::path& path, const std::function<void(const fs::path&)>& write) {
    withStagedFile(path, [&](const fs::path& file, const fs::path& destination) {
        write(file);
        if (fs::exists(destination)) fs::permissions(file, fs::status(destination).permissions());
        fs::rename(file, destination);
    });
}

void checkFileDestination(const fs::path& path) {
    withStagedFile(path, [](const fs::path& /*file*/, const fs::path& /*destination*/) {});
}

StagedFolder::StagedFolder(const fs::path& destination) : shownName_(destination) {
    if (destination.empty()) throw Error("the output folder has no name");
    destination_ = resolveFolder(destination);
    if (fs::exists(destination_) && !fs::is_directory(destination_))
        throw Error(utf8Of(destination), "is a file, not a folder");
    if (isWithin(fs::current_path(), destination_) || isMountPoint(destination_)) {
        throw Error(utf8Of(destination),
                    "a bake replaces its whole folder, which cannot be a mount point or hold the working folder; name "
                    "one inside it");
    }
    const std::string hidden = "." + utf8Of(destination_.filename());
    staging_ = destination_.parent_path() / (hidden + ".sconce-new");
    setAside_ = destination_.parent_path() / (hidden + ".sconce-old");
    try {
        prepare();
    } catch (...) {
        cleanUp();
        throw;
    }
}

void StagedFolder::prepare() {
    const fs::path parent = destination_.parent_path();
    for (fs::path folder = parent; !fs::exists(folder); folder = folder.parent_path()) madeParents_.push_back(folder);
    fs::create_directories(parent);

    // Two bakes into one place take turns. The system drops the lock however this process ends, so whatever is found
    // under the hidden names was left by one that died.
    lock_ = open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock_ >= 0) flock(lock_, LOCK_EX);
    if (fs::exists(setAside_) && !fs::exists(destination_)) fs::rename(setAside_, destination_);
    fs::remove_all(setAside_);
    fs::remove_all(staging_);
    fs::create_directory(staging_);
    if (fs::exists(destination_) && access(destination_.c_str(), W_OK) != 0)
        throw Error(utf8Of(shownName_), "cannot be written: it is read-only");
}

void StagedFolder::cleanUp() noexcept {
    std::error_code ignored;
    fs::remove_all(staging_, ignored);
    for (const fs::path& folder : madeParents_) rmdir(folder.c_str());  // Only if it is empty.
    if (lock_ >= 0) close(lock_);
}

void StagedFolder::commit(const std::set<fs::path>& replaced) {
    if (!fs::exists(destination_)) return fs::rename(staging_, destination_);
    carryOver(replaced);
    fs::permissions(staging_, fs::status(destination_).permissions());
    swapIn();
}

// By links or copies, so that the destination is whole until the swap.
void StagedFolder::carryOver(const std::set<fs::path>& replaced) const {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(destination_)) {
        const fs::path name = entry.path().lexically_relative(destination_), copy = staging_ / name;
        const bool isFolder = !entry.is_symlink() && entry.is_directory();
        const auto next = replaced.lower_bound(name);
        if (next != replaced.end() && (isFolder ? isWithin(*next, name) : *next == name)) continue;
        if (fs::exists(fs::symlink_status(copy)) && !(isFolder && fs::is_directory(copy))) {
            throw Error(utf8Of(shownName_),
                        "the bake would overwrite " + inQuotes(utf8Of(name)) + ", which no bake wrote; move it away");
        }
        fs::create_directories(copy.parent_path());
        if (isFolder) {
            fs::create_directory(copy, entry.path());
        } else if (entry.is_symlink()) {
            fs::copy_symlink(entry.path(), copy);
        } else if (link(entry.path().c_str(), copy.c_str()) != 0) {
            fs::copy_file(entry.path(), copy);
        }
    }
}

void StagedFolder::swapIn() const {
#ifdef RENAME_EXCHANGE
    if (renameat2(AT_FDCWD, staging_.c_str(), AT_FDCWD, destination_.c_str(), RENAME_EXCHANGE) == 0) return;
#endif
    // Not every file system can exchange. Should this stop half way, the next `prepare` puts the earlier folder back.
    fs::rename(destination_, setAside_);
    try {
        fs::rename(staging_, destination_);
    } catch (const fs::filesystem_error&) {
        fs::rename(setAside_, destination_);
        throw;
    }
    std::error_code ignored;
    fs::remove_all(setAside_, ignored);
}

}  // namespace sconce
