#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>

#include "host.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

int execute(const Exit& exit) {
    return exit.status;
}

template <class Arguments>
int execute(const Arguments& arguments) {
    const auto printOutOfMemory = [&] {
        std::fprintf(stderr, "error: %s: %s\n", arguments.input.path.c_str(), outOfMemoryMessage());
    };
    try {
        run(arguments);
        return 0;
    } catch (const std::bad_alloc&) {
        printOutOfMemory();
    } catch (const std::length_error&) {  // An array that is longer than a 32-bit program can hold.
        printOutOfMemory();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
    }
    return 1;
}

}  // namespace

void printWarning(const std::string& message) {
    std::fprintf(stderr, "warning: %s\n", message.c_str());
}

}  // namespace sconce::app

// NOLINTNEXTLINE(bugprone-exception-escape): only a fault in the grammar itself could throw here.
int main(int argc, char** argv) {
    using namespace sconce::app;
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error, as a full disk is.
    return std::visit([](const auto& arguments) { return execute(arguments); }, parseCommandLine(argc, argv));
}
