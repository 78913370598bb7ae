#pragma once

#include <map>
#include <string>

namespace sconce {

/// Hands out names that differ from each other and from those reserved.
class UniqueNames {
public:
    void reserve(const std::string& name) { lastNumbers_.try_emplace(name, 1); }

    /// `wish` if it is free, and else the first that is of "wish-2", "wish-3" and so on.
    std::string take(const std::string& wish) {
        std::string name = wish;
        while (!lastNumbers_.try_emplace(name, 1).second) name = wish + "-" + std::to_string(++lastNumbers_[wish]);
        return name;
    }

private:
    std::map<std::string, int> lastNumbers_;
};

}  // namespace sconce
