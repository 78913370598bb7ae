#include "formats/baked/baked_file_reader.hpp"

#include <algorithm>

#include "assets/images/pixel_source.hpp"
#include "core/parallel.hpp"

namespace sconce {

std::string nameWithinBake(const JsonNode& node) {
    std::string name = node.text();
    const std::string enclosed = "/" + name + "/";
    const bool hasOddLetter = std::any_of(name.begin(), name.end(), [](unsigned char letter) {
        return letter < ' ' || letter == '\\' || letter == ':';  // Windows would read these as folders and drives.
    });
    if (hasOddLetter || enclosed.find("//") != std::string::npos || enclosed.find("/.") != std::string::npos) {
        node.fail("must name a file within the baked folder");
    }
    return name;
}

NamedFile BakedFileReader::read(const std::string& name) {
    std::string place = utf8Of(folder_ / pathFromUtf8(name));
    if (!taken_.insert(name).second) throw Error(place, "is named twice by the manifest");
    Bytes bytes = source_(name);
    if (bytes.empty()) throw Error(place, "is missing, or empty");
    checkFileSize(bytes.size(), place);
    return {std::move(bytes), std::move(place)};
}

void BakedFileReader::plan(const JsonNode& name, std::function<void(NamedFile)> decode) {
    jobs_.push_back({read(name), std::move(decode)});
}

void BakedFileReader::planTexture(const JsonNode& name, PackedTexture& texture,
                                  const std::function<PackedTexture(const NamedFile&)>& decode) {
    plan(name, [this, &texture, decode, path = nameWithinBake(name)](const NamedFile& file) {
        texture = decode(file);
        if (!lasting_) return;
        setSource(texture, file.where, [source = source_, folder = folder_, path, decode] {
            return decode(BakedFileReader(source, folder).read(path));
        });
    });
}

void BakedFileReader::decodeAll() {
    runJobs(jobs_.size(), [&](std::size_t i) { jobs_[i].decode(std::move(jobs_[i].file)); });
    jobs_.clear();
}

}  // namespace sconce
