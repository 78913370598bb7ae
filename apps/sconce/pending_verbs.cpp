#include <stdexcept>

#include "verbs.hpp"

// Lets the command link until every verb has its file.
namespace sconce::app {

[[gnu::weak]] void run(const InfoArguments& /*arguments*/) {
    throw std::runtime_error("info is not built yet");
}
[[gnu::weak]] void run(const ViewArguments& /*arguments*/) {
    throw std::runtime_error("view is not built yet");
}
[[gnu::weak]] void run(const RenderArguments& /*arguments*/) {
    throw std::runtime_error("render is not built yet");
}
[[gnu::weak]] void run(const BakeArguments& /*arguments*/) {
    throw std::runtime_error("bake is not built yet");
}

}  // namespace sconce::app
