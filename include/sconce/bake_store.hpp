#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>

#include "sconce/image.hpp"

namespace sconce {

/// Keeps the results of a bake's stages for the next bake. A name stands for all that went into its entry, and the
/// baker checks what it gets back, so a store may lose or damage entries at no cost but time.
/// A bake makes one call at a time. If one throws, the bake warns and goes on without the store.
class BakeStore {
public:
    virtual ~BakeStore() = default;

    /// Empty if there is no such entry.
    virtual Bytes load(const std::string& name) = 0;
    virtual void save(const std::string& name, const Bytes& entry) = 0;
    /// Called as a bake ends, with the entries that it used or made.
    virtual void keepOnly(const std::set<std::string>& names) = 0;
};

/// A file for each entry, in a folder that is made when it is first needed. Other files there are left alone.
class FolderStore : public BakeStore {
public:
    explicit FolderStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

    Bytes load(const std::string& name) override;
    void save(const std::string& name, const Bytes& entry) override;
    void keepOnly(const std::set<std::string>& names) override;

    /// Removes entries until they take less than this, those that save least for their size first.
    void shrinkTo(std::uintmax_t bytes);

private:
    std::filesystem::path folder_;
};

}  // namespace sconce
