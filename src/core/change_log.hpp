#pragma once

#include <cstdint>
#include <list>
#include <vector>

namespace sconce {

/// Rises with each call, in the whole process. It tells when a thing changed, and tells things apart for ever.
using Stamp = std::uint64_t;
Stamp nextStamp();

/// Which items of a list have changed, for any number of readers who each catch up at their own pace.
class ChangeLog {
public:
    void mark(int item);

    /// Of the last change to an item, or to any. It is 0 until there has been one.
    Stamp stampOf(int item) const { return item < static_cast<int>(places_.size()) ? places_[item]->stamp : 0; }
    Stamp latest() const { return newestFirst_.empty() ? 0 : newestFirst_.front().stamp; }

    /// The items that have changed after `seen`, each once and in rising order. `seen` is moved up to the present.
    std::vector<int> catchUp(Stamp& seen) const;

private:
    struct Entry {
        int item = 0;
        Stamp stamp = 0;
    };

    std::list<Entry> newestFirst_;
    std::vector<std::list<Entry>::iterator> places_;  // By item.
};

}  // namespace sconce
