#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <vector>

namespace sconce::baking {

/// A value for each of many places, of which few are not zero. It is read as a plain array, yet it costs time only
/// where it is written: its memory comes from a pool, and only those blocks are wiped when it goes back.
template <class Value>
class SparseTable {
    static constexpr std::size_t kBlock = 32;

    struct Memory {
        std::vector<Value> values;
        std::vector<std::atomic<bool>> written;  ///< For each block.
    };

public:
    /// It must outlive its tables, which are made and destroyed on one thread.
    class Pool {
    public:
        explicit Pool(std::size_t size) : blocks_((size + kBlock - 1) / kBlock) {}

    private:
        friend class SparseTable;

        std::size_t blocks_;
        std::vector<std::unique_ptr<Memory>> all_;
        std::vector<Memory*> free_;
    };

    SparseTable() = default;
    explicit SparseTable(Pool& pool) {
        if (pool.free_.empty()) {
            pool.all_.push_back(std::make_unique<Memory>(Memory{std::vector<Value>(pool.blocks_ * kBlock, Value(0)),
                                                                std::vector<std::atomic<bool>>(pool.blocks_)}));
            pool.free_.reserve(pool.all_.size());
            pool.free_.push_back(pool.all_.back().get());
        }
        memory_ = {pool.free_.back(), {&pool}};
        pool.free_.pop_back();
    }

    /// Another from the same pool.
    SparseTable blank() const { return SparseTable(*memory_.get_deleter().pool); }
    SparseTable copy() const {
        SparseTable other = blank();
        forEach([&](std::size_t place, const Value& value) { other.edit(place) = value; });
        return other;
    }

    bool empty() const { return memory_ == nullptr; }
    operator std::span<const Value>() const { return empty() ? std::span<const Value>() : memory_->values; }
    const Value& operator[](std::size_t place) const { return memory_->values[place]; }

    /// Threads may edit different places at once.
    Value& edit(std::size_t place) {
        std::atomic<bool>& written = memory_->written[place / kBlock];
        if (!written.load(std::memory_order_relaxed)) written.store(true, std::memory_order_relaxed);
        return memory_->values[place];
    }

    /// Visits each place that is not zero, with its value.
    template <class Visitor>
    void forEach(const Visitor& visit) const {
        for (std::size_t block = 0; block < memory_->written.size(); ++block) {
            if (!memory_->written[block].load(std::memory_order_relaxed)) continue;
            for (std::size_t place = block * kBlock; place < (block + 1) * kBlock; ++place) {
                if ((*this)[place] != Value(0)) visit(place, (*this)[place]);
            }
        }
    }

private:
    struct GiveBack {
        Pool* pool;

        void operator()(Memory* memory) const {
            for (std::size_t block = 0; block < memory->written.size(); ++block) {
                if (!memory->written[block].load(std::memory_order_relaxed)) continue;
                memory->written[block].store(false, std::memory_order_relaxed);
                std::fill_n(&memory->values[block * kBlock], kBlock, Value(0));
            }
            pool->free_.push_back(memory);
        }
    };

    std::unique_ptr<Memory, GiveBack> memory_;
};

}  // namespace sconce::baking
