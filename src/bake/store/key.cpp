#include "bake/store/key.hpp"

#include <cstring>

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "baker_version.hpp"

namespace sconce::baking {
namespace {

class Hasher : public Archive {
public:
    Hasher() { XXH3_128bits_reset(&state_); }

    Digest digest() const {
        const XXH128_hash_t hash = XXH3_128bits_digest(&state_);
        return {hash.high64, hash.low64};
    }

private:
    void passBytes(void* data, std::size_t size) override { XXH3_128bits_update(&state_, data, size); }

    XXH3_state_t state_{};
};

Digest checksumOf(const Bytes& result, const Key& key) {
    return digestOf([&](Archive& archive) { archive(key, result); });
}

}  // namespace

Digest digestOf(const Listing& values) {
    Hasher hasher;
    values(hasher);
    return hasher.digest();
}

std::string Key::name() const {
    return fmt::format("{}-{:016x}{:016x}", kind, digest[0], digest[1]);
}

Key keyOf(const std::string& kind, const Listing& inputs) {
    return {kind, digestOf([&](Archive& archive) {
                archive(kBakerVersion, kind);
                inputs(archive);
            })};
}

void seal(Bytes& entry, const Key& key) {
    const Digest checksum = checksumOf(entry, key);
    entry.resize(entry.size() + sizeof checksum);
    std::memcpy(&entry[entry.size() - sizeof checksum], checksum.data(), sizeof checksum);
}

bool unseal(Bytes& entry, const Key& key) {
    Digest checksum;
    if (entry.size() < sizeof checksum) return false;
    std::memcpy(checksum.data(), &entry[entry.size() - sizeof checksum], sizeof checksum);
    entry.resize(entry.size() - sizeof checksum);
    return checksum == checksumOf(entry, key);
}

}  // namespace sconce::baking
