#include "formats/baked/file_list.hpp"

#include "core/parallel.hpp"

namespace sconce {

std::string FileList::add(std::string name, Writer writer) {
    writers_.push_back(std::move(writer));
    return names_.emplace_back(std::move(name));
}

std::string FileList::addBytes(std::string name, std::function<Bytes()> content) {
    return add(std::move(name),
               [content = std::move(content)](const std::filesystem::path& path) { writeFile(path, content()); });
}

void FileList::addJson(std::string name, const Json& json) {
    add(std::move(name),
        [text = toText(json, 2) + "\n"](const std::filesystem::path& path) { writeFile(path, bytesOf(text)); });
}

void FileList::writeInto(const std::filesystem::path& folder, const std::function<void()>& beforeEach) const {
    for (const std::string& name : names_) std::filesystem::create_directories((folder / name).parent_path());
    runJobs(names_.size(), [&](std::size_t i) {
        beforeEach();
        writers_[i](folder / names_[i]);
    });
}

}  // namespace sconce
