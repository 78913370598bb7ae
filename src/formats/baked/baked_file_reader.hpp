#pragma once

#include <set>

#include "formats/files/files.hpp"
#include "formats/json/json_node.hpp"
#include "sconce/baked_files.hpp"

namespace sconce {

/// The file that a manifest's node names. Throws `Error` unless that lies within the folder on every system.
std::string nameWithinBake(const JsonNode& node);

/// Takes a baked level's files from their source one by one, to be decoded together on all cores.
class BakedFileReader {
public:
    /// `folder` is only for messages, and may be empty. A `lasting` source may be kept, and asked again.
    BakedFileReader(FileSource source, std::filesystem::path folder, bool lasting = false)
        : source_(std::move(source)), folder_(std::move(folder)), lasting_(lasting) {}

    /// Throws `Error` for a file that is missing or was read before: a small manifest cannot then fill the memory.
    NamedFile read(const std::string& name);
    NamedFile read(const JsonNode& name) { return read(nameWithinBake(name)); }

    /// Reads the file now, and keeps it for `decodeAll`.
    void plan(const JsonNode& name, std::function<void(NamedFile)> decode);
    /// The same for a texture, which can then leave memory if the source is a lasting one.
    void planTexture(const JsonNode& name, PackedTexture& texture,
                     const std::function<PackedTexture(const NamedFile&)>& decode);
    void decodeAll();

    /// The level as a whole, for a message.
    std::string where() const { return folder_.empty() ? "the baked level" : utf8Of(folder_); }

private:
    struct Job {
        NamedFile file;
        std::function<void(NamedFile)> decode;
    };

    FileSource source_;
    std::filesystem::path folder_;
    bool lasting_;
    std::set<std::string> taken_;
    std::vector<Job> jobs_;
};

}  // namespace sconce
