#include "sconce/export.hpp"

#include "host.hpp"
#include "verbs.hpp"

namespace sconce::app {

void run(const ExportArguments& arguments) {
    if (!arguments.web)
        return exportGltf(arguments.input.path, arguments.output, printWarning, {.plain = arguments.plain});
    const HeldSignals held;
    exportSite(arguments.input.path, playerFolder(), arguments.output, printWarning);
}

}  // namespace sconce::app
