#include "bake/cache/cache.hpp"

#include <cstring>
#include <utility>

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "baker_version.hpp"

namespace sconce::baking {
namespace {

class Hasher : public Archive {
public:
    Hasher() { XXH3_128bits_reset(&state_); }

    Key digest() const {
        const XXH128_hash_t hash = XXH3_128bits_digest(&state_);
        return {hash.high64, hash.low64};
    }

private:
    void passBytes(void* data, std::size_t size) override { XXH3_128bits_update(&state_, data, size); }

    XXH3_state_t state_{};
};

class Measurer : public Archive {
public:
    std::size_t bytes = 0;

private:
    void passBytes(void* /*data*/, std::size_t size) override { bytes += size; }
};

std::string entryName(const Key& key, std::string_view prefix) {
    return fmt::format("{}{:016x}{:016x}", prefix, key[0], key[1]);
}

// It ends an entry, and also ties that to its key.
Key checksumOf(std::span<const std::uint8_t> content, const Key& key) {
    Hasher hasher;
    hasher(key, content);
    return hasher.digest();
}

bool isSound(std::span<const std::uint8_t> entry, const Key& key) {
    if (entry.size() < sizeof(Key)) return false;
    const Key checksum = checksumOf(entry.first(entry.size() - sizeof(Key)), key);
    return std::memcmp(checksum.data(), entry.last(sizeof(Key)).data(), sizeof(Key)) == 0;
}

}  // namespace

Cache::Cache(BakeStore* store, BakeTeam* team, bool mayRecall, Progress& progress)
    : store_(team == nullptr || team->rank() == 0 ? store : nullptr),
      team_(team),
      mayRecall_(mayRecall),
      progress_(progress) {}

// Every key holds every library. One is seldom upgraded, and a list for each stage could fall behind its code.
Key Cache::keyOf(const Listing& values) {
    static const Bytes libraries = loadedVersions({"libembree", "libtbb.", "libmeshoptimizer", "libastcenc", "libm."});
    Hasher hasher;
    hasher(kBakerVersion, libraries);
    values(hasher);
    return hasher.digest();
}

void Cache::loadOrMake(const Key& key, const Listing& result, const std::function<void()>& make) {
    std::vector<std::string> stages, warnings, entries;  // Those that the call added.
    const auto entry = [&](Archive& archive) {
        result(archive);
        archive(stages, warnings, entries);
    };
    const Progress::Clock::time_point start = Progress::Clock::now();
    if (load(key, entry)) {
        if (stages.empty()) progress_.noteLookup(true);
        for (const std::string& name : stages) {
            progress_.begin(name, start);
            progress_.noteLookup(true);
        }
        for (const std::string& message : warnings) progress_.warn(message);
        used_.insert(used_.end(), entries.begin(), entries.end());  // The next edit may need them.
        return;
    }

    const BakeReport& report = progress_.report();
    const std::ptrdiff_t stagesBefore = std::ssize(report.stages), warningsBefore = std::ssize(report.warnings),
                         entriesBefore = std::ssize(used_);
    const std::optional<Key> outerPart = std::exchange(nextPart_, key);
    make();
    nextPart_ = outerPart;
    for (const BakeReport::Stage& stage : std::span(report.stages).subspan(stagesBefore)) stages.push_back(stage.name);
    warnings.assign(report.warnings.begin() + warningsBefore, report.warnings.end());
    entries.assign(used_.begin() + entriesBefore, used_.end());
    if (stages.empty()) progress_.noteLookup(false);
    save(key, entry);
}

void Cache::restoreOrMake(const Listing& results, const std::function<void()>& make) {
    constexpr std::chrono::milliseconds kWorthKeeping(100);
    if (store_ == nullptr || !nextPart_) return make();
    const Key part = *(nextPart_ = key(*nextPart_));
    const std::size_t used = used_.size();
    if (!load(part, results)) {
        const Progress::Clock::time_point start = Progress::Clock::now();
        make();
        if (Progress::Clock::now() - start > kWorthKeeping) save(part, results);
    }
    used_.resize(used);
}

void Cache::loadOrMakeEach(std::size_t count, const std::function<Key(std::size_t)>& keyAt,
                           const Workers::Outputs& results, const LoopBody& make, Workers& workers) {
    std::vector<Key> keys(count);
    parallelFor(count, [&](std::size_t i) { keys[i] = keyAt(i); });
    std::vector<std::size_t> missing;
    for (std::size_t i = 0; i < count; ++i) {
        const bool found = load(keys[i], [&](Archive& archive) { results(i, archive); });
        progress_.noteLookup(found);
        if (!found) missing.push_back(i);
    }
    workers.share(
        missing.size(), [&](std::size_t i) { make(missing[i]); },
        [&](std::size_t i, Archive& archive) { results(missing[i], archive); });
    for (const std::size_t i : missing) save(keys[i], [&](Archive& archive) { results(i, archive); });
}

bool Cache::load(const Key& key, const Listing& result, std::string_view prefix) {
    Bytes entry;
    useStore([&] { entry = store_->load(entryName(key, prefix)); });
    if (!isSound(entry, key)) entry.clear();
    if (team_ != nullptr) entry = std::move(team_->exchange(std::move(entry))[0]);
    if (entry.empty()) return false;

    ArchiveReader reader(entry);
    result(reader);
    used_.push_back(entryName(key, prefix));
    return true;
}

void Cache::save(const Key& key, const Listing& result, std::string_view prefix) {
    constexpr std::size_t kLargestResult = 48 << 20;  // A larger one would not stay, and takes long to write.
    useStore([&] {
        Measurer measurer;
        result(measurer);
        if (measurer.bytes > kLargestResult && prefix.empty()) return;
        ArchiveWriter writer;
        result(writer);
        writer(checksumOf(writer.bytes, key));
        store_->save(used_.emplace_back(entryName(key, prefix)), writer.bytes);
    });
}

void Cache::dropUnused() {
    useStore([&] { store_->keepOnly({used_.begin(), used_.end()}); });
}

void Cache::useStore(const std::function<void()>& use) {
    if (store_ == nullptr) return;
    try {
        use();
    } catch (const std::exception& error) {
        store_ = nullptr;
        progress_.warn(std::string(error.what()) + "; the next bake will have less to reuse");
    }
}

}  // namespace sconce::baking
