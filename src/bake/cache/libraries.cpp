#include <algorithm>
#include <filesystem>
#include <map>

#include <link.h>

#include "bake/cache/cache.hpp"

namespace sconce::baking {

#ifdef __ELF__
// The linker leaves a hash of the whole library, its build ID, in a note. Where it has not, the sizes and places of
// the segments still change with nearly any change to the code.
Bytes loadedVersions(const std::vector<std::string>& prefixes) {
    using Libraries = std::map<std::string, dl_phdr_info>;
    const auto list = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
        static_cast<Libraries*>(found)->emplace(std::filesystem::path(library->dlpi_name).filename(), *library);
        return 0;
    };
    Libraries libraries;
    dl_iterate_phdr(list, &libraries);

    ArchiveWriter writer;
    for (const auto& entry : libraries) {
        const auto& [name, library] = entry;
        if (std::ranges::none_of(prefixes, [&](const std::string& prefix) { return entry.first.starts_with(prefix); }))
            continue;
        writer(name);
        for (const ElfW(Phdr) & segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
            const auto* content = reinterpret_cast<const std::uint8_t*>(library.dlpi_addr + segment.p_vaddr);
            writer(segment, std::span(content, segment.p_type == PT_NOTE ? segment.p_memsz : 0));
        }
    }
    return std::move(writer.bytes);
}
#else
// WebAssembly loads no libraries. Those that are linked in are part of the baker's version.
Bytes loadedVersions(const std::vector<std::string>& /*prefixes*/) {
    return {};
}
#endif

}  // namespace sconce::baking
