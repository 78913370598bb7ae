#pragma once

#include <functional>

#include "bake/store/archive.hpp"

namespace sconce::baking {

/// A 128-bit hash.
using Digest = std::array<std::uint64_t, 2>;

/// Passes some values through the archive that it is given.
using Listing = std::function<void(Archive&)>;

Digest digestOf(const Listing& values);

/// Stands for all the inputs of a result, the baker's own code included. It may be an input of another key.
struct Key {
    std::string kind;
    Digest digest{};

    /// What a store calls the result: lower-case letters, digits and a hyphen.
    std::string name() const;
};
SCONCE_FIELDS(Key, kind, digest);

Key keyOf(const std::string& kind, const Listing& inputs);

/// Adds a checksum to a result, which also ties it to its key.
void seal(Bytes& entry, const Key& key);

/// Takes the checksum off again. False if the entry is damaged, or is another key's.
bool unseal(Bytes& entry, const Key& key);

}  // namespace sconce::baking
