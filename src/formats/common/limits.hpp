#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// How much a file may ask for. Each is far above real use; docs/limits.md lists them.

namespace sconce {

/// The decoders count bytes in an int.
inline constexpr std::size_t kMaxFileSize = (std::size_t{1} << 31) - 1;

/// Few GPUs take more.
inline constexpr int kMaxImageSide = 16384;

struct Limit {
    std::uint64_t most;
    const char* what;
};

inline constexpr Limit kJsonDepthLimit{100, "levels of nesting in JSON"};
inline constexpr Limit kJsonValueLimit{20'000'000, "values in JSON"};
inline constexpr Limit kTriangleLimit{100'000'000, "triangles"};
inline constexpr Limit kPartLimit{4'000'000, "placed parts, nodes, lights and spawn points"};
inline constexpr Limit kKeyLimit{50'000'000, "animation keys"};
inline constexpr Limit kImplicitElementLimit{1 << 24, "elements in an accessor with no data"};
inline constexpr Limit kElementLimit{4'000'000'000, "elements read from buffers"};
inline constexpr Limit kMorphLimit{100'000'000, "vertices in all its morph targets"};
inline constexpr Limit kUnpackedLimit{kMaxFileSize, "bytes in its buffers once they are unpacked"};
inline constexpr Limit kPixelLimit{4'000'000'000, "pixels in all its textures"};
inline constexpr Limit kCornerLimit{65'536, "corners in a face"};
inline constexpr Limit kIesSizeLimit{32'000'000, "bytes in an IES file"};
inline constexpr Limit kProfileSampleLimit{100'000'000, "samples in all its lights' profiles"};

/// Throws `Error` at `where` if `amount` is over the limit. In a double, no product of a file's numbers overflows.
void checkLimit(const Limit& limit, double amount, const std::string& where);

/// A sum that is checked as it grows, so that counting ends at the limit.
class Tally {
public:
    Tally(const Limit& limit, std::string where) : limit_(limit), where_(std::move(where)) {}

    void add(double amount) { checkLimit(limit_, sum_ += amount, where_); }

private:
    Limit limit_;
    std::string where_;
    double sum_ = 0;
};

}  // namespace sconce
