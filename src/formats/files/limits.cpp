#include "formats/files/limits.hpp"

#include <fmt/core.h>

#include "sconce/error.hpp"

namespace sconce {

void checkLimit(const Limit& limit, double amount, const std::string& where) {
    if (amount <= static_cast<double>(limit.most)) return;
    constexpr std::uint64_t kMillion = 1'000'000;
    const std::string most =
        limit.most % kMillion == 0 ? fmt::format("{} million", limit.most / kMillion) : std::to_string(limit.most);
    throw Error(where, fmt::format("is over the limit of {} {}", most, limit.what));
}

}  // namespace sconce
