#pragma once

#include <filesystem>

#include "gpu/program.hpp"

namespace sconce::gpu {

/// Keeps each program as a file. It is only a cache, so whatever cannot be read or written is passed over in silence.
/// Several processes may share one.
class ProgramFolder final : public ProgramStore {
public:
    static constexpr std::uintmax_t kMostBytes = 64 << 20;

    /// Removes the entries that were used longest ago, until the rest fit in `mostBytes`.
    explicit ProgramFolder(std::filesystem::path folder, std::uintmax_t mostBytes = kMostBytes);

    std::optional<ProgramBinary> load(std::string_view key) const override;
    void save(std::string_view key, const ProgramBinary& binary) const override;

private:
    std::filesystem::path fileOf(std::string_view key) const;

    std::filesystem::path folder_;
};

}  // namespace sconce::gpu
