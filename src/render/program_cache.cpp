#include <cstdlib>

#include "gpu/program_folder.hpp"
#include "sconce/renderer.hpp"

namespace sconce {

std::filesystem::path userProgramCache() {
#if defined(_WIN32)
    constexpr std::pair<const char*, const char*> kPlaces[]{{"LOCALAPPDATA", ""}};
#elif defined(__APPLE__)
    constexpr std::pair<const char*, const char*> kPlaces[]{{"HOME", "Library/Caches"}};
#else
    constexpr std::pair<const char*, const char*> kPlaces[]{{"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}};
#endif
    for (const auto& [variable, below] : kPlaces) {
        const char* value = std::getenv(variable);
        const std::filesystem::path root = value != nullptr ? value : "";
        if (root.is_absolute()) return root / below / "sconce" / "programs";
    }
    return {};
}

void Renderer::cacheProgramsIn(const std::filesystem::path& folder) {
    programs_ = folder.empty() ? nullptr : std::make_shared<gpu::ProgramFolder>(folder);
}

}  // namespace sconce
