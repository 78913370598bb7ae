#pragma once

#include <set>

#include "arguments.hpp"
#include "bake/cache/cache.hpp"
#include "sconce/bake_store.hpp"

namespace sconce::app {

/// What the command keeps beside its output, which then holds only what a game ships.
class OutputCache {
public:
    /// `sources` are the files that the input was read from.
    OutputCache(const BakeArguments& arguments, std::set<std::filesystem::path> sources);

    BakeStore& store() { return store_; }

    /// The warnings of the last bake, if it had the same input and options, and its output is as it left that.
    std::optional<std::vector<std::string>> warningsIfUpToDate();

    /// Once the output is written. It leaves the cache smaller than the output and the sources together.
    void finish(const std::vector<std::string>& warnings);

private:
    std::set<std::filesystem::path> outputs() const;
    std::string nameOfStamp() const;

    std::filesystem::path output_;
    std::set<std::filesystem::path> sources_;
    /// Stands for the program, its options and the sources as they were read. None if more than those could matter.
    std::optional<baking::Key> request_;
    FolderStore store_;
};

}  // namespace sconce::app
