#pragma once

#include <tuple>
#include <typeinfo>

#include "bake/run/progress.hpp"

namespace sconce::baking {

/// A 128-bit hash that stands for all that went into a value, the baker's code and libraries included.
using Key = std::array<std::uint64_t, 2>;

/// Starts the names of the entries that `Cache::remember` makes. They save the most time for their size.
inline constexpr std::string_view kMemoryPrefix = "last-";

/// A value with its key. As an argument of a cached call it costs nothing to hash, since the key stands for it.
template <class Value>
struct Keyed {
    Key key;
    Value value;

    operator const Value&() const& { return value; }
    operator Value&&() && { return static_cast<Value&&>(value); }
    auto* operator->() const { return &value; }
};

template <class Value>
struct Fields<Keyed<Value>> {
    static void pass(Archive& archive, Keyed<Value>& keyed) { archive(keyed.key); }
};

/// Reuses the results of an earlier bake. The key of a result is made from the function and all of its arguments, so
/// a stage cannot gain an argument that its key overlooks. In a team, the first member's store serves them all.
class Cache : public Workers::Checkpoints {
public:
    /// Passes some values through the archive that it is given.
    using Listing = std::function<void(Archive&)>;

    static Key keyOf(const Listing& values);

    /// Unless it `mayRecall`, a bake's result is the same whatever came before.
    Cache(BakeStore* store, BakeTeam* team, bool mayRecall, Progress& progress);

    /// Whether `remember` keeps anything. A team's members could not all tell what has changed.
    bool remembers() const { return store_ != nullptr && team_ == nullptr && mayRecall_; }

    /// Leaves a value for the next bake to start from, whatever has changed by then besides what is in the key.
    template <class Value>
    void remember(const Key& context, const Value& value) {
        if (remembers())
            save(
                keyOfMemory<Value>(context), [&](Archive& archive) { archive(value); }, kMemoryPrefix);
    }

    template <class Value>
    std::optional<Value> recall(const Key& context) {
        Value value;
        const auto listing = [&](Archive& archive) { archive(value); };
        if (!remembers() || !load(keyOfMemory<Value>(context), listing, kMemoryPrefix)) return std::nullopt;
        return value;
    }

    /// `Function(arguments...)`, or what it returned in an earlier bake. Its warnings are then given again.
    /// It may itself begin stages and make cached calls, and those are reused with it.
    template <auto Function, class... Arguments>
    auto call(Arguments&&... arguments) {
        Keyed<decltype(Function(arguments...))> result{key(nameOf<Function>(), arguments...), {}};
        const auto listing = [&](Archive& archive) { archive(result.value); };
        loadOrMake(result.key, listing, [&] { result.value = Function(arguments...); });
        return result;
    }

    /// Many such calls, each stored by itself. `argumentsOf(i)` gives a tuple. The workers share those that are new.
    template <auto Function, class ArgumentsOf>
    auto callEach(std::size_t count, const ArgumentsOf& argumentsOf, Workers& workers) {
        std::vector<decltype(std::apply(Function, argumentsOf(0)))> results(count);
        const auto keyOfCall = [&](const auto&... arguments) { return key(nameOf<Function>(), arguments...); };
        loadOrMakeEach(
            count, [&](std::size_t i) { return std::apply(keyOfCall, argumentsOf(i)); },
            [&](std::size_t i, Archive& archive) { archive(results[i]); },
            [&](std::size_t i) { results[i] = std::apply(Function, argumentsOf(i)); }, workers);
        return results;
    }

    /// `Object(arguments...)` with its key, for what cannot be stored, or is as quickly made again.
    template <class Object, class... Arguments>
    Keyed<Object> make(Arguments&&... arguments) const {
        return {key(std::string(typeid(Object).name()), arguments...), Object(std::forward<Arguments>(arguments)...)};
    }

    /// Without a store no key is needed, and every one is zero.
    template <class... Values>
    Key key(const Values&... values) const {
        return store_ != nullptr ? keyOf([&](Archive& archive) { archive(values...); }) : Key{};
    }

    /// Within a `call`. Only the parts that took a while are stored, and only until a bake ends.
    void restoreOrMake(const std::function<void(Archive&)>& results, const std::function<void()>& make) override;

    /// A call that can take more than one way says which, so that it restores only the parts of that one.
    void branchCheckpoints(const Key& way) { nextPart_ = key(nextPart_, way); }

    /// Drops the entries that this bake has not used.
    void dropUnused();

private:
    template <auto Function>
    static std::string nameOf() {
        return typeid(std::integral_constant<decltype(Function), Function>).name();
    }

    template <class Value>
    Key keyOfMemory(const Key& context) const {
        return key(std::string(typeid(Value).name()), context);
    }

    void loadOrMake(const Key& key, const Listing& result, const std::function<void()>& make);
    void loadOrMakeEach(std::size_t count, const std::function<Key(std::size_t)>& keyAt,
                        const Workers::Outputs& results, const LoopBody& make, Workers& workers);
    bool load(const Key& key, const Listing& result, std::string_view prefix = {});
    void save(const Key& key, const Listing& result, std::string_view prefix = {});
    void useStore(const std::function<void()>& use);

    BakeStore* store_;
    BakeTeam* team_;
    bool mayRecall_;
    Progress& progress_;
    std::vector<std::string> used_;  ///< The names of entries.
    std::optional<Key> nextPart_;    ///< Of the innermost call that is running.
};

/// Bytes that tell one build from another, for the shared libraries in this process whose file names start with one of
/// the prefixes. A library can be upgraded while Sconce stays as it is, and most cannot be asked for their version.
Bytes loadedVersions(const std::vector<std::string>& prefixes);

}  // namespace sconce::baking
