#include "sconce/error.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

[[noreturn]] void refuseToDraw(const std::string& verb) {
    throw Error("this sconce has no renderer, so it cannot " + verb +
                "; to see a level, bake it and open the site that `sconce export --web` writes");
}

}  // namespace

void run(const ViewArguments& /*arguments*/) {
    refuseToDraw("view");
}

void run(const RenderArguments& /*arguments*/) {
    refuseToDraw("render");
}

}  // namespace sconce::app
