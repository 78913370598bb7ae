#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "sconce/error.hpp"
#include "sconce/image.hpp"

namespace sconce::baking {

/// How a struct that is more than its bytes passes through an archive. `SCONCE_FIELDS` defines it.
template <class Struct>
struct Fields;

template <class Value>
concept HasFields = requires {
    sizeof(Fields<Value>);
};

/// Passes values to or from a stream of bytes. One list of values serves to write, read and hash them.
/// The bytes suit only this build on this kind of machine.
class Archive {
public:
    virtual ~Archive() = default;

    /// Only a reader changes the values, so the others may be given constants.
    template <class... Values>
    void operator()(Values&&... values) {
        (pass(const_cast<std::remove_cvref_t<Values>&>(values)), ...);
    }

private:
    virtual void passBytes(void* data, std::size_t size) = 0;

    template <class Value>
    void pass(Value& value) {
        if constexpr (HasFields<Value>) {
            Fields<Value>::pass(*this, value);
        } else {
            static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>,
                          "list this struct's members with SCONCE_FIELDS");
            passBytes(&value, sizeof value);
        }
    }

    template <class Item>
    void pass(std::span<Item>& items) {
        using Plain = std::remove_const_t<Item>;
        if constexpr (std::is_trivially_copyable_v<Plain> && !HasFields<Plain>) {
            if (!items.empty()) passBytes(const_cast<Plain*>(items.data()), items.size_bytes());
        } else {
            for (Item& item : items) (*this)(item);
        }
    }

    template <class Item, std::size_t Size>
    void pass(std::array<Item, Size>& items) {
        (*this)(std::span<Item>(items));
    }

    template <class Value>
    void pass(std::optional<Value>& value) {
        bool present = value.has_value();
        pass(present);
        if (present != value.has_value()) value = present ? std::optional(Value{}) : std::nullopt;
        if (value) pass(*value);
    }

    template <class Pixel>
    void pass(Image<Pixel>& image) {
        (*this)(image.width, image.height, image.pixels);
    }

    template <class Item>
    void pass(std::vector<Item>& items) {
        passList(items);
    }

    void pass(std::string& text) { passList(text); }

    template <class List>
    void passList(List& list) {
        std::size_t size = list.size();
        pass(size);
        if (size != list.size()) list.resize(size);
        (*this)(std::span(list));
    }
};

class ArchiveWriter : public Archive {
public:
    Bytes bytes;

private:
    void passBytes(void* data, std::size_t size) override {
        // Large arrays get room for the small values after them. Doubling would copy and waste hundreds of megabytes.
        const std::size_t needed = bytes.size() + size;
        if (needed > bytes.capacity()) bytes.reserve(needed + needed / 4);
        const auto* first = static_cast<const std::uint8_t*>(data);
        bytes.insert(bytes.end(), first, first + size);
    }
};

/// Throws `Error` if the bytes run out.
class ArchiveReader : public Archive {
public:
    explicit ArchiveReader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

private:
    void passBytes(void* data, std::size_t size) override {
        if (size > rest_.size()) throw Error("a result of the bake is shorter than it should be");
        std::memcpy(data, rest_.data(), size);
        rest_ = rest_.subspan(size);
    }

    std::span<const std::uint8_t> rest_;
};

}  // namespace sconce::baking

/// Lists all the members of a struct, in the namespace `sconce::baking`. The binding fails to compile once the struct
/// gains another, so no key can overlook one. A struct with padding needs this too if it is part of a key.
#define SCONCE_FIELDS(Struct, ...)                         \
    template <>                                            \
    struct Fields<Struct> {                                \
        using Type = Struct;                               \
        static void pass(Archive& archive, Type& listed) { \
            auto& [__VA_ARGS__] = listed;                  \
            archive(__VA_ARGS__);                          \
        }                                                  \
    }

/// Marks a type that a stage may be given, but that has no bearing on its result.
#define SCONCE_NOT_IN_KEYS(Helper)           \
    template <>                              \
    struct Fields<Helper> {                  \
        using Type = Helper;                 \
        static void pass(Archive&, Type&) {} \
    }
