#pragma once

#include <utility>

namespace sconce::gpu {

/// While one exists, this thread's handles drop their names without deleting them. Those of a lost context mean
/// nothing, or mean other objects in the next.
class LostContext {
public:
    LostContext() { active_ = true; }
    ~LostContext() { active_ = false; }
    LostContext(const LostContext&) = delete;
    LostContext& operator=(const LostContext&) = delete;

    static bool active() { return active_; }

private:
    static inline thread_local bool active_ = false;
};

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
        if (name_ != 0 && !LostContext::active()) release_(name_);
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
