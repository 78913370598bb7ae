#pragma once

#include "bake/store/key.hpp"
#include "sconce/bake.hpp"

namespace sconce::baking {

/// A bake's use of its caller's store. In a team, the first member's store serves them all.
class Memory {
public:
    Memory(const BakeOptions& options, WarningSink warn);

    /// Whether this process has a store, and so any use for keys.
    bool hasStore() const { return store_ != nullptr; }

    /// Reads the results of a key, if they are there and sound.
    bool recall(const Key& key, const Listing& results);
    void keep(const Key& key, const Listing& results);
    /// Keeps an earlier result that this bake did not need, for a later one that may.
    void retain(const Key& key) { used_.insert(key.name()); }

    /// Drops the entries that this bake has not used.
    void forgetTheRest();

private:
    void useStore(const std::function<void()>& use);

    BakeStore* store_;
    BakeTeam* team_;
    WarningSink warn_;
    std::set<std::string> used_;
};

}  // namespace sconce::baking
