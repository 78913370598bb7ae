#include "export/site/level_packs.hpp"

#include "export/site/level_files.hpp"
#include "formats/common/json_writer.hpp"

namespace sconce {
namespace {

constexpr std::size_t kMostBytesAtOnce = 2'000'000;  // A level this small is not worth showing coarse.
constexpr std::size_t kMostBytesOfFirstTextures = 200'000;
constexpr std::size_t kBytesOfLaterPack = 300'000;  // It is closed once it has this many.

// A texture's pieces are its header, and then its mips from 1 texel up.
constexpr std::size_t piecesUpTo(unsigned side) {
    return 1 + std::bit_width(side);
}
constexpr std::size_t kAllPieces = std::numeric_limits<std::size_t>::max();

std::size_t bytesInPieces(const LevelFile& file, std::size_t count) {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < std::min(count, file.pieces.size()); ++i) bytes += file.pieces[i].size();
    return bytes;
}

class PackList {
public:
    explicit PackList(const std::vector<LevelFile>& files) : files_(files), sent_(files.size()) {}

    /// For each file of that role, puts those of its first `count` pieces in a pack that are in none yet.
    void send(Role role, std::size_t count, bool first) {
        for (std::size_t i = 0; i < files_.size(); ++i) {
            const LevelFile& file = files_[i];
            if (file.role != role) continue;
            if (!file.isReadAtLowDetail) send(i, piecesUpTo(1), file.audience, first);
            send(i, count, {file.audience.target, file.isReadAtLowDetail ? file.audience.detail : "high"}, first);
        }
    }

    /// What is sent next comes after all that has been.
    void closePacks() { firstOpen_ = packs_.size(); }

    std::vector<LevelPack> finish() && {
        // The pieces of a file must come in their order, and what all visitors need is never after the rest.
        std::stable_partition(packs_.begin(), packs_.end(),
                              [](const Open& open) { return open.pack.first && open.pack.audience.detail.empty(); });
        std::vector<LevelPack> packs;
        for (Open& open : packs_) {
            const std::string line = toText(open.contents, -1) + "\n";
            open.pack.bytes.insert(open.pack.bytes.begin(), line.begin(), line.end());
            packs.push_back(std::move(open.pack));
        }
        return packs;
    }

private:
    struct Open {
        LevelPack pack;
        Json contents = Json::array();
    };

    void send(std::size_t index, std::size_t count, const Audience& audience, bool first) {
        const LevelFile& file = files_[index];
        const std::size_t end = std::min(count, file.pieces.size());
        if (sent_[index] >= end) return;
        auto open = std::find_if(
            packs_.begin() + static_cast<std::ptrdiff_t>(firstOpen_), packs_.end(), [&](const Open& other) {
                return other.pack.audience == audience && (first || other.pack.bytes.size() < kBytesOfLaterPack);
            });
        if (open == packs_.end()) open = packs_.insert(open, Open{{audience, first}});
        open->contents.push_back(
            Json::array({file.name, bytesInPieces(file, end) - bytesInPieces(file, sent_[index])}));
        while (sent_[index] < end) append(open->pack.bytes, file.pieces[sent_[index]++]);
    }

    const std::vector<LevelFile>& files_;
    std::vector<std::size_t> sent_;  // For each file, how many of its pieces.
    std::vector<Open> packs_;
    std::size_t firstOpen_ = 0;
};

// From 32 texels on, the renderer can tell from a roughness map whether its material mirrors.
std::size_t piecesOfFirstColors(const std::vector<LevelFile>& files) {
    for (std::size_t count = piecesUpTo(256); count > piecesUpTo(32); --count) {
        std::size_t bytes = 0;
        for (const LevelFile& file : files) bytes += file.role == Role::Color ? bytesInPieces(file, count) : 0;
        if (bytes <= kMostBytesOfFirstTextures) return count;
    }
    return piecesUpTo(32);
}

}  // namespace

std::vector<LevelPack> packLevel(const std::filesystem::path& folder, const WarningSink& warn) {
    const std::vector<LevelFile> files = packFilesOf(folder, warn);
    std::size_t bytes = 0;
    for (const LevelFile& file : files) bytes += bytesInPieces(file, kAllPieces);
    const bool atOnce = bytes <= kMostBytesAtOnce;

    PackList packs(files);
    packs.send(Role::Whole, kAllPieces, true);
    packs.send(Role::Light, atOnce ? kAllPieces : 2, true);
    // A coarse direction would mix the charts. With its header alone, the light is an even glow.
    packs.send(Role::Direction, atOnce ? kAllPieces : 1, true);
    packs.send(Role::Color, atOnce ? kAllPieces : piecesOfFirstColors(files), true);
    packs.send(Role::Finish, atOnce ? kAllPieces : piecesUpTo(32), true);
    for (const auto& [role, count] : {std::pair(Role::Color, piecesUpTo(256)),
                                      {Role::Light, kAllPieces},
                                      {Role::Finish, piecesUpTo(256)},
                                      {Role::Direction, kAllPieces},
                                      {Role::Color, kAllPieces},
                                      {Role::Finish, kAllPieces}}) {
        packs.closePacks();
        packs.send(role, count, false);
    }
    return std::move(packs).finish();
}

}  // namespace sconce
