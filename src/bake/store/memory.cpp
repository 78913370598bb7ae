#include "bake/store/memory.hpp"

namespace sconce::baking {

Memory::Memory(const BakeOptions& options, WarningSink warn)
    : store_(options.team == nullptr || options.team->rank() == 0 ? options.store : nullptr),
      team_(options.team),
      warn_(std::move(warn)) {}

bool Memory::recall(const Key& key, const Listing& results) {
    Bytes entry;
    useStore([&] { entry = store_->load(key.name()); });
    if (!unseal(entry, key)) entry.clear();
    if (team_ != nullptr) entry = std::move(team_->exchange(std::move(entry))[0]);
    if (entry.empty()) return false;

    ArchiveReader reader(entry);
    results(reader);
    used_.insert(key.name());
    return true;
}

void Memory::keep(const Key& key, const Listing& results) {
    useStore([&] {
        ArchiveWriter writer;
        results(writer);
        seal(writer.bytes, key);
        store_->save(key.name(), writer.bytes);
        used_.insert(key.name());
    });
}

void Memory::forgetTheRest() {
    useStore([&] { store_->keepOnly(used_); });
}

void Memory::useStore(const std::function<void()>& use) {
    if (store_ == nullptr) return;
    try {
        use();
    } catch (const std::exception& error) {
        store_ = nullptr;
        warn_(std::string(error.what()) + "; the next bake will have less to reuse");
    }
}

}  // namespace sconce::baking
