#include "core/change_log.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>

namespace sconce {

Stamp nextStamp() {
    static std::atomic<Stamp> last = 0;
    return ++last;
}

void ChangeLog::mark(int item) {
    assert(item >= 0);
    for (auto next = static_cast<int>(places_.size()); next <= item; ++next)
        places_.push_back(newestFirst_.insert(newestFirst_.end(), {next}));
    places_[item]->stamp = nextStamp();
    newestFirst_.splice(newestFirst_.begin(), newestFirst_, places_[item]);
}

std::vector<int> ChangeLog::catchUp(Stamp& seen) const {
    std::vector<int> items;
    for (const Entry& entry : newestFirst_) {
        if (entry.stamp <= seen) break;
        items.push_back(entry.item);
    }
    seen = std::max(seen, latest());
    std::sort(items.begin(), items.end());
    return items;
}

}  // namespace sconce
