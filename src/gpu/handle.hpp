#pragma once

#include <utility>

namespace sconce::gpu {

/// The one owner of an OpenGL object's name.
class Handle {
public:
    using Release = void (*)(unsigned name);

    Handle() = default;
    Handle(unsigned name, Release release) : name_(name), release_(release) {}
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)), release_(other.release_) {}

    Handle& operator=(Handle&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(release_, other.release_);
        return *this;
    }

    ~Handle() {
        if (name_ != 0) release_(name_);
    }

    /// Calls one of the `glGen` functions for a single object.
    template <class Generate>
    static Handle generate(Generate generateNames, Release release) {
        unsigned name = 0;
        generateNames(1, &name);
        return {name, release};
    }

    unsigned name() const { return name_; }

private:
    unsigned name_ = 0;
    Release release_ = nullptr;
};

}  // namespace sconce::gpu
