#pragma once

#include <exception>
#include <new>
#include <string>

#include <emscripten/html5.h>
#include <emscripten/val.h>

namespace sconce::web {

/// A copy of a Uint8Array.
inline std::vector<std::uint8_t> bytesIn(const emscripten::val& array) {
    std::vector<std::uint8_t> bytes(array["length"].as<std::size_t>());
    emscripten::val(emscripten::typed_memory_view(bytes.size(), bytes.data())).call<void>("set", array);
    return bytes;
}

inline void* findFunction(const char* name) {
    return emscripten_webgl_get_proc_address(name);
}

/// JavaScript cannot read a C++ exception, so each is thrown again as one of its own.
template <auto Function>
struct Guarded;

template <class Result, class... Arguments, Result (*Function)(Arguments...)>
struct Guarded<Function> {
    static Result call(Arguments... arguments) {
        std::string message;
        try {
            return Function(arguments...);
        } catch (const std::bad_alloc&) {
            message = "the level needs more memory than this browser gives";
        } catch (const std::exception& error) {
            message = error.what();
        }
        emscripten::val::global("Error").new_(message).throw_();
        __builtin_unreachable();
    }
};

}  // namespace sconce::web
