#include "bake/run/archive.hpp"

#include <cstring>

#include "sconce/error.hpp"

namespace sconce::baking {

void ArchiveWriter::passBytes(void* data, std::size_t size) {
    // Large arrays get room for the small values after them, where doubling would copy and waste hundreds of megabytes.
    const std::size_t needed = bytes.size() + size;
    if (needed > bytes.capacity()) bytes.reserve(needed + needed / 4);
    const auto* first = static_cast<const std::uint8_t*>(data);
    bytes.insert(bytes.end(), first, first + size);
}

void ArchiveReader::passBytes(void* data, std::size_t size) {
    if (size > rest_.size()) throw Error("a result of the bake is shorter than it should be");
    std::memcpy(data, rest_.data(), size);
    rest_ = rest_.subspan(size);
}

}  // namespace sconce::baking
